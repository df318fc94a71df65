"""Learns the sounds of Hanja from the dictionary and the corpus."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from whoosh_ko.korean.hanja import HanjaReadings, initial_sound

from .mecab_dictionary import Entry

_IS_HANJA = re.compile("[\u3400-\u9fff]+").fullmatch
_GLOSS_WEIGHT = 20
_GLOSSES = re.compile(r"(?<![가-힣])([가-힣]+)\(([\u3400-\u9fff]+)[),]").findall
_IS_HANGUL = re.compile("[가-힣]+").fullmatch


def hanja_readings(
    entries: Iterable[Entry], lines: Iterable[str], noun_counts: Counter[str]
) -> dict[str, str]:
    """The corpus's glosses, as in 비율(比率), outvote the dictionary, whose readings are often wrong."""
    glosses = Counter(
        (hanja, hangul[-len(hanja) :])
        for line in lines
        if "(" in line
        for hangul, hanja in _GLOSSES(line)
        if len(hangul) >= len(hanja)
    )
    listed = [
        (entry.surface, entry.reading)
        for entry in entries
        if _IS_HANJA(entry.surface) and _IS_HANGUL(entry.reading) and len(entry.surface) == len(entry.reading)
    ]
    words = Counter({gloss: _GLOSS_WEIGHT * min(count, 3) for gloss, count in glosses.items()}) + Counter(
        {*listed}
    )
    sounds: dict[str, Counter[str]] = defaultdict(Counter)
    for (word, reading), weight in sorted(words.items()):
        for place, (character, sound) in enumerate(zip(word, reading, strict=True)):
            # The first syllable may have lost its ㄹ or ㄴ, so it counts less.
            sounds[character][sound] += weight * (10 if place else 1)
    readings = {character: _underlying(counts) for character, counts in sounds.items()}
    regular = HanjaReadings(dict(readings))
    pairs: dict[str, Counter[str]] = defaultdict(Counter)
    for (word, reading), weight in sorted(words.items()):
        # A gloss that is a translation shares few sounds with the word.
        if sum(map(_sounds_alike, reading, regular.read(word))) >= max(len(word) - 1, 1):
            for place in range(len(word) - 1):
                pairs[word[place : place + 2]][reading[place : place + 2]] += weight
    for pair, counts in pairs.items():
        [(reading, weight)] = counts.most_common(1)
        if weight > _GLOSS_WEIGHT and not all(map(_sounds_alike, reading, regular.read(pair))):
            readings[pair] = reading
    for pair in pairs.keys() & {word for word, _ in words}:
        # Of the ways to read a word, the one that is a known noun: 樂園 is 낙원.
        choices = [initial_sound(a) + b for a in _usual(sounds[pair[0]]) for b in _usual(sounds[pair[1]])]
        best = max(choices, key=noun_counts.__getitem__)
        if noun_counts[best] > 2 + 10 * noun_counts[regular.read(pair)]:
            readings.setdefault(pair, best)
    return dict(sorted(readings.items()))


def _usual(counts: Counter[str]) -> list[str]:
    return [sound for sound, count in counts.items() if count >= counts.total() / 200]


def _sounds_alike(one: str, other: str) -> bool:
    return initial_sound(one) == initial_sound(other)


def _underlying(counts: Counter[str]) -> str:
    """The commonest sound, as it is before 두음법칙 applies."""
    [(commonest, most)] = counts.most_common(1)
    earlier = (
        sound for sound in counts if sound != commonest == initial_sound(sound) and counts[sound] > most / 4
    )
    return next(earlier, commonest)
