"""A field of a segment that one of Whoosh's own writers made, read as arrays."""

from collections.abc import Iterator
from itertools import compress, takewhile

import numpy as np
from whoosh.codec.whoosh3 import W3TermsReader
from whoosh.reading import SegmentReader, TermInfo

from ..internals import stock_segments
from ..internals.stock_segments import READING
from .byte_strings import ByteStrings
from .field import NO_TERMS, SegmentField, TermList
from .postings import Inverted, Weighted, details_of, is_positions

# It is all there is to know of a term that one document has, as most terms are.
_HANDLE = np.dtype([("first_document", np.intp), ("weight", np.float32)])


class StockField(SegmentField):
    def __init__(self, reader: SegmentReader, name: str) -> None:
        self.format = reader.schema[name].format
        super().__init__(is_positions(self.format))
        self._reader, self._name = reader, name
        self._terms = stock_segments.terms_reader(reader)
        self._kept = NO_TERMS
        self._kept_from: bytes | None = None

    def count(self, term: bytes) -> int:
        with READING:
            return self._terms.term_info(self._name, term).doc_frequency() if (self._name, term) in self._terms else 0

    def postings(self, terms: list[bytes]) -> Weighted:
        counts = np.array(list(map(self.count, terms)), np.intp)
        return Weighted(counts, *self._read(list(compress(terms, counts))))

    def keep_terms_from(self, first: bytes) -> None:
        if self._kept_from is None or first < self._kept_from:
            self._kept, self._kept_from = self._read_terms(first, None), first

    def terms(self, first: bytes = b"", after: bytes | None = None) -> TermList:
        if after is None:
            self.keep_terms_from(first)
        is_kept = self._kept_from is not None and self._kept_from <= first
        return self._kept.between(first, after) if is_kept else self._read_terms(first, after)

    def _read_terms(self, first: bytes, after: bytes | None) -> TermList:
        def is_wanted(key: tuple[str, bytes]) -> bool:
            return key[0] == self._name and (after is None or key[1] < after)

        terms, counts, handles = [], [], []
        with READING:
            for (_, term), info in takewhile(lambda item: is_wanted(item[0]), self._items(first)):
                terms.append(term)
                counts.append(info.doc_frequency())
                handles.append((info.min_id(), info.weight()))
        return TermList(ByteStrings.of(terms), np.array(counts), np.array(handles, _HANDLE)) if terms else NO_TERMS

    def weighted(self, listed: TermList) -> Weighted:
        if not len(listed.counts):
            return Weighted(listed.counts, np.empty(0, np.intp), np.empty(0, np.float32))
        documents, weights = (listed.handles[part].repeat(listed.counts) for part in ("first_document", "weight"))
        is_listed = listed.counts > 1
        in_lists = is_listed.repeat(listed.counts)
        documents[in_lists], weights[in_lists] = self._read(listed.terms.take(np.flatnonzero(is_listed)).tolist())
        return Weighted(listed.counts, documents, weights)

    def inverted(self, listed: TermList) -> Inverted:
        terms = listed.terms.tolist()
        values: list[bytes] = []
        documents, weights = self._read(terms, values)
        return Inverted(terms, listed.counts, documents, weights, details_of(self.format, values))

    def _read(self, terms: list[bytes], values: list[bytes] | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Their documents and weights. Their values are appended to `values`."""
        documents: list[int] = []
        weights: list[float] = []
        with READING:
            for term in terms:
                for block in stock_segments.blocks(self._terms.matcher(self._name, term, self.format)):
                    documents += block.documents()
                    weights += block.weights()
                    if values is not None:
                        values += block.values()
        return np.array(documents, np.intp), np.array(weights, np.float32)

    def _items(self, first: bytes) -> Iterator[tuple[tuple[str, bytes], TermInfo]]:
        if isinstance(self._terms, W3TermsReader):
            return self._terms.items_from(self._name, first)
        # The codec of a BufferedWriter's memory lacks that method.
        return ((key, self._terms.term_info(*key)) for key in self._terms.terms_from(self._name, first))

    def _read_length_bytes(self) -> np.ndarray:
        with READING:
            return np.frombuffer(stock_segments.length_bytes(self._reader, self._name), np.uint8)
