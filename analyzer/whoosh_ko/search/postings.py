"""A segment's scored postings as arrays, with a bounded cache."""

from collections import OrderedDict
from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from whoosh.matching import Matcher
from whoosh.query import Term
from whoosh.scoring import BM25F, bm25
from whoosh.searching import SearchContext, Searcher

from ..internals import reading

_CACHED_POSTINGS = 4_000_000  # 64 MB for each open searcher
_TERM_OVERHEAD = 30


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


class _Cache:
    def __init__(self, capacity: int) -> None:
        self.fields: dict[object, tuple[np.ndarray, tuple[float, float, float]]] = {}
        self._terms: OrderedDict[object, Scored] = OrderedDict()
        self._room = capacity

    def take(self, key: object) -> Scored | None:
        if found := self._terms.pop(key, None):
            self._room += len(found.documents) + _TERM_OVERHEAD
        return found

    def put(self, key: object, scored: Scored) -> None:
        self._terms[key] = scored
        self._room -= len(scored.documents) + _TERM_OVERHEAD
        while self._room < 0 and self._terms:
            self.take(next(iter(self._terms)))


# By searcher, not by segment: scores depend on the other segments too.
_caches: WeakKeyDictionary[Searcher, _Cache] = WeakKeyDictionary()


class SegmentPostings:
    def __init__(self, searcher: Searcher, context: SearchContext) -> None:
        self.searcher = searcher
        self.context = context
        self._reader = searcher.reader()
        self._has_blocks = reading.has_blocks(self._reader)
        if searcher not in _caches:
            share = searcher.doc_count_all() / max(searcher.get_parent().doc_count_all(), 1)
            _caches[searcher] = _Cache(int(_CACHED_POSTINGS * share))
        self._cache = _caches[searcher]

    def scored(self, field: str, text: str) -> Scored:
        key = field, text, self.context.weighting
        scored = self._cache.take(key) or self._score(field, text)
        self._cache.put(key, scored)
        return scored

    def positions(self, field: str, text: str, documents: np.ndarray) -> Iterator[list[int]]:
        """The term's positions in each of `documents`, which are sorted and all hold it."""
        decode = self.searcher.schema[field].format.decode_positions
        if self._has_blocks:
            yield from map(decode, reading.read_values(self._reader, field, text.encode(), documents))
            return
        matcher = self._reader.postings(field, text)
        for document in documents.tolist():
            matcher.skip_to(document)
            yield decode(matcher.value())

    def frequencies(self, field: str, text: str, documents: np.ndarray) -> np.ndarray:
        """How often each of `documents` holds the term."""
        counts = np.zeros(self.searcher.doc_count_all(), np.float32)
        holders = np.intersect1d(self.scored(field, text).documents, documents)
        has_positions = len(holders) and self.searcher.schema[field].supports("positions")
        counts[holders] = [*map(len, self.positions(field, text, holders))] if has_positions else 1
        return counts[documents]

    def _score(self, field: str, text: str) -> Scored:
        searcher, weighting = self.searcher, self.context.weighting
        is_scorable = field in searcher.schema and searcher.schema[field].scorable
        if not (is_scorable and self._has_blocks and type(weighting) is BM25F):
            return step_through(Term(field, text).matcher(searcher, self.context))
        term = searcher.schema[field].to_bytes(text)
        documents, weights = reading.read_weights(self._reader, field, term)
        if not len(documents):
            return NOTHING
        if (field, weighting) not in self._cache.fields:
            # Only a scorer's idf depends on its term.
            scorer = weighting.scorer(searcher, field, term)
            lengths = reading.read_lengths(self._reader, field)
            self._cache.fields[field, weighting] = lengths, (scorer.avgfl, scorer.B, scorer.K1)
        lengths, settings = self._cache.fields[field, weighting]
        idf = searcher.get_parent().idf(field, term)
        return Scored(documents, bm25(idf, weights, lengths.take(documents), *settings))
