"""Guesses where a long text matches a query, without analysing all of it."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
from whoosh.searching import Hit

from ..korean.text.hangul import as_pattern
from .patterns import is_pattern, literal_pieces
from .queries import written_syllables
from .spans import positions_of
from .term_scores import postings_of

Span = tuple[int, int]
# About this much is analysed at a time, which takes some hundredths of a second.
STRETCH = 20_000
_MOST_PIECES = 12
_MOST_SCANNED = 50_000_000  # characters, over all pieces
_USES_A_PIECE = 100
_REACH = 150
_LIKELIEST = 8
_PROBE = 3000
_PROBES = 10
_ANCHORS = 6


def likely_stretches(hit: Hit, fieldname: str, text: str) -> Iterator[list[Span]]:
    """Batches of spans to analyse, the likeliest to hold the best match first. They are of bounded size."""
    document = _IndexedDocument(hit, fieldname)
    terms = document.own_terms()
    patterns = [leaf for leaf in hit.results.q.leaves() if is_pattern(leaf)]
    # A verb's lemma shares only its start with the forms that are written.
    pieces = [
        *(term.removesuffix("다") or term for term in terms),
        *written_syllables(hit.results.q, fieldname),
        *(max(literal_pieces(pattern), key=len) for pattern in patterns),
    ]
    pieces = list(dict.fromkeys(filter(None, pieces)))[: min(_MOST_PIECES, _MOST_SCANNED // len(text) + 1)]
    spans = _spelling_pieces(text, pieces)
    is_long = len(text) > STRETCH
    # The rarest term tells most, so it is looked for even where the text spells it otherwise.
    is_rarest_hidden = bool(terms) and not any(pieces[0] in _letters(text, span) for span in spans[:_LIKELIEST])
    around_rarest = [document.stretch_with(terms[0], text) if is_long else (0, len(text))] if is_rarest_hidden else []
    yield sorted(spans[:_LIKELIEST] + around_rarest)
    if is_long:
        if terms and not is_rarest_hidden:
            yield [document.stretch_with(terms[0], text)]
        yield sorted(spans[_LIKELIEST : STRETCH // (2 * _REACH)])
    if pieces or patterns:
        yield [(0, min(len(text), STRETCH))]


def _spelling_pieces(text: str, pieces: list[str]) -> list[Span]:
    """The surroundings of the pieces' first uses, in any spacing. Those with more and rarer pieces come first."""
    places: dict[int, int] = {}
    worths: dict[str, float] = {}
    for piece in pieces:
        pattern = re.compile(r"\s*".join(map(as_pattern, piece)), re.I if piece != piece.upper() else 0)
        uses = list(islice(pattern.finditer(text), _USES_A_PIECE))
        worths[piece] = len(piece) / max(len(uses), 1) ** 0.5
        for use in uses:
            places.setdefault(use.start() // _REACH, use.start())

    def likeness(span: Span) -> float:
        letters = _letters(text, span)
        return sum(worth for piece, worth in worths.items() if piece in letters)

    spans = [(max(place - _REACH, 0), min(place + _REACH, len(text))) for place in sorted(places.values())]
    return sorted(spans, key=likeness, reverse=True)


def _letters(text: str, span: Span) -> str:
    return "".join(text[slice(*span)].lower().split())


class _IndexedDocument:
    """What the index knows of one hit's field."""

    def __init__(self, hit: Hit, fieldname: str) -> None:
        self._hit, self._fieldname, self._field = hit, fieldname, hit.searcher.schema[fieldname]
        self._postings, self._number = postings_of(hit.searcher), hit.docnum

    def own_terms(self) -> list[str]:
        """The query's terms that this document has, the rarest first."""
        terms = sorted({text for field, text in self._hit.results.q.all_terms() if field == self._fieldname})
        own = [term for term in terms if self._has(term)]
        return sorted(own, key=lambda term: (len(self._holders(term)), -len(term)))

    def stretch_with(self, term: str, text: str) -> Span:
        """Where a term first stands though the text spells it otherwise, as 걸었다 does 걷다.

        The index has its number among the words. Each probe learns which number a place in the text has, and so
        how far to jump.
        """
        target = self._positions(term)[0] if self._field.supports("positions") else 0
        low, high, start, expected = 0, len(text), 0, 0.0
        for _ in range(_PROBES):
            probe = text[start : start + _PROBE]
            words = {token.text: token.pos for token in self._field.tokenize(probe, positions=True, mode="index")}
            first = self._first_position(words, expected)
            count = max(words.values(), default=0) + 1
            if first <= target < first + count:
                break
            low, high = (start, high) if first < target else (low, start)
            jump = (target - first - count / 2) * len(probe) / count
            following = int(start + jump) if low < start + jump < high else (low + high) // 2
            start, expected = following, first + (following - start) * count / max(len(probe), 1)
        return max(start - STRETCH // 2, 0), min(start + STRETCH // 2, len(text))

    def _first_position(self, words: dict[str, int], expected: float) -> float:
        """The number of a probe's first word, told by the word in it that the document has least often."""
        anchors = [word for word in sorted(words, key=len, reverse=True)[:_ANCHORS] if self._has(word)]
        if not anchors or not self._field.supports("positions"):
            return expected
        firsts = min((self._positions(word) - words[word] for word in anchors), key=len)
        return firsts[abs(firsts - expected).argmin()].item()

    def _holders(self, term: str) -> np.ndarray:
        return self._postings.scored(self._fieldname, term).documents

    def _has(self, term: str) -> bool:
        holders = self._holders(term)
        place = holders.searchsorted(self._number)
        return bool(place < len(holders) and holders[place] == self._number)

    def _positions(self, term: str) -> np.ndarray:
        return positions_of(self._postings, self._fieldname, term, self._number)
