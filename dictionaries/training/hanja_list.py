"""Learns the sounds of Hanja from the dictionary's words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from whoosh_ko.korean.hanja import HanjaReadings, initial_sound

from .mecab_dictionary import Entry

_IS_HANJA = re.compile("[\u3400-\u9fff]+").fullmatch
_IS_HANGUL = re.compile("[가-힣]+").fullmatch


def hanja_readings(entries: Iterable[Entry]) -> dict[str, str]:
    words = [
        (entry.surface, entry.reading)
        for entry in entries
        if _IS_HANJA(entry.surface) and _IS_HANGUL(entry.reading) and len(entry.surface) == len(entry.reading)
    ]
    sounds: dict[str, Counter[str]] = defaultdict(Counter)
    for word, reading in words:
        for place, (character, sound) in enumerate(zip(word, reading, strict=True)):
            # The first syllable may have lost its ㄹ or ㄴ, so it counts less.
            sounds[character][sound] += 10 if place else 1
    readings = {character: _underlying(counts) for character, counts in sounds.items()}
    regular = HanjaReadings(readings)
    pairs: dict[str, Counter[str]] = defaultdict(Counter)
    for word, reading in words:
        for place in range(len(word) - 1):
            pairs[word[place : place + 2]][reading[place : place + 2]] += 100 if len(word) == 2 else 1
    for pair, counts in pairs.items():
        [(reading, _)] = counts.most_common(1)
        if [*map(initial_sound, reading)] != [*map(initial_sound, regular.read(pair))]:
            readings[pair] = reading
    return dict(sorted(readings.items()))


def _underlying(counts: Counter[str]) -> str:
    """The commonest sound, as it is before 두음법칙 applies."""
    [(commonest, most)] = counts.most_common(1)
    earlier = (
        sound for sound in counts if sound != commonest == initial_sound(sound) and counts[sound] > most / 4
    )
    return next(earlier, commonest)
