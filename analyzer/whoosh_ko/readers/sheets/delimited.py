"""CSV, TSV and xlsx: a document for each row."""

import csv
import datetime
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import chain, islice

from ..support.errors import MissingExtraError
from .columns import Columns, MissingColumn
from .document import Document
from .ocr import read_tesseract_tsv
from .source import LARGEST_FILE, ReadOptions, Source

Row = tuple[int, list[str]]
_OPENING_ROWS = 30
_WORD_CHARACTER = re.compile(r"[^\W_]")
_COLUMN_NAME = re.compile(r"(?![\d\s,.:/-]+$)[^\n]{0,29}[^\n.?!]")


def read_delimited(source: Source) -> Iterator[Document]:
    opening = list(islice(source.lines(), 10 * _OPENING_ROWS))
    if "".join(opening).lstrip().startswith("level\tpage_num\tblock_num"):
        yield from read_tesseract_tsv(source)
        return
    csv.field_size_limit(LARGEST_FILE)
    delimiters = "\t,;|" if source.path.suffix.lower() == ".tsv" else ",;\t|"
    delimiter = max(delimiters, key=lambda mark: _regularity(opening, mark))
    rows = csv.reader(source.lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
    if delimiter == "\t" and not _has_sound_quotes(source):
        rows = csv.reader(source.lines(), delimiter=delimiter, quoting=csv.QUOTE_NONE)
    try:
        yield from _documents(enumerate(rows, 1), source.options, "")
    except csv.Error as error:
        raise source.error(f"a quotation mark is unclosed or stray ({error})", f"line {rows.line_num}") from None
    except MissingColumn as error:
        raise source.error(f"has no column `{error}`") from None


def _regularity(lines: list[str], delimiter: str) -> tuple[bool, int]:
    """Whether the delimiter uncovers a known column name, and how many rows it gives the same several cells."""
    rows = [row for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True) if any(row)]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    has_name = any(Columns(row, ReadOptions()).are_recognised for row in rows[:_OPENING_ROWS])
    return has_name, max(widths.values(), default=0)


def _has_sound_quotes(source: Source) -> bool:
    """Spreadsheets quote the cells of a TSV file, but most programs do not."""
    try:
        for _ in csv.reader(source.lines(), delimiter="\t", strict=True):
            pass
    except csv.Error:
        return False
    return True


def read_workbook(source: Source) -> Iterator[Document]:
    with MissingExtraError.around_imports("documents", f"{source.path}: reading it"):
        import openpyxl
    source.check_archive()
    missing = []
    warnings.filterwarnings("ignore", module="openpyxl")  # of styles and charts that it would not save
    with source.path.open("rb") as file, closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # Some programs record a wrong size, which would hide rows.
            rows = (list(map(_shown, row)) for row in sheet.iter_rows(values_only=True))
            try:
                yield from _documents(enumerate(rows, 1), source.options, f"{sheet.title}!")
            except MissingColumn as error:
                missing.append(error)
        if missing and len(missing) == len(book.worksheets):
            raise source.error(f"no sheet has a column `{missing[0]}`")


def _shown(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return f"{value:.15g}" if isinstance(value, float) else "" if value is None else str(value)


def _documents(all_rows: Iterable[Row], options: ReadOptions, sheet: str) -> Iterator[Document]:
    rows = ((number, cells) for number, cells in all_rows if any(map(_WORD_CHARACTER.search, cells)))
    opening = list(islice(rows, _OPENING_ROWS))
    columns, first_data = _header([cells for _, cells in opening], options)
    # A header that is only a guess may be data, so it stays searchable with the first row.
    head = [] if columns.are_recognised else [cell for _, cells in opening[:first_data] for cell in cells]
    for number, cells in chain(opening[first_data:], rows):
        yield columns.document([*cells, *head], f"{sheet}{number}")
        head = []


def _header(rows: list[list[str]], options: ReadOptions) -> tuple[Columns, int]:
    """The columns, and the place of the first row of data. A title above the header has fewer cells."""
    filled = [[cell.strip() for cell in row if cell.strip()] for row in rows]
    widest = max(map(len, filled), default=0)
    for place, row in enumerate(rows):
        is_wide = len(filled[place]) >= min(widest, 2) and 2 * len(filled[place]) > widest
        with suppress(MissingColumn):
            columns = Columns(row, options)
            if columns.are_recognised and (is_wide or place == 0 or options.names_columns):
                return columns, place + 1
            if len(filled[place]) == widest and not _has_known_header(rows[place + 1 : place + 3], widest):
                is_header = widest > 1 and place + 1 < len(rows) and all(map(_COLUMN_NAME.fullmatch, filled[place]))
                return columns, place + 1 if is_header else 0
    return Columns([], options), 0


def _has_known_header(rows: list[list[str]], width: int) -> bool:
    """Under a header, such as one of merged group names, there may be a second."""
    names = ([cell for cell in row if cell.strip()] for row in rows)
    return any(sum(Columns([name], ReadOptions()).are_recognised for name in row) >= min(width, 2) for row in names)
