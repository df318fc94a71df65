"""Runs a tree of queries on a whole index as arrays, without the pruning that loses hits in Whoosh."""

import re
from collections.abc import Iterable
from typing import Any, Final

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

from ..internals.schemas import numeric_terms
from .document_sets import NO_DOCUMENTS, common, is_dense, union, without
from .pattern_scores import holders_of_any, pattern_terms, score_pattern
from .patterns import is_pattern
from .term_scores import FieldText, IndexPostings, Scored, documents_of, followers, places_among

# Wildcards that every term fits.
_ANY_TERM: Final = re.compile(r"\*+(?:\?\**)?|\?\*+")


class Executor:
    """Runs one query. It works on `document_sets`, and never changes an array that it is given.

    A query of ours has methods that are named as `matching`, `scores` and `most_hits` are, and take the executor first.
    """

    def __init__(self, postings: IndexPostings) -> None:
        self.postings, self.size = postings, postings.size
        self._terms: dict[FieldText, Scored] = {}
        self._leaves: dict[int, tuple[Query, Scored]] = {}

    def hits(self, query: Query, among: np.ndarray | None = None) -> np.ndarray:
        return without(self.matching(query, among), self.postings.deleted(), self.size)

    def read(self, terms: Iterable[FieldText]) -> None:
        """Says that these terms will be needed."""
        unread = [term for term in terms if term not in self._terms]
        if unread:
            self._terms.update(self.postings.all_scored(unread))

    def term(self, field: str, text: Any) -> Scored:
        scored = self._terms.get((field, text))
        if scored is None:
            scored = self._terms[field, text] = self.postings.scored(field, text)
        return scored

    def matching(self, query: Query, among: np.ndarray | None) -> np.ndarray:
        """Deleted documents may be among them."""
        if among is not None and not len(among):
            return among
        kind = _kind(query)
        if kind is Term:
            return common(self.term(query.fieldname, query.text).documents, among, self.size)
        if kind is And or kind is Require:
            for part in sorted(query.subqueries, key=self.most_hits):
                among = self.matching(part, among)
            return NO_DOCUMENTS if among is None else among
        if kind is Or or kind is DisjunctionMax:
            return self._matching_any(query.subqueries, among)
        if kind is AndMaybe:
            return self.matching(query.a, among)
        if kind is AndNot:
            return self.matching(Not(query.b), self.matching(query.a, among))
        if kind is Every and query.fieldname is None and among is not None:
            return among
        if kind is Not:
            return without(among, self.matching(query.query, among), self.size)
        if _is_ours(query):
            return query.matching(self, among)
        return common(self._leaf(query).documents, among, self.size)

    def most_hits(self, query: Query) -> int:
        """A rough bound, so that the rarest part of an AND can come first."""
        kind = _kind(query)
        if kind is Term:
            return len(self.term(query.fieldname, query.text).documents)
        if kind is And:
            return min([self.most_hits(part) for part in query.subqueries], default=0)
        if kind is Or or kind is DisjunctionMax:
            return min(sum([self.most_hits(part) for part in query.subqueries]), self.size)
        if kind is Not:
            return self.size + 1
        return query.most_hits(self) if _is_ours(query) else self.size

    def scores(self, query: Query, matches: np.ndarray) -> np.ndarray:
        """The score of each of `matches`, which must all match the query, in an array that the caller may change."""
        kind = _kind(query)
        if kind is Term:
            return self.term_scores([((query.fieldname, query.text), query.boost)], matches)
        if kind is And or kind is Or or kind is DisjunctionMax:
            return self._combined(query, matches) * query.boost
        if kind is AndMaybe:
            return self.scores(query.a, matches) + self._scores_if_matching(query.b, matches)
        if kind is AndNot or kind is Require:
            return self.scores(query.a, matches)
        if kind is Not:
            # Whoosh gives every document that passes a NOT one point.
            return np.ones(len(matches))
        if _is_ours(query):
            return query.scores(self, matches)
        return self._weighted_sum([(self._leaf(query), 1.0)], matches)

    def term_scores(self, weights: Iterable[tuple[FieldText, float]], matches: np.ndarray) -> np.ndarray:
        """Takes each term's field and text, with its weight. A document need not have the term."""
        return self._weighted_sum(
            [(self.term(field, text), float(weight)) for (field, text), weight in weights], matches
        )

    def _matching_any(self, parts: list[Query], among: np.ndarray | None) -> np.ndarray:
        terms = [part for part in parts if type(part) is Term]
        self.read([(term.fieldname, term.text) for term in terms])
        found = union([self.matching(term, among) for term in terms], self.size)
        for part in parts:
            if type(part) is not Term:
                undecided = None if among is None else without(among, found, self.size)
                found = union([found, self.matching(part, undecided)], self.size)
        return found

    def _combined(self, query: Query, matches: np.ndarray) -> np.ndarray:
        totals = np.zeros(len(matches))
        if type(query) is Or:
            terms = [((part.fieldname, part.text), part.boost) for part in query.subqueries if type(part) is Term]
            totals = self.term_scores(terms, matches)
        for part in query.subqueries:
            if type(query) is And:
                totals += self.scores(part, matches)
            elif type(query) is DisjunctionMax:
                np.maximum(totals, self._scores_if_matching(part, matches), out=totals)
            elif type(part) is not Term:
                totals += self._scores_if_matching(part, matches)
        return totals

    def _scores_if_matching(self, query: Query, among: np.ndarray) -> np.ndarray:
        matches = self.matching(query, among)
        if len(matches) == len(among):
            return self.scores(query, among)
        totals = np.zeros(len(among))
        if len(matches):
            totals[among.searchsorted(matches)] = self.scores(query, matches)
        return totals

    def _weighted_sum(self, lists: list[tuple[Scored, float]], matches: np.ndarray) -> np.ndarray:
        if is_dense(len(matches), self.size):
            totals = np.zeros(self.size)
            for scored, weight in lists:
                np.add.at(totals, scored.documents, scored.scores if weight == 1 else scored.scores * weight)
            return totals.take(matches)
        totals = np.zeros(len(matches))
        for scored, weight in lists:
            if len(scored.documents):
                places = scored.documents.searchsorted(matches)
                scores = scored.scores.take(places, mode="clip")
                if weight != 1:
                    scores *= weight
                np.add(totals, scores, totals, where=scored.documents.take(places, mode="clip") == matches)
        return totals

    def _leaf(self, query: Query) -> Scored:
        if id(query) not in self._leaves:
            # The query is kept, so that its id cannot come to mean another.
            self._leaves[id(query)] = query, self._as_arrays(query) or self.postings.step_through(query)
        return self._leaves[id(query)][1]

    def _as_arrays(self, query: Query) -> Scored | None:
        """None for what only Whoosh's matchers can run."""
        postings = self.postings
        if type(query) is Every or (type(query) is Wildcard and _ANY_TERM.fullmatch(query.text)):
            return _constant(self._having(query.fieldname), query.boost)
        if is_pattern(query) and postings.is_bm25:
            scored = postings.cached(repr(query), lambda: score_pattern(query, postings))
            return Scored(scored.documents, scored.scores * query.boost)
        if query.field() is None or query.field() not in postings.searcher.schema:
            return None
        if type(query) in (NumericRange, DateRange) and query.constantscore:
            parts = numeric_terms(query, postings.searcher.reader())
            return _constant(postings.cached(repr(query), lambda: self._holders(parts)), query.boost)
        if type(query) is Phrase and postings.field(query.fieldname).kind.supports("positions"):
            return self._phrase(query)
        return None

    def _having(self, name: str | None) -> np.ndarray:
        if name is None or name in ("", "*"):
            return np.arange(self.size)
        field = self.postings.field(name)
        if field.parts and field.kind.scorable:
            return field.length_bytes().nonzero()[0]
        return self.postings.cached(repr(Every(name)), lambda: self._holders([Prefix(name, "")]))

    def _holders(self, queries: list[Query]) -> np.ndarray:
        patterns = [query for query in queries if is_pattern(query)]
        lists = [listed for one in patterns for listed in pattern_terms(one, self.postings.field(one.fieldname))]
        others = [self.matching(query, None) for query in queries if not is_pattern(query)]
        return union([holders_of_any(lists, self.size), *others], self.size)

    def _phrase(self, query: Phrase) -> Scored:
        """Each word stands at most `slop` positions after the one before."""
        every_word = And([Term(query.fieldname, word) for word in query.words], query.boost)
        documents = self.matching(every_word, None)
        places: np.ndarray | None = None
        for word in query.words:
            if len(documents):
                own = places_among(self.postings.places(query.fieldname, word), documents)
                places = np.sort(own if places is None else followers(places, own, 1, query.slop))
                documents = documents_of(places)
        return Scored(documents, self.scores(every_word, documents))


def _constant(documents: np.ndarray, score: float) -> Scored:
    return Scored(documents, np.full(len(documents), float(score)))


def _is_ours(query: Query) -> bool:
    return hasattr(query, "most_hits")


def _kind(query: Query) -> type | None:
    """None for the variants that only Whoosh's matchers know."""
    kind = type(query)
    return None if (kind is Or and query.scale) or (kind is DisjunctionMax and query.tiebreak) else kind
