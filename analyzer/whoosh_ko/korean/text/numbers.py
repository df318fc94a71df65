"""Gives an amount one spelling: 오만, 5만 and 50,000 are all 50000."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Final

LONGEST_AMOUNT: Final = 12  # words
_DIGITS: Final = {digit: Decimal(value) for value, digit in enumerate("일이삼사오육칠팔구", 1)}
_UNITS: Final = {"십": 10, "백": 100, "천": 1000, "만": 10**4, "억": 10**8, "조": 10**12}
_GROUP: Final = 10**4
_NUMERAL: Final = re.compile(r"(?:0|[1-9][0-9]{0,11})(?:\.[0-9]{1,6})?|[일이삼사오육칠팔구십백천만억조]+")
_PIECES: Final = re.compile(r"[0-9.]+|.")
# 조 also numbers the articles of a law, so it is a trillion only before one of these.
_AFTER_TRILLION: Final = re.compile(r"원|달러|엔|위안|유로|[0-9,일이삼사오육칠팔구십백천]+억")


def read_amount(words: Sequence[str], numerals: int) -> tuple[str, int]:
    """The longest amount in the first `numerals` words, in digits, and how many it takes (0 for none)."""
    best = "", 0
    pieces: list[str] = []
    for count, word in enumerate(words[:numerals], 1):
        plain = word.replace(",", "")
        if not _NUMERAL.fullmatch(plain) or (word[-1] == "조" and not _AFTER_TRILLION.match("".join(words[count:]))):
            break
        pieces += _PIECES.findall(plain)
        value = _value(pieces)
        if value is None:
            # In 1만 2만, the 2 belongs to the second amount.
            if count > 2 and pieces[-2][0].isdigit() and pieces[-1] in _UNITS:
                return read_amount(words, count - 2)
            break
        best = f"{value.normalize():f}", count
    return best


def _value(pieces: Sequence[str]) -> Decimal | None:
    total = group = Decimal(0)
    pending: Decimal | None = None
    group_limit, limit = 10**16, 10**16
    for piece in pieces:
        unit = _UNITS.get(piece)
        if unit is None:
            if pending is not None:
                return None
            pending = _DIGITS.get(piece) or Decimal(piece)
            if pending >= limit:
                return None
            continue
        if unit >= (limit if unit < _GROUP else group_limit):
            return None
        if unit < _GROUP:
            group += (1 if pending is None else pending) * unit
        else:
            total += (group + (pending or 0) if group or pending is not None else 1) * unit
            group, group_limit = Decimal(0), unit
        pending, limit = None, unit
    return total + group + (pending or 0)
