"""Each document's place in concept space, kept in a Whoosh column so that it commits and merges with the rest."""

from collections.abc import Iterable
from functools import cache, cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from whoosh.columns import FixedBytesColumn
from whoosh.reading import IndexReader
from whoosh.searching import Searcher

from ..concepts.space import ConceptSpace, quantised, unit
from ..segments.reading import FixedColumn, segments_of

_AT_A_TIME = 1 << 14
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
    """One field's column, over all of an index's segments. It reads only the documents that are asked for."""

    def __init__(self, reader: IndexReader, fieldname: str) -> None:
        self._fieldname, self._field = fieldname, reader.schema[fieldname]
        self._space = self._field.concepts.space
        self._layout = _layout(self._space.codes.shape[1])
        self._segments = segments_of(reader)
        self._columns = [
            FixedColumn(one, fieldname, self._layout, bytes(self._layout.itemsize)) for one, _ in self._segments
        ]
        self._edges = np.array([*(offset for _, offset in self._segments), reader.doc_count_all()])

    @staticmethod
    def of(searcher: Searcher, fieldname: str) -> "DocumentVectors":
        columns = _columns.setdefault(searcher, {})
        if fieldname not in columns:
            columns[fieldname] = DocumentVectors(searcher.reader(), fieldname)
        return columns[fieldname]

    @cached_property
    def concepts(self) -> np.ndarray:
        """Each document's nearest concept. A document without a vector has the number after the last."""
        pieces = [np.empty(0, np.uint16)]
        for start in range(0, self._edges[-1], _AT_A_TIME):
            records = self._records(np.arange(start, min(start + _AT_A_TIME, self._edges[-1])))
            pieces.append(np.where(records["length"] > 0, records["concept"], np.uint16(len(self._space.centres))))
        return np.concatenate(pieces)

    def vectors(self, documents: np.ndarray) -> np.ndarray:
        """Of length 1. Here and below, `documents` are sorted."""
        records = self._records(documents)
        return records["codes"] * records["step"][:, None]

    def totals(self, documents: np.ndarray) -> np.ndarray:
        """The vectors at their own length."""
        records = self._records(documents)
        return records["codes"] * (records["step"] * records["length"])[:, None]

    def cosines(self, documents: np.ndarray, vector: np.ndarray) -> np.ndarray:
        records = self._records(documents)
        return (records["codes"].astype(np.float32) @ vector) * records["step"]

    def _records(self, documents: np.ndarray) -> np.ndarray:
        cuts, pieces = documents.searchsorted(self._edges).tolist(), []
        for place, (segment, offset) in enumerate(self._segments):
            own = documents[cuts[place] : cuts[place + 1]] - offset
            records = self._columns[place].take(own)
            # Whoosh's BufferedWriter loses column values.
            for lost in np.flatnonzero(records["step"] == 0).tolist():
                if segment.doc_field_length(own.item(lost), self._fieldname):
                    value = segment.stored_fields(own.item(lost)).get(self._fieldname)
                    records[lost] = np.frombuffer(self._field.to_column_value(value), self._layout)[0]
            pieces.append(records.tobytes())
        return np.frombuffer(b"".join(pieces), self._layout)
