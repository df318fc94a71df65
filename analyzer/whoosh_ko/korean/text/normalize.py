"""Folds composition, width and case, and remembers where each character came from."""

import re
import unicodedata
from functools import lru_cache
from typing import Final, Literal

from . import hangul

COMBINING_MARKS: Final = "".join(
    character
    for block in (range(0x300, 0x2100), range(0x3099, 0x309B), range(0xFE20, 0xFE30))
    for character in map(chr, block)
    if unicodedata.category(character)[0] == "M"
)
# What folds together with the character before it: marks, vowel and final jamo, and exponents.
_FOLLOWER: Final = f"[{COMBINING_MARKS}\u1160-\u11ff\uff9e\uff9f²³]"
_ONE_FOLLOWER: Final = re.compile(_FOLLOWER)
# Unicode normalisation is quadratic in a run of marks, hence the bound.
_UNUSUAL_CLUSTER: Final = re.compile(f"[^\0-\x7f{hangul.RANGE}一-鿿·‘’“”]{_FOLLOWER}{{0,30}}")
_INVISIBLE: Final = re.compile("[\xad\u034f\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff]")
# Such a surrogate cannot be encoded.
_HALF_OF_A_PAIR: Final = re.compile(r"[\ud800-\udfff]")
_OWN_FOLDS: Final = {"ㆍ": "·", "・": "·", "･": "·", "\u3164": " ", "\u2028": "\n", "\x85": "\n"}


def normalize(original: str) -> tuple[str, list[int], list[int]]:
    """The folded text, and the start and end of each character in `original` (empty if none moved)."""
    pieces: list[str] = []
    moves: list[tuple[int, int, int]] = []
    copied = 0
    for match in _UNUSUAL_CLUSTER.finditer(original):
        start, end = match.span()
        if start > copied and _ONE_FOLLOWER.match(original, start) and original[start - 1].isalnum():
            start -= 1
        cluster = original[start:end]
        folded = _fold(cluster)
        if folded != cluster:
            pieces += original[copied:start], folded
            copied = end
            if not len(folded) == len(cluster) == 1:
                moves.append((start, end, len(folded)))
    text = ("".join(pieces) + original[copied:]).lower()
    return (text, *_origins(moves, len(original))) if moves else (text, [], [])


def _origins(moves: list[tuple[int, int, int]], length: int) -> tuple[list[int], list[int]]:
    starts: list[int] = []
    ends: list[int] = []
    copied = 0
    for start, end, folded_length in [*moves, (length, length, 0)]:
        starts += [*range(copied, start), *[start] * folded_length]
        ends += [*range(copied + 1, start + 1), *[end] * folded_length]
        copied = end
    return starts, ends


@lru_cache(maxsize=1 << 14)
def _fold(cluster: str) -> str:
    first = cluster[0]
    if first in _OWN_FOLDS:
        return _OWN_FOLDS[first] + cluster[1:].casefold()
    form: Literal["NFC", "NFKC"] = "NFC" if _loses_meaning_in_nfkc(cluster) else "NFKC"
    visible = _INVISIBLE.sub("", cluster)
    folded = unicodedata.normalize(form, unicodedata.normalize(form, visible).casefold())
    return _HALF_OF_A_PAIR.sub("\ufffd", folded)


def _loses_meaning_in_nfkc(cluster: str) -> bool:
    """NFKC would turn ㅋ into half a syllable, 3① into 31, 10² into 102 and Java™ into javatm."""
    first = cluster[0]
    if "ㄱ" <= first <= "ㆎ" or (first.isdecimal() and cluster[-1] in "²³"):
        return True
    is_unit = "\u3371" <= first <= "\u33df" or first in "℃℉"
    return unicodedata.category(first) in ("No", "So", "Sk") and not is_unit and first != "㈜"
