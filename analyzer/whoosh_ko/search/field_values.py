"""A field's value in each document, as numbers by which hits can be sorted and counted."""

import struct
from itertools import chain
from typing import Any, Protocol

import numpy as np
from whoosh.columns import NumericColumn
from whoosh.fields import ID, NUMERIC

from ..internals.schemas import number_type
from ..internals.stock_segments import READING
from ..segments.reading import FixedColumn, segments_of
from ..support.runs import run_starts
from .document_sets import NO_DOCUMENTS, are_in
from .patterns import first_term
from .term_scores import IndexPostings

# It sorts after every value.
MISSING = np.iinfo(np.int64).max


class FieldValues(Protocol):
    def keys(self, documents: np.ndarray) -> np.ndarray:
        """They sort as the values do."""

    def counts(self, documents: np.ndarray) -> dict[Any, int]:
        """By value. A document with several values counts for each."""


def values_of(postings: IndexPostings, name: str) -> FieldValues:
    if name not in postings.field_values:
        kind = postings.field(name).kind
        if kind is None or not (kind.indexed or kind.column_type):
            raise ValueError(f"the schema has no field {name!r} that is indexed or sortable")
        has_integers = isinstance(kind.column_type, NumericColumn) and number_type(kind.column_type)[1] in "BHIQ"
        postings.field_values[name] = _Integers(postings, name) if has_integers else _Listed(postings, name)
    return postings.field_values[name]


class _Integers:
    """Whoosh keeps numbers and dates as unsigned integers. Only those of the hits are read."""

    def __init__(self, postings: IndexPostings, name: str) -> None:
        self._kind = postings.field(name).kind
        layout, default = number_type(self._kind.column_type), self._kind.column_type.default_value()
        # Unless a field is given a default, that is the greatest number, or no integer at all.
        self._missing = (1 << 8 * struct.calcsize(layout)) - 1
        packed = struct.pack(layout, default if isinstance(default, int) else self._missing)
        segments = segments_of(postings.searcher.reader())
        self._columns = [FixedColumn(segment, name, np.dtype(layout), packed) for segment, _ in segments]
        self._edges = [*(offset for _, offset in segments), postings.size]

    def keys(self, documents: np.ndarray) -> np.ndarray:
        values = self._take(documents)
        return np.where(values == self._missing, MISSING, (values ^ np.uint64(1 << 63)).view(np.int64))

    def counts(self, documents: np.ndarray) -> dict[Any, int]:
        values, counts = np.unique(self._take(documents), return_counts=True)
        pairs = zip(values.tolist(), counts.tolist(), strict=True)
        return {self._kind.from_column_value(value): count for value, count in pairs if value != self._missing}

    def _take(self, documents: np.ndarray) -> np.ndarray:
        parts = np.split(documents, documents.searchsorted(self._edges[1:-1]))
        values = [
            column.take(own - first) for column, own, first in zip(self._columns, parts, self._edges, strict=False)
        ]
        return np.concatenate([np.empty(0, np.uint64), *values], dtype=np.uint64)


class _Listed:
    """All of a field's values are read once: from its column if it has one, and else from its terms."""

    def __init__(self, postings: IndexPostings, name: str) -> None:
        kind, self._size = postings.field(name).kind, postings.size
        # An ID's terms are its values, and are quicker to read.
        has_column = kind.column_type and type(kind) is not ID and not getattr(kind, "concepts", None)
        raw_values, counts, self._documents = (_column_values if has_column else _term_values)(postings, name)
        self._decode = kind.from_column_value if has_column else kind.from_bytes
        self._values = sorted(set(raw_values))
        number_of = {value: number for number, value in enumerate(self._values)}
        self._numbers = np.fromiter(map(number_of.__getitem__, raw_values), np.int64).repeat(counts)
        order = np.lexsort((self._numbers, self._documents))
        firsts = order.take(run_starts(self._documents.take(order)))
        self._least = np.full(self._size, MISSING)
        self._least[self._documents.take(firsts)] = self._numbers.take(firsts)
        self._has_several = len(firsts) < len(order)

    def keys(self, documents: np.ndarray) -> np.ndarray:
        return self._least.take(documents)

    def counts(self, documents: np.ndarray) -> dict[Any, int]:
        own = (
            self._numbers[are_in(self._documents, documents, self._size)] if self._has_several else self.keys(documents)
        )
        numbers, counts = np.unique(own[own != MISSING], return_counts=True)
        values = (self._decode(self._values[number]) for number in numbers.tolist())
        return dict(zip(values, counts.tolist(), strict=True))


def _term_values(postings: IndexPostings, name: str) -> tuple[list[Any], np.ndarray, np.ndarray]:
    """Some values, how many documents have each, and those documents."""
    field = postings.field(name)
    # A number's further terms are its coarser forms, which serve ranges.
    after = b"\1" if isinstance(field.kind, NUMERIC) else None
    lists = [(part, offset, part.terms(first_term(field.kind), after)) for part, offset in field.parts]
    documents = [part.weighted(listed).documents + offset for part, offset, listed in lists]
    values = list(chain.from_iterable(listed.terms.tolist() for _, _, listed in lists))
    counts = [listed.counts for _, _, listed in lists]
    return values, np.concatenate([NO_DOCUMENTS, *counts]), np.concatenate([NO_DOCUMENTS, *documents])


def _column_values(postings: IndexPostings, name: str) -> tuple[list[Any], np.ndarray, np.ndarray]:
    values, documents = [], []
    with READING:
        for segment, offset in segments_of(postings.searcher.reader()):
            if segment.has_column(name):
                for document, value in enumerate(segment.column_reader(name, translate=False), offset):
                    own = value if isinstance(value, list) else [value] if value not in (b"", None) else []
                    values += own
                    documents += [document] * len(own)
    return values, np.ones(len(values), np.intp), np.array(documents, np.intp)
