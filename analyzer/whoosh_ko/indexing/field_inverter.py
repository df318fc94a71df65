"""Collects one field's postings as they come, and gives them back by term."""

from array import array
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..internals.posting_blocks import CHUNK, Inverted
from ..support.term_numbers import Vocabulary

_BYTES_A_POSTING = 80


def run_starts(values: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.concatenate([[True], values[1:] != values[:-1]]))


class FieldInverter:
    """For any field: takes what `FieldType.index` yields."""

    def __init__(self) -> None:
        self._vocabulary = Vocabulary()
        self._terms, self._documents, self._weights = array("I"), array("I"), array("f")
        self._values: list[bytes] = []
        self._value_bytes = 0

    @property
    def memory(self) -> int:
        return self._vocabulary.memory + len(self._values) * _BYTES_A_POSTING + self._value_bytes

    def add(self, term: bytes, document: int, weight: float, value: bytes) -> None:
        self._terms.append(self._vocabulary[term])
        self._documents.append(document)
        self._weights.append(weight)
        self._values.append(value)
        self._value_bytes += len(value)

    def inverted(self) -> Iterator[Inverted]:
        terms, ranks = self._vocabulary.in_order()
        term_ranks = ranks.take(self._terms)
        order = term_ranks.argsort(kind="stable")
        counts = np.bincount(term_ranks)
        edges = np.concatenate([[0], counts.cumsum()])
        documents, weights = np.asarray(self._documents), np.asarray(self._weights)
        for first, after in pairwise([*run_starts(edges[:-1] // CHUNK).tolist(), len(terms)]):
            chosen = order[edges[first] : edges[after]]
            values = list(map(self._values.__getitem__, chosen.tolist()))
            yield Inverted(terms[first:after], counts[first:after], documents[chosen], weights[chosen], values)
