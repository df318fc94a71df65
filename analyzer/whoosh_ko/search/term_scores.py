"""A segment's scored postings as arrays, with a bounded cache."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import LRUCache
from whoosh.matching import Matcher
from whoosh.query import Query, Term
from whoosh.reading import SegmentReader
from whoosh.scoring import BM25F, bm25
from whoosh.searching import SearchContext, Searcher

from ..indexing.packed_positions import PackedPositions
from ..internals import segment_reader
from .patterns import can_expand, expand

_CACHED_POSTINGS = 4_000_000  # 64 MB for each open searcher
_TERM_OVERHEAD = 30
# A pattern that stands for more terms than this in a segment gives every hit the same score.
MOST_SCORED_TERMS = 10_000
_FIRST_BATCH = 16
# A place is one number: a document's number above these bits, and a position within it in them.
PLACE_BITS = 34


class Scored(NamedTuple):
    documents: np.ndarray
    scores: np.ndarray


NOTHING = Scored(np.empty(0, np.intp), np.empty(0))


def step_through(matcher: Matcher) -> Scored:
    """Whoosh's own way, without pruning."""
    documents, scores = [], []
    while matcher.is_active():
        documents.append(matcher.id())
        scores.append(matcher.score())
        matcher.next()
    return Scored(np.array(documents, np.intp), np.array(scores, np.float64))


class _FieldStatistics(NamedTuple):
    lengths: np.ndarray
    mean_length: float
    b: float
    k1: float


class _Cache:
    def __init__(self, capacity: int) -> None:
        self.fields: dict[object, _FieldStatistics] = {}
        self.terms: LRUCache[object, Scored] = LRUCache(capacity, lambda scored: len(scored.documents) + _TERM_OVERHEAD)

    def get(self, key: object, make: Callable[[], Scored]) -> Scored:
        scored = self.terms.get(key)
        if scored is None:
            scored = make()
            with suppress(ValueError):  # It is larger than the whole cache.
                self.terms[key] = scored
        return scored


# By searcher, not by segment: scores depend on the other segments too.
_caches: WeakKeyDictionary[Searcher, _Cache] = WeakKeyDictionary()


