"""CSV and TSV: a document for each row."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ..document import Document, LeftOut
from ..options import ReadOptions
from ..scans.ocr_files import read_tesseract_tsv
from ..source import LARGEST_FILE, Source
from .columns import Columns, MissingColumn
from .headers import SheetRow
from .rows import OPENING_ROWS, sheet_documents

# Excel reads this line as an order, and does not show it.
_SEPARATOR_LINE = re.compile(r"sep=.\s*", re.I)


def read_delimited(source: Source) -> Iterator[Document | LeftOut]:
    opening = list(islice(source.lines(), 10 * OPENING_ROWS))
    if "".join(opening).lstrip().startswith("level\tpage_num\tblock_num"):
        yield from read_tesseract_tsv(source)
        return
    csv.field_size_limit(LARGEST_FILE)
    delimiters = "\t,;|" if source.path.suffix.lower() == ".tsv" else ",;\t|"
    delimiter = max(delimiters, key=lambda mark: _regularity(opening, mark))
    rows = csv.reader(source.lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
    if delimiter == "\t" and not _has_sound_quotes(source):
        rows = csv.reader(source.lines(), delimiter=delimiter, quoting=csv.QUOTE_NONE)
    shown = islice(rows, 1, None) if opening and _SEPARATOR_LINE.fullmatch(opening[0]) else rows
    try:
        yield from sheet_documents((SheetRow(*row) for row in enumerate(shown, 1)), source.options)
    except csv.Error as error:
        raise source.error(f"a quotation mark is unclosed or stray ({error})", f"line {rows.line_num}") from None
    except MissingColumn as error:
        raise source.error(f"has no column `{error}`") from None


def _regularity(lines: list[str], delimiter: str) -> tuple[bool, int]:
    """Whether the delimiter uncovers a known column name, and how many rows it gives the same several cells."""
    rows = [row for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True) if any(row)]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    has_name = any(Columns(row, ReadOptions()).are_recognised for row in rows[:OPENING_ROWS])
    return has_name, max(widths.values(), default=0)


def _has_sound_quotes(source: Source) -> bool:
    """Spreadsheets quote the cells of a TSV file, but most programs do not. Two stray quotes would swallow rows."""
    try:
        rows = csv.reader(source.lines(), delimiter="\t", skipinitialspace=True, strict=True)
        return not any("\n" in cell and "\t" in cell for row in rows for cell in row)
    except csv.Error:
        return False
