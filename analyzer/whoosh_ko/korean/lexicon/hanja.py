"""Reads Hanja as Hangul."""

from collections.abc import Callable
from itertools import product

from ..text.hangul import final_of, is_syllable, parts_of
from .bundled_lists import bundled_list

_Y_VOWELS = "ㅑㅕㅖㅛㅠㅣ"
_WHOLE_WORD = 3
# How much commoner, in levels, a word must be to win over the reading before it.
_RANK_PENALTY = 2
_UNKNOWN_PENALTY = 8
_KNOWN_LEVEL = 6


class HanjaReadings:
    def __init__(self, sounds: dict[str, str], level_of: Callable[[str], int]) -> None:
        """`sounds` has each character's sounds, the usual one first."""
        self._sounds = sounds
        self._level_of = level_of

    def read(self, word: str) -> str:
        """A syllable for each character. One without a known sound stays as it is."""
        reading = ""
        while len(reading) < len(word):
            start = len(reading)
            reading += _listed_reading(word[start:]) or self._guess(_unlisted_start(word[start:]), is_first=not start)
        return reading

    def _guess(self, word: str, *, is_first: bool) -> str:
        # A long word is mostly pairs of characters.
        pieces = [word] if len(word) <= _WHOLE_WORD else [word[at : at + 2] for at in range(0, len(word), 2)]
        return "".join(self._read_piece(piece, is_first=is_first and not place) for place, piece in enumerate(pieces))

    def _sounds_of(self, character: str) -> str:
        return (
            self._sounds.get(character) or b"".join(bundled_list("readings").get(character, ())).decode() or character
        )

    def _read_piece(self, piece: str, *, is_first: bool) -> str:
        """Of the ways to read it, the one that is a known noun: 樂園 is 낙원 and 音樂 is 음악."""
        choices = [_in_context(piece, list(sounds)) for sounds in product(*map(self._sounds_of, piece))]
        levels = [self._level_of(initial_sound(choice[0]) + choice[1:]) for choice in choices]
        scores = [
            (min(level, _KNOWN_LEVEL) if level >= 0 else -_UNKNOWN_PENALTY) - _RANK_PENALTY * rank
            for rank, level in enumerate(levels)
        ]
        best = choices[scores.index(max(scores))]
        return initial_sound(best[0]) + best[1:] if is_first or (len(piece) > 1 and max(levels) > 0) else best


def _listed_reading(text: str) -> str:
    """The reading of the longest dictionary word that the text starts with, if there is one."""
    readings = bundled_list("readings")
    word = max(readings.prefixes(text), key=len, default="")
    return readings[word][0].decode() if len(word) > 1 else ""


def _unlisted_start(text: str) -> str:
    return text[: next((place for place in range(1, len(text)) if _listed_reading(text[place:])), len(text))]


def _in_context(piece: str, sounds: list[str]) -> str:
    for place in range(1, len(sounds)):
        before, sound = sounds[place - 1], sounds[place]
        if piece[place - 1] == "不":
            before = sounds[place - 1] = "부" if is_syllable(sound) and parts_of(sound).initial in "ㄷㅈ" else "불"
        if sound in "렬률" and final_of(before) in ("", "ㄴ"):
            sounds[place] = initial_sound(sound)
    return "".join(sounds)


def initial_sound(syllable: str) -> str:
    """두음법칙: at the start of a word 력 is 역, 로 is 노 and 녀 is 여."""
    if not is_syllable(syllable) or (parts := parts_of(syllable)).initial not in "ㄴㄹ":
        return syllable
    return parts._replace(initial="ㅇ" if parts.vowel in _Y_VOWELS else "ㄴ").syllable()
