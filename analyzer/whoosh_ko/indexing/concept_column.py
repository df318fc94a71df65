"""Each document's place in concept space, kept in a Whoosh column so that it commits and merges with the rest."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from whoosh.columns import FixedBytesColumn
from whoosh.reading import IndexReader
from whoosh.searching import Searcher

from ..concepts.joined import Space
from ..concepts.space import quantised, unit
from ..segments.reading import FixedColumn, segments_of
from ..support.runs import edges_of, places_in

_AT_A_TIME = 1 << 14
_columns: WeakKeyDictionary[Searcher, dict[str, DocumentVectors]] = WeakKeyDictionary()


@cache
def _layout(dimensions: int) -> np.dtype:
    return np.dtype([("length", "<f4"), ("step", "<f4"), ("concept", "<u2"), ("codes", "i1", (dimensions,))])


def column_type(space: Space) -> FixedBytesColumn:
    return FixedBytesColumn(_layout(space.dimensions).itemsize)


class Place(NamedTuple):
    column_value: bytes
    concept_terms: list[str]


def places_of(space: Space, texts: Sequence[str], term_lists: Sequence[Sequence[str]]) -> list[Place]:
    """Where each text lies in concept space."""
    totals = space.totals(texts, term_lists)
    records = np.empty(len(totals), _layout(space.dimensions))
    records["codes"], records["step"] = quantised(unit(totals), np.int8)
    records["length"] = np.linalg.norm(totals, axis=1)
    records["concept"] = [(space.centres @ total).argmax() for total in totals]
    return [Place(record.tobytes(), space.concept_terms(total)) for record, total in zip(records, totals, strict=True)]


class DocumentVectors:
    """One field's column, over all of an index's segments. It reads only the documents that are asked for."""

    def __init__(self, reader: IndexReader, fieldname: str) -> None:
        self._fieldname, self._field = fieldname, reader.schema[fieldname]
        self._space = self._field.concepts.space
        self._layout = _layout(self._space.dimensions)
        self._segments = segments_of(reader)
        self._columns = [
            FixedColumn(one, fieldname, self._layout, bytes(self._layout.itemsize)) for one, _ in self._segments
        ]
        self._edges = np.array([*(offset for _, offset in self._segments), reader.doc_count_all()])

    @staticmethod
    def of(searcher: Searcher, fieldname: str) -> DocumentVectors:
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

    def of_first_concepts(self, order: np.ndarray, enough: int, among: np.ndarray | None) -> np.ndarray:
        """The documents of one concept after another, until there are enough."""
        if among is None:
            sizes = np.diff(self._starts)
            chosen = order[: sizes.take(order).cumsum().searchsorted(enough) + 1]
            return np.sort(self._by_concept.take(places_in(self._starts.take(chosen), sizes.take(chosen))))
        concepts = self.concepts.take(among)
        sizes = np.bincount(concepts, minlength=len(order)).take(order)
        is_chosen = np.zeros(len(order) + 1, bool)
        is_chosen[order[: sizes.cumsum().searchsorted(enough) + 1]] = True
        return among[is_chosen.take(concepts)]

    @cached_property
    def _by_concept(self) -> np.ndarray:
        return self.concepts.argsort(kind="stable")

    @cached_property
    def _starts(self) -> np.ndarray:
        return edges_of(np.bincount(self.concepts, minlength=len(self._space.centres)))

    def vectors(self, documents: np.ndarray) -> np.ndarray:
        """Of length 1. Here and below, `documents` are sorted."""
        records = self._records(documents)
        return records["codes"] * records["step"][:, None]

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
