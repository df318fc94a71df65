"""Turns a sheet's rows into documents, so that every cell can be found."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ..blocks import Cell, Paragraph, Table, from_blocks
from ..document import Document, LeftOut
from ..options import ReadOptions
from .columns import TITLE_NAMES, UNNAMED, Columns, folded
from .headers import Header, SheetRow, find_header, is_form, is_label

OPENING_ROWS = 30
# Every row repeats it.
_LONGEST_CAPTION = 200
_WORD_CHARACTER = re.compile(r"[^\W_]")


def sheet_documents(
    all_rows: Iterable[SheetRow], options: ReadOptions, sheet: str = ""
) -> Iterator[Document | LeftOut]:
    """Raises `MissingColumn` before it yields anything."""
    rows = (row for row in all_rows if any(map(_WORD_CHARACTER.search, row.cells)))
    opening = list(islice(rows, OPENING_ROWS))
    if len(opening) < OPENING_ROWS and not options.names_columns and _is_whole_form(opening):
        yield _form(opening, sheet)
        return
    header = find_header(opening, options)
    if header.after == len(opening) and not options.names_columns:
        header = Header(Columns([], options))
    above = list(dict.fromkeys(" ".join(row.filled) for row in opening[: header.first]))
    caption = " ".join(above) if len(" ".join(above)) <= _LONGEST_CAPTION else above[0][:_LONGEST_CAPTION]
    # What the rows do not repeat whole, or what may be data itself, stands as rows without names.
    if not options.text_columns:
        first = header.first if caption == " ".join(above) else 0
        for row in opening[first : header.first if header.is_sure else header.after]:
            yield Columns([], ReadOptions()).row(row.cells, row.number, sheet)
    # The first row answers for the names of empty columns too.
    names, is_partial = [] if options.text_columns else header.columns.names, False
    for row in chain(opening[header.after :], rows):
        document = header.columns.row(row.cells, row.number, sheet, caption)
        if unseen := [name for name in names if name not in document.context]:
            document = document._replace(context="\t".join([document.context, *unseen]))
        names, is_partial = [], is_partial or bool(options.text_columns and header.columns.left_out(row.cells))
        yield document
    if is_partial or (options.text_columns and caption != " ".join(above)):
        yield LeftOut("", is_withheld=True)


def _is_whole_form(rows: list[SheetRow]) -> bool:
    """Labels all along the first row are a header, unless there are only two, such as 항목 and 내용."""
    first = next((row.filled for row in rows if len(row.filled) > 1), [])
    return is_form(rows) and not (len(first) > 2 and all(map(is_label, first)))


def _form(rows: list[SheetRow], sheet: str) -> Document:
    pairs = (pair for row in rows for pair in zip(row.filled[::2], row.filled[1::2], strict=False))
    title = next((value for label, value in pairs if folded(label) in TITLE_NAMES and not is_label(value)), "")
    document = from_blocks([Table([[Cell([Paragraph(cell)]) for cell in row.filled] for row in rows])], title)
    return document._replace(id=f"{UNNAMED}{sheet}" if sheet else "", context=sheet)
