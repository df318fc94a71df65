"""Tables that give each code point its script and the symbol that the models see."""

import sys
from typing import Final

import numpy as np

from . import hangul
from .normalize import COMBINING_MARKS

EDGE: Final = 0  # the ends of a text, and breaks that no word crosses
PUNCTUATION: Final = 1
HANGUL: Final = 2
HANJA: Final = 3
JAMO: Final = 4
LETTER: Final = 5
DIGIT: Final = 6
SPACE: Final = 7
CLAUSE_END: Final = 8  # a full stop or comma between Hangul and a number or a Latin word

_LAST_HANJA: Final = 0x323AF
_OWN_SYMBOLS: Final = ".,!?'\"()[]<>-~/:;%·‘’“”「」『』《》〈〉&+=_"


def _script_table() -> np.ndarray:
    # The last entry serves every higher code point.
    characters = np.arange(_LAST_HANJA + 2, dtype=np.uint32).view("U1")
    table = np.full(len(characters), PUNCTUATION, np.uint8)
    table[np.char.isalpha(characters) | np.char.isdecimal(characters)] = LETTER
    table[[ord(mark) for mark in COMBINING_MARKS]] = LETTER
    table[np.char.isspace(characters)] = SPACE
    table[[ord(character) for character in "\0\t\v\f\u2029"]] = EDGE
    for script, first, last in [
        (DIGIT, "0", "9"),
        (HANGUL, hangul.FIRST, hangul.LAST),
        (JAMO, "\u1100", "\u11ff"),
        (JAMO, "ㄱ", "ㆎ"),
        (HANJA, "\u3400", "\u4dbf"),
        (HANJA, "\u4e00", "\u9fff"),
        (HANJA, "\uf900", "\ufaff"),
        (HANJA, "\U00020000", chr(_LAST_HANJA)),
    ]:
        table[ord(first) : ord(last) + 1] = script
    return table


def _symbol_table(scripts: np.ndarray) -> np.ndarray:
    """Syllables and common punctuation stand for themselves, all else for its script."""
    table = scripts.astype(np.uint16)
    for own in (np.arange(hangul.CODES.start, hangul.CODES.stop), list(map(ord, _OWN_SYMBOLS))):
        table[own] = own
    return table


SCRIPT_OF: Final = _script_table()
SYMBOL_OF: Final = _symbol_table(SCRIPT_OF)
# The same table for loops, with an entry for every code point.
SCRIPT_BYTES: Final[bytes] = SCRIPT_OF.tobytes().ljust(sys.maxunicode + 1, bytes([PUNCTUATION]))
_UINT32: Final = np.dtype(np.uint32)


def code_points(text: str) -> np.ndarray:
    # The first four bytes are the byte order mark.
    return np.frombuffer(text.encode("utf-32", "surrogatepass"), _UINT32, -1, 4)


def symbols_of(text: str) -> np.ndarray:
    return SYMBOL_OF.take(code_points(text), mode="clip")
