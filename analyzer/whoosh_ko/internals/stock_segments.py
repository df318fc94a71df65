"""Reads Whoosh's own segments a block at a time, through the private parts of its readers."""

import threading
from collections.abc import Iterator, Sequence
from typing import Any

from whoosh.codec import whoosh3
from whoosh.codec.base import PerDocumentReader, TermsReader
from whoosh.columns import ColumnReader
from whoosh.matching import Matcher
from whoosh.reading import SegmentReader
from whoosh.util.numeric import length_to_byte

# Whoosh's readers seek in files that they share, so only one thread may use them at a time.
READING = threading.RLock()


def terms_reader(reader: SegmentReader) -> TermsReader:
    return reader._terms


def document_reader(reader: SegmentReader) -> PerDocumentReader:
    return reader._perdoc


class Block:
    """Some neighbouring postings of a term. It must be read before the next one is asked for."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self._is_whole = isinstance(matcher, whoosh3.W3LeafMatcher)

    @property
    def size(self) -> int:
        return self._matcher._blocklength if self._is_whole else 1

    def documents(self) -> Sequence[int]:
        first = self._matcher.id()
        return self._matcher._ids if self._is_whole else [first]

    def weights(self) -> Sequence[float]:
        first = self._matcher.weight()
        return self._matcher._weights if self._is_whole else [first]

    def values(self) -> Sequence[bytes]:
        if not self._is_whole:
            return [self._matcher.value() or b""]
        self._matcher._read_values()
        # Whoosh leaves empty values out.
        return self._matcher._values if any(self._matcher._values) else [b""] * self.size


def blocks(matcher: Matcher) -> Iterator[Block]:
    block = Block(matcher)
    step = matcher._next_block if isinstance(matcher, whoosh3.W3LeafMatcher) else matcher.next
    while matcher.is_active():
        yield block
        step()


def length_bytes(reader: SegmentReader, field: str) -> bytes:
    documents, count = reader._perdoc, reader.doc_count_all()
    if not isinstance(documents, whoosh3.W3PerDocReader):
        return bytes(length_to_byte(documents.doc_field_length(number, field)) for number in range(count))
    column = documents._cached_reader(whoosh3._lenfield(field), whoosh3.LENGTHS_COLUMN)
    return column_bytes(column, 1).ljust(count, b"\0")


def column_bytes(column: ColumnReader | None, size: int) -> bytes:
    """For a column with `size` bytes for each document, up to the last one that has a value."""
    fixed: Any = column
    return bytes(fixed._dbfile.get(fixed._basepos, fixed._count * size)) if hasattr(fixed, "_count") else b""
