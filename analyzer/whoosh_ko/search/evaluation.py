"""Runs a tree of queries on one segment as arrays, without the pruning that loses hits in Whoosh."""

import numpy as np
from whoosh.query import And, AndMaybe, AndNot, DisjunctionMax, Not, Or, Query, Require, Term
from whoosh.searching import SearchContext, Searcher

from ..internals.reading import deleted_documents
from .postings import Scored, SegmentPostings, step_through


class Evaluable(Query):
    """A query that evaluates itself, with the two methods that `Evaluation` has for stock ones."""

    def matching(self, evaluation: "Evaluation", among: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def add_scores(self, evaluation: "Evaluation", matches: np.ndarray, boost: float, totals: np.ndarray) -> None:
        raise NotImplementedError


class Evaluation:
    """Sets of documents are boolean arrays, and no method changes one that it is given."""

    def __init__(self, searcher: Searcher, context: SearchContext) -> None:
        self.postings = SegmentPostings(searcher, context)
        self._size = searcher.doc_count_all()
        self._stepped: dict[int, Scored] = {}

    def run(self, query: Query) -> Scored:
        live = np.ones(self._size, bool)
        live[deleted_documents(self.postings.searcher.reader())] = False
        matches = self.matching(query, live)
        documents = matches.nonzero()[0]
        totals = np.zeros(self._size)
        if len(documents):
            self.add_scores(query, matches, 1.0, totals)
        return Scored(documents, totals.take(documents))

    def matching(self, query: Query, among: np.ndarray) -> np.ndarray:
        kind = _kind(query)
        if kind in (And, Require):
            for part in query.subqueries:
                if among.any():
                    among = self.matching(part, among)
            return among
        if kind in (Or, DisjunctionMax):
            unmatched = among.copy()
            for part in query.subqueries:
                if type(part) is Term:
                    unmatched[self._leaf(part).documents] = False
                else:
                    unmatched ^= self.matching(part, unmatched)
            return among ^ unmatched
        if kind is AndMaybe:
            return self.matching(query.a, among)
        if kind is AndNot:
            return self.matching(Not(query.b), self.matching(query.a, among))
        if kind is Not:
            return among ^ self.matching(query.query, among)
        if isinstance(query, Evaluable):
            return query.matching(self, among)
        documents = self._leaf(query).documents
        matches = np.zeros(self._size, bool)
        matches[documents] = among.take(documents)
        return matches

    def add_scores(self, query: Query, matches: np.ndarray, boost: float, totals: np.ndarray) -> None:
        """Adds the query's score to the total of each of `matches`, which must all match it."""
        kind = _kind(query)
        if kind is And:
            for part in query.subqueries:
                self.add_scores(part, matches, boost * query.boost, totals)
        elif kind is Or:
            for part in query.subqueries:
                self._add_if_matching(part, matches, boost * query.boost, totals)
        elif kind is DisjunctionMax:
            best = np.zeros(self._size)
            for part in query.subqueries:
                scores = np.zeros(self._size)
                self._add_if_matching(part, matches, boost * query.boost, scores)
                np.maximum(best, scores, out=best)
            totals += best
        elif kind in (AndMaybe, AndNot, Require):
            self.add_scores(query.a, matches, boost, totals)
            if kind is AndMaybe:
                self._add_if_matching(query.b, matches, boost, totals)
        elif kind is Not:
            # Whoosh gives every document that passes a NOT one point.
            totals += matches * boost
        elif isinstance(query, Evaluable):
            query.add_scores(self, matches, boost, totals)
        else:
            documents, scores = self._leaf(query)
            kept = matches.take(documents).nonzero()[0]
            totals[documents.take(kept)] += scores.take(kept) * (boost * query.boost if kind is Term else boost)

    def _add_if_matching(self, query: Query, among: np.ndarray, boost: float, totals: np.ndarray) -> None:
        self.add_scores(query, among if type(query) is Term else self.matching(query, among), boost, totals)

    def _leaf(self, query: Query) -> Scored:
        """A term's scores come without its boost, so that they can be cached."""
        if type(query) is Term:
            return self.postings.scored(query.fieldname, query.text)
        if id(query) not in self._stepped:
            self._stepped[id(query)] = step_through(query.matcher(self.postings.searcher, self.postings.context))
        return self._stepped[id(query)]


def _kind(query: Query) -> type | None:
    """None for the variants that only Whoosh's matchers know."""
    kind = type(query)
    return None if (kind is Or and query.scale) or (kind is DisjunctionMax and query.tiebreak) else kind
