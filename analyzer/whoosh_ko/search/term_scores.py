"""An index's postings as arrays over all of its segments, scored and cached."""

from collections.abc import Callable
from math import log
from typing import Any, Final, NamedTuple
from weakref import WeakKeyDictionary, ref

import numpy as np
from whoosh.query import Query, Term
from whoosh.scoring import BM25F, WeightingModel
from whoosh.searching import SearchContext, Searcher
from whoosh.util.numeric import byte_to_length

from ..internals.schemas import bm25_settings
from ..internals.stock_segments import READING
from ..segments.byte_strings import ByteStrings
from ..segments.field import SegmentField
from ..segments.reading import deleted_documents, field_of, segments_of
from ..support.array_cache import ArrayCache
from ..support.runs import places_in
from .document_sets import NO_DOCUMENTS, distinct

# For each open searcher: this much, or so much for each document if that is more. Syllables get a quarter on top.
CACHED_BYTES = 1 << 26
_CACHED_BYTES_A_DOCUMENT: Final = 256
# It is no UTF-8, and longer than the term of any number.
_NO_TERM: Final = b"\xff" * 16
# A place is one number: a document's number above these bits, and a position within it in them.
PLACE_BITS: Final = 34
# A length of 0 is no length: Whoosh scores it as 1.
_LENGTH_OF_BYTE: Final = np.array([max(byte_to_length(byte), 1) for byte in range(256)], np.float64)


FieldText = tuple[str, Any]


class Scored(NamedTuple):
    documents: np.ndarray
    scores: np.ndarray


NOTHING: Final = Scored(NO_DOCUMENTS, np.empty(0))


class IndexField:
    """One field of every segment that has it."""

    def __init__(self, searcher: Searcher, name: str) -> None:
        self.name = name
        self.kind: Any = searcher.schema[name] if name in searcher.schema else None
        self.size: int = searcher.doc_count_all()
        self.parts: list[tuple[SegmentField, int]] = []  # each with the number of its segment's first document
        for segment, offset in segments_of(searcher.reader()):
            if field := field_of(segment, name):
                self.parts.append((field, offset))
        self.words: list[ByteStrings] | None = None  # of each part, once a suggestion has needed them
        self._length_bytes: np.ndarray | None = None

    def term(self, text: Any) -> bytes:
        try:
            return self.kind.to_bytes(text) if self.parts else _NO_TERM
        except ValueError:
            return _NO_TERM

    def holder_count(self, text: Any) -> int:
        """Deleted documents count too."""
        term = self.term(text)
        return sum([part.count(term) for part, _ in self.parts])

    def length_bytes(self) -> np.ndarray:
        if self._length_bytes is None:
            lengths = np.zeros(self.size, np.uint8)
            for field, offset in self.parts:
                lengths[offset : offset + len(field.length_bytes)] = field.length_bytes
            self._length_bytes = lengths
        return self._length_bytes

    def lengths(self) -> np.ndarray:
        return _LENGTH_OF_BYTE.take(self.length_bytes())


