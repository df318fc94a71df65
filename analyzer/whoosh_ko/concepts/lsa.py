"""Latent semantic analysis: term vectors from a truncated SVD of the texts' counts."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from .counts import Corpus, syllable_counts
from .space import HALF_TRUSTED, unit

_WINDOW = 6
_SINGULAR_VALUE_POWER = 0.25
_SYLLABLE_WEIGHT = 0.5
_SYLLABLE_SMOOTHING = 5
_ROWS_AT_A_TIME = 1 << 16


class TermVectors(NamedTuple):
    vectors: np.ndarray
    weights: np.ndarray
    singular_values: np.ndarray


def of_counts(corpus: Corpus, dimensions: int, seed: int) -> TermVectors:
    """The textbook form: a text's vector is its raw counts times the singular vectors."""
    vectors, values = _svd(corpus.counts(), dimensions, seed)
    return TermVectors(unit(vectors), np.linalg.norm(vectors, axis=1), values)


def of_contexts(corpus: Corpus, dimensions: int, seed: int) -> TermVectors:
    """Decomposes TF-IDF, then moves each term to the mean of the texts and windows that it stands in.

    A truncated SVD says little about a rare term, but much about the words around it.
    """
    texts = damped(corpus.counts())
    vectors, values = _svd(normalize(texts * _idf(corpus)).tocsr(), dimensions, seed)
    weights = term_weights(corpus)
    shares = corpus.text_counts * weights
    shares = (shares / shares.sum()).astype(np.float32)
    vectors = unit(vectors * values**_SINGULAR_VALUE_POWER)
    vectors = unit(vectors - shares @ vectors) * weights[:, None]
    vectors = _mean_context(texts, vectors) + _mean_context(damped(corpus.windows(_WINDOW)), vectors)
    vectors = unit(vectors - shares @ vectors)
    return TermVectors(unit(vectors + _SYLLABLE_WEIGHT * _of_syllables(corpus, vectors)), weights, values)


def term_weights(corpus: Corpus) -> np.ndarray:
    return _idf(corpus) * (corpus.text_counts / (corpus.text_counts + HALF_TRUSTED)).astype(np.float32)


def damped(counts: sparse.csr_array) -> sparse.csr_array:
    counts.data = 1 + np.log(counts.data)
    return counts


def _idf(corpus: Corpus) -> np.ndarray:
    return np.log(len(corpus.edges) / corpus.text_counts).astype(np.float32)


def _svd(matrix: sparse.csr_array, dimensions: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    _, values, rows = randomized_svd(matrix, min(dimensions, *matrix.shape), n_iter=3, random_state=seed)
    # Past the matrix's rank, the vectors are rounding noise.
    rank = np.count_nonzero(values > values[0] * 1e-4)
    return np.ascontiguousarray(rows[:rank].T), values[:rank]


def _of_syllables(corpus: Corpus, vectors: np.ndarray) -> np.ndarray:
    """Many syllables carry a meaning, as 차 does in 자동차 and 승용차. Each gets the mean of its words."""
    parts, trust = syllable_counts(corpus.terms), np.log1p(corpus.text_counts, dtype=np.float32)
    means = parts.T @ (vectors * trust[:, None]) / (parts.T @ trust + _SYLLABLE_SMOOTHING)[:, None]
    return parts @ means


def _mean_context(contexts: sparse.csr_array, vectors: np.ndarray) -> np.ndarray:
    totals = np.zeros_like(vectors)
    for start in range(0, contexts.shape[0], _ROWS_AT_A_TIME):
        some = contexts[start : start + _ROWS_AT_A_TIME]
        sums = some @ vectors
        lengths = np.sqrt(np.einsum("ij,ij->i", sums, sums))
        some.data = (1 / np.maximum(lengths, 1e-12)).repeat(np.diff(some.indptr))
        totals += some.T @ sums
    return totals / np.bincount(contexts.indices).astype(np.float32)[:, None]
