"""Reads numbers and Latin letters that are joined by signs: model numbers, dates and phone numbers."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Final

from .text.units import UNITS
from .text.words import LONGEST_TERM, Notation

# The x of 2Lx6 means "times".
_PIECE: Final = re.compile(r"\d+(?:\.\d+)*|(?<=\d)(?:m?l|k?g)(?=x\d)|[^\W\d_]+(?:\+\+|#)?")
_DATE: Final = re.compile(r"((?:19|20)\d\d)([-./]) ?(1[0-2]|0?[1-9])\2 ?(3[01]|[12]\d|0?[1-9])(?![\d]|\.\d)")
_MONTH: Final = re.compile(r"((?:19|20)\d\d)[-./](1[0-2]|0[1-9])")
_UNSIGNED_DATE: Final = re.compile(r"((?:19|20)\d\d)(1[0-2]|0[1-9])(3[01]|[12]\d|0[1-9])")
_LONG_NUMBER: Final = re.compile(r"\d+(?:-\d+){2,}|\d{6}-\d{7}|1[5-8]\d\d-\d{4}|0\d\d?[. ]\d{3,4}[. ]\d{4}")
_PHONE: Final = re.compile(r"(02|0\d\d)(\d{3,4})(\d{4})")
_FEWEST_LONG_DIGITS: Final = 8
_DIGITS: Final = re.compile(r"\d+")
_TRAILING_ZEROS: Final = re.compile(r"(\d+)\.0+|(\d+\.\d*[1-9])0+|0(\d)")
# Where spaces may stand inside one code.
SPACED_CODE: Final = re.compile(rf"{_DATE.pattern}|0\d\d? \d{{3,4}} \d{{4}}(?!\d)")


def plain_number(digits: str) -> str:
    """2.0 is 2, and 03 is 3."""
    match = _TRAILING_ZEROS.fullmatch(digits) if digits.startswith("0") or "." in digits else None
    return match[match.lastindex or 0] if match else digits


def date_keys(year: str, month: str, day: str) -> list[str]:
    """The pairs keep the parts of two dates from making a third."""
    parts = [f"{year}년", f"{int(month)}월", f"{int(day)}일"]
    return [*parts, *map("".join, pairwise(parts))]


def _plain(*numbers: str) -> list[str]:
    return list(map(plain_number, numbers))


def is_plain(text: str) -> bool:
    """Whether it is one word or one short number, which has no other notation."""
    return text.isalpha() or (text.isdigit() and len(text) < _FEWEST_LONG_DIGITS)


def read_code(text: str, first: int, after: int) -> Notation:
    """`text` is a run of numbers and Latin words with only signs between them."""
    if date := _DATE.fullmatch(text):
        return Notation(first, after, date_keys(date[1], date[3], date[4]), _plain(*date.group(1, 3, 4)))
    digits = "".join(_DIGITS.findall(text))
    if _LONG_NUMBER.fullmatch(text) and _FEWEST_LONG_DIGITS <= len(digits) <= LONGEST_TERM:
        return Notation(first, after, [digits], [*_DIGITS.findall(text), *_pairs(text)])
    pieces = _PIECE.findall(text)
    if month := _MONTH.fullmatch(text):
        return Notation(
            first,
            after,
            [f"{month[1]}년", f"{int(month[2])}월"],
            [f"{month[1]}년{int(month[2])}월", *_plain(*month.groups()), *_pairs(text)],
        )
    if date := _UNSIGNED_DATE.fullmatch(text):
        pieces += [*date_keys(*date.groups()), *_plain(*date.groups())]
    elif phone := _PHONE.fullmatch(text):
        pieces += [*phone.groups(), *map("-".join, pairwise(phone.groups()))]
    elif date := _DATE.search(text):
        pieces += [*date_keys(*date.group(1, 3, 4)), *_plain(*date.group(1, 3, 4))]
    whole = ["".join(pieces)] if len(pieces) > 2 and not digits else []
    return Notation(first, after, list(_pairs(text)) or pieces[:1], [*pieces, *whole])


def edge_pieces(text: str) -> tuple[str, str]:
    pieces = _PIECE.findall(text) or [text]
    return pieces[0], pieces[-1]


def with_unit(number: str, unit: str) -> str:
    return plain_number(number) + UNITS.get(unit, unit)


def _pairs(text: str) -> Iterator[str]:
    """Each two neighbouring pieces. Only between numbers does the sign say something: 1+1 is not 1-1."""
    for left, right in pairwise(_PIECE.finditer(text)):
        if not left[0][0].isdigit():
            yield left[0] + right[0]
        elif right[0][0].isdigit():
            sign = text[left.end() : right.start()]
            yield left[0] + {"·": ".", "_": "-", " ": "-"}.get(sign, sign.strip()) + right[0]
        else:
            yield with_unit(left[0], right[0])
