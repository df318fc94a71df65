"""Finds the paragraph of a document that answers a query best."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from whoosh.analysis import Token
from whoosh.searching import Hit

from ..readers.document import Document
from ..search.highlighting import fragments
from ..search.locating import likely_stretches
from ..search.marks import Mark, Marker, Unit, with_stand_ins, worth
from .schema import BODY

Span = tuple[int, int]
_BETWEEN_BLANK_LINES = re.compile(r"\S.*(?:\n[^\S\n]*\S.*)*")
_LINES = re.compile(r"\S.{0,1500}(?!\S)|\S.{0,1500}")
_LONGEST_PARAGRAPH = 1500
_OPENING_LENGTH = 100
_OPENING_PARAGRAPHS = 30
_ENOUGH_LETTERS = 30
_SHORT_TEXT = 3000
PART_LENGTH = 30_000
_BREAKS = [re.compile(pattern) for pattern in (r"\n[^\S\n]*\n", r"\n", r"\s")]


class Passage(NamedTuple):
    start: int  # of the paragraph, in the text
    paragraph: str
    at: int  # where its most telling match is, in the text
    snippet: Marked


class Marked(NamedTuple):
    """A text with the spans of the query's words in it, and those of mere fragments of them."""

    text: str
    highlights: list[Span]
    fragments: list[Span]


def marked(text: str, marks: list[Mark], start: int = 0, end: int | None = None) -> Marked:
    """A stretch of the text, with the marks that reach into it."""
    end = len(text) if end is None else end
    whole: list[Span] = []
    partial: list[Span] = []
    for mark in islice(marks, bisect_right(marks, start, key=lambda mark: mark.end), None):
        if mark.start >= end:
            break
        (whole if mark.is_whole else partial).append((max(mark.start, start) - start, min(mark.end, end) - start))
    return Marked(text[start:end], whole, partial)


def best_passage(hit: Hit, document: Document, marker: Marker) -> Passage:
    """Analysing a long text takes long, so only the paragraphs that are likely to match are looked at."""
    text = document.text
    batches = [[(0, len(text))]] if len(text) <= _SHORT_TEXT else likely_stretches(hit, BODY, text)
    for stretches in batches:
        spans = {span for start, end in stretches for span in _paragraphs_between(text, start, end)}
        if spans and (passage := _best_among(text, sorted(spans), marker)):
            return passage
    return opening(document)


def short_paragraphs(text: str) -> list[str]:
    """Those that `best_passage` will ask its marker for, if the text is short."""
    return [text[start:end] for start, end in paragraph_spans(text, 0)] if len(text) <= _SHORT_TEXT else []


def opening(document: Document) -> Passage:
    """The first paragraph that says something, rather than a heading, a number or a date."""
    text, headings = document.text, set(document.headings)
    spans = (span for part in range(part_count(text)) for span in paragraph_spans(text, part))

    def prose(span: Span) -> int:
        is_title = span in headings or text[slice(*span)] == document.title
        return 0 if is_title else min(sum(map(str.isalpha, text[slice(*span)][:_OPENING_LENGTH])), _ENOUGH_LETTERS)

    start, end = max(islice(spans, _OPENING_PARAGRAPHS), key=prose, default=(0, 0))
    return Passage(start, text[start:end], start, Marked(text[start:end][:_OPENING_LENGTH], [], []))


def best_snippet(text: str, marks: list[Mark], weights: dict[Unit, float]) -> Span:
    """For a text that has marks."""
    tokens = [Token(text="", startchar=mark.start, endchar=mark.end, mark=mark) for mark in marks]
    best = max(fragments(text, tokens), key=lambda part: _ranking([one.mark for one in part.matches], weights))
    return best.startchar, best.endchar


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


def _best_among(text: str, spans: list[Span], marker: Marker) -> Passage | None:
    paragraphs = [text[start:end] for start, end in spans]
    marks = {number: own for number, own in enumerate(marker.marks_of_each(paragraphs)) if own}
    if not marks:
        return None
    weights = marker.weights(chain.from_iterable(marks.values()), text)
    # A heading is shown anyway, so a sentence wins a tie.
    best = max(marks, key=lambda number: (*_ranking(marks[number], weights), paragraphs[number].endswith(".")))
    paragraph, (offset, _) = paragraphs[best], spans[best]
    start, end = best_snippet(paragraph, marks[best], weights)
    shown = with_stand_ins([mark for mark in marks[best] if start <= mark.start < end])
    rarest = max(shown, key=lambda mark: worth([mark], weights) * mark.is_whole)
    return Passage(offset, paragraph, offset + rarest.start, marked(paragraph, shown, start, min(end, len(paragraph))))


def _ranking(marks: list[Mark], weights: dict[Unit, float]) -> tuple[float, int, int]:
    """After the worth come more of the query's letters, and then more mentions."""
    longest = {mark.units: mark.end - mark.start for mark in sorted(marks, key=lambda mark: mark.end - mark.start)}
    return worth(marks, weights), sum(longest.values()), len(marks)
