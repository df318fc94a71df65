"""Each document's place in concept space, kept in a Whoosh column so that it commits and merges with the rest."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from whoosh.columns import FixedBytesColumn
from whoosh.searching import Searcher

from ..concepts.space import ConceptSpace, quantised, unit
from ..internals.segment_reader import read_fixed_column

_columns: WeakKeyDictionary[Searcher, dict[str, "DocumentVectors"]] = WeakKeyDictionary()


@cache
def _layout(dimensions: int) -> np.dtype:
    return np.dtype([("length", "<f4"), ("step", "<f4"), ("concept", "<u2"), ("codes", "i1", (dimensions,))])


def column_type(space: ConceptSpace) -> FixedBytesColumn:
    return FixedBytesColumn(_layout(space.codes.shape[1]).itemsize)


class Place(NamedTuple):
    column_value: bytes
    concept_terms: list[str]


def place_of(space: ConceptSpace, terms: Iterable[str]) -> Place:
    """Where a text lies in concept space."""
    total = space.total(terms)
    codes, step = quantised(unit(total), np.int8)
    record = np.linalg.norm(total), step, (space.centres @ total).argmax(), codes
    return Place(np.array(record, _layout(len(total))).tobytes(), space.concept_terms(total))


class DocumentVectors:
    """The column of one segment."""

    def __init__(self, segment: Searcher, fieldname: str) -> None:
        field, reader = segment.schema[fieldname], segment.reader()
        space = field.concepts.space
        layout = _layout(space.codes.shape[1])
        records = np.frombuffer(read_fixed_column(reader, fieldname, layout.itemsize), layout)
        # Whoosh's BufferedWriter loses column values.
        lost = [n for n in np.flatnonzero(records["step"] == 0).tolist() if reader.doc_field_length(n, fieldname)]
        if lost:
            values = (field.to_column_value(reader.stored_fields(number).get(fieldname)) for number in lost)
            records = records.copy()
            records[lost] = np.frombuffer(b"".join(values), layout)
        self._codes = records["codes"]
        self._steps, self.lengths, self.concepts = (records[name].copy() for name in ("step", "length", "concept"))
        self.concept_sizes = np.bincount(self.concepts[self.lengths > 0], minlength=len(space.centres))

    @staticmethod
    def of(segment: Searcher, fieldname: str) -> "DocumentVectors":
        columns = _columns.setdefault(segment, {})
        if fieldname not in columns:
            columns[fieldname] = DocumentVectors(segment, fieldname)
        return columns[fieldname]

    def vectors(self, documents: np.ndarray) -> np.ndarray:
        return self._codes[documents] * self._steps[documents, None]

    def cosines(self, documents: np.ndarray, vector: np.ndarray) -> np.ndarray:
        return (self._codes[documents].astype(np.float32) @ vector) * self._steps[documents]
