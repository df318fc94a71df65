"""Reads what `field_sections` wrote."""

from typing import Final

import numpy as np
from whoosh.formats import Format

from .byte_strings import StoredStrings, first_not_before, unsqueezed
from .field import NO_TERMS, SegmentField, TermList, Uses
from .field_sections import TERMS_A_PAGE, WEIGHT, FieldFacts, section_name, usual_weights
from .number_lists import EMPTY_LIST, unpack_lists
from .postings import Details, Inverted, Weighted
from .segment_file import SegmentFile

_NONE: Final = np.empty(0, np.intp)
_NO_WEIGHTS: Final = np.empty(0, WEIGHT)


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
        return first_not_before(self._terms, term, first, min(first + TERMS_A_PAGE, len(self)))

    def number_of(self, term: bytes) -> int:
        """-1 if it is not there."""
        number = self.count_before(term)
        return number if number < len(self) and self.get(number) == term else -1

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
        facts = FieldFacts(*file.facts["fields"][name])
        super().__init__(facts.has_positions)
        self._file, self._name, self._document_count, self._boost = file, name, document_count, float(facts.boost)
        self.dictionary = TermDictionary(file, name)
        self._steps = StoredStrings(file, section_name(name, "steps"))
        self._details = StoredStrings.if_finished(file, section_name(name, "details"))
        self._values = StoredStrings.if_finished(file, section_name(name, "values"))
        self._weights = StoredStrings.if_finished(file, section_name(name, "weights"))

    def count(self, term: bytes) -> int:
        number = self.dictionary.number_of(term)
        return self.dictionary.counts(number, number + 1).item() if number >= 0 else 0

    def postings(self, terms: list[bytes]) -> Weighted:
        return self._weighted([self.dictionary.number_of(term) for term in terms])[0]

    def uses_of(self, term: bytes, format: Format) -> Uses:
        number = self.dictionary.number_of(term)
        return self._uses([number] if number >= 0 else []) if self.has_positions else super().uses_of(term, format)

    def uses(self, listed: TermList, format: Format) -> Uses:
        return self._uses(listed.handles.tolist()) if self.has_positions else super().uses(listed, format)

    def _uses(self, terms: list[int]) -> Uses:
        if not terms or self._details is None:
            return Uses(_NONE, _NONE, _NONE)
        steps, step_edges = unpack_lists(self._steps.take(terms))
        edges = np.array(step_edges)
        return Uses(edges[1:] - edges[:-1], _destinations(steps, edges), unpack_lists(self._details.take(terms))[0])

    def terms(self, first: bytes = b"", after: bytes | None = None) -> TermList:
        end = len(self.dictionary) if after is None else self.dictionary.count_before(after)
        return self.dictionary.span(self.dictionary.count_before(first), end)

    def weighted(self, listed: TermList) -> Weighted:
        return self._weighted(listed.handles.tolist())[0]

    def inverted(self, listed: TermList) -> Inverted:
        terms: list[int] = listed.handles.tolist()
        (counts, documents, weights), uses = self._weighted(terms)
        return Inverted(listed.terms.tolist(), counts, documents, weights, self._details_of(terms, uses))

    def _details_of(self, terms: list[int], uses: np.ndarray) -> Details:
        if self._details is None:
            return Details(np.zeros(len(uses), np.intp), np.empty(0, np.uint8))
        numbers = unpack_lists(self._details.take(terms))[0]
        if self.has_positions:
            return Details(uses, numbers)
        values = b"".join(map(unsqueezed, self._values.take(terms))) if self._values else b""
        return Details(numbers.astype(np.intp), np.frombuffer(values, np.uint8))

    def _weighted(self, terms: list[int]) -> tuple[Weighted, np.ndarray]:
        """Also gives the number of uses in each posting. A term's number may be -1."""
        if max(terms, default=-1) < 0:
            return Weighted(np.zeros(len(terms), np.intp), _NONE, _NO_WEIGHTS), _NONE
        steps, step_edges = unpack_lists([self._steps.get(term) if term >= 0 else EMPTY_LIST for term in terms])
        is_edge = np.empty(len(steps) + 1, bool)
        is_edge[:-1], is_edge[-1] = steps if self.has_positions else True, True
        edges = is_edge.nonzero()[0]
        uses, term_edges = edges[1:] - edges[:-1], edges.searchsorted(step_edges)
        counts = term_edges[1:] - term_edges[:-1]
        documents = _destinations(steps.take(edges[:-1]), term_edges)
        weights = usual_weights(uses, self._boost)
        if self._weights is not None:
            for place, term in enumerate(terms):
                if term >= 0 and (unusual := self._weights.get(term)):
                    weights[term_edges[place] : term_edges[place + 1]] = np.frombuffer(unsqueezed(unusual), WEIGHT)
        return Weighted(counts, documents, weights), uses

    def _read_length_bytes(self) -> np.ndarray:
        return read_length_bytes(self._file, self._name, self._document_count)


def _destinations(steps: np.ndarray, term_edges: np.ndarray) -> np.ndarray:
    """Each term's steps start from -1."""
    walked = np.empty(len(steps) + 1, np.intp)
    walked[0], walked[1:] = -1, steps
    np.add.accumulate(walked, out=walked)
    documents = walked[1:]
    if len(term_edges) > 2:
        documents -= (walked.take(term_edges[:-1]) + 1).repeat(term_edges[1:] - term_edges[:-1])
    return documents


def read_length_bytes(file: SegmentFile, field: str, document_count: int) -> np.ndarray:
    name = section_name(field, "lengths")
    return np.frombuffer(file.whole(name) if file.has(name) else bytes(document_count), np.uint8)
