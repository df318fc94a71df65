"""Unicode's block of Hangul syllables, and the arithmetic that takes a syllable apart."""

import re
from typing import Final, NamedTuple

import numpy as np

INITIALS: Final = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
VOWELS: Final = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
FINALS: Final = "ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ"
_FINALS_OR_NONE: Final = ["", *FINALS]

FIRST: Final = "가"
LAST: Final = "힣"
CODES: Final = range(ord(FIRST), ord(LAST) + 1)
# For regular expressions: inside a character class, and as one.
RANGE: Final[str] = f"{FIRST}-{LAST}"
SYLLABLE: Final[str] = f"[{RANGE}]"
ONE_SYLLABLE: Final = re.compile(SYLLABLE)
SYLLABLES: Final = re.compile(f"{SYLLABLE}+")


class Parts(NamedTuple):
    initial: str
    vowel: str
    final: str = ""

    def syllable(self) -> str:
        row = INITIALS.index(self.initial) * len(VOWELS) + VOWELS.index(self.vowel)
        return chr(CODES[row * len(_FINALS_OR_NONE) + _FINALS_OR_NONE.index(self.final)])


def is_syllable(character: str) -> bool:
    return FIRST <= character <= LAST


def parts_of(syllable: str) -> Parts:
    row, final = divmod(ord(syllable) - CODES.start, len(_FINALS_OR_NONE))
    initial, vowel = divmod(row, len(VOWELS))
    return Parts(INITIALS[initial], VOWELS[vowel], _FINALS_OR_NONE[final])


def final_of(character: str) -> str:
    """The final consonant. It is empty for a syllable without one, and for any other character."""
    return parts_of(character).final if is_syllable(character) else ""


def finals_of(codes: np.ndarray) -> np.ndarray:
    """`final_of` for the code points of syllables."""
    return np.array(_FINALS_OR_NONE)[(codes - CODES.start) % len(_FINALS_OR_NONE)]


def meant_by(letter: str) -> range:
    """The code points that a typed letter stands for: a lone consonant stands for every syllable that it starts."""
    if letter not in INITIALS:
        return range(ord(letter), ord(letter) + 1)
    count = len(VOWELS) * len(_FINALS_OR_NONE)
    first = CODES.start + INITIALS.index(letter) * count
    return range(first, first + count)


def as_pattern(letter: str) -> str:
    """`meant_by` as a regular expression."""
    codes = meant_by(letter)
    return f"[{chr(codes[0])}-{chr(codes[-1])}]" if len(codes) > 1 else re.escape(letter)
