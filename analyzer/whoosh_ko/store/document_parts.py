"""Shows a document a part at a time, with a query's matches marked."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from whoosh.searching import Hit

from ..readers.blocks import Cell, Paragraph, Table, from_blocks
from ..readers.document import CELL_BREAK, PARAGRAPH_BREAK, Document
from ..search.marks import Mark, Marker, match_starts, with_stand_ins
from ..searchbox.answers import Found, KoreanSearch
from .hits import ListedHit, list_hits, shown_name
from .passages import Span, best_passage, marked, paragraph_spans, part_at, part_count, part_start
from .schema import BODY, as_document, find_document, local_time

_SIMILAR = 5
# Marking this many parts takes about a second. A longer document's matches are counted in such stretches.
_PARTS_COUNTED = 32
_MARKINGS_KEPT = 8
_markings: WeakKeyDictionary[KoreanSearch, dict[tuple[str, str, int], list[Mark]]] = WeakKeyDictionary()


class TableCell(NamedTuple):
    """A span of its row's text, with the columns and rows that it covers."""

    start: int
    end: int
    columns: int
    rows: int


class MarkedParagraph(NamedTuple):
    """`start` is its offset in the document's text, and `highlights` and `fragments` are spans of its own.

    `heading` is the one that it stands under. A table's row has `cells`, and its table's offset as `table`.
    """

    start: int
    text: str
    is_heading: bool
    page: int | None
    highlights: list[Span]
    fragments: list[Span]
    heading: str | None
    table: int | None
    cells: list[TableCell]


class DocumentPart(NamedTuple):
    """About 30,000 characters of a document, around the offset `at`.

    `previous` and `next` are offsets in the neighbouring parts, or None. `matches` has the offset of each match in
    the whole document or, unless `has_all_matches`, in the million characters around this part. `similar` is empty
    without concepts. A row comes as a table of its columns' names and values, and `caption` is its sheet's title.
    """

    id: str
    key: str
    title: str
    path: str
    paragraphs: list[MarkedParagraph]
    previous: int | None
    next: int | None
    similar: list[ListedHit]
    at: int
    matches: list[int]
    has_all_matches: bool
    name: str
    folder: str
    date: str | None
    is_unread: bool
    sheet: str | None
    row: int | None
    caption: str | None


def document_part(box: KoreanSearch, key: str, query: str = "", at: int | None = None) -> DocumentPart | None:
    """The part that holds the offset `at`, or else the best match. None if no document has this key."""
    docnum = find_document(box.searcher, key)
    if docnum is None:
        return None
    document = _as_shown(as_document(box.searcher.stored_fields(docnum)))
    # Any hit serves, since the marks depend only on the query that found it.
    found = box.search(query, 1).found if query.strip() else []
    hit = Hit(found[0].hit.results, docnum) if found else None
    marker = Marker(hit, BODY) if hit is not None else None
    if at is None:
        passage = best_passage(hit, document, marker) if marker else None
        at = passage.at if passage and passage.snippet.highlights else 0
    text, row = document.text, document.row
    part = part_at(text, at)
    marks = _marks_around(box, (key, query, part // _PARTS_COUNTED), text, marker) if marker else []
    similar = box.concepts.more_like(docnum, _SIMILAR) if box.concepts and not document.is_unread else []
    return DocumentPart(
        id=document.id,
        key=key,
        title=document.title,
        path=document.path,
        paragraphs=list(_paragraphs(document, part, marks)),
        previous=part_start(text, part - 1) if part else None,
        next=part_start(text, part + 1) if part + 1 < part_count(text) else None,
        similar=list_hits(Found(hit, "related") for hit in similar),
        at=at,
        matches=match_starts(marks),
        has_all_matches=part_count(text) <= _PARTS_COUNTED,
        name=shown_name(document),
        folder=document.folder,
        date=local_time(document.modified),
        is_unread=document.is_unread,
        sheet=row.sheet or None if row else None,
        row=row.number if row else None,
        caption=row.caption or None if row else None,
    )


def _as_shown(document: Document) -> Document:
    if not document.row:
        return document
    table = from_blocks([Table([[Cell([Paragraph(text)]) for text in pair] for pair in document.row.cells])])
    return document._replace(text=table.text, tables=table.tables)


def _marks_around(box: KoreanSearch, name: tuple[str, str, int], text: str, marker: Marker) -> list[Mark]:
    """They are kept, since a reader asks for one part after another."""
    kept = _markings.setdefault(box, {})
    if (marks := kept.get(name)) is None:
        first = name[-1] * _PARTS_COUNTED
        stretches = [
            (part_start(text, part), part_start(text, part + 1)) for part in range(first, first + _PARTS_COUNTED)
        ]
        marks = with_stand_ins(
            [mark.moved(start) for start, end in stretches for mark in marker.marks(text[start:end])]
        )
        _markings[box] = dict([*kept.items(), (name, marks)][-_MARKINGS_KEPT:])
    return marks


def _paragraphs(document: Document, part: int, marks: list[Mark]) -> Iterator[MarkedParagraph]:
    text, headings = document.text, set(document.headings)
    extents = {start: (columns, rows) for start, columns, rows in document.merged_cells}
    for start, end, table in _spans(document, part):
        own, highlights, fragments = marked(text, marks, start, end)
        cells, first = [], 0
        for cell in own.split(CELL_BREAK) if table is not None else ():
            cells.append(TableCell(first, first + len(cell), *extents.get(start + first, (1, 1))))
            first += len(cell) + len(CELL_BREAK)
        page, heading = document.page_at(start), document.heading_at(start)
        yield MarkedParagraph(start, own, (start, end) in headings, page, highlights, fragments, heading, table, cells)


def _spans(document: Document, part: int) -> list[tuple[int, int, int | None]]:
    """Each paragraph and each row, a row with its table's offset."""
    text, first, last = document.text, part_start(document.text, part), part_start(document.text, part + 1)
    tables = [(start, end) for start, end in document.tables if start < last and first < end]
    spans: list[tuple[int, int, int | None]] = []
    for start, end in paragraph_spans(text, part):
        begun = bisect_left(tables, (start + 1,))
        if not begun or tables[begun - 1][1] <= start:
            spans.append((start, end, None))
    for table, table_end in tables:
        start = max(table, first)
        for row in text[start : min(table_end, last)].removesuffix(PARAGRAPH_BREAK).split(PARAGRAPH_BREAK):
            spans.append((start, start + len(row), table))
            start += len(row) + len(PARAGRAPH_BREAK)
    return sorted(spans, key=lambda span: span[0])
