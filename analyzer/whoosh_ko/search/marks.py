"""Tells a query's whole words from their fragments in a text, and weighs how well some marks answer the query."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from whoosh.searching import Hit

from .highlighting import KoreanHighlighter, Span
from .queries import KoreanWords, positive_words
from .term_scores import postings_of

# Room for a particle and a space.
_WIDEST_GAP = 4
_FRAGMENT_WORTH = 0.5
_PHRASE_WORTH = 3.0
_NEIGHBOURS_WORTH = 0.25
# Each word of a query is counted in at most about this much of a text.
_SAMPLE_PIECES, _PIECE_LENGTH = 100, 5000
# No word, compound or phrase reaches across it.
_BETWEEN_TEXTS = "\n\n\t\n\n"


class Unit(NamedTuple):
    """What was typed as one: a word, a compound or a phrase."""

    terms: tuple[str, ...]
    is_phrase: bool = False

    @property
    def letters(self) -> str:
        return "".join(self.terms)


class Mark(NamedTuple):
    start: int
    end: int
    units: frozenset[Unit]
    is_whole: bool = True

    def moved(self, offset: int) -> Mark:
        return Mark(self.start + offset, self.end + offset, self.units, self.is_whole)


class Marker:
    """For the query that has found `hit`. It serves all hits of that query."""

    def __init__(self, hit: Hit, fieldname: str) -> None:
        self._hit, self._fieldname, self._highlighter = hit, fieldname, KoreanHighlighter()
        runs = positive_words(hit.results.q)
        self._units = list(dict.fromkeys(unit for run in runs for unit in _units_of(run, fieldname)))
        self._rarities: dict[Unit, float] = {}
        self._known: dict[str, list[Mark]] = {}

    def prepare(self, texts: Iterable[str]) -> None:
        """Says that these will be asked for. Short texts are analysed together, in one call."""
        new = [text for text in dict.fromkeys(texts) if text not in self._known]
        self._known |= zip(new, self.marks_of_each(new), strict=True)

    def marks(self, text: str) -> list[Mark]:
        """In order, and none overlaps another."""
        return self.marks_of_each([text])[0]

    def marks_of_each(self, texts: list[str]) -> list[list[Mark]]:
        lists = [list(self._known.get(text, ())) for text in texts]
        places = [place for place, text in enumerate(texts) if text and text not in self._known]
        if places:
            whole = _BETWEEN_TEXTS.join(texts[place] for place in places)
            starts = list(accumulate((len(texts[place]) + len(_BETWEEN_TEXTS) for place in places), initial=0))
            spans = self._highlighter.matching_terms(self._hit, self._fieldname, whole)
            uses = [mark for unit in self._units for mark in _whole_uses(unit, spans, whole)]
            for mark in _merged([*uses, *map(self._lone_mark, spans)]):
                number = bisect_right(starts, mark.start) - 1
                lists[places[number]].append(mark.moved(-starts[number]))
        return lists

    def weights(self, marks: Iterable[Mark], text: str) -> dict[Unit, float]:
        """A word tells more the rarer it is, both in the index and in this document's text."""
        units = {unit for mark in marks for unit in mark.units}
        sample = _even_sample(text)
        uses = {unit: min(sample.count(term.removesuffix("다") or term) for term in unit.terms) for unit in units}
        return {unit: self._rarity(unit) / max(uses[unit], 1) ** 0.5 for unit in units}

    def _rarity(self, unit: Unit) -> float:
        if unit not in self._rarities:
            postings = postings_of(self._hit.searcher)
            counts = (len(postings.scored(self._fieldname, term).documents) for term in unit.terms)
            self._rarities[unit] = sum(map(postings.idf, counts)) * (_PHRASE_WORTH if unit.is_phrase else 1)
        return self._rarities[unit]

    def _lone_mark(self, span: Span) -> Mark:
        """A term that is no part of a typed word is another spelling of one, or what a wildcard stands for."""
        if holders := frozenset(unit for unit in self._units if span.term in unit.letters):
            return Mark(span.start, span.end, holders, is_whole=False)
        held = frozenset(unit for unit in self._units if unit.letters in span.term)
        return Mark(span.start, span.end, held or frozenset([Unit((span.term,))]))


