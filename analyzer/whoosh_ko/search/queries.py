"""The queries that `KoreanParser` builds."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from whoosh.analysis import Token
from whoosh.matching import Matcher
from whoosh.query import And, AndNot, Not, Or, Query, Term
from whoosh.reading import IndexReader
from whoosh.searching import SearchContext, Searcher

from ..indexing.concept_column import DocumentVectors
from ..korean.grams import ENDS_WORD, FIRST_WORD_TERM, LETTER_STEP, STARTS_WORD, gram_term
from .executor import Executable, Executor
from .matcher import ArrayMatcher, FieldTerm
from .patterns import expanded_terms, is_pattern
from .term_scores import NOTHING, Scored, documents_of, followers

# What a mean cosine of 1 with the query's words adds to a score, and how many of a segment's best matches are compared.
_CONCEPT_WEIGHT = 10.0
_RERANKED = 300


class ArrayQuery(Executable):
    boost = 1.0

    def _identity(self) -> tuple[object, ...]:
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and (self._identity(), self.boost) == (
            other._identity(),
            other.boost,
        )

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"

    def __and__(self, query: Query) -> Query:
        return KoreanQuery(And([self, query]))

    def __or__(self, query: Query) -> Query:
        return KoreanQuery(Or([self, query]))

    def __sub__(self, query: Query) -> Query:
        return self & Not(query)

    def existing_terms(
        self, ixreader: IndexReader, phrases: bool = True, expand: bool = False, fieldname: str | None = None
    ) -> set[FieldTerm]:
        # Whoosh would skip the words that are searched for in several fields.
        terms: set[FieldTerm] = set()
        for leaf in self.leaves():
            if is_pattern(leaf):
                terms.update((leaf.fieldname, term) for term in (expanded_terms(leaf, ixreader) if expand else ()))
            else:
                terms |= Query.existing_terms(leaf, ixreader, phrases, expand)
        return {(field, term) for field, term in terms if fieldname in (None, field)}

    def estimate_size(self, ixreader: IndexReader) -> int:
        return ixreader.doc_count()

    def matcher(self, searcher: Searcher, context: SearchContext | None = None) -> Matcher:
        context = SearchContext(weighting=(context and context.weighting) or searcher.weighting)
        leaves = [(Executor(leaf, context), offset) for leaf, offset in searcher.leaf_searchers()]

        def run(query: Query) -> Scored:
            parts = [(executor.run(query), offset) for executor, offset in leaves] or [(NOTHING, 0)]
            documents = np.concatenate([part.documents + offset for part, offset in parts])
            return Scored(documents, np.concatenate([part.scores for part, _ in parts]))

        def terms() -> Iterator[tuple[FieldTerm, np.ndarray]]:
            for field, term in sorted(self.existing_terms(searcher.reader(), expand=True)):
                yield (field, term), run(Term(field, term)).documents

        return ArrayMatcher(run(self), terms)


class KoreanQuery(ArrayQuery):
    """Any query, run as arrays."""

    def __init__(self, query: Query, boost: float = 1.0) -> None:
        self.query, self.boost = query, boost

    def _identity(self) -> tuple[object, ...]:
        return (self.query,)

    def __str__(self) -> str:
        return str(self.query)

    def is_leaf(self) -> bool:
        return False

    def children(self) -> Iterator[Query]:
        yield self.query

    def apply(self, fn: Callable[[Query], Query]) -> Query:
        return KoreanQuery(fn(self.query), self.boost)

    def field(self) -> str | None:
        return None

    def matching(self, executor: Executor, among: np.ndarray) -> np.ndarray:
        return executor.matching(self.query, among)

    def add_scores(self, executor: Executor, matches: np.ndarray, boost: float, totals: np.ndarray) -> None:
        executor.add_scores(self.query, matches, boost * self.boost, totals)


class TypedWord(NamedTuple):
    """`correct_query` needs to know where each word was typed."""

    fieldname: str
    text: str
    startchar: int
    endchar: int


class Explanation(NamedTuple):
    """How a query was read: its words as respaced, its terms, and the compounds and stems among them."""

    spaced: list[str]
    words: list[str]
    compounds: list[str]


class KoreanWords(ArrayQuery):
    """Neighbouring words: `match` decides the hits, and the terms in `weights` give their scores.

    `reading` is the analysis that ranks. `meaning` has its vector in each field with concepts, and hits close to
    that score more.
    """

    def __init__(
        self,
        match: Query,
        weights: dict[tuple[str, str], float],
        words: list[TypedWord],
        reading: Explanation,
        meaning: Mapping[str, np.ndarray],
        boost: float = 1.0,
    ) -> None:
        self.match, self.weights, self.boost = match, weights, boost
        self.words, self.reading, self.meaning = words, reading, meaning

    def _identity(self) -> tuple[object, ...]:
        return self.match, frozenset(self.weights.items())

    def __str__(self) -> str:
        return str(self.match) if self.boost == 1 else f"{self.match}^{self.boost}"

    def field(self) -> str | None:
        return None

    def has_terms(self) -> bool:
        return True

    def terms(self, phrases: bool = False) -> Iterator[tuple[str, str]]:
        return ((field, text) for field, text in self.weights if text >= FIRST_WORD_TERM)

    def tokens(self, boost: float = 1.0, exreader: IndexReader | None = None) -> Iterator[Token]:
        return (Token(chars=True, boost=boost * self.boost, **word._asdict()) for word in self.words)

    def replace(self, fieldname: str, oldtext: str, newtext: str) -> Query:
        old, new = (fieldname, oldtext), (fieldname, newtext)
        weights = {new if term == old else term: weight for term, weight in self.weights.items()}
        words = [word._replace(text=newtext) if (word.fieldname, word.text) == old else word for word in self.words]
        match = self.match.replace(fieldname, oldtext, newtext)
        return KoreanWords(match, weights, words, self.reading, self.meaning, self.boost)

    def matching(self, executor: Executor, among: np.ndarray) -> np.ndarray:
        return executor.matching(self.match, among)

    def add_scores(self, executor: Executor, matches: np.ndarray, boost: float, totals: np.ndarray) -> None:
        for (field, text), weight in self.weights.items():
            executor.add_scores(Term(field, text), matches, boost * self.boost * weight, totals)
        for field, gist in self.meaning.items():
            best = matches.nonzero()[0]
            if len(best) > _RERANKED:
                best = best[totals.take(best).argpartition(-_RERANKED)[-_RERANKED:]]
            cosines = DocumentVectors.of(executor.postings.searcher, field).cosines(best, gist)
            totals[best] += cosines.clip(0) * (_CONCEPT_WEIGHT * boost * self.boost / len(self.meaning))


def excludes(query: Query) -> bool:
    return isinstance(query, Not | AndNot) or any(map(excludes, query.children()))


def positive_words(query: Query) -> Iterator[KoreanWords]:
    """The runs of words that a query asks for, without those that it excludes."""
    if isinstance(query, KoreanWords):
        yield query
    elif not isinstance(query, Not):
        for child in [query.a] if isinstance(query, AndNot) else query.children():
            yield from positive_words(child)


class Syllables(ArrayQuery):
    """Hangul as it is written, in any spacing, from the start of a word to the end of one. It scores 0."""

    def __init__(self, fieldname: str, syllables: str) -> None:
        self.fieldname, self.syllables = fieldname, syllables

    def _identity(self) -> tuple[object, ...]:
        return self.fieldname, self.syllables

    def __str__(self) -> str:
        return f"{self.fieldname}:<{self.syllables}>"

    def matching(self, executor: Executor, among: np.ndarray) -> np.ndarray:
        pairs = range(max(len(self.syllables) - 1, 1))
        grams = [gram_term(self.syllables[place : place + 2]) for place in pairs]
        every_gram = executor.matching(And([Term(self.fieldname, gram) for gram in dict.fromkeys(grams)]), among)
        documents = np.flatnonzero(every_gram)
        starts = None
        # The last gram comes second, because its flag rules out the most.
        for pair in dict.fromkeys([0, pairs[-1], *pairs]):
            if not len(documents):
                break
            flags = (STARTS_WORD if pair == 0 else 0) | (ENDS_WORD if pair == pairs[-1] else 0)
            places = executor.postings.places(self.fieldname, grams[pair], documents)
            places = places[places & flags == flags]
            own_starts = places - places % LETTER_STEP - pair * LETTER_STEP
            starts = own_starts if starts is None else followers(starts, own_starts, 0, 0)
            documents = documents_of(starts)
        matches = np.zeros(len(among), bool)
        matches[documents] = True
        return matches

    def add_scores(self, executor: Executor, matches: np.ndarray, boost: float, totals: np.ndarray) -> None:
        pass


def written_syllables(query: Query, fieldname: str) -> Iterator[str]:
    """What the query looks for as it is written."""
    for leaf in query.leaves():
        if isinstance(leaf, KoreanWords):
            yield from written_syllables(leaf.match, fieldname)
        elif isinstance(leaf, Syllables) and leaf.fieldname == fieldname:
            yield leaf.syllables
