"""One run of a query over a whole index, which Whoosh's collectors then ask for a segment at a time."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

import numpy as np
from whoosh.query import Query, Term
from whoosh.searching import SearchContext, Searcher

from .executor import Executor
from .matcher import ArrayMatcher, FieldTerm
from .term_scores import IndexPostings, postings_of

_MOST_UNFINISHED = 32


class _Run:
    def __init__(self, query: Query, postings: IndexPostings) -> None:
        self.query, self._executor = query, Executor(postings)
        self._hits = self._executor.hits(query)
        self._scores: np.ndarray | None = None
        self._terms: list[tuple[FieldTerm, np.ndarray]] | None = None
        self.served = 0  # the documents of the segments that have been handed out

    def matcher(self, first: int, after: int) -> ArrayMatcher:
        """For the documents in this range, counted from its start."""
        self.served = after
        is_whole = after - first == self._executor.size
        start, end = (0, len(self._hits)) if is_whole else self._hits.searchsorted([first, after]).tolist()

        def terms() -> Iterator[tuple[FieldTerm, np.ndarray]]:
            return ((term, own[(own >= first) & (own < after)] - first) for term, own in self._term_holders())

        documents = self._hits[start:end]
        return ArrayMatcher(documents - first if first else documents, lambda: self._all_scores()[start:end], terms)

    def _all_scores(self) -> np.ndarray:
        if self._scores is None:
            self._scores = self._executor.scores(self.query, self._hits) if len(self._hits) else np.empty(0)
        return self._scores

    def _term_holders(self) -> list[tuple[FieldTerm, np.ndarray]]:
        if self._terms is None:
            terms = sorted(self.query.existing_terms(self._executor.postings.searcher.reader(), expand=True))
            self._terms = [(term, self._executor.matching(Term(*term), self._hits)) for term in terms]
        return self._terms


# By searcher and by the id of the query, the runs whose last segment has not been asked for yet.
_unfinished: WeakKeyDictionary[Searcher, dict[tuple[int, int], _Run]] = WeakKeyDictionary()


def matcher_for(query: Query, searcher: Searcher, context: SearchContext | None) -> ArrayMatcher:
    postings = postings_of(searcher, context.weighting if context else None)
    if not searcher.has_parent():
        return _Run(query, postings).matcher(0, postings.size)
    whole = searcher.get_parent()
    first = next(offset for leaf, offset in whole.leaf_searchers() if leaf is searcher)
    after = first + searcher.doc_count_all()
    runs, key = _unfinished.setdefault(whole, {}), (id(query), id(postings))
    run = runs.pop(key, None)
    # Only a pass that goes on from the segment before shares a run, because a query may change between searches.
    if run is None or run.served != first:
        run = _Run(query, postings)
    matcher = run.matcher(first, after)
    if after < postings.size:
        if len(runs) >= _MOST_UNFINISHED:
            runs.clear()
        runs[key] = run
    return matcher
