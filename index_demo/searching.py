"""Runs a query on an index, and shows its hits."""

from typing import NamedTuple

from rich.text import Text
from whoosh.highlight import Formatter, Fragment
from whoosh.qparser import QueryParser
from whoosh.searching import Hit, Searcher

from whoosh_ko import KoreanHighlighter

from .store import BODY
from .terminal import marked

_OPENING_LENGTH = 100


class Found(NamedTuple):
    id: str
    score: float
    title: str
    snippet: str
    highlights: list[tuple[int, int]]  # in the snippet

    def marked_snippet(self, *, brackets: bool) -> Text:
        return marked(self.snippet, self.highlights, brackets=brackets)


class Answer(NamedTuple):
    hits: list[Found]
    total: int


def search(searcher: Searcher, text: str, limit: int) -> Answer:
    results = searcher.search(QueryParser(BODY, searcher.schema).parse(text), limit=limit)
    results.highlighter = KoreanHighlighter(formatter=_SpanFormatter())
    return Answer([_found(hit) for hit in results], len(results))


def _found(hit: Hit) -> Found:
    snippet, spans = hit.highlights(BODY, hit["text"], top=1) or (hit["text"][:_OPENING_LENGTH], [])
    return Found(hit["id"], hit.score, hit["title"], snippet, spans)


class _SpanFormatter(Formatter):
    def format(
        self, fragments: list[Fragment], replace: bool = False
    ) -> tuple[str, list[tuple[int, int]]] | None:
        for fragment in fragments:
            start = fragment.startchar
            spans = [(match.startchar - start, match.endchar - start) for match in fragment.matches]
            return fragment.text[start : fragment.endchar], spans
        return None
