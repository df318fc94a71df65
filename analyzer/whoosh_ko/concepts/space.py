"""A vector for each term, from which a text's vector is summed."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

_ROWS_AT_A_TIME = 1024
# Only the commonest terms name a topic.
_NAMING_TERMS = 5000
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

    @property
    def dimensions(self) -> int:
        return self.codes.shape[1]

    def totals(self, texts: Sequence[str], term_lists: Sequence[Sequence[str]]) -> np.ndarray:
        return np.array(list(map(self.total, term_lists)), np.float32).reshape(-1, self.dimensions)

    def total(self, terms: Iterable[str]) -> np.ndarray:
        """The weighted sum of the known terms' vectors."""
        counts = Counter(map(self.rows.get, terms))
        counts.pop(None, None)
        rows = np.fromiter(counts, np.intp, len(counts))
        amounts = self._damped(np.fromiter(counts.values(), np.float32, len(counts)))
        return (amounts * self.weights[rows] * self.steps[rows]) @ self.codes.take(rows, axis=0)

    def gist(self, text: str, terms: Sequence[str]) -> np.ndarray:
        """Here a rare term has its full say."""
        rows = [self.rows[term] for term in dict.fromkeys(terms) if term in self.rows]
        shares = self.weights[rows] * (1 + HALF_TRUSTED / self.text_counts[rows]).astype(np.float32)
        return unit((shares * self.steps[rows]) @ self.codes[rows])

    def word_vectors(self, words: Sequence[str]) -> np.ndarray:
        """Unit vectors, or zeros."""
        rows = np.array([self.rows.get(word, -1) for word in words], np.intp)
        vectors = np.zeros((len(rows), self.dimensions), np.float32)
        known = rows[rows >= 0]
        vectors[rows >= 0] = self.codes[known] * self.steps[known, None]
        return vectors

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

    def typical_words(self, vector: np.ndarray, count: int) -> list[tuple[str, float]]:
        """Common words that point the same way."""
        rows, vectors = self._naming
        return best_distinct([self.terms[row] for row in rows], vectors @ vector, count)

    def without(self, terms: Container[str]) -> ConceptSpace:
        """The vector of a text that has none of these terms stays the same."""
        rows = [row for row, term in enumerate(self.terms) if term not in terms]
        arrays = self.text_counts[rows], self.codes[rows], self.steps[rows], self.weights[rows]
        return ConceptSpace([self.terms[row] for row in rows], *arrays, self.damps_repeats, self.centres)

    def _damped(self, counts: np.ndarray) -> np.ndarray:
        return 1 + np.log(counts) if self.damps_repeats else counts

    @cached_property
    def _naming(self) -> tuple[list[int], np.ndarray]:
        rows = [row for row, term in enumerate(self.terms[:_NAMING_TERMS]) if len(term) > 1 and not term[0].isdigit()]
        counts = self.text_counts[rows]
        trust = np.sqrt(counts / (counts + HALF_TRUSTED)).astype(np.float32)
        return rows, self.codes[rows] * (self.steps[rows] * trust)[:, None]


def best_distinct(words: Sequence[str], scores: np.ndarray, count: int) -> list[tuple[str, float]]:
    """Those with the best positive scores. One that is a part of a better one, or holds it, is left out."""
    chosen: dict[str, float] = {}
    for place in (-scores).argsort(kind="stable")[: np.count_nonzero(scores > 0)].tolist():
        if not any(words[place] in other or other in words[place] for other in chosen):
            chosen[words[place]] = float(scores[place])
        if len(chosen) == count:
            break
    return list(chosen.items())
