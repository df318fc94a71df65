"""Describes the documents that a search found, for the terminal and the page alike."""

from collections.abc import Iterable
from typing import NamedTuple

from ..search.highlighting import KoreanHighlighter
from ..searchbox.answers import Found
from .passages import Span, best_passage, opening
from .schema import as_document


class Listed(NamedTuple):
    id: str
    key: str
    score: float
    title: str
    path: str
    page: int | None
    heading: str | None
    start: int  # of the paragraph, in the text
    paragraph: str
    snippet: str
    highlights: list[Span]  # in the snippet
    all_words: bool
    related: bool
    sense: tuple[str, ...]

    @property
    def group(self) -> str:
        if self.sense:
            return f"In the sense of {', '.join(self.sense)}:"
        if self.related:
            return "Related, with none of the words:"
        return "With every word:" if self.all_words else "With some of the words:"


def listed(found: Iterable[Found]) -> list[Listed]:
    highlighter = KoreanHighlighter()
    return [_listed(one, highlighter) for one in found]


def _listed(found: Found, highlighter: KoreanHighlighter) -> Listed:
    hit, is_related = found.hit, found.match == "related"
    document = as_document(hit)
    passage = opening(document.text) if is_related else best_passage(hit, document.text, highlighter)
    return Listed(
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