class IndexPostings:
    """It serves one searcher under one weighting, from any thread."""

    def __init__(self, searcher: Searcher, weighting: WeightingModel) -> None:
        self._searcher, self.weighting = ref(searcher), weighting
        self.size: int = searcher.doc_count_all()
        self.is_bm25 = type(weighting) is BM25F
        self._fields: dict[str, IndexField] = {}
        self.field_values: dict[str, Any] = {}
        self._dampings: dict[str, np.ndarray] = {}
        self._deleted = NO_DOCUMENTS
        capacity = max(CACHED_BYTES, self.size * _CACHED_BYTES_A_DOCUMENT)
        self.cache = ArrayCache(capacity)
        # A syllable's documents take many terms to read, so postings must not push them out.
        self.syllables = ArrayCache(capacity // 4)

    @property
    def searcher(self) -> Searcher:
        return self._searcher()

    def field(self, name: str) -> IndexField:
        return self._fields.get(name) or self._fields.setdefault(name, IndexField(self.searcher, name))

    def deleted(self) -> np.ndarray:
        """A writer's own searcher sees each deletion at once."""
        reader = self.searcher.reader()
        if self.size - reader.doc_count() != len(self._deleted):
            parts = [deleted_documents(segment) + offset for segment, offset in segments_of(reader)]
            self._deleted = np.concatenate(parts)
        return self._deleted

    def cached[Cached](self, key: object, make: Callable[[], Cached]) -> Cached:
        """For an array, or a tuple of them."""
        return self.cache.get_or_make(key, make)

    def scored(self, field: str, text: Any) -> Scored:
        """Deleted documents may be among them."""
        return self.all_scored([(field, text)])[field, text]

    def all_scored(self, terms: list[FieldText]) -> dict[FieldText, Scored]:
        """The terms that are not cached are read together, which shares the cost of each step."""
        found: dict[FieldText, Scored] = {}
        missing: dict[str, list[Any]] = {}
        for term in terms:
            scored = self.cache.get(term)
            if scored is None:
                missing.setdefault(term[0], []).append(term[1])
            else:
                found[term] = scored
        for name, texts in missing.items():
            for place, scored in enumerate(self._score(self.field(name), texts)):
                found[name, texts[place]] = self.cache.put((name, texts[place]), scored)
        return found

    def places(self, field: str, text: Any) -> np.ndarray:
        """Each use of the term, in order. See `PLACE_BITS`."""
        return self.cached((field, text, "places"), lambda: self._places(self.field(field), text))

    def step_through(self, query: Query) -> Scored:
        """Whoosh's own way, without pruning."""
        documents, scores = [], []
        with READING:
            for leaf, offset in self.searcher.leaf_searchers():
                matcher = query.matcher(leaf, SearchContext(weighting=self.weighting))
                while matcher.is_active():
                    documents.append(matcher.id() + offset)
                    scores.append(matcher.score())
                    matcher.next()
        return Scored(np.array(documents, np.intp), np.array(scores, np.float64))

    def idf(self, count: int) -> float:
        return log(self.size / (count + 1)) + 1

    def bm25(self, field: IndexField, documents: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Whoosh's formula but for the idf. Under another weighting, it has Whoosh's usual settings."""
        scores = weights.astype(np.float64)
        if not field.kind.scorable:
            return scores
        k1, b = bm25_settings(self.weighting if self.is_bm25 else BM25F(), field.name)
        if field.name not in self._dampings:
            mean_length = self.searcher.avg_field_length(field.name) or 1
            self._dampings[field.name] = k1 * ((1 - b) + b * _LENGTH_OF_BYTE / mean_length)
        divisors = self._dampings[field.name].take(field.length_bytes().take(documents))
        divisors += scores
        scores *= k1 + 1
        scores /= divisors
        return scores

    def _score(self, field: IndexField, texts: list[Any]) -> list[Scored]:
        if not self.is_bm25:
            return [self.step_through(Term(field.name, text)) if field.parts else NOTHING for text in texts]
        terms = [field.term(text) for text in texts]
        pieces: list[list[Scored]] = [[] for _ in terms]
        for part, offset in field.parts:
            counts, documents, weights = part.postings(terms)
            if len(documents):
                documents += offset
                scores, start = self.bm25(field, documents, weights), 0
                for place, count in enumerate(counts.tolist()):
                    if count:
                        pieces[place].append(Scored(documents[start : start + count], scores[start : start + count]))
                        start += count
        return [self._with_idf(field, own) if own else NOTHING for own in pieces]

    def _with_idf(self, field: IndexField, pieces: list[Scored]) -> Scored:
        """It makes copies, which the cache can drop one by one."""
        documents = np.concatenate([piece.documents for piece in pieces])
        idf = self.idf(len(documents)) if field.kind.scorable else 1.0
        return Scored(documents, joined([piece.scores for piece in pieces]) * idf)

    def _places(self, field: IndexField, text: Any) -> np.ndarray:
        term, pieces = field.term(text), []
        for part, offset in field.parts:
            uses = part.uses_of(term, field.kind.format)
            if len(uses.documents):
                pieces.append(as_places(uses.documents + offset if offset else uses.documents, uses.positions))
        return joined(pieces) if pieces else NO_DOCUMENTS


# By searcher, not by segment: scores depend on the other segments too.
_postings: Final[WeakKeyDictionary[Searcher, IndexPostings]] = WeakKeyDictionary()


def postings_of(searcher: Searcher, weighting: WeightingModel | None = None) -> IndexPostings:
    """For the whole index, even if `searcher` is that of one segment."""
    whole = searcher.get_parent()
    postings = _postings.get(whole)
    if postings is None or postings.weighting is not (weighting or whole.weighting):
        postings = _postings[whole] = IndexPostings(whole, weighting or whole.weighting)
    return postings


def joined(arrays: list[np.ndarray]) -> np.ndarray:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


def as_places(documents: np.ndarray, positions: np.ndarray) -> np.ndarray:
    places = documents.astype(np.int64, copy=False) << PLACE_BITS
    places |= positions
    return places


def followers(before: np.ndarray, after: np.ndarray, nearest: int, farthest: int) -> np.ndarray:
    """The places of `after` that lie this far behind one of `before`, which is sorted."""
    return after[before.searchsorted(after - farthest) < before.searchsorted(after - nearest, "right")]


def documents_of(places: np.ndarray) -> np.ndarray:
    """For sorted places."""
    return distinct(places >> PLACE_BITS)


def places_among(places: np.ndarray, documents: np.ndarray) -> np.ndarray:
    """Those of the sorted places that lie in these documents."""
    starts = places.searchsorted(documents << PLACE_BITS)
    return places.take(places_in(starts, places.searchsorted((documents + 1) << PLACE_BITS) - starts))
