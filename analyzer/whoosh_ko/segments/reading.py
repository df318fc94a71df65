"""Reads the segments of an index as arrays, whichever writer made them."""

from collections.abc import Iterable, Iterator

import numpy as np
from whoosh.reading import IndexReader, SegmentReader

from ..internals import stock_segments
from .documents import DocumentsReader
from .field import SegmentField
from .field_sections import section_name
from .postings import Inverted
from .stock_field import StockField
from .terms_reader import ArrayTermsReader


def segments_of(reader: IndexReader) -> list[tuple[SegmentReader, int]]:
    """Each with the number of its first document."""
    return [(segment, offset) for segment, offset in reader.leaf_readers() if segment.doc_count_all()]


def field_of(segment: SegmentReader, name: str) -> SegmentField | None:
    """None if it has no terms there."""
    terms = stock_segments.terms_reader(segment)
    if name not in segment.schema or name not in terms.indexed_field_names():
        return None
    return terms.field(name) if isinstance(terms, ArrayTermsReader) else StockField(segment, name)


def all_postings(field: SegmentField | None) -> Iterator[Inverted]:
    """Of deleted documents too, some whole terms at a time."""
    return map(field.inverted, field.terms().chunks()) if field else iter(())


def deleted_documents(segment: SegmentReader) -> np.ndarray:
    """In order."""
    deleted = stock_segments.document_reader(segment).deleted_docs() if segment.has_deletions() else ()
    return np.sort(np.fromiter(deleted, np.intp))


def holders(segment: SegmentReader, name: str, term: bytes) -> Iterator[int]:
    """The documents that hold a term and are not deleted."""
    field = field_of(segment, name)
    return (
        number for number in (field.postings([term]).documents.data if field else ()) if not segment.is_deleted(number)
    )


def held_terms(reader: IndexReader, name: str, terms: Iterable[str]) -> set[str]:
    """Those of the terms that a document has. A segment goes on listing the terms of its deleted ones."""
    fields = [(segment, field) for segment, _ in segments_of(reader) if (field := field_of(segment, name))]

    def is_held(term: bytes, segment: SegmentReader, field: SegmentField) -> bool:
        count = field.count(term)
        is_surely_held = count > segment.doc_count_all() - segment.doc_count()
        return is_surely_held or (count > 0 and any(True for _ in holders(segment, name, term)))

    return {term for term in terms if any(is_held(term.encode(), *pair) for pair in fields)}


class FixedColumn:
    """A column whose values are records of one size. A document without a value has zeros."""

    def __init__(self, segment: SegmentReader, name: str, record: np.dtype) -> None:
        self._record = record
        documents = stock_segments.document_reader(segment)
        self._file = self._section = None
        if isinstance(documents, DocumentsReader) and name in documents.column_names:
            self._file, self._section = documents.file, documents.file.section(section_name(name, "column"))
        else:
            column = segment.column_reader(name, translate=False) if segment.has_column(name) else None
            data = stock_segments.column_bytes(column, record.itemsize, segment.doc_count_all())
            self._records = np.frombuffer(data, record)

    def take(self, documents: np.ndarray) -> np.ndarray:
        if self._file is None or self._section is None:
            return self._records.take(documents)
        # Whoosh writes nothing for the documents after the last value.
        is_written = documents < self._section.size // self._record.itemsize
        if is_written.all():
            return self._file.items(self._section, self._record, documents)
        records = np.zeros(len(documents), self._record)
        records[is_written] = self._file.items(self._section, self._record, documents[is_written])
        return records
