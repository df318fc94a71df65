"""Finds the paragraph of a document that answers a query best."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from whoosh.analysis import Token
from whoosh.searching import Hit

from ..readers.document import PARAGRAPH_BREAK
from ..search.highlighting import KoreanHighlighter, fragments
from ..search.locating import likely_stretches
from .schema import BODY

Span = tuple[int, int]
_BETWEEN_BLANK_LINES = re.compile(r"\S.*(?:\n[^\S\n]*\S.*)*")
_LINES = re.compile(r"\S.{0,1500}(?!\S)|\S.{0,1500}")
_LONGEST_PARAGRAPH = 1500
_OPENING_LENGTH = 100
_SHORT_TEXT = 3000
PART_LENGTH = 30_000
_BREAKS = [re.compile(pattern) for pattern in (r"\n[^\S\n]*\n", r"\n", r"\s")]


class Passage(NamedTuple):
    start: int  # of the paragraph, in the text
    paragraph: str
    snippet: str
    highlights: list[Span]  # in the snippet


def best_passage(hit: Hit, text: str, highlighter: KoreanHighlighter) -> Passage:
    """Analysing a long text takes long, so only the paragraphs that are likely to match are looked at."""
    batches = [[(0, len(text))]] if len(text) <= _SHORT_TEXT else likely_stretches(hit, BODY, text)
    for stretches in batches:
        spans = {span for start, end in stretches for span in _paragraphs_between(text, start, end)}
        if spans and (passage := _best_among(hit, text, sorted(spans), highlighter)):
            return passage
    return opening(text)


def opening(text: str) -> Passage:
    spans = (span for part in range(part_count(text)) for span in paragraph_spans(text, part))
    start, end = next(spans, (0, 0))
    return Passage(start, text[start:end], text[start:end][:_OPENING_LENGTH], [])


def part_count(text: str) -> int:
    return part_at(text, len(text) - 1) + 1


def part_at(text: str, place: int) -> int:
    """A text is divided into parts, so that one paragraph can be found without going through all the others."""
    part = max(min(place, len(text) - 1), 0) // PART_LENGTH
    return part if part_start(text, part) <= min(place, len(text) - 1) else max(part - 1, 0)


def part_start(text: str, part: int) -> int:
    """At the first break after its round number: between paragraphs if one is near, and else as wide as can be."""
    place = part * PART_LENGTH
    if not 0 < place < len(text):
        return min(place, len(text))
    breaks = (pattern.search(text, place, place + _LONGEST_PARAGRAPH + 1) for pattern in _BREAKS)
    found = next(filter(None, breaks), None)
    is_near_end = len(text) - place <= _LONGEST_PARAGRAPH and not (found and found.re is _BREAKS[0])
    return len(text) if is_near_end else found.end() if found else place


def paragraph_spans(text: str, part: int) -> Iterator[Span]:
    for match in _BETWEEN_BLANK_LINES.finditer(text, part_start(text, part), part_start(text, part + 1)):
        is_long = len(match[0]) > _LONGEST_PARAGRAPH
        yield from (line.span() for line in _LINES.finditer(text, *match.span())) if is_long else [match.span()]


def _paragraphs_between(text: str, start: int, end: int) -> Iterator[Span]:
    for part in range(part_at(text, start), part_at(text, end) + 1):
        yield from (span for span in paragraph_spans(text, part) if span[0] < end and start < span[1])


def _best_among(hit: Hit, text: str, spans: list[Span], highlighter: KoreanHighlighter) -> Passage | None:
    paragraphs = [text[start:end] for start, end in spans]
    starts = list(accumulate((len(paragraph) + len(PARAGRAPH_BREAK) for paragraph in paragraphs), initial=0))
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
