"""Excel's xlsx and xls: a document for each row of each visible sheet."""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import IO, Any, NamedTuple

from ..document import Document, LeftOut
from ..source import OLE_MAGIC, ZIP_MAGIC, Source
from ..web import read_html
from .columns import MissingColumn
from .delimited import read_delimited
from .headers import SheetRow
from .number_formats import KOREAN_FORMATS, shown
from .rows import sheet_documents

Parts = Iterator[Document | LeftOut]
# The Strict form of the format differs in its namespaces.
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument|drawingml)/")
_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s[^<>]*?ref=["']([A-Z]+\d+:[A-Z]+\d+)""")


class _Merge(NamedTuple):
    """Rows count from 1 and columns from 0. The last ones belong to it."""

    first_row: int
    last_row: int
    first_column: int
    last_column: int


class _Sheet(NamedTuple):
    name: str
    is_hidden: bool
    rows: Callable[[], Iterator[SheetRow]]


def read_xlsx(source: Source) -> Parts:
    with source.needs_documents_extra():
        import openpyxl
    source.check_archive()
    warnings.filterwarnings("ignore", module="openpyxl")  # of styles and charts that it would not save
    with _ordinary(source) as file, closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
        sheets = [_Sheet(one.title, one.sheet_state != "visible", partial(_xlsx_rows, one)) for one in book.worksheets]
        if not book.sheetnames:
            raise source.error("damaged or unreadable (it has no sheet)")
        yield from _documents(source, sheets)


def read_xls(source: Source) -> Parts:
    """Web sites also hand out HTML, text and xlsx under this name."""
    if source.starts_with(ZIP_MAGIC):
        yield from read_xlsx(source)
    elif not source.starts_with(OLE_MAGIC):
        yield from (read_html if source.text().lstrip().startswith("<") else read_delimited)(source)
    else:
        with source.needs_documents_extra():
            import xlrd
        book = xlrd.open_workbook(
            file_contents=source.read_bytes(), formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
        yield from _documents(source, [_Sheet(one.name, bool(one.visibility), partial(_xls_rows, one)) for one in book])


def _documents(source: Source, sheets: list[_Sheet]) -> Parts:
    if hidden := [sheet.name for sheet in sheets if sheet.is_hidden]:
        yield source.left_out(f"hidden sheets are left out: {', '.join(hidden)}", is_withheld=True)
    visible, missing = [sheet for sheet in sheets if not sheet.is_hidden], {}
    for sheet in visible:
        try:
            yield from sheet_documents(sheet.rows(), source.options, sheet.name)
        except MissingColumn as error:
            missing[sheet.name] = error
    if missing and len(missing) == len(visible):
        raise source.error(f"no sheet has a column `{missing[visible[0].name]}`")
    for sheet in visible:
        if sheet.name in missing and any(row.filled for row in sheet.rows()):
            cause = f"the sheet {sheet.name} is left out, as it has no column `{missing[sheet.name]}`"
            yield source.left_out(cause, is_withheld=True)


def _ordinary(source: Source) -> IO[bytes]:
    if not _STRICT.search(source.member("xl/workbook.xml")):
        return source.open()
    converted = io.BytesIO()
    with source.open() as file, zipfile.ZipFile(file) as strict, zipfile.ZipFile(converted, "w") as ordinary:
        for name in strict.namelist():
            ordinary.writestr(name, _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", strict.read(name)))
    return converted


def _xlsx_rows(sheet: Any) -> Iterator[SheetRow]:
    from openpyxl.utils import range_boundaries
    from openpyxl.utils.escape import unescape

    def text_of(cell: Any) -> str:
        if cell.value is None or isinstance(cell.value, str):
            return unescape(cell.value or "")
        return shown(
            cell.value, KOREAN_FORMATS.get(cell.style_array.numFmtId) or cell.number_format, sheet.parent.epoch
        )

    # openpyxl lists merged cells only in its other mode, which takes a hundred times the file's size in memory.
    with sheet._get_source() as markup:
        ranges = [range_boundaries(found.decode()) for found in _MERGE.findall(markup.read())]
    sheet.reset_dimensions()  # Some programs record a wrong size, which would hide rows.
    merges = [_Merge(top, bottom, left - 1, right - 1) for left, top, right, bottom in ranges]
    return _unmerged((list(map(text_of, row)) for row in sheet.iter_rows()), merges)


def _xls_rows(sheet: Any) -> Iterator[SheetRow]:
    import xlrd

    book = sheet.book
    epoch = xlrd.xldate.epoch_1904 if book.datemode else xlrd.xldate.epoch_1900_minus_1

    def text_of(cell: Any) -> str:
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code.get(cell.value, "")
        if cell.ctype not in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
            return shown(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value, "")
        key = book.xf_list[cell.xf_index].format_key
        own = getattr(book.format_map.get(key), "format_str", None)
        return shown(cell.value, KOREAN_FORMATS.get(key) or own or "", epoch)

    merges = [_Merge(top + 1, bottom, left, right - 1) for top, bottom, left, right in sheet.merged_cells]
    return _unmerged((list(map(text_of, row)) for row in sheet.get_rows()), merges)


def _unmerged(rows: Iterable[list[str]], merges: list[_Merge]) -> Iterator[SheetRow]:
    """A merged cell's value stands in each of its rows that has a value of its own."""
    starting = defaultdict(list)
    for merge in merges:
        starting[merge.first_row].append(merge)
    running: list[tuple[_Merge, str]] = []
    for number, cells in enumerate(rows, 1):
        cells = [cell.replace("\r\n", "\n").replace("\r", "\n") for cell in cells]
        running = [(merge, value) for merge, value in running if merge.last_row >= number]
        if any(cells):
            for merge, value in running:
                cells += [""] * (merge.first_column + 1 - len(cells))
                cells[merge.first_column] = cells[merge.first_column] or value
        own = [merge for merge in starting.get(number, ()) if merge.first_column < len(cells)]
        running += [(merge, cells[merge.first_column]) for merge in own]
        covered = [
            (column, merge.first_column)
            for merge in own
            if merge.last_row == number
            for column in range(merge.first_column + 1, merge.last_column + 1)
        ]
        yield SheetRow(number, cells, covered)
