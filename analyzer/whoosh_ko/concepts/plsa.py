"""Probabilistic LSA: each text is a mixture of topics, and each topic a distribution over terms."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

_MOST_ROUNDS = 100
_TOLERANCE = 5e-5
_COUNTS_AT_A_TIME = 1 << 12
# EM never revives a probability of zero.
_OTHER_TOPICS_AT_START = 0.5


class Mixture(NamedTuple):
    expected_counts: np.ndarray  # by term and topic
    log_likelihoods: list[float]  # before each round


def fit_topics(counts: sparse.csr_array, groups: np.ndarray, topics: int) -> Mixture:
    """EM, starting from a rough group for each text."""
    counts = counts.astype(np.float64)
    texts = np.arange(counts.shape[0]).repeat(np.diff(counts.indptr))
    topic_given_text = np.full((counts.shape[0], topics), _OTHER_TOPICS_AT_START / topics)
    topic_given_text[np.arange(len(groups)), groups] += 1 - _OTHER_TOPICS_AT_START
    expected = counts.T @ topic_given_text
    ratios = counts.copy()
    history: list[float] = []
    while len(history) < _MOST_ROUNDS and not _has_settled(history):
        term_given_topic = expected / expected.sum(axis=0)
        chances = np.empty(counts.nnz)
        for start in range(0, counts.nnz, _COUNTS_AT_A_TIME):
            some = slice(start, start + _COUNTS_AT_A_TIME)
            chances[some] = np.einsum("ij,ij->i", topic_given_text[texts[some]], term_given_topic[counts.indices[some]])
        history.append(float(counts.data @ np.log(chances)))
        # Both M-steps are products with counts / chances, so the posteriors are never stored.
        ratios.data = counts.data / chances
        expected = term_given_topic * (ratios.T @ topic_given_text)
        topic_given_text *= ratios @ term_given_topic
        topic_given_text /= topic_given_text.sum(axis=1, keepdims=True)
    return Mixture(expected, history)


def _has_settled(history: list[float]) -> bool:
    return len(history) > 1 and history[-1] - history[-2] <= _TOLERANCE * abs(history[-1])
