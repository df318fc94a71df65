"""Queries for the documents that are close to a meaning, or to another document."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from math import log

import numpy as np

from ..concepts.joined import Space
from ..concepts.space import unit
from ..indexing.concept_column import DocumentVectors
from .document_sets import common, first_in_order, union, without
from .executor import Executor
from .queries import ArrayQuery
from .reranking import crowding
from .term_scores import NOTHING, IndexPostings, Scored

# The least cosine of a related document.
LEAST_CLOSENESS = 0.3
# The documents of the nearest concepts are compared, until there are this many.
_CANDIDATES = 1500
_KEY_TERMS = 40
_MEANING_TERMS = 200
_RARITY_POWER = 3
_SIMILAR_A_WAY = 50
_MEANING_WEIGHT = 0.3
_CROWDING_WEIGHT = 0.5
# Of the score that the document's key terms give the document itself.
_LEAST_SHARE = 0.1


class Near(ArrayQuery):
    """The documents close to a vector, scored by their cosine."""

    def __init__(self, fieldname: str, space: Space, vector: np.ndarray) -> None:
        self.fieldname, self._space, self._vector = fieldname, space, vector

    def _identity(self) -> tuple[object, ...]:
        return self.fieldname, self._vector.tobytes()

    def __str__(self) -> str:
        return f"{self.fieldname}:<related>"

    def matching(self, executor: Executor, among: np.ndarray | None) -> np.ndarray:
        return self._close(executor, among).documents

    def scores(self, executor: Executor, matches: np.ndarray) -> np.ndarray:
        cosines = DocumentVectors.of(executor.postings.searcher, self.fieldname).cosines(matches, self._vector)
        return cosines.astype(np.float64) * self.boost

    def _close(self, executor: Executor, among: np.ndarray | None) -> Scored:
        if not self._vector.any():
            return NOTHING
        places = DocumentVectors.of(executor.postings.searcher, self.fieldname)
        order = (-self._space.centres @ self._vector).argsort()
        documents = places.of_first_concepts(order, _CANDIDATES, among)
        cosines = places.cosines(documents, self._vector)
        return Scored(documents[cosines >= LEAST_CLOSENESS], cosines[cosines >= LEAST_CLOSENESS])


class Similar(Near):
    """The documents on the subject of one: with its rare words, and near it but not near to everything."""

    def __init__(
        self, fieldname: str, space: Space, vector: np.ndarray, document: int, worths: dict[str, float]
    ) -> None:
        """`worths` has the document's key terms."""
        super().__init__(fieldname, space, vector)
        self._document, self._worths = document, worths
        self._found = NOTHING

    def _identity(self) -> tuple[object, ...]:
        return self.fieldname, self._document

    def matching(self, executor: Executor, among: np.ndarray | None) -> np.ndarray:
        postings, size = executor.postings, executor.size
        unwanted = union([postings.deleted(), np.array([self._document])], size)
        shares = self._shares_of_key_terms(postings)
        sharing = without(common(np.flatnonzero(shares), among, size), unwanted, size)
        close = self._close(executor, among)
        is_wanted = ~np.isin(close.documents, unwanted)
        ways = Scored(sharing, shares.take(sharing)), Scored(close.documents[is_wanted], close.scores[is_wanted])
        documents = union(
            [np.sort(some.take(first_in_order([-scores], _SIMILAR_A_WAY))) for some, scores in ways], size
        )
        vectors = DocumentVectors.of(postings.searcher, self.fieldname).vectors(documents)
        cosines, shares = vectors @ self._vector, shares.take(documents)
        scores = shares + _MEANING_WEIGHT * (2 + cosines - _CROWDING_WEIGHT * crowding(vectors))
        is_similar = (cosines >= LEAST_CLOSENESS) | (shares >= _LEAST_SHARE)
        self._found = Scored(documents[is_similar], scores[is_similar])
        return self._found.documents

    def scores(self, executor: Executor, matches: np.ndarray) -> np.ndarray:
        return self._found.scores.take(self._found.documents.searchsorted(matches)) * self.boost

    def _shares_of_key_terms(self, postings: IndexPostings) -> np.ndarray:
        """For every document, as a share of what this one has. It is TF-IDF, with the root of a length for its norm."""
        field, totals = postings.field(self.fieldname), np.zeros(postings.size)
        weights = np.array(list(self._worths.values()))
        for part, offset in field.parts:
            counts, documents, uses = part.postings([field.term(term) for term in self._worths])
            np.add.at(totals, documents + offset, weights.repeat(counts) * (1 + np.log(uses.clip(1))))
        totals /= np.sqrt(field.lengths())
        return totals / max(totals[self._document], 1e-9)


def similar_to(postings: IndexPostings, fieldname: str, space: Space, document: int, terms: Iterable[str]) -> Similar:
    """Boilerplate is common, so the document's rarest terms have nearly all the say. It may have no known terms."""
    field, uses = postings.field(fieldname), Counter(terms)
    holders = {term: field.holder_count(term) for term in uses}
    rarities = {term: log((postings.size + 1) / max(holders[term], 1)) for term in uses}
    worths = {term: (1 + log(uses[term])) * rarities[term] ** _RARITY_POWER for term in uses}
    ranked = sorted(worths, key=worths.__getitem__, reverse=True)
    words = space.word_vectors(ranked[:_MEANING_TERMS]) if ranked else None
    if words is None or not words.any():
        [vector] = DocumentVectors.of(postings.searcher, fieldname).vectors(np.array([document]))
    else:
        vector = unit(np.sqrt([worths[term] for term in ranked[:_MEANING_TERMS]], dtype=np.float32) @ words)
    keys = islice((term for term in ranked if holders[term] > 1), _KEY_TERMS)
    return Similar(fieldname, space, vector, document, {term: worths[term] for term in keys})
