"""Our fields, as Whoosh's readers ask for them."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
from whoosh.codec.base import EmptyCursor, FieldCursor, TermsReader
from whoosh.fields import FieldType
from whoosh.formats import Format
from whoosh.matching import Matcher
from whoosh.reading import TermInfo, TermNotFound
from whoosh.scoring import BaseScorer
from whoosh.util.numeric import byte_to_length

from ..support.runs import edges_of
from .array_field import ArrayField
from .field import TermList
from .leaf_matcher import TermMatcher
from .postings import Weighted
from .segment_file import SegmentFile

Key = tuple[str, bytes]
_LONGEST_SPAN = 4096


class ArrayTermsReader(TermsReader):
    def __init__(self, file: SegmentFile, document_count: int) -> None:
        self._file, self._document_count = file, document_count
        self._names = sorted(file.facts["fields"])
        self._fields: dict[str, ArrayField] = {}

    def field(self, name: str) -> ArrayField | None:
        if name not in self._fields and name in self._names:
            self._fields[name] = ArrayField(self._file, name, self._document_count)
        return self._fields.get(name)

    def indexed_field_names(self) -> list[str]:
        return list(self._names)

    def __contains__(self, term: Key) -> bool:
        return bool(self.doc_frequency(*term))

    def doc_frequency(self, fieldname: str, text: bytes) -> int:
        field = self.field(fieldname)
        return field.count(text) if field else 0

    def frequency(self, fieldname: str, text: bytes) -> float:
        return self.term_info(fieldname, text).weight() if (fieldname, text) in self else 0

    def term_info(self, fieldname: str, text: bytes) -> TermInfo:
        return next(_infos(*self._postings(fieldname, text)))

    def matcher(self, fieldname: str, text: bytes, format_: Format, scorer: BaseScorer | None = None) -> Matcher:
        field, postings = self._postings(fieldname, text)
        value_at = _value_reader(field, text, format_)
        documents, weights = postings.documents, postings.weights
        return TermMatcher((fieldname, text), documents, weights, value_at, format_, scorer, field.length_bytes)

    def cursor(self, fieldname: str, fieldobj: FieldType) -> FieldCursor:
        field = self.field(fieldname)
        return _Cursor(field, fieldobj) if field else EmptyCursor()

    def terms(self) -> Iterator[Key]:
        return self.terms_from(self._names[0], b"") if self._names else iter(())

    def items(self) -> Iterator[tuple[Key, TermInfo]]:
        return self.items_from(self._names[0], b"") if self._names else iter(())

    def terms_from(self, fieldname: str, prefix: bytes) -> Iterator[Key]:
        return ((name, term) for name, _, listed in self._spans(fieldname, prefix) for term in listed.terms.tolist())

    def items_from(self, fieldname: str, prefix: bytes) -> Iterator[tuple[Key, TermInfo]]:
        for name, field, listed in self._spans(fieldname, prefix):
            for chunk in listed.chunks():
                keys = ((name, term) for term in chunk.terms.tolist())
                yield from zip(keys, _infos(field, field.weighted(chunk)), strict=True)

    def _spans(self, fieldname: str, first: bytes) -> Iterator[tuple[str, ArrayField, TermList]]:
        """From a term on, through the later fields too. They grow, because most callers stop after a few terms."""
        for name in self._names[self._names.index(fieldname) :] if fieldname in self._names else ():
            field = self.field(name)
            assert field
            start, size = field.dictionary.count_before(first) if name == fieldname else 0, 8
            while start < len(field.dictionary):
                yield name, field, field.dictionary.span(start, min(start + size, len(field.dictionary)))
                start, size = start + size, min(2 * size, _LONGEST_SPAN)

    def _postings(self, fieldname: str, text: bytes) -> tuple[ArrayField, Weighted]:
        field = self.field(fieldname)
        if field and len((postings := field.postings([text])).documents):
            return field, postings
        raise TermNotFound(f"No term {fieldname}:{text!r}")


def _value_reader(field: ArrayField, term: bytes, format: Format) -> Callable[[int], bytes | None]:
    @cache
    def details() -> tuple[list[int], np.ndarray]:
        """Most queries never ask for a value."""
        sizes, items = field.inverted(field.only(term)).details
        return edges_of(sizes).tolist(), items

    def value_at(place: int) -> bytes | None:
        edges, items = details()
        own = items[edges[place] : edges[place + 1]]
        return format.encode(own.tolist()) if field.has_positions else own.tobytes() or None

    return value_at


def _infos(field: ArrayField, postings: Weighted) -> Iterator[TermInfo]:
    edges = edges_of(postings.counts)
    starts, lengths = edges[:-1], field.length_bytes.take(postings.documents)
    return map(
        TermInfo,
        np.add.reduceat(postings.weights, starts, dtype=np.float64).astype(np.float32).tolist(),
        postings.counts.tolist(),
        map(byte_to_length, np.minimum.reduceat(lengths, starts).tolist()),
        map(byte_to_length, np.maximum.reduceat(lengths, starts).tolist()),
        np.maximum.reduceat(postings.weights, starts).clip(0).tolist(),
        postings.documents.take(starts).tolist(),
        postings.documents.take(edges[1:] - 1).tolist(),
        strict=True,
    )


class _Cursor(FieldCursor):
    def __init__(self, field: ArrayField, kind: FieldType) -> None:
        self._field, self._kind, self._number = field, kind, 0

    def first(self) -> str | None:
        self._number = 0
        return self.text()

    def find(self, term: str | bytes) -> str | None:
        self._number = self._field.dictionary.count_before(self._kind.to_bytes(term))
        return self.text()

    def next(self) -> str | None:
        self._number += 1
        return self.text()

    def is_valid(self) -> bool:
        return self._number < len(self._field.dictionary)

    def text(self) -> str | None:
        return self._kind.from_bytes(self._field.dictionary.get(self._number)) if self.is_valid() else None

    def term_info(self) -> TermInfo | None:
        listed = self._field.dictionary.span(self._number, self._number + 1) if self.is_valid() else None
        return listed and next(_infos(self._field, self._field.weighted(listed)))
