"""Tables that give each code point its script and the symbol that the models see."""

import numpy as np

from . import hangul
from .normalize import COMBINING_MARKS

# EDGE stands for the ends of a text and for breaks that no word crosses.
EDGE, PUNCTUATION, HANGUL, HANJA, JAMO, LETTER, DIGIT, SPACE = range(8)
# A full stop or comma between Hangul and a number or a Latin word.
CLAUSE_END = 8
SCRIPT_COUNT = 9

_LAST_HANJA = 0x323AF
_OWN_SYMBOLS = ".,!?'\"()[]<>-~/:;%·‘’“”「」『』《》〈〉&+=_"


def _script_table() -> np.ndarray:
    # The last entry serves every higher code point, through `take(mode="clip")`.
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
    own = [*hangul.CODES, *map(ord, _OWN_SYMBOLS)]
    table[own] = own
    return table


SCRIPT_OF = _script_table()
SYMBOL_OF = _symbol_table(SCRIPT_OF)


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32", "surrogatepass"), np.uint32, offset=4)


def pair_table(default: int) -> np.ndarray:
    """A table to fill as `table[second, first]`, for `of_pairs`."""
    return np.full((SCRIPT_COUNT, 256), default, np.uint8)


def of_pairs(table: np.ndarray, scripts: np.ndarray) -> np.ndarray:
    """Looks up each two neighbouring scripts, by reading their two bytes as one number."""
    return table.take(np.ndarray(len(scripts) - 1, "<u2", scripts, 0, (1,)))