def worth(marks: list[Mark], weights: dict[Unit, float]) -> float:
    whole = {unit for mark in marks if mark.is_whole for unit in mark.units}
    partial = {unit for mark in marks for unit in mark.units} - whole
    are_near = (
        one.is_whole and other.is_whole and one.units != other.units and other.start - one.end <= _WIDEST_GAP
        for one, other in pairwise(marks)
    )
    has_neighbours = any(are_near) or any(mark.is_whole and len(mark.units) > 1 for mark in marks)
    total = sum(weights[unit] for unit in sorted(whole)) + _FRAGMENT_WORTH * sum(weights[u] for u in sorted(partial))
    return total * (1 + _NEIGHBOURS_WORTH * has_neighbours)


def with_stand_ins(marks: list[Mark]) -> list[Mark]:
    """Where a word stands nowhere whole, its fragments are all that shows why the text was found."""
    whole = {unit for mark in marks if mark.is_whole for unit in mark.units}
    return [mark if mark.is_whole or mark.units <= whole else mark._replace(is_whole=True) for mark in marks]


def _even_sample(text: str) -> str:
    """Pieces from all over a long text, and the whole of a short one."""
    step = max(len(text) // _SAMPLE_PIECES, _PIECE_LENGTH)
    return "".join(text[start : start + _PIECE_LENGTH] for start in range(0, len(text), step))


def _units_of(run: KoreanWords, fieldname: str) -> Iterator[Unit]:
    words = [word for word in run.words if word.fieldname == fieldname]
    cuts = (
        [] if run.source.is_phrase else [n for n in range(1, len(words)) if words[n].startchar > words[n - 1].endchar]
    )
    for first, after in pairwise([0, *cuts, len(words)]):
        if first < after:
            yield Unit(tuple(word.text for word in words[first:after]), run.source.is_phrase)


def _whole_uses(unit: Unit, spans: list[Span], text: str) -> Iterator[Mark]:
    """Its letters in one term, or in several that follow each other."""
    letters, units = unit.letters, frozenset([unit])
    begun: dict[int, list[Span]] = {}  # by the number of letters so far
    for span in spans:
        grown = {len(span.term): [span]} if letters.startswith(span.term) else {}
        for count, before in begun.items():
            if letters.startswith(span.term, count) and 0 <= span.start - before[-1].end <= _WIDEST_GAP:
                gap = text[before[-1].end : span.start]
                if not gap.strip() or (unit.is_phrase and len(gap.split()) == 1 and not gap[0].isspace()):
                    grown[count + len(span.term)] = [*before, span]
        yield from (Mark(part.start, part.end, units) for part in grown.pop(len(letters), ()))
        begun |= grown


def match_starts(marks: list[Mark]) -> list[int]:
    """The words of one phrase or compound are one match."""
    starts, last = [], None
    for mark in (mark for mark in marks if mark.is_whole):
        is_near = last is not None and mark.start - last.end <= _WIDEST_GAP
        if not (last and is_near and any(len(unit.terms) > 1 for unit in mark.units & last.units)):
            starts.append(mark.start)
        last = mark
    return starts


def _merged(marks: list[Mark]) -> list[Mark]:
    merged: list[Mark] = []
    for mark in sorted(marks, key=lambda mark: (mark.start, not mark.is_whole)):
        if merged and mark.start <= (last := merged[-1]).end:
            is_whole = last.is_whole or mark.is_whole
            units = frozenset(unit for one in (last, mark) if one.is_whole == is_whole for unit in one.units)
            merged[-1] = Mark(last.start, max(last.end, mark.end), units, is_whole)
        else:
            merged.append(mark)
    return merged
