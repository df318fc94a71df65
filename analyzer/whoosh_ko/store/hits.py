"""Describes the documents that a search found, for the terminal and the page alike."""

from collections.abc import Iterable
from typing import NamedTuple

from ..search.highlighting import KoreanHighlighter
from ..searchbox.answers import Found
from .passages import Span, best_passage, opening
from .schema import as_document


class ListedHit(NamedTuple):
    """A hit with its best paragraph.

    `start` is the paragraph's offset in the text, and `highlights` are spans of `snippet`. `key` names the document
    even if its id is shared.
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


def list_hits(found: Iterable[Found]) -> list[ListedHit]:
    """Describes the documents that a `KoreanSearch` on an index folder has found."""
    highlighter = KoreanHighlighter()
    return [_listed(one, highlighter) for one in found]


def _listed(found: Found, highlighter: KoreanHighlighter) -> ListedHit:
    hit, is_related = found.hit, found.match == "related"
    document = as_document(hit)
    passage = opening(document.text) if is_related else best_passage(hit, document.text, highlighter)
    return ListedHit(
        id=document.id,
        key=hit["key"],
        score=hit.score,
        title=document.title,
        path=document.path,
        page=document.page_at(passage.start),
        heading=document.heading_at(passage.start),
        **passage._asdict(),
        all_words=found.match == "all",
        related=is_related,
        sense=found.sense,
    )
