"""Shows a cell's value as Korean Excel does."""

import datetime
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import NamedTuple

_DAY, _MONTH_AND_DAY = 'yyyy"年" mm"月" dd"日"', "mm-dd"
# A workbook names these only by their numbers, whose meaning depends on Excel's language.
KOREAN_FORMATS = {
    **dict.fromkeys((14, 34, 35, 52, 53, 55, 56), "yyyy-mm-dd"),
    **dict.fromkeys((27, 36, 50, 57), _DAY),
    **dict.fromkeys((28, 29, 51, 54, 58), _MONTH_AND_DAY),
    22: "yyyy-mm-dd h:mm",
    30: "mm-dd-yy",
    31: 'yyyy"년" mm"월" dd"일"',
    32: 'h"시" mm"분"',
    33: 'h"시" mm"분" ss"초"',
}
_TOKENS = re.compile(
    r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|general|g/표준|am/pm|오전/오후|e[+-]|y+|m+|d+|a{3,}|h+|s+|.', re.I | re.S
)
_TIME_CODE = re.compile(r"y+|m+|d+|a{3,}|h+|s+|am/pm|오전/오후|\[(?:h+|m+|s+)\]")
_CURRENCY = re.compile(r"\[\$([^\]-]*)")
_CONDITION = re.compile(r"\[(<=?|>=?|=)(-?\d+\.?\d*)\]")
_DIGITS = ("0", "#", "?")
_WEEKDAYS = "월화수목금토일"
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}
_EPOCH = datetime.datetime(1899, 12, 30)
_LAST_DAY = 2_958_465
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


class _Section(NamedTuple):
    tokens: list[str]
    is_time: bool
    condition: re.Match[str] | None


def shown(value: object, number_format: str, epoch: datetime.datetime = _EPOCH) -> str:
    """`epoch` is the day that the workbook counts from."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(epoch, value)
    elif isinstance(value, datetime.date) and not isinstance(value, datetime.datetime):
        value = datetime.datetime.combine(value, datetime.time())
    if isinstance(value, datetime.datetime | datetime.timedelta):
        value = (value - epoch if isinstance(value, datetime.datetime) else value) / datetime.timedelta(days=1)
    if not isinstance(value, int | float):
        return "" if value is None else str(value)
    section, has_own_sign = _section_for(value, _sections(number_format))
    if section.is_time:
        return _as_time(value, section.tokens, epoch) if 0 <= value <= _LAST_DAY - 1500 else _plain(value)
    text = _as_number(abs(value), section.tokens).strip()
    return f"-{text}" if value < 0 and not has_own_sign else text


@lru_cache(maxsize=1024)
def _sections(number_format: str) -> list[_Section]:
    lists: list[list[str]] = [[]]
    for token in _TOKENS.findall(number_format or "General"):
        if token == ";":
            lists.append([])
        else:
            lists[-1].append(token)
    return [
        _Section(
            tokens,
            any(_TIME_CODE.fullmatch(token.lower()) for token in tokens),
            next(filter(None, map(_CONDITION.fullmatch, tokens)), None),
        )
        for tokens in lists[:3]
    ]


def _section_for(value: float, sections: list[_Section]) -> tuple[_Section, bool]:
    """Without conditions, they are for positive numbers, negative ones and zero."""
    if any(section.condition for section in sections):
        return next((section for section in sections if _holds(section.condition, value)), sections[-1]), False
    place = 1 if value < 0 else 2 if value == 0 else 0
    if place < len(sections) and "@" not in sections[place].tokens:
        return sections[place], True
    return sections[0], False


def _holds(condition: re.Match[str] | None, value: float) -> bool:
    if condition is None:
        return True
    bound = float(condition[2])
    return ("<" if value < bound else ">" if value > bound else "=") in condition[1]


def _plain(value: float) -> str:
    return f"{value:.15g}"


def _literal(token: str) -> str:
    if token[0] == "[":
        return currency[1] if (currency := _CURRENCY.match(token)) else ""
    return {'"': token[1:-1], "\\": token[1:], "_": " ", "*": ""}.get(token[0], token)


def _as_number(value: float, tokens: list[str]) -> str:
    places = [place for place, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        is_value = (token.lower() in ("general", "g/표준", "@") for token in tokens)
        return "".join(_plain(value) if own else _literal(token) for token, own in zip(tokens, is_value, strict=True))
    # Exponents and fractions would hide the digits that people search for.
    if "?/" in "".join(tokens) or {"e+", "e-"} & set(map(str.lower, tokens)):
        return _plain(value)
    point = tokens.index(".") if "." in tokens[: places[-1]] else places[-1] + 1
    decimals = [tokens[place] for place in places if place > point]
    end = places[-1] + 1
    # Each comma after the last digit divides by a thousand.
    thousands = len(after := "".join(tokens[end:])) - len(after.lstrip(","))
    number = Decimal(_plain(value)).scaleb(2 * tokens.count("%") - 3 * thousands)
    whole, _, fraction = f"{number.quantize(Decimal(1).scaleb(-len(decimals)), context=_ROUNDING):f}".partition(".")
    whole = whole.lstrip("0")
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    start = min(places[0], point)
    body = f"{int(whole):,}" if whole and "," in tokens[start:point] else _filled(whole, tokens[start:point])
    pieces = [*map(_literal, tokens[:start]), body, f".{fraction}" if fraction else ""]
    return "".join([*pieces, *map(_literal, tokens[end + thousands :])])


def _filled(digits: str, tokens: list[str]) -> str:
    """From the right, around the signs of a pattern such as 000-0000-0000."""
    left, pieces = list(digits), []
    for token in reversed(tokens):
        if token in _DIGITS:
            pieces.append(left.pop() if left else token.strip("#?"))
        elif token != ",":
            pieces.append(_literal(token))
    return "".join([*left, *reversed(pieces)])


def _as_time(days: float, tokens: list[str], epoch: datetime.datetime) -> str:
    # These two stand for the system's long date and time.
    if "[$-F800]" in tokens or "[$-x-sysdate]" in tokens:
        tokens = _TOKENS.findall("yyyy년 m월 d일 aaaa")
    seconds = round(days * 86400)
    moment = epoch + datetime.timedelta(seconds=seconds)
    codes = {place: token.lower() for place, token in enumerate(tokens) if _TIME_CODE.fullmatch(token.lower())}
    order = ["", *codes.values(), ""]
    has_half_days = "am/pm" in order or "오전/오후" in order
    hour = (moment.hour + 11) % 12 + 1 if has_half_days else moment.hour
    pieces = list(map(_literal, tokens))
    for (place, code), before, after in zip(codes.items(), order, order[2:], strict=False):
        is_minute = code[0] == "m" and ("h" in before or "s" in after)
        numbers = {"m": moment.minute if is_minute else moment.month, "d": moment.day, "h": hour, "s": moment.second}
        if "/" in code:
            pieces[place] = ("오전", "오후")[moment.hour >= 12]
        elif code[0] == "[":
            pieces[place] = str(seconds // _SECONDS_IN[code[1]])
        elif code[0] == "y":
            pieces[place] = str(moment.year)[0 if len(code) > 2 else 2 :]
        elif code[0] in "ad" and len(code) > 2:
            pieces[place] = _WEEKDAYS[moment.weekday()] + ("요일" if len(code) > 3 else "")
        elif len(code) > 2 and code[0] == "m":
            pieces[place] = f"{moment.month}월"
        else:
            pieces[place] = str(numbers[code[0]]).zfill(min(len(code), 2))
    return "".join(pieces).strip()
