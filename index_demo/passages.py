"""Finds the paragraph of a document that answers a query best."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from heapq import nlargest
from itertools import accumulate
from typing import NamedTuple

from whoosh.analysis import Token
from whoosh.searching import Hit

from whoosh_ko import KoreanHighlighter
from whoosh_ko.highlighting import fragments

from .document import PARAGRAPH_BREAK
from .store.schema import BODY

Span = tuple[int, int]
_BETWEEN_BLANK_LINES = re.compile(r"\S.*(?:\n[^\S\n]*\S.*)*").finditer
_LINES = re.compile(r"\S.{0,1500}(?!\S)|\S.{0,1500}").finditer
_LONGEST_PARAGRAPH = 1500
_OPENING_LENGTH = 100
_LIKELY_PARAGRAPHS = 8
_CHARACTERS_AT_A_TIME = 20_000


class Passage(NamedTuple):
    start: int  # of the paragraph, in the text
    paragraph: str
    snippet: str
    highlights: list[Span]  # in the snippet


def best_passage(hit: Hit, text: str, highlighter: KoreanHighlighter, *, look_everywhere: bool) -> Passage:
    """Analysing a long text takes long, so the paragraphs that look like the query come first."""
    spans = [*paragraph_spans(text)] or [(0, 0)]
    batches = [_likely(text, spans, highlighter.terms(hit, BODY)) if len(spans) > _LIKELY_PARAGRAPHS else spans]
    if look_everywhere and len(spans) > _LIKELY_PARAGRAPHS:
        grouped = defaultdict(list)
        for span in spans:
            grouped[span[0] // _CHARACTERS_AT_A_TIME].append(span)
        batches += grouped.values()
    for batch in batches:
        if passage := _best_among(hit, text, batch, highlighter):
            return passage
    return opening(text)


def opening(text: str) -> Passage:
    start, end = next(paragraph_spans(text), (0, 0))
    return Passage(start, text[start:end], text[start:end][:_OPENING_LENGTH], [])


def paragraph_spans(text: str) -> Iterator[Span]:
    for match in _BETWEEN_BLANK_LINES(text):
        is_long = len(match[0]) > _LONGEST_PARAGRAPH
        yield from (line.span() for line in _LINES(text, *match.span())) if is_long else [match.span()]


def _likely(text: str, spans: list[Span], terms: set[str]) -> list[Span]:
    # A verb's lemma shares only its start with the forms that are written.
    pieces = {term.removesuffix("다") or term for term in terms}

    def likeness(span: Span) -> int:
        letters = "".join(text[slice(*span)].lower().split())
        return sum(len(piece) for piece in pieces if piece in letters)

    return sorted(nlargest(_LIKELY_PARAGRAPHS, spans, likeness))


def _best_among(hit: Hit, text: str, spans: list[Span], highlighter: KoreanHighlighter) -> Passage | None:
    paragraphs = [text[start:end] for start, end in spans]
    starts = [*accumulate((len(paragraph) + len(PARAGRAPH_BREAK) for paragraph in paragraphs), initial=0)]
    matches = defaultdict(list)
    for match in highlighter.matches(hit, BODY, PARAGRAPH_BREAK.join(paragraphs)):
        number = bisect_right(starts, match.startchar) - 1
        match.startchar, match.endchar = match.startchar - starts[number], match.endchar - starts[number]
        matches[number].append(match)
    if not matches:
        return None

    def worth(number: int, some: list[Token]) -> tuple[int, int, bool]:
        """More of the query, then more mentions. A heading is shown anyway, so a sentence wins a tie."""
        letters = {letter for match in some for letter in paragraphs[number][match.startchar : match.endchar]}
        return len(letters - {" "}), len(some), paragraphs[number].endswith(".")

    best = max(matches, key=lambda number: worth(number, matches[number]))
    fragment = max(fragments(paragraphs[best], matches[best]), key=lambda part: worth(best, part.matches))
    marks = [(match.startchar - fragment.startchar, match.endchar - fragment.startchar) for match in fragment.matches]
    return Passage(spans[best][0], paragraphs[best], paragraphs[best][fragment.startchar : fragment.endchar], marks)
