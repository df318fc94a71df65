"""초성 as they are written: a consonant stands for any syllable that starts with it."""

from typing import NamedTuple

import numpy as np

from ..korean.grams import ENDS_WORD, GRAM_SIZE, LETTER_STEP, STARTS_WORD, gram_range, gram_syllables
from ..korean.text import hangul
from ..support.runs import edges_of, run_starts
from .document_sets import NO_DOCUMENTS, are_in, common, distinct
from .executor import Executor
from .queries import Syllables
from .term_scores import PLACE_BITS, IndexField, IndexPostings, as_places

# What the commonest readings gain if they are words, and not just syllables that meet.
_WORD_FACTOR = 2.0
_READINGS_LOOKED_UP = 50
MOST_READINGS = 10
_NO_SECOND = range(hangul.CODES.stop, hangul.CODES.stop + 1)


class _Uses(NamedTuple):
    places: np.ndarray  # of the first letter, in order
    syllables: np.ndarray  # a row of code points for each place


class _Matches(NamedTuple):
    documents: np.ndarray
    scores: np.ndarray
    readings: np.ndarray  # the syllables that were found, as strings, the likeliest first
    # For each reading in each document:
    holders: np.ndarray
    reading_numbers: np.ndarray


class Initials(Syllables):
    """From the start of a word to the end of one, in any spacing. A document scores by its likeliest reading."""

    def matching(self, executor: Executor, among: np.ndarray | None) -> np.ndarray:
        return common(self._matches(executor.postings).documents, among, executor.size)

    def scores(self, executor: Executor, matches: np.ndarray) -> np.ndarray:
        found = self._matches(executor.postings)
        return found.scores.take(found.documents.searchsorted(matches)) * self.boost

    def most_hits(self, executor: Executor) -> int:
        return len(self._matches(executor.postings).documents)

    def readings(self, postings: IndexPostings, among: np.ndarray) -> list[str]:
        """What it stands for in these documents, the likeliest first."""
        found = self._matches(postings)
        numbers = np.unique(found.reading_numbers[are_in(found.holders, among, postings.size)])
        return found.readings.take(numbers[:MOST_READINGS]).tolist()

    def _matches(self, postings: IndexPostings) -> _Matches:
        field = postings.field(self.fieldname)
        key = type(self), self.fieldname, self.syllables
        return postings.cached(key, lambda: _ranked(_uses(postings, field, self.syllables), postings, field))


def _uses(postings: IndexPostings, field: IndexField, pattern: str) -> _Uses:
    """Every other pair is enough to cover the letters."""
    last = max(len(pattern) - 2, 0)
    found = _uses_of_pair(postings, field, pattern[:2], STARTS_WORD | (0 if last else ENDS_WORD))
    for pair in [*range(2, last, 2), last] if last else []:
        if not len(found.places):
            break
        own = _uses_of_pair(postings, field, pattern[pair : pair + 2], ENDS_WORD if pair == last else 0)
        if not len(own.places):
            return own
        wanted = found.places + pair * LETTER_STEP
        nearest = own.places.searchsorted(wanted).clip(max=len(own.places) - 1)
        kept = np.flatnonzero(own.places.take(nearest) == wanted)
        syllables = np.hstack([found.syllables[kept, :pair], own.syllables[nearest.take(kept)]])
        found = _Uses(found.places.take(kept), syllables)
    return _Uses(found.places, found.syllables[:, : len(pattern)])


def _uses_of_pair(postings: IndexPostings, field: IndexField, letters: str, flags: int) -> _Uses:
    def read() -> _Uses:
        seconds = hangul.meant_by(letters[1]) if letters[1:] else _NO_SECOND
        places, syllables = [NO_DOCUMENTS], [np.empty((0, 2), np.uint16)]
        for part, offset in field.parts:
            listed = part.terms(*gram_range(hangul.meant_by(letters[0])))
            if not (is_gram := listed.terms.sizes() == GRAM_SIZE).all():
                listed = listed.take(np.flatnonzero(is_gram))
            codes = gram_syllables(listed.terms.data)
            fitting = np.flatnonzero((codes[:, 1] >= seconds.start) & (codes[:, 1] < seconds.stop))
            uses = part.uses(listed.take(fitting), field.kind.format)
            kept = np.flatnonzero(uses.positions & flags == flags)
            letter_starts = uses.positions.take(kept) // LETTER_STEP * LETTER_STEP
            places.append(as_places(uses.documents.take(kept) + offset, letter_starts))
            kept_counts = np.diff(kept.searchsorted(edges_of(uses.counts)))
            syllables.append(codes[fitting].astype(np.uint16).repeat(kept_counts, 0))
        all_places = np.concatenate(places)
        order = all_places.argsort()
        return _Uses(all_places.take(order), np.concatenate(syllables).take(order, 0))

    return postings.cached((_Uses, field.name, letters, flags), read)


def _ranked(uses: _Uses, postings: IndexPostings, field: IndexField) -> _Matches:
    """BM25 favours rare words, but the searcher more likely means a common one."""
    if not len(uses.places):
        return _Matches(NO_DOCUMENTS, np.empty(0), np.empty(0, str), NO_DOCUMENTS, NO_DOCUMENTS)
    reading_of = np.zeros(len(uses.places), np.int64)
    for column in uses.syllables.T:
        _, firsts, reading_of = np.unique(reading_of << 16 | column, return_index=True, return_inverse=True)
    readings = uses.syllables[firsts].astype(np.uint32, order="C").view(f"U{uses.syllables.shape[1]}").ravel()
    pairs, counts = np.unique((uses.places >> PLACE_BITS) * len(readings) + reading_of, return_counts=True)
    documents, reading_of = np.divmod(pairs, len(readings))
    weights = np.log1p(np.bincount(reading_of))
    for reading in (-weights).argsort(kind="stable")[:_READINGS_LOOKED_UP].tolist():
        if any(part.count(readings[reading].encode()) for part, _ in field.parts):
            weights[reading] *= _WORD_FACTOR
    scores = postings.bm25(field, documents, counts) * weights.take(reading_of)
    best = np.maximum.reduceat(scores, run_starts(documents))
    order = (-weights).argsort(kind="stable")
    return _Matches(distinct(documents), best, readings.take(order), documents, order.argsort().take(reading_of))
