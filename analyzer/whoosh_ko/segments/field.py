"""One field of one segment, whatever its codec."""

from collections.abc import Iterator
from typing import Final, NamedTuple

import numpy as np
from whoosh.formats import Format

from ..support.runs import edges_of
from .byte_strings import ByteStrings
from .postings import Inverted, Weighted, chunks_of, positions_in


class TermList(NamedTuple):
    """Some terms of a field, in order."""

    terms: ByteStrings
    counts: np.ndarray  # of the documents that have each, deleted ones too
    handles: np.ndarray  # by which the field finds each one's postings

    def span(self, first: int, after: int) -> TermList:
        return TermList(self.terms.span(first, after), self.counts[first:after], self.handles[first:after])

    def take(self, numbers: np.ndarray) -> TermList:
        return TermList(self.terms.take(numbers), self.counts.take(numbers), self.handles.take(numbers))

    def between(self, first: bytes, after: bytes | None) -> TermList:
        start, end = (
            self.terms.count_before(first),
            len(self.terms) if after is None else self.terms.count_before(after),
        )
        return self.span(start, max(start, end))

    def chunks(self) -> Iterator[TermList]:
        return (self.span(chunk.start, chunk.stop) for chunk in chunks_of(self.counts))


NO_TERMS: Final = TermList(ByteStrings.of([]), np.empty(0, np.intp), np.empty(0, np.intp))


class Uses(NamedTuple):
    """Each use of some terms, one term after another."""

    counts: np.ndarray  # by term
    documents: np.ndarray
    positions: np.ndarray


class SegmentField:
    def __init__(self, has_positions: bool) -> None:
        self.has_positions = has_positions  # whether those are its details
        self._length_bytes: np.ndarray | None = None

    @property
    def length_bytes(self) -> np.ndarray:
        """Each document's length as Whoosh's `length_to_byte` gives it, or 0."""
        if self._length_bytes is None:
            self._length_bytes = self._read_length_bytes()
        return self._length_bytes

    def count(self, term: bytes) -> int:
        """Of the documents that hold it, deleted ones too."""
        raise NotImplementedError

    def postings(self, terms: list[bytes]) -> Weighted:
        """With deleted documents. A term that is not there has a count of 0."""
        raise NotImplementedError

    def uses_of(self, term: bytes, format: Format) -> Uses:
        return self.uses(self.only(term), format)

    def uses(self, listed: TermList, format: Format) -> Uses:
        """For a format that has positions."""
        postings = self.inverted(listed)
        sizes, positions = positions_in(postings, format)
        counts = np.diff(edges_of(sizes).take(edges_of(postings.counts)))
        return Uses(counts, postings.documents.repeat(sizes), positions)

    def only(self, term: bytes) -> TermList:
        return self.terms(term, term + b"\0")

    def terms(self, first: bytes = b"", after: bytes | None = None) -> TermList:
        """Those from `first` on that sort before `after`."""
        raise NotImplementedError

    def keep_terms_from(self, first: bytes) -> None:
        """Says that many stretches of these will be asked for."""

    def weighted(self, listed: TermList) -> Weighted:
        raise NotImplementedError

    def inverted(self, listed: TermList) -> Inverted:
        raise NotImplementedError

    def _read_length_bytes(self) -> np.ndarray:
        raise NotImplementedError
