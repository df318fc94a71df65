"""Reads what `field_sections` wrote."""

import numpy as np
from whoosh.formats import Format

from ..support.runs import edges_of
from .byte_strings import StoredStrings, unsqueezed
from .field import NO_TERMS, SegmentField, TermList, TermPostings, Uses
from .field_sections import TERMS_A_PAGE, WEIGHT, FieldFacts, section_name, usual_weights
from .number_lists import unpack_lists
from .postings import Details, Inverted, Weighted
from .segment_file import SegmentFile


class TermDictionary:
    """A field's terms as they lie on disk. A term's number is its place among them."""

    def __init__(self, file: SegmentFile, field: str) -> None:
        self._file = file
        self._terms = StoredStrings(file, section_name(field, "terms"))
        guide = StoredStrings(file, section_name(field, "guide"))
        self._guide = guide.span(0, len(guide))
        self._counts = file.section(section_name(field, "counts"))
        self._count_type = np.dtype(self._counts.item_type)

    def __len__(self) -> int:
        return len(self._terms)

    def get(self, number: int) -> bytes:
        return self._terms.get(number)

    def count_before(self, term: bytes) -> int:
        first = max(self._guide.count_before(term) - 1, 0) * TERMS_A_PAGE
        return first + self._terms.span(first, min(first + TERMS_A_PAGE, len(self))).count_before(term)

    def number_of(self, term: bytes) -> int | None:
        number = self.count_before(term)
        return number if number < len(self) and self.get(number) == term else None

    def counts(self, first: int, after: int) -> np.ndarray:
        start, width = self._counts.start, self._count_type.itemsize
        data = self._file.read(start + first * width, start + after * width)
        return np.frombuffer(data, self._count_type).astype(np.intp)

    def span(self, first: int, after: int) -> TermList:
        if first >= after:
            return NO_TERMS
        return TermList(self._terms.span(first, after), self.counts(first, after), np.arange(first, after))


class ArrayField(SegmentField):
    def __init__(self, file: SegmentFile, name: str, document_count: int) -> None:
        self._file, self._name, self._document_count = file, name, document_count
        self.has_positions, self._boost = FieldFacts(*file.facts["fields"][name])
        self.dictionary = TermDictionary(file, name)
        self._steps = StoredStrings(file, section_name(name, "steps"))
        self._details = StoredStrings.if_finished(file, section_name(name, "details"))
        self._values = StoredStrings.if_finished(file, section_name(name, "values"))
        self._weights = StoredStrings.if_finished(file, section_name(name, "weights"))

    def count(self, term: bytes) -> int:
        number = self.dictionary.number_of(term)
        return 0 if number is None else self.dictionary.counts(number, number + 1).item()

    def postings(self, term: bytes) -> TermPostings | None:
        number = self.dictionary.number_of(term)
        if number is None:
            return None
        documents, uses = self._walk([self._steps.get(number)])
        unusual = self._weights.get(number) if self._weights else b""
        return TermPostings(documents, _unpacked_weights(unusual) if unusual else usual_weights(uses, self._boost))

    def uses(self, term: bytes, format: Format) -> Uses | None:
        number = self.dictionary.number_of(term)
        if number is None or not (self.has_positions and self._details):
            return None if number is None else super().uses(term, format)
        return Uses(_destinations(unpack_lists([self._steps.get(number)])), unpack_lists([self._details.get(number)]))

    def terms(self, first: bytes = b"", after: bytes | None = None) -> TermList:
        end = len(self.dictionary) if after is None else self.dictionary.count_before(after)
        return self.dictionary.span(self.dictionary.count_before(first), end)

    def weighted(self, listed: TermList) -> Weighted:
        return self._weighted(listed)[0]

    def inverted(self, listed: TermList) -> Inverted:
        weighted, uses = self._weighted(listed)
        return Inverted(listed.terms.tolist(), *weighted, self._details_of(listed.handles, uses))

    def _details_of(self, terms: np.ndarray, uses: np.ndarray) -> Details:
        if self._details is None:
            return Details(np.zeros(len(uses), np.intp), np.empty(0, np.uint8))
        numbers = unpack_lists(self._details.take(terms))
        if self.has_positions:
            return Details(uses, numbers)
        values = b"".join(map(unsqueezed, self._values.take(terms))) if self._values else b""
        return Details(numbers.astype(np.intp), np.frombuffer(values, np.uint8))

    def _weighted(self, listed: TermList) -> tuple[Weighted, np.ndarray]:
        documents, uses = self._walk(self._steps.take(listed.handles))
        term_edges = edges_of(listed.counts)
        # Each term's steps start afresh.
        second = listed.counts.item(0) if len(listed.counts) else 0
        documents[second:] -= (documents.take(term_edges[1:-1] - 1) + 1).repeat(listed.counts[1:])
        weights = usual_weights(uses, self._boost)
        for term, unusual in enumerate(self._weights.take(listed.handles) if self._weights else ()):
            if unusual:
                weights[term_edges[term] : term_edges[term + 1]] = _unpacked_weights(unusual)
        return Weighted(listed.counts, documents, weights), uses

    def _walk(self, lists: list[bytes]) -> tuple[np.ndarray, np.ndarray]:
        """Where the steps lead, and how many uses each posting has."""
        steps = unpack_lists(lists)
        if not self.has_positions:
            return _destinations(steps), np.ones(len(steps), np.intp)
        is_edge = np.empty(len(steps) + 1, bool)
        is_edge[:-1], is_edge[-1] = steps, True
        edges = is_edge.nonzero()[0]
        return _destinations(steps.take(edges[:-1])), edges[1:] - edges[:-1]

    def _read_length_bytes(self) -> np.ndarray:
        return read_length_bytes(self._file, self._name, self._document_count)


def _destinations(steps: np.ndarray) -> np.ndarray:
    documents = steps.astype(np.intp)
    documents[:1] -= 1
    return np.add.accumulate(documents, out=documents)


def _unpacked_weights(packed: bytes) -> np.ndarray:
    return np.frombuffer(unsqueezed(packed), WEIGHT)


def read_length_bytes(file: SegmentFile, field: str, document_count: int) -> np.ndarray:
    name = section_name(field, "lengths")
    return np.frombuffer(file.whole(name) if file.has(name) else bytes(document_count), np.uint8)
