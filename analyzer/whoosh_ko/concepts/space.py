"""A fitted concept space: a vector for each term, and the centres that concept terms stand for."""

from collections import Counter
from collections.abc import Iterable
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
        return [*map(concept_term, self.nearest_concepts(total))]

    def term_cosines(self, vector: np.ndarray) -> np.ndarray:
        parts = range(0, len(self.terms), _ROWS_AT_A_TIME)
        return np.concatenate([self.codes[start : start + _ROWS_AT_A_TIME] @ vector for start in parts]) * self.steps

    def typical_words(self, vector: np.ndarray, count: int, without: str = "") -> list[tuple[str, float]]:
        """Common words that point the same way. One that is part of another, or of `without`, is left out."""
        rows, vectors = self._naming
        scores = vectors @ vector
        chosen: dict[str, float] = {}
        for place in (-scores).argsort()[: 5 * count].tolist():
            term = self.terms[rows[place]]
            if scores[place] > 0 and not any(term in other or other in term for other in [*chosen, without] if other):
                chosen[term] = float(scores[place])
        return [*chosen.items()][:count]

    @cached_property
    def _naming(self) -> tuple[list[int], np.ndarray]:
        rows = [row for row, term in enumerate(self.terms[:_NAMING_TERMS]) if len(term) > 1 and not term[0].isdigit()]
        counts = self.text_counts[rows]
        trust = np.sqrt(counts / (counts + HALF_TRUSTED)).astype(np.float32)
        return rows, self.codes[rows] * (self.steps[rows] * trust)[:, None]
