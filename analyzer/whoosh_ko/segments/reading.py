"""Reads the segments of an index as arrays, whichever writer made them."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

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
    """A column whose values are records of one size. A document without a value has the bytes of `default`."""

    def __init__(self, segment: SegmentReader, name: str, record: np.dtype, default: bytes) -> None:
        self._record, self._default = record, np.frombuffer(default, record)
        documents = stock_segments.document_reader(segment)
        self._take: Callable[[np.ndarray], np.ndarray]
        if isinstance(documents, DocumentsReader) and name in documents.column_names:
            section = documents.file.section(section_name(name, "column"))
            self._take, self._written = partial(documents.file.items, section, record), section.size // record.itemsize
        else:
            with stock_segments.READING:
                column = (
                    documents.column_reader(name, segment.schema[name].column_type)
                    if documents.has_column(name)
                    else None
                )
                records = np.frombuffer(stock_segments.column_bytes(column, record.itemsize), record)
            self._take, self._written = records.take, len(records)

    def take(self, documents: np.ndarray) -> np.ndarray:
        """For sorted documents. Whoosh writes nothing for those after the last value."""
        written = documents.searchsorted(self._written)
        records = self._take(documents[:written])
        if written == len(documents):
            return records
        return np.concatenate([records, self._default.repeat(len(documents) - written)], dtype=self._record)
