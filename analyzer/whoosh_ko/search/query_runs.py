"""One run of a query over a whole index, which Whoosh's collectors then ask for a segment at a time."""

from collections.abc import Iterator
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from whoosh.collectors import CollapseCollector, Collector, TopCollector
from whoosh.query import Query, Term
from whoosh.searching import SearchContext, Searcher

from .document_sets import first_in_order
from .executor import Executor
from .matcher import ArrayMatcher, FieldTerm
from .spans import WordList, spans_in, word_lists
from .term_scores import IndexPostings, postings_of

_MOST_UNFINISHED = 32


class _Run:
    def __init__(self, query: Query, postings: IndexPostings, collector: Collector | None) -> None:
        self.query, self._executor = query, Executor(postings)
        self._hits = self._executor.hits(query)
        self._scores: np.ndarray | None = None
        self._terms: list[tuple[FieldTerm, np.ndarray]] | None = None
        self.served = 0  # the documents of the segments that have been handed out
        # Collapsing takes hits back, and then the threshold that a collector names is too high.
        self._may_skip = not any(isinstance(one, CollapseCollector) for one in _chain(collector))
        if 0 < (limit := _number_wanted(collector, query)) < len(self._hits):
            best = np.sort(first_in_order([-self._all_scores()], limit))
            self._hits, self._scores = self._hits.take(best), self._all_scores().take(best)

    def matcher(self, first: int, after: int) -> ArrayMatcher:
        """For the documents in this range, counted from its start."""
        self.served = after
        is_whole = after - first == self._executor.size
        start, end = (0, len(self._hits)) if is_whole else self._hits.searchsorted([first, after]).tolist()
        documents = self._hits[start:end]
        return ArrayMatcher(
            documents - first if first else documents,
            lambda: self._all_scores()[start:end],
            lambda: ((term, own[(own >= first) & (own < after)] - first) for term, own in self._term_holders()),
            lambda document: spans_in(self._executor.postings, self._word_lists, document + first),
            may_skip=self._may_skip,
        )

    @cached_property
    def _word_lists(self) -> list[WordList]:
        return word_lists(self.query, self._executor.postings)

    def _all_scores(self) -> np.ndarray:
        if self._scores is None:
            self._scores = self._executor.scores(self.query, self._hits) if len(self._hits) else np.empty(0)
        return self._scores

    def _term_holders(self) -> list[tuple[FieldTerm, np.ndarray]]:
        if self._terms is None:
            terms = sorted(self.query.existing_terms(self._executor.postings.searcher.reader(), expand=True))
            self._terms = [(term, self._executor.matching(Term(*term), self._hits)) for term in terms]
        return self._terms


def _chain(collector: Collector | None) -> Iterator[Collector]:
    while collector is not None:
        yield collector
        collector = getattr(collector, "child", None)


def _number_wanted(collector: Collector | None, query: Query) -> int:
    """0, unless the collector keeps only the best hits, and counts all of them in a search of its own."""
    if collector is None or type(collector) is not TopCollector:
        return 0
    return collector.limit if collector.q is query and collector.usequality and not collector.final_fn else 0


# By searcher and by the id of the query, the runs whose last segment has not been asked for yet.
_unfinished: WeakKeyDictionary[Searcher, dict[tuple[int, ...], _Run]] = WeakKeyDictionary()


def matcher_for(query: Query, searcher: Searcher, context: SearchContext | None) -> ArrayMatcher:
    postings = postings_of(searcher, context.weighting if context else None)
    collector = getattr(context, "collector", None)
    if not searcher.has_parent():
        return _Run(query, postings, collector).matcher(0, postings.size)
    whole = searcher.get_parent()
    first = next(offset for leaf, offset in whole.leaf_searchers() if leaf is searcher)
    after = first + searcher.doc_count_all()
    runs, key = _unfinished.setdefault(whole, {}), (id(query), id(postings), id(collector))
    run = runs.pop(key, None)
    # Only a pass that goes on from the segment before shares a run, because a query may change between searches.
    if run is None or run.served != first:
        run = _Run(query, postings, collector)
    matcher = run.matcher(first, after)
    if after < postings.size:
        if len(runs) >= _MOST_UNFINISHED:
            runs.clear()
        runs[key] = run
    return matcher
