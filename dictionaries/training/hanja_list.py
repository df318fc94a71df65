"""Learns the sounds of Hanja from the dictionary and the corpus."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from whoosh_ko.korean.lexicon.hanja import initial_sound
from whoosh_ko.korean.text.hangul import SYLLABLE, SYLLABLES

from .mecab_dictionary import MecabEntry

_HANJA = re.compile("[\u3400-\u9fff]+")
_GLOSSES = re.compile(rf"(?<!{SYLLABLE})({SYLLABLE}+)\(([\u3400-\u9fff]+)[),]")
_GLOSS_WEIGHT = 5
_RAREST_SHARE = 0.01
_MOST_SOUNDS = 3


def hanja_sounds(entries: Iterable[MecabEntry], lines: Iterable[str]) -> dict[str, str]:
    """The corpus's glosses, as in 비율(比率), count more than the dictionary, whose readings are often wrong."""
    listed = {
        (entry.surface, entry.reading)
        for entry in entries
        if _HANJA.fullmatch(entry.surface)
        and SYLLABLES.fullmatch(entry.reading)
        and len(entry.surface) == len(entry.reading)
    }
    usual = {character: sounds[0] for character, sounds in _sounds(dict.fromkeys(listed, 1)).items()}
    glosses = {
        (hanja, hangul[-len(hanja) :]) for line in lines if "(" in line for hangul, hanja in _GLOSSES.findall(line)
    }
    readings = {gloss: _GLOSS_WEIGHT for gloss in glosses if _is_reading(*gloss, usual)}
    return _sounds(dict.fromkeys(listed, 1) | readings)


def _is_reading(hanja: str, hangul: str, usual: dict[str, str]) -> bool:
    """A gloss may also be a translation or a Japanese name, which shares few sounds with the characters."""
    if len(hanja) != len(hangul):
        return False
    alike = sum(
        initial_sound(usual.get(one, one)) == initial_sound(other) for one, other in zip(hanja, hangul, strict=True)
    )
    return alike >= max(len(hanja) - 1, 1)


def _sounds(words: dict[tuple[str, str], int]) -> dict[str, str]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for (word, reading), weight in sorted(words.items()):
        for character, sound in zip(word, reading, strict=True):
            counts[character][sound] += weight
    return {character: _ranked(counts[character]) for character in sorted(counts)}


def _ranked(counts: Counter[str]) -> str:
    """The sounds as they are before 두음법칙 applies, the commonest first."""
    for sound, count in counts.most_common():
        softened = initial_sound(sound)
        if softened != sound and count >= counts[softened] / 10:
            counts[sound] += counts.pop(softened, 0)
    # One word alone may be a slip.
    least = max(counts.total() * _RAREST_SHARE, _GLOSS_WEIGHT + 1)
    ranked = counts.most_common(_MOST_SOUNDS)
    return "".join(sound for rank, (sound, count) in enumerate(ranked) if not rank or count >= least)
