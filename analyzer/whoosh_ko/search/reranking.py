"""Orders the best matches by what a sum over terms cannot see: words close together, syllables and meaning.

Every bonus is positive, so the best matches stay ahead of the others.
"""

from itertools import pairwise
from math import log
from typing import Final, NamedTuple

import numpy as np

from ..analysis.concept_model import ConceptModel
from ..concepts.bundled import homographs
from ..indexing.concept_column import DocumentVectors
from ..korean.grams import gram_range
from ..korean.text.hangul import is_syllable
from ..support.runs import run_starts
from .document_sets import NO_DOCUMENTS, are_in, as_set, first_in_order
from .executor import Executor
from .term_scores import PLACE_BITS, IndexField, IndexPostings, places_among

_RERANKED: Final = 50
_WINDOW: Final = 10  # words
_WINDOW_WEIGHT: Final = 0.6
# Worths are rounded to these steps, so that a running sum of them is exact and equal documents stay tied.
_WORTH_STEPS: Final = 1 << 20
_NO_USE: Final = np.array([-1])
_PAIR_WEIGHT: Final = 0.6
_SYLLABLE_WEIGHT: Final = 0.75
# Of the documents. A commoner syllable says little, and takes long to read.
_COMMONEST_SYLLABLE: Final = 0.15
# A word adds its idf times its cosine with the document, and more where the document lacks it.
_MEANING_WEIGHT: Final = 1.5
_STAND_IN_WEIGHT: Final = 0.75
# These two are shares of the best score.
_ENCODER_WEIGHT: Final = 0.4
_CROWDING_WEIGHT: Final = 0.1
_FELLOWS: Final = 5


class Field(NamedTuple):
    name: str
    boost: float
    has_grams: bool
    has_positions: bool
    concepts: ConceptModel | None


class _Uses(NamedTuple):
    """Of one word of the query, in the best matches."""

    places: np.ndarray
    idf: float


class Hints(NamedTuple):
    """What a run of words offers for reranking. `words` are those that say something of the subject."""

    words: list[str]
    text: str  # with its spacing corrected
    fields: list[Field]
    may_lack_words: bool