class SegmentPostings:
    def __init__(self, searcher: Searcher, context: SearchContext) -> None:
        self.searcher = searcher
        self.context = context
        self._reader = searcher.reader()
        self._has_blocks = segment_reader.has_blocks(self._reader)
        if searcher not in _caches:
            share = searcher.doc_count_all() / max(searcher.get_parent().doc_count_all(), 1)
            _caches[searcher] = _Cache(int(_CACHED_POSTINGS * share))
        self._cache = _caches[searcher]

    def scored(self, field: str, text: str) -> Scored:
        return self._cache.get((field, text, self.context.weighting), lambda: self._score(field, text))

    def places(self, field: str, text: str, documents: np.ndarray) -> np.ndarray:
        """Each use of the term in `documents`, which are sorted and all hold it. See `PLACE_BITS`."""
        format = self.searcher.schema[field].format
        values = list(self._values(field, text, documents))
        if type(format) is PackedPositions:
            positions, counts = format.decode_many(values)
        else:
            lists = list(map(format.decode_positions, values))
            positions, counts = np.fromiter(chain.from_iterable(lists), np.int64), np.fromiter(map(len, lists), np.intp)
        return documents.astype(np.int64).repeat(counts) << PLACE_BITS | positions

    def frequencies(self, field: str, text: str, documents: np.ndarray) -> np.ndarray:
        """How often each of `documents` holds the term."""
        size = self.searcher.doc_count_all()
        holders = np.intersect1d(self.scored(field, text).documents, documents)
        if len(holders) and self.searcher.schema[field].supports("positions"):
            holders = self.places(field, text, holders) >> PLACE_BITS
        return np.bincount(holders, minlength=size)[documents].astype(np.float32)

    def with_any_term(self, field: str) -> np.ndarray | None:
        """The documents that have the field, if its lengths tell."""
        if self._has_blocks and field in self.searcher.schema and self.searcher.schema[field].scorable:
            return segment_reader.documents_with_length(self._reader, field)
        return None

    def of_pattern(self, query: Query) -> Scored | None:
        """Without the query's boost. None if only Whoosh's matchers can tell."""
        parent, weighting = self.searcher.get_parent(), self.context.weighting
        segments = [segment for segment, _ in parent.reader().leaf_readers()]
        if type(weighting) is not BM25F or not all(can_expand(query, segment) for segment in segments):
            return None
        return self._cache.get((repr(query), weighting), lambda: self._score_pattern(query, segments))

    def holders_of_any(self, field: str, infos: np.ndarray) -> np.ndarray:
        """The documents with any of these terms. The commonest terms come first, and soon leave few to look for."""
        is_held = np.zeros(self.searcher.doc_count_all(), bool)
        is_held[infos["first_document"]] = is_held[infos["last_document"]] = True
        candidates = self.with_any_term(field)
        infos = infos[infos["count"] > 2]
        infos = infos[infos["count"].argsort()[::-1]]
        batch = _FIRST_BATCH
        while len(infos):
            is_held[segment_reader.read_all_weights(self._reader, infos[:batch]).documents] = True
            open_documents = np.flatnonzero(~is_held) if candidates is None else candidates[~is_held[candidates]]
            infos, batch = infos[batch:], 2 * batch
            firsts, lasts = (open_documents.searchsorted(infos[end]) for end in ("first_document", "last_document"))
            infos = infos[firsts < lasts]
        return np.flatnonzero(is_held)

    def _values(self, field: str, text: str, documents: np.ndarray) -> Iterator[bytes]:
        if self._has_blocks:
            yield from segment_reader.read_values(
                self._reader, field, self.searcher.schema[field].to_bytes(text), documents
            )
        elif len(documents):
            matcher = self._reader.postings(field, text)
            for document in documents.tolist():
                matcher.skip_to(document)
                yield matcher.value()

    def _score(self, field: str, text: str) -> Scored:
        searcher = self.searcher
        if not (field in searcher.schema and self._has_blocks and type(self.context.weighting) is BM25F):
            return step_through(Term(field, text).matcher(searcher, self.context))
        try:
            term = searcher.schema[field].to_bytes(text)
        except ValueError:
            return NOTHING
        documents, weights = segment_reader.read_weights(self._reader, field, term)
        if not len(documents):
            return NOTHING
        return Scored(documents, self._bm25(field, term, searcher.get_parent().idf(field, term), documents, weights))

    def _score_pattern(self, query: Query, segments: list[SegmentReader]) -> Scored:
        terms, infos = expand(query, self._reader)
        lists = [expand(query, segment) for segment in segments]
        if not terms:
            return NOTHING
        if max(len(one.terms) for one in lists) > MOST_SCORED_TERMS:
            documents = self.holders_of_any(query.fieldname, infos)
            return Scored(documents, np.ones(len(documents)))
        counts: Counter[bytes] = Counter()
        for one in lists:
            counts.update(dict(zip(one.terms, one.infos["count"].tolist(), strict=True)))
        size = self.searcher.get_parent().doc_count_all()
        idfs = np.log(size / (np.array([counts[term] for term in terms]) + 1)) + 1
        documents, weights = segment_reader.read_all_weights(self._reader, infos)
        scores = self._bm25(query.fieldname, terms[0], idfs.repeat(infos["count"].astype(np.intp)), documents, weights)
        holders = np.flatnonzero(np.bincount(documents))
        return Scored(holders, np.bincount(documents, scores)[holders])

    def _bm25(self, field: str, term: bytes, idf: Any, documents: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """`term` is any that the field has."""
        searcher, weighting = self.searcher, self.context.weighting
        if not searcher.schema[field].scorable:
            return weights
        if (field, weighting) not in self._cache.fields:
            # Only a scorer's idf depends on its term.
            scorer = weighting.scorer(searcher, field, term)
            lengths = segment_reader.read_lengths(self._reader, field)
            self._cache.fields[field, weighting] = _FieldStatistics(lengths, scorer.avgfl, scorer.B, scorer.K1)
        lengths, mean_length, b, k1 = self._cache.fields[field, weighting]
        return bm25(idf, weights, lengths.take(documents), mean_length, b, k1)


def followers(before: np.ndarray, after: np.ndarray, nearest: int, farthest: int) -> np.ndarray:
    """The places of `after` that lie this far behind one of `before`, which is sorted."""
    return after[before.searchsorted(after - farthest) < before.searchsorted(after - nearest, "right")]


def documents_of(places: np.ndarray) -> np.ndarray:
    """For sorted places."""
    documents = places >> PLACE_BITS
    return documents[np.diff(documents, prepend=-1) > 0]
