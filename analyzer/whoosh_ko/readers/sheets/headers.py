"""Finds a sheet's header among its opening rows, or sees that the sheet is a form."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from ..options import ReadOptions
from .columns import Columns, MissingColumn, folded

_COLUMN_NAME = re.compile(r"(?![\d\s,.:/%-]+$)(?!.*@)(?s:.{0,39}[^.?!])")
_PERIOD = re.compile(r"(?:19|20)\d\d(?:[./-] ?\d\d?)?")
_NUMBER = re.compile(r"[-+₩$]?\d[\d\s,.:/%-]*[가-힣]?")
# What offices call their columns and the fields of their forms, whole or as the end of a longer name.
_LABEL = re.compile(
    r"(?:.{0,8}(?:제목|내용|이름|성명|부서|소속|직위|직급|담당|[작신참기당]..?자|일시|일자|날짜|기간|장소|주소|전화|연락처|번호"
    r"|코드|구분|분류|항목|비고|메모|설명|목적|사유|금액|가격|단가|수량|상태|지역|안건|결과|수신|참조|메일|[품건호관체목사]명"
    r"|[성록청수작료]일)|id|no|title|subject|name|author|date|text|body|description|type|category|email|phone):?"
)
_FORM_WIDTHS = (2, 4, 6)


class SheetRow(NamedTuple):
    number: int
    cells: list[str]
    # For the columns that a merged cell of this row covers, the place of that cell.
    covered: Sequence[tuple[int, int]] = ()

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]


class Header(NamedTuple):
    columns: Columns
    first: int = 0  # its places among the opening rows
    after: int = 0
    is_sure: bool = True


def is_label(cell: str) -> bool:
    return len(cell) < 40 and bool(_LABEL.fullmatch(folded(cell)))


def is_form(rows: list[SheetRow]) -> bool:
    """A form has its labels down the side, each beside its value."""
    pairs = [row.filled for row in rows if len(row.filled) > 1]
    if len(pairs) < 2 or not all(len(cells) in _FORM_WIDTHS for cells in pairs):
        return False
    labels = [cells[0] for cells in pairs]
    return len(set(labels)) == len(labels) and 2 * sum(map(is_label, labels)) > len(labels)


def find_header(rows: list[SheetRow], options: ReadOptions) -> Header:
    """A title above the header has fewer cells. Raises `MissingColumn` if no row has a column that was chosen."""
    widest = max((len(row.filled) for row in rows), default=0)
    for place, row in enumerate(rows):
        is_wide = len(row.filled) >= min(widest, 2) and 2 * len(row.filled) > widest
        with suppress(MissingColumn):
            if Columns(row.cells, options).are_recognised and (is_wide or place == 0 or options.names_columns):
                return _two_rows(rows, place, options) or Header(Columns(row.cells, options), place, place + 1)
            if header := _two_rows(rows, place, options):
                return header
            below = rows[place + 1 :]
            is_full = len(row.filled) == widest or (is_wide and 2 * sum(map(is_label, row.filled)) > len(row.filled))
            if is_full and not _has_known_header(below[:2], widest):
                return _guessed(row, below, place, options)
    return Header(Columns([], options))


def _guessed(row: SheetRow, below: list[SheetRow], place: int, options: ReadOptions) -> Header:
    names = row.filled
    has_periods = sum(bool(_PERIOD.fullmatch(name)) for name in names) > 1
    are_names = all(_COLUMN_NAME.fullmatch(name) or (has_periods and _PERIOD.fullmatch(name)) for name in names)
    pairs = [
        (name.strip(), cell.strip()) for other in below for name, cell in zip(row.cells, other.cells, strict=False)
    ]
    labels = sum(map(is_label, names))
    recurs = not labels and any(name and name == cell for name, cell in pairs)
    if len(names) < 2 or not below or not are_names or recurs:
        return Header(Columns([], options))
    heads_numbers = any(name and not name[0].isdigit() and _NUMBER.fullmatch(cell) for name, cell in pairs)
    return Header(Columns(row.cells, options), place, place + 1, bool(labels) or heads_numbers)


def _two_rows(rows: list[SheetRow], place: int, options: ReadOptions) -> Header | None:
    """Merged cells may name groups of columns, whose own names are in the next row."""
    upper, lower = rows[place], rows[place + 1] if place + 2 < len(rows) else None
    if not (lower and upper.covered and len(upper.filled) > 1 and lower.number == upper.number + 1):
        return None
    own = dict(enumerate(cell.strip() for cell in lower.cells))
    are_names = all(_COLUMN_NAME.fullmatch(name) or _PERIOD.fullmatch(name) for name in lower.filled)
    if not (are_names and all(own.get(column) for column, _ in upper.covered)):
        return None
    groups = dict(enumerate(upper.cells))
    groups |= {column: groups.get(first, "") for column, first in upper.covered}
    columns = range(max(len(upper.cells), len(lower.cells)))
    names = [" ".join(dict.fromkeys([groups.get(column, "").strip(), own.get(column, "")])) for column in columns]
    return Header(Columns(names, options), place, place + 2)


def _has_known_header(rows: list[SheetRow], width: int) -> bool:
    """Under a header, such as one of group names, there may be a second."""
    return any(
        sum(Columns([name], ReadOptions()).are_recognised for name in row.filled) >= min(width, 2) for row in rows
    )
