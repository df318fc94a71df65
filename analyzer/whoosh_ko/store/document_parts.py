"""Shows a document a part at a time, with a query's matches marked."""

from typing import NamedTuple

from ..search.highlighting import KoreanHighlighter
from ..searchbox.answers import Found, KoreanSearch
from .hits import ListedHit, list_hits
from .passages import Span, paragraph_spans, part_at, part_count, part_start
from .schema import BODY, as_document, find_document

_SIMILAR = 5


class MarkedParagraph(NamedTuple):
    """`start` is its offset in the document's text, and `highlights` are spans of its own."""

    start: int
    text: str
    is_heading: bool
    page: int | None
    highlights: list[Span]


class DocumentPart(NamedTuple):
    """About 30,000 characters of a document.

    `previous` and `next` are offsets in the neighbouring parts, or None. `similar` is empty without concepts.
    """

    id: str
    key: str
    title: str
    path: str
    paragraphs: list[MarkedParagraph]
    previous: int | None
    next: int | None
    similar: list[ListedHit]


def document_part(box: KoreanSearch, key: str, query: str = "", at: int = 0) -> DocumentPart | None:
    """The part that holds the offset `at`, or None if no document has this key."""
    docnum = find_document(box.searcher, key)
    if docnum is None:
        return None
    document = as_document(box.searcher.stored_fields(docnum))
    text, headings = document.text, set(document.headings)
    # Any hit serves, since the marks depend only on the query that found it.
    found = box.search(query, 1).found if query.strip() else []
    highlighter, part, paragraphs = KoreanHighlighter(), part_at(text, at), []
    for start, end in paragraph_spans(text, part):
        matches = highlighter.matches(found[0].hit, BODY, text[start:end]) if found else []
        marks = [(match.startchar, match.endchar) for match in matches]
        is_heading = (start, end) in headings
        paragraphs.append(MarkedParagraph(start, text[start:end], is_heading, document.page_at(start), marks))
    similar = box.concepts.more_like(docnum, _SIMILAR) if box.concepts else []
    return DocumentPart(
        id=document.id,
        key=key,
        title=document.title,
        path=document.path,
        paragraphs=paragraphs,
        previous=part_start(text, part - 1) if part else None,
        next=part_start(text, part + 1) if part + 1 < part_count(text) else None,
        similar=list_hits(Found(hit, "related") for hit in similar),
    )
