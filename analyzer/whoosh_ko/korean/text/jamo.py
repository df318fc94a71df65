"""Syllables as letters, and as keys of the standard two-set keyboard."""

import re
import unicodedata
from functools import cache
from itertools import product

from .hangul import CODES, FINALS, INITIALS, VOWELS

KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
JAMO_OF_KEY = dict(
    zip(
        "".join(KEY_ROWS) + "QWERTOP", "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡㅃㅉㄸㄲㅆㅒㅖ", strict=True
    )
)
# The letters that take two keys.
PAIRS = dict(
    zip(
        "ㅘㅙㅚㅝㅞㅟㅢㄳㄵㄶㄺㄻㄼㄽㄾㄿㅀㅄ",
        re.findall("..", "ㅗㅏㅗㅐㅗㅣㅜㅓㅜㅔㅜㅣㅡㅣㄱㅅㄴㅈㄴㅎㄹㄱㄹㅁㄹㅂㄹㅅㄹㅌㄹㅍㄹㅎㅂㅅ"),
        strict=True,
    )
)
_SPLIT_PAIRS = str.maketrans(PAIRS)
_KEY_OF_JAMO = str.maketrans({jamo: key for key, jamo in JAMO_OF_KEY.items()})
_STANDALONE = str.maketrans(dict(enumerate(INITIALS, 0x1100)) | dict(enumerate(VOWELS, 0x1161)))


def _either(letters: str) -> str:
    return "|".join(sorted((letter.translate(_SPLIT_PAIRS) for letter in letters), key=len, reverse=True))


# A consonant before a vowel starts the next syllable.
_TYPED_SYLLABLE = re.compile(f"[{INITIALS}](?:{_either(VOWELS)})(?:(?:{_either(FINALS)})(?![{VOWELS}]))?")


@cache
def _letters() -> dict[int, str]:
    return dict(zip(CODES, map("".join, product(INITIALS, VOWELS, ["", *FINALS])), strict=True))


@cache
def _strokes() -> dict[int, str]:
    return {code: letters.translate(_SPLIT_PAIRS) for code, letters in _letters().items()} | _SPLIT_PAIRS


@cache
def _initials() -> dict[int, str]:
    return {code: letters[0] for code, letters in _letters().items()}


@cache
def _syllables() -> dict[str, str]:
    return {_strokes()[code]: chr(code) for code in _letters()}


def standalone(text: str) -> str:
    """Whole syllables, and any letter that is left over as a keyboard types it."""
    return unicodedata.normalize("NFC", text).translate(_STANDALONE)


def letters(text: str) -> str:
    """과 is ㄱㅘ."""
    return text.translate(_letters())


def strokes(text: str) -> str:
    """과 is ㄱㅗㅏ. While a word is being typed, the strokes so far are always a prefix of the word's."""
    return text.translate(_strokes())


def initials(text: str) -> str:
    return text.translate(_initials())


def typed_in_korean(keys: str) -> str:
    """wjdqh is 정보."""
    return composed("".join(JAMO_OF_KEY.get(key) or JAMO_OF_KEY.get(key.lower(), key) for key in keys))


def composed(typed: str) -> str:
    """What a keyboard makes of these strokes."""
    return _TYPED_SYLLABLE.sub(lambda syllable: _syllables()[syllable[0]], typed)


def typed_in_latin(text: str) -> str:
    """ㅔㅛ쇄ㅜ is python."""
    return strokes(text).translate(_KEY_OF_JAMO)
