"""Collects one field's postings as they come, and gives them back by term."""

from array import array
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from whoosh.fields import FieldType

from ..segments.postings import Inverted, chunks_of, details_of
from ..support.runs import edges_of
from ..support.term_numbers import Vocabulary

_BYTES_A_POSTING = 80
_ONCE = (1).to_bytes(4, "big")


class Values(NamedTuple):
    """One field's values in a batch of documents."""

    values: list[Any]
    documents: list[int]
    boosts: list[float]


class Analysed(NamedTuple):
    """By value."""

    lengths: list[int]
    column_values: list[bytes]  # none, unless the analysis gives them


class FieldInverter:
    """For any field: takes what `FieldType.index` yields."""

    def __init__(self, field: FieldType) -> None:
        self._field = field
        self._vocabulary = Vocabulary()
        self._terms, self._documents, self._weights = array("I"), array("I"), array("f")
        self._values: list[bytes] = []
        self._value_bytes = 0

    @property
    def memory(self) -> int:
        return self._vocabulary.memory + len(self._values) * _BYTES_A_POSTING + self._value_bytes

    def add(self, values: Values) -> Analysed:
        lengths = []
        for value, document, boost in zip(*values, strict=True):
            length = 0
            for term, frequency, weight, encoded in self._field.index(value):
                self._add_posting(term, document, weight * boost, encoded or b"")
                length += frequency
            lengths.append(length)
        return Analysed(lengths, [])

    def add_spellings(self, words: Iterable[str]) -> None:
        """Whoosh lists each under the segment's first document."""
        for word in words:
            self._add_posting(word.encode(), 0, 1.0, _ONCE)

    def _add_posting(self, term: bytes, document: int, weight: float, value: bytes) -> None:
        self._terms.append(self._vocabulary[term])
        self._documents.append(document)
        self._weights.append(weight)
        self._values.append(value)
        self._value_bytes += len(value)

    def inverted(self) -> Iterator[Inverted]:
        terms, ranks = self._vocabulary.in_order()
        term_ranks = ranks.take(np.asarray(self._terms))
        order = term_ranks.argsort(kind="stable")
        counts = np.bincount(term_ranks)
        edges = edges_of(counts)
        documents, weights = np.asarray(self._documents).astype(np.intp), np.asarray(self._weights)
        for chunk in chunks_of(counts):
            chosen = order[edges[chunk.start] : edges[chunk.stop]]
            details = details_of(self._field.format, list(map(self._values.__getitem__, chosen.tolist())))
            yield Inverted(terms[chunk], counts[chunk], documents[chosen], weights[chosen], details)
