"""Runs a query on an index, and shows its hits."""

from typing import NamedTuple

from rich.text import Text
from whoosh.highlight import Formatter, Fragment
from whoosh.qparser import OrGroup
from whoosh.searching import Hit, Searcher

from whoosh_ko import InputError, KoreanHighlighter, KoreanParser

from .store import BODY, text_of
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
    is_partial: bool  # no document had every word


def search(searcher: Searcher, text: str, limit: int) -> Answer:
    query = KoreanParser(BODY, searcher.schema).parse(text)
    if query.error:
        raise InputError(str(query.error))
    results = searcher.search(query, limit=limit)
    is_partial = results.is_empty()
    if is_partial:
        results = searcher.search(KoreanParser(BODY, searcher.schema, group=OrGroup).parse(text), limit=limit)
    results.highlighter = KoreanHighlighter(formatter=_SpanFormatter())
    return Answer([_found(hit) for hit in results], len(results), is_partial and not results.is_empty())


def _found(hit: Hit) -> Found:
    text = text_of(hit)
    snippet, spans = hit.highlights(BODY, text, top=1) or (text[:_OPENING_LENGTH], [])
    return Found(hit["id"], hit.score, hit["title"], snippet, spans)


class _SpanFormatter(Formatter):
    def format(self, fragments: list[Fragment], replace: bool = False) -> tuple[str, list[tuple[int, int]]] | None:
        for fragment in fragments:
            start = fragment.startchar
            spans = [(match.startchar - start, match.endchar - start) for match in fragment.matches]
            return fragment.text[start : fragment.endchar], spans
        return None
