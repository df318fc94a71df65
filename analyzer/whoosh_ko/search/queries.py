"""The queries that `KoreanParser` builds."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from whoosh.analysis import Token
from whoosh.matching import Matcher
from whoosh.query import And, AndNot, Not, Or, Query
from whoosh.reading import IndexReader
from whoosh.searching import SearchContext, Searcher

from ..korean.grams import ENDS_WORD, FIRST_WORD_TERM
from .executor import Executor
from .matcher import FieldTerm
from .patterns import expanded_terms, is_pattern
from .query_runs import matcher_for
from .reranking import Hints, reranked
from .written_matching import matching_syllables, rarest_gram_count


class ArrayQuery(Query):
    """A query that evaluates itself, with the three methods that `Executor` has for stock ones."""

    boost = 1.0

    def matching(self, executor: Executor, among: np.ndarray | None) -> np.ndarray:
        raise NotImplementedError

    def scores(self, executor: Executor, matches: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def most_hits(self, executor: Executor) -> int:
        return executor.size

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
        return matcher_for(self, searcher, context)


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

    def matching(self, executor: Executor, among: np.ndarray | None) -> np.ndarray:
        return executor.matching(self.query, among)

    def scores(self, executor: Executor, matches: np.ndarray) -> np.ndarray:
        return _boosted(executor.scores(self.query, matches), self.boost)

    def most_hits(self, executor: Executor) -> int:
        return executor.most_hits(self.query)


def _boosted(scores: np.ndarray, boost: float) -> np.ndarray:
    return scores if boost == 1 else scores * boost


class TypedWord(NamedTuple):
    """A term of the typed reading, with the place of its letters in the query."""

    fieldname: str
    text: str
    startchar: int
    endchar: int


class Source(NamedTuple):
    """What a run of words was made of, and how to make one of other text."""

    text: str
    start: int  # in the query
    fieldnames: tuple[str, ...]
    is_phrase: bool
    build: Callable[[str, int], Query]


class _WordOfFields(str):
    """Whoosh gives a corrector the text alone, but a word is no typo if any of the query's fields has it."""

    fieldnames: tuple[str, ...]


class Explanation(NamedTuple):
    """How a query was read: its words as respaced, its terms, and the compounds and stems among them."""

    spaced: list[str]
    words: list[str]
    compounds: list[str]


class KoreanWords(ArrayQuery):
    """Neighbouring words: `match` decides the hits, and the terms in `weights` give their scores.

    `reading` is the analysis that ranks. With `hints`, the best matches are put in a finer order.
    """

    def __init__(
        self,
        match: Query,
        weights: dict[tuple[str, str], float],
        words: list[TypedWord],
        reading: Explanation,
        hints: Hints,
        source: Source,
        boost: float = 1.0,
    ) -> None:
        self.match, self.weights, self.boost = match, weights, boost
        self.words, self.reading, self.hints, self.source = words, reading, hints, source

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

    def words_in(self, fieldname: str) -> list[str]:
        return [word.text for word in self.words if word.fieldname == fieldname]

    def tokens(self, boost: float = 1.0, exreader: IndexReader | None = None) -> Iterator[Token]:
        """The words as they were typed, for `correct_query`. A typo makes the analysis cut a word wrongly."""
        names = self.source.fieldnames
        for _, typed, start, end in self._typed(names[0]):
            text = _WordOfFields(typed)
            text.fieldnames = names
            yield Token(
                chars=True, boost=boost * self.boost, fieldname=names[0], text=text, startchar=start, endchar=end
            )

    def replace(self, fieldname: str, oldtext: str, newtext: str) -> Query:
        """Takes a typed word or a term."""
        text, start, names, _, build = self.source
        words = [word for word in self._typed(fieldname) if word.text == oldtext]
        words = words or [word for word in self.words if (word.fieldname, word.text) == (fieldname, oldtext)]
        if not words or fieldname not in names:
            return self
        for word in reversed(words):
            text = text[: word.startchar - start] + newtext + text[word.endchar - start :]
        query = build(text, start)
        return query if self.boost == 1 else KoreanQuery(query, self.boost)

    def _typed(self, fieldname: str) -> list[TypedWord]:
        text, start = self.source.text, self.source.start
        return [
            TypedWord(fieldname, word[0], start + word.start(), start + word.end())
            for word in re.finditer(r"\w+", text)
        ]

    def matching(self, executor: Executor, among: np.ndarray | None) -> np.ndarray:
        executor.read(self.weights)
        return executor.matching(self.match, among)

    def scores(self, executor: Executor, matches: np.ndarray) -> np.ndarray:
        totals = executor.term_scores(self.weights.items(), matches)
        return _boosted(reranked(executor, self.hints, matches, totals), self.boost)

    def most_hits(self, executor: Executor) -> int:
        executor.read(self.weights)
        return executor.most_hits(self.match)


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

    def matching(self, executor: Executor, among: np.ndarray | None) -> np.ndarray:
        return matching_syllables(executor, self.fieldname, self.syllables, among, ENDS_WORD)

    def scores(self, executor: Executor, matches: np.ndarray) -> np.ndarray:
        return np.zeros(len(matches))

    def most_hits(self, executor: Executor) -> int:
        return rarest_gram_count(executor, self.fieldname, self.syllables)


class UnfinishedSyllables(Syllables):
    """Two or more syllables that may end inside a word."""

    def matching(self, executor: Executor, among: np.ndarray | None) -> np.ndarray:
        return matching_syllables(executor, self.fieldname, self.syllables, among, 0)


def written_syllables(query: Query, fieldname: str) -> Iterator[str]:
    """What the query looks for as it is written."""
    for leaf in query.leaves():
        if isinstance(leaf, KoreanWords):
            yield from written_syllables(leaf.match, fieldname)
        elif isinstance(leaf, Syllables) and leaf.fieldname == fieldname:
            yield leaf.syllables
