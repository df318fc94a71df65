"""Describes the documents that a search found, for the terminal and the page alike."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from ..readers.document import Document, Row
from ..readers.registry import file_name
from ..search.marks import Marker, with_stand_ins
from ..searchbox.answers import Found
from .passages import Marked, Span, best_passage, best_snippet, marked, opening, short_paragraphs
from .schema import BODY, as_document, local_time, type_of

_CELLS_SHOWN = 8
_LONGEST_CELL = 80
_LONGEST_MARKED = 3000


class ListedCell(NamedTuple):
    """A value of a row, or a piece of a long one, with its column's name and the spans that match."""

    column: str
    text: str
    highlights: list[Span]


class ListedHit(NamedTuple):
    """A hit with its best paragraph.

    `start` is the paragraph's offset in the text, and `at` that of its most telling match. `highlights` are the spans
    of `snippet` with a word of the query, and `fragments` those with only a part of one. `key` names the document even
    if its id is shared. `name` is that of the file, and of the file inside it if it is an archive or a mail. A row has
    its `sheet`, its number as `row`, and some of its `cells`. `more_rows` counts its file's hits that are not listed.
    """

    id: str
    key: str
    score: float
    title: str
    path: str
    page: int | None
    heading: str | None
    start: int
    paragraph: str
    snippet: str
    highlights: list[Span]
    all_words: bool
    related: bool
    sense: tuple[str, ...]
    at: int
    fragments: list[Span]
    title_highlights: list[Span]
    name: str
    name_highlights: list[Span]
    folder: str
    folder_highlights: list[Span]
    type: str
    date: str | None
    is_unread: bool
    sheet: str | None
    row: int | None
    cells: list[ListedCell]
    more_rows: int


def list_hits(found: Iterable[Found]) -> list[ListedHit]:
    """Describes the documents that a `KoreanSearch` on an index folder has found."""
    hits = []
    for _, group in groupby(found, lambda one: id(one.hit.results)):
        pairs = [(one, as_document(one.hit)) for one in group]
        marker = Marker(pairs[0][0].hit, BODY)
        marker.prepare(text for one, document in pairs if one.match != "related" for text in _short_texts(document))
        hits += [_listed(one, document, marker) for one, document in pairs]
    return hits


def _short_texts(document: Document) -> list[str]:
    cells = [value[:_LONGEST_MARKED] for _, value in document.row.cells] if document.row else []
    return [document.title, shown_name(document), document.folder, *cells, *short_paragraphs(document.text)]


def shown_name(document: Document) -> str:
    return "/".join(filter(None, [file_name(document.path), document.member]))


def _listed(found: Found, document: Document, marker: Marker) -> ListedHit:
    hit, is_related = found.hit, found.match == "related"
    passage = opening(document) if is_related else best_passage(hit, document, marker)
    name, row = shown_name(document), document.row

    def highlights_in(text: str) -> list[Span]:
        return [] if is_related else [(mark.start, mark.end) for mark in marker.marks(text)]

    return ListedHit(
        id=document.id,
        key=hit["key"],
        score=hit.score,
        title=document.title,
        path=document.path,
        page=document.page_at(passage.at),
        heading=document.heading_at(passage.at),
        start=passage.start,
        paragraph=passage.paragraph,
        snippet=passage.snippet.text,
        highlights=passage.snippet.highlights,
        all_words=found.match == "all",
        related=is_related,
        sense=found.sense,
        at=passage.at,
        fragments=passage.snippet.fragments,
        title_highlights=highlights_in(document.title),
        name=name,
        name_highlights=highlights_in(name),
        folder=document.folder,
        folder_highlights=highlights_in(document.folder),
        type=type_of(name),
        date=local_time(document.modified),
        is_unread=document.is_unread,
        sheet=row.sheet or None if row else None,
        row=row.number if row else None,
        cells=_cells(row, passage.snippet, None if is_related else marker) if row else [],
        more_rows=found.collapsed,
    )


def _cells(row: Row, snippet: Marked, marker: Marker | None) -> list[ListedCell]:
    """Those that match, and then the first ones."""
    cells = [ListedCell(column, *_piece(value, snippet, marker)[:2]) for column, value in row.cells]
    shown = sorted(range(len(cells)), key=lambda place: not cells[place].highlights)[:_CELLS_SHOWN]
    return [cells[place] for place in sorted(shown)]


def _piece(value: str, snippet: Marked, marker: Marker | None) -> Marked:
    marks = with_stand_ins(marker.marks(value[:_LONGEST_MARKED])) if marker else []
    if len(value) <= _LONGEST_CELL:
        return marked(value, marks)
    if marker and marks:
        return marked(value, marks, *best_snippet(value, marks, marker.weights(marks, value)))
    return snippet if snippet.highlights and snippet.text in value else Marked(value[:_LONGEST_CELL], [], [])
