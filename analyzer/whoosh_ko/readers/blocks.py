"""Joins a file's paragraphs and tables into one document."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .document import CELL_BREAK, PARAGRAPH_BREAK, Document

_WIDEST_CELL = 1000  # in columns or rows


class Paragraph(NamedTuple):
    text: str
    is_heading: bool = False
    page: int | None = None
    run_in_heading: int = 0  # the length of a heading that opens it, as 제3조(목적) does


class Cell(NamedTuple):
    blocks: Sequence[Block]
    columns: int = 1
    rows: int = 1


class Table(NamedTuple):
    rows: Sequence[Sequence[Cell]]
    page: int | None = None


Block = Paragraph | Table


def cell_extent(written: str | None) -> int:
    """The columns or rows of a cell, from its attribute."""
    digits = (written or "").strip()
    return min(max(int(digits), 1), _WIDEST_CELL) if digits.isdecimal() and len(digits) < 10 else 1


def from_blocks(blocks: Iterable[Block], title: str = "") -> Document:
    """A whole file's document, without its id and path as yet."""
    text = _Text()
    for block in _without_frames(blocks):
        text.add(block)
    return text.document(title)


def _without_frames(blocks: Iterable[Block]) -> Iterator[Block]:
    """A table of one column is a box around its text, and a row that holds a table only lays the page out."""
    for block in blocks:
        if isinstance(block, Paragraph):
            if block.text.strip():
                yield block
            continue
        is_box = all(len(row) < 2 for row in block.rows)
        rows: list[list[Cell]] = []
        for row in block.rows:
            cells = [cell._replace(blocks=list(_without_frames(cell.blocks))) for cell in row]
            inside = [inner for cell in cells for inner in cell.blocks]
            if is_box or any(isinstance(inner, Table) for inner in inside):
                yield from _if_filled(Table(rows, block.page))
                yield from inside
                rows = []
            else:
                rows.append(cells)
        yield from _if_filled(Table(rows, block.page))


def _if_filled(table: Table) -> list[Table]:
    return [table] if any(cell.blocks for row in table.rows for cell in row) else []


class _Text:
    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._length = 0
        self._headings: list[tuple[int, int]] = []
        self._tables: list[tuple[int, int]] = []
        self._merged_cells: list[tuple[int, int, int]] = []
        self._page_starts: dict[int, int] = {}

    def add(self, block: Block) -> None:
        if self._length:
            self._write(PARAGRAPH_BREAK)
        if block.page is not None:
            self._page_starts.setdefault(block.page, self._length)
        if isinstance(block, Paragraph):
            self._write_paragraph(block, block.text.strip())
        else:
            self._write_table(block)

    def document(self, title: str) -> Document:
        return Document(
            "",
            title,
            "".join(self._pieces),
            headings=tuple(self._headings),
            pages=tuple((start, page) for page, start in self._page_starts.items()),
            tables=tuple(self._tables),
            merged_cells=tuple(self._merged_cells),
        )

    def _write_table(self, table: Table) -> None:
        start = self._length
        for row_number, row in enumerate(table.rows):
            self._write(PARAGRAPH_BREAK if row_number else "")
            for cell_number, cell in enumerate(row):
                self._write(CELL_BREAK if cell_number else "")
                self._write_cell(cell)
        self._tables.append((start, self._length))

    def _write_cell(self, cell: Cell) -> None:
        if (cell.columns, cell.rows) != (1, 1):
            self._merged_cells.append((self._length, cell.columns, cell.rows))
        for number, paragraph in enumerate(block for block in cell.blocks if isinstance(block, Paragraph)):
            self._write("\n" if number else "")
            lines = paragraph.text.replace(CELL_BREAK, " ").strip().splitlines()
            self._write_paragraph(paragraph, "\n".join(filter(str.strip, lines)))

    def _write_paragraph(self, paragraph: Paragraph, text: str) -> None:
        if length := len(text) if paragraph.is_heading else min(paragraph.run_in_heading, len(text)):
            self._headings.append((self._length, self._length + length))
        self._write(text)

    def _write(self, text: str) -> None:
        self._pieces.append(text)
        self._length += len(text)
