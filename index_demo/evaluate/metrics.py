"""Ranking metrics at a cut-off, as trec_eval defines them."""

from collections.abc import Iterable, Mapping, Sequence
from math import log2
from typing import NamedTuple

CUT_OFF = 10


class Metrics(NamedTuple):
    ndcg: float
    mrr: float
    recall: float


def measure(ranking: Sequence[str], grades: Mapping[str, int]) -> Metrics:
    """`grades` must hold at least one relevant document."""
    relevant = sorted((grade for grade in grades.values() if grade > 0), reverse=True)
    gains = [max(grades.get(document, 0), 0) for document in ranking[:CUT_OFF]]
    ranks = [rank for rank, gain in enumerate(gains, 1) if gain]
    ndcg = _discounted(gains) / _discounted(relevant[:CUT_OFF])
    return Metrics(ndcg, 1 / ranks[0] if ranks else 0.0, len(ranks) / len(relevant))


def _discounted(gains: Iterable[int]) -> float:
    return sum(gain / log2(rank + 1) for rank, gain in enumerate(gains, 1))
