"""A fitted concept space: a vector for each term, and the centres that concept terms stand for."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..korean.grams import concept_term

_CONCEPTS_A_TEXT = 3
# Only the commonest terms name a topic or sense.
_NAMING_TERMS = 5000
_ROWS_AT_A_TIME = 1024
# A term in this many texts has half the say of a common one.
HALF_TRUSTED = 3


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def quantised(vectors: np.ndarray, kind: type[np.signedinteger]) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers, and what 1 stands for in each vector."""
    steps = np.maximum(abs(vectors).max(axis=-1), 1e-12) / np.iinfo(kind).max
    return np.rint(vectors / steps[..., None]).astype(kind), steps.astype(np.float32)


@dataclass(frozen=True)
class ConceptSpace:
    terms: list[str]  # the commonest first
    text_counts: np.ndarray
    codes: np.ndarray  # each term's unit vector, in `steps`
    steps: np.ndarray
    weights: np.ndarray
    damps_repeats: bool
    centres: np.ndarray

    @cached_property
    def rows(self) -> dict[str, int]:
        return {term: row for row, term in enumerate(self.terms)}

    def total(self, terms: Iterable[str]) -> np.ndarray:
        """The weighted sum of the known terms' vectors."""
        counts = Counter(map(self.rows.get, terms))
        counts.pop(None, None)
        rows = np.fromiter(counts, np.intp, len(counts))
        return self.amounts(rows, np.fromiter(counts.values(), np.float32, len(counts))) @ self.codes.take(rows, axis=0)

    def gist(self, terms: Iterable[str]) -> np.ndarray:
        """The mean of a query's term vectors, which is short when they disagree. Here a rare term has its full say."""
        rows = [self.rows[term] for term in dict.fromkeys(terms) if term in self.rows]
        shares = self.weights[rows] * (1 + HALF_TRUSTED / self.text_counts[rows]).astype(np.float32)
        return (shares * self.steps[rows] / max(shares.sum(), 1e-12)) @ self.codes[rows]

    def amounts(self, rows: np.ndarray | int, counts: np.ndarray) -> np.ndarray:
        """What each of these terms' codes is multiplied by, in a text that has it so many times."""
        return (1 + np.log(counts) if self.damps_repeats else counts) * self.weights[rows] * self.steps[rows]

    def nearest_concepts(self, total: np.ndarray) -> list[int]:
        closeness = self.centres @ total
        return [number for number in (-closeness).argsort()[:_CONCEPTS_A_TEXT].tolist() if closeness[number] > 0]

    def concept_terms(self, total: np.ndarray) -> list[str]:
        return list(map(concept_term, self.nearest_concepts(total)))

    def neighbours(self, terms: Sequence[str]) -> Iterator[tuple[str, float]]:
        """The other terms with their cosines, the nearest first. A rare term must be nearer to come first."""
        vector, cosines = unit(self.total(terms)), np.empty(len(self.terms), np.float32)
        for start in range(0, len(self.terms), _ROWS_AT_A_TIME):
            some = slice(start, start + _ROWS_AT_A_TIME)
            cosines[some] = self.codes[some] @ vector * self.steps[some]
        order = (-cosines * np.sqrt(self.text_counts / (self.text_counts + HALF_TRUSTED))).argsort(kind="stable")
        for row in order[: np.count_nonzero(cosines > 0)]:
            if self.terms[row] not in terms:
                yield self.terms[row], float(cosines[row])

    def typical_words(
        self, vector: np.ndarray, count: int, without: str = "", may_show: Callable[[str], bool] = bool
    ) -> list[tuple[str, float]]:
        """Common words that point the same way. One that is part of another, or of `without`, is left out."""
        rows, vectors = self._naming
        scores = vectors @ vector
        chosen: dict[str, float] = {}
        for place in (-scores).argsort()[: np.count_nonzero(scores > 0)].tolist():
            term = self.terms[rows[place]]
            if not any(term in other or other in term for other in [*chosen, without] if other) and may_show(term):
                chosen[term] = float(scores[place])
            if len(chosen) == count:
                break
        return list(chosen.items())

    def without(self, terms: Container[str]) -> "ConceptSpace":
        """The vector of a text that has none of these terms stays the same."""
        rows = [row for row, term in enumerate(self.terms) if term not in terms]
        arrays = self.text_counts[rows], self.codes[rows], self.steps[rows], self.weights[rows]
        return ConceptSpace([self.terms[row] for row in rows], *arrays, self.damps_repeats, self.centres)

    @cached_property
    def _naming(self) -> tuple[list[int], np.ndarray]:
        rows = [row for row, term in enumerate(self.terms[:_NAMING_TERMS]) if len(term) > 1 and not term[0].isdigit()]
        counts = self.text_counts[rows]
        trust = np.sqrt(counts / (counts + HALF_TRUSTED)).astype(np.float32)
        return rows, self.codes[rows] * (self.steps[rows] * trust)[:, None]