def reranked(executor: Executor, hints: Hints, matches: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """It changes `totals`. Under a weighting other than BM25F, the scale of a bonus is not known."""
    postings, is_one_word = executor.postings, len(hints.words) == 1
    has_concepts = any(field.concepts for field in hints.fields)
    if not (len(matches) and hints.words and postings.is_bm25) or (is_one_word and not has_concepts):
        return totals
    best = np.sort(first_in_order([-totals], _RERANKED))
    documents, scores = matches.take(best), totals.take(best)
    best_score = float(scores.max())
    for hint in hints.fields:
        field = postings.field(hint.name)
        if field.parts and hint.has_positions and not is_one_word:
            scores += hint.boost * _nearness(executor, hint.name, hints.words, documents)
        if field.parts and hint.has_grams and hints.may_lack_words and not is_one_word:
            scores += (hint.boost * _SYLLABLE_WEIGHT) * _shared_syllables(postings, field, hints.words, documents)
        if field.parts and hint.concepts:
            closeness = _closeness(executor, hint.name, hint.concepts, hints, documents, best_score)
            scores += hint.boost * (closeness - closeness.min())
    totals[best] = scores
    return totals


def _nearness(executor: Executor, name: str, words: list[str], documents: np.ndarray) -> np.ndarray:
    postings = executor.postings
    uses: list[_Uses] = []
    for word in words:
        count = len(executor.term(name, word).documents)
        places = places_among(postings.places(name, word), documents) if count else NO_DOCUMENTS
        uses.append(_Uses(places, postings.idf(count)))
    return _WINDOW_WEIGHT / postings.idf(0) * _best_windows(uses, documents) + _PAIR_WEIGHT * _pairs(uses, documents)


def _best_windows(uses: list[_Uses], documents: np.ndarray) -> np.ndarray:
    """For each document, the most that the words within one window are worth together.

    A window starts at each use. A use counts in the windows that reach it and start after the same word's last use.
    """
    found = np.zeros(len(documents))
    places = np.concatenate([own.places for own in uses])
    if len(places):
        held = [own for own in uses if len(own.places)]
        sizes = [len(own.places) for own in held]
        worths = np.array([round(own.idf**2 * _WORTH_STEPS) / _WORTH_STEPS for own in held]).repeat(sizes)
        last_uses = np.concatenate([part for own in held for part in (_NO_USE, own.places[:-1])])
        starts = np.sort(places)
        entering = starts.searchsorted(np.maximum(places - _WINDOW, last_uses), "right")
        leaving = starts.searchsorted(places, "right")
        changes = np.bincount(entering, worths, len(starts) + 1) - np.bincount(leaving, worths, len(starts) + 1)
        holders = starts >> PLACE_BITS
        firsts = run_starts(holders)
        found[documents.searchsorted(holders.take(firsts))] = np.maximum.reduceat(changes[:-1].cumsum(), firsts)
    return found


def _pairs(uses: list[_Uses], documents: np.ndarray) -> np.ndarray:
    """For each document, the worth of the query's neighbouring words that follow each other there too."""
    found = np.zeros(len(documents))
    for first, second in pairwise(uses):
        if len(first.places) and len(second.places):
            wanted = first.places + 1
            met = wanted[second.places.take(second.places.searchsorted(wanted), mode="clip") == wanted]
            found[documents.searchsorted(met >> PLACE_BITS)] += (first.idf + second.idf) / 2
    return found


def _shared_syllables(
    postings: IndexPostings, field: IndexField, words: list[str], documents: np.ndarray
) -> np.ndarray:
    """Words of one meaning often share a rare syllable, as 숙소 and 숙박 do."""
    found, narrow = np.zeros(len(documents)), documents.astype(np.uint32)
    for syllable in sorted({letter for word in words for letter in word.removesuffix("다") if is_syllable(letter)}):
        holders = _holders_of_syllable(postings, field, syllable)
        if len(holders):
            found[are_in(narrow, holders, postings.size)] += log(postings.size / len(holders))
    return found * postings.bm25(field, documents, np.ones(len(documents)))


def _holders_of_syllable(postings: IndexPostings, field: IndexField, syllable: str) -> np.ndarray:
    """Empty, if it is common."""

    def read() -> np.ndarray:
        first, after = gram_range(range(ord(syllable), ord(syllable) + 1))
        lists = [(part, offset, part.terms(first, after)) for part, offset in field.parts]
        if sum([listed.counts.sum() for _, _, listed in lists]) > _COMMONEST_SYLLABLE * postings.size:
            return NO_DOCUMENTS
        holders = [part.weighted(listed).documents + offset for part, offset, listed in lists]
        return as_set(np.concatenate(holders).astype(np.uint32))

    return postings.syllables.get_or_make((field.name, syllable), read)


def _closeness(
    executor: Executor, name: str, concepts: ConceptModel, hints: Hints, documents: np.ndarray, best_score: float
) -> np.ndarray:
    """A document that is close to its fellow matches is close to any such query, so that counts against it."""
    space = concepts.space
    vectors = DocumentVectors.of(executor.postings.searcher, name).vectors(documents)
    words = space.word_vectors(hints.words)
    if words is None:
        found = (_ENCODER_WEIGHT * best_score) * (vectors @ space.gist(hints.text, hints.words))
    else:
        found = _closeness_of_words(executor, name, hints.words, words @ vectors.T, documents)
    return found - (_CROWDING_WEIGHT * best_score) * crowding(vectors) if found.any() else found


def _closeness_of_words(
    executor: Executor, name: str, words: list[str], all_cosines: np.ndarray, documents: np.ndarray
) -> np.ndarray:
    postings, found = executor.postings, np.zeros(len(documents))
    for place, cosines in enumerate(all_cosines):
        holders = executor.term(name, words[place]).documents
        is_held = are_in(documents, holders, postings.size)
        # A homograph's vector leans to one sense, so the query's other words say which one is meant.
        if words[place] in homographs() and is_held.any():
            others = (all_cosines.sum(axis=0) - cosines) / max(len(words) - 1, 1)
            cosines = np.where(is_held, others + (cosines - others)[is_held].mean(), cosines)
        weights = np.where(is_held, 0, _STAND_IN_WEIGHT * (cosines > 0))
        found += postings.idf(len(holders)) * (_MEANING_WEIGHT + weights) * cosines
    return found


def crowding(vectors: np.ndarray) -> np.ndarray:
    """Each vector's mean cosine with the few nearest others."""
    if len(vectors) <= _FELLOWS:
        return np.zeros(len(vectors), np.float32)
    cosines = vectors @ vectors.T
    cosines.sort()
    return cosines[:, -_FELLOWS - 1 : -1].mean(axis=1)
