"""Runs a tree of queries on one segment as arrays, without the pruning that loses hits in Whoosh."""

import re

import numpy as np
from whoosh.query import (
    And,
    AndMaybe,
    AndNot,
    DateRange,
    DisjunctionMax,
    Every,
    Not,
    NumericRange,
    Or,
    Phrase,
    Prefix,
    Query,
    Require,
    Term,
    Wildcard,
)
from whoosh.searching import SearchContext, Searcher

from ..internals.segment_reader import deleted_documents, has_blocks, numeric_terms
from .patterns import can_expand, expand, is_pattern
from .term_scores import Scored, SegmentPostings, documents_of, followers, step_through

# Wildcards that every term fits.
_ANY_TERM = re.compile(r"\*+(?:\?\**)?|\?\*+")


class Executable(Query):
    """A query that evaluates itself, with the two methods that `Executor` has for stock ones."""

    def matching(self, executor: "Executor", among: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def add_scores(self, executor: "Executor", matches: np.ndarray, boost: float, totals: np.ndarray) -> None:
        raise NotImplementedError


class Executor:
    """Sets of documents are boolean arrays, and no method changes one that it is given."""

    def __init__(self, searcher: Searcher, context: SearchContext) -> None:
        self.postings = SegmentPostings(searcher, context)
        self._size = searcher.doc_count_all()
        self._leaves: dict[int, tuple[Query, Scored]] = {}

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
        if isinstance(query, Executable):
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
            totals[matches] += boost
        elif isinstance(query, Executable):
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
        if id(query) not in self._leaves:
            scored = self._as_arrays(query)
            if scored is None:
                scored = step_through(query.matcher(self.postings.searcher, self.postings.context))
            # The query is kept, so that its id cannot come to mean another.
            self._leaves[id(query)] = query, scored
        return self._leaves[id(query)][1]

    def _as_arrays(self, query: Query) -> Scored | None:
        """None for what only Whoosh's matchers can run."""
        reader = self.postings.searcher.reader()
        if type(query) is Every or (type(query) is Wildcard and _ANY_TERM.fullmatch(query.text)):
            return _constant(self._having(query.fieldname), query.boost)
        if not has_blocks(reader) or query.field() not in reader.schema:
            return None
        if is_pattern(query):
            scored = self.postings.of_pattern(query)
            return scored and Scored(scored.documents, scored.scores * query.boost)
        if type(query) in (NumericRange, DateRange) and query.constantscore:
            return _constant(self._holders(numeric_terms(query, reader)), query.boost)
        if type(query) is Phrase and reader.schema[query.fieldname].supports("positions"):
            return self._phrase(query)
        return None

    def _having(self, field: str | None) -> np.ndarray | None:
        if field is None:
            return np.arange(self._size)
        documents = self.postings.with_any_term(field)
        if documents is None and can_expand(Prefix(field, ""), self.postings.searcher.reader()):
            return self._holders([Prefix(field, "")])
        return documents

    def _holders(self, queries: list[Query]) -> np.ndarray:
        reader, is_held = self.postings.searcher.reader(), np.zeros(self._size, bool)
        for query in queries:
            if is_pattern(query):
                is_held[self.postings.holders_of_any(query.fieldname, expand(query, reader).infos)] = True
            else:
                is_held[self._leaf(query).documents] = True
        return np.flatnonzero(is_held)

    def _phrase(self, query: Phrase) -> Scored:
        """Each word stands at most `slop` positions after the one before."""
        every_word = And([Term(query.fieldname, word) for word in query.words])
        documents = np.flatnonzero(self.matching(every_word, np.ones(self._size, bool)))
        places = None
        for word in query.words:
            own = self.postings.places(query.fieldname, word, documents)
            places = np.sort(own if places is None else followers(places, own, 1, query.slop))
            documents = documents_of(places)
        matches, totals = np.zeros(self._size, bool), np.zeros(self._size)
        matches[documents] = True
        self.add_scores(every_word, matches, query.boost, totals)
        return Scored(documents, totals[documents])


def _constant(documents: np.ndarray | None, score: float) -> Scored | None:
    return None if documents is None else Scored(documents, np.full(len(documents), score))


def _kind(query: Query) -> type | None:
    """None for the variants that only Whoosh's matchers know."""
    kind = type(query)
    return None if (kind is Or and query.scale) or (kind is DisjunctionMax and query.tiebreak) else kind
