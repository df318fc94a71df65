"""초성 search: a consonant stands for any syllable that starts with it."""

import re
from collections.abc import Iterator
from functools import cache
from math import ceil, log, log1p
from typing import NamedTuple

import numpy as np
from whoosh.query import And, NullQuery, Or, Query, Term
from whoosh.searching import Searcher

from ..korean.text import hangul, jamo
from ..korean.text.normalize import normalize
from ..search.executor import Executor
from ..search.parser import KoreanParser
from ..search.queries import ArrayQuery, KoreanQuery
from ..search.syntax import PhraseNode, RunNode
from ..search.term_scores import documents_of, followers
from .index_words import IndexWords

CONSONANT = re.compile("[ㄱ-ㅎ]")
LONGEST_PATTERN = 20
# How many words a pattern stands for, the commonest first: alone, and as one of several neighbours.
_MOST_WORDS, _MOST_NEIGHBOURS = 1000, 100
# In a query with more consonants than this, each pattern stands for fewer words, which bounds the time.
_CONSONANTS_IN_FULL = 6
MOST_CONSONANTS = 40
_MOST_DIVISIONS = 4
_BEFORE_CONSONANT = re.compile(f"{hangul.SYLLABLE}(?={CONSONANT.pattern})")


def patterns(typed: str) -> list[str]:
    """A keyboard makes ㅈㅂㄳ of ㅈㅂㄱㅅ, and 정복ㅅ of 정보ㄱㅅ, so the text may stand for either."""

    def without_final(syllable: re.Match[str]) -> str:
        parts = hangul.parts_of(syllable[0])
        return parts._replace(final="").syllable() + parts.final

    text = normalize(typed)[0]
    readings = text, _BEFORE_CONSONANT.sub(without_final, text)
    return list(dict.fromkeys("".join(jamo.PAIRS.get(letter, letter) for letter in reading) for reading in readings))


def fits(word: str, pattern: str) -> bool:
    """For a word whose initials start with the pattern's."""
    return all(typed == letter or typed in hangul.INITIALS for typed, letter in zip(pattern, word, strict=False))


class Neighbours(ArrayQuery):
    """One of each list of terms, next to each other and in order."""

    def __init__(self, fieldname: str, choices: list[list[Term]]) -> None:
        self.fieldname, self._choices = fieldname, choices
        self._each = And([Or(terms) for terms in choices])

    def _identity(self) -> tuple[object, ...]:
        return (self._each,)

    def __str__(self) -> str:
        return f"NEIGHBOURS{self._each}"

    def has_terms(self) -> bool:
        return True

    def terms(self, phrases: bool = False) -> Iterator[tuple[str, str]]:
        return iter(self._each.all_terms())

    def matching(self, executor: Executor, among: np.ndarray) -> np.ndarray:
        matches = executor.matching(self._each, among)
        allowed = None  # the places at which the next word may stand
        for terms in self._choices:
            following = [np.empty(0, np.int64)]
            for term in terms:
                holders = executor.postings.scored(self.fieldname, term.text).documents
                if not len(holders := holders[matches[holders]]):
                    continue
                places = executor.postings.places(self.fieldname, term.text, holders)
                places = places if allowed is None else followers(allowed, places, 0, 0)
                # A compound takes a position for each of its parts, which have two syllables or more.
                following += [places + step for step in range(1, max(len(term.text) // 2, 1) + 1)]
            allowed, matches = np.sort(np.concatenate(following)), np.zeros(len(among), bool)
            matches[documents_of(allowed)] = True
        return matches

    def add_scores(self, executor: Executor, matches: np.ndarray, boost: float, totals: np.ndarray) -> None:
        executor.add_scores(self._each, matches, boost * self.boost / len(self._choices), totals)


class _Division(NamedTuple):
    cost: float
    pieces: tuple[str, ...]


class InitialsParser(KoreanParser):
    """The query language, in which the consonants of the field's own words and phrases are 초성."""

    def __init__(self, searcher: Searcher, fieldname: str, words: IndexWords) -> None:
        super().__init__(fieldname, searcher.schema)
        self._searcher, self._fieldname, self._words = searcher, fieldname, words
        self._share = 1.0

    def parse(self, text: str, normalize: bool = True, debug: bool = False) -> Query:
        consonants = sum(1 for letter in text if CONSONANT.search(letter))
        if consonants > MOST_CONSONANTS:
            return NullQuery
        self._share = min(_CONSONANTS_IN_FULL / max(consonants, 1), 1) ** 1.5
        return super().parse(text, normalize, debug)

    def run_query(self, node: RunNode) -> Query | None:
        """Every typed word must match, or all of them together without their spaces."""
        if not self._has_initials(node):
            return super().run_query(node)
        typed = [word for word in node.typed_words() if any(map(str.isalnum, word.text))]
        ways = (
            self._word(word.text) if CONSONANT.search(word.text) else self.run_query(RunNode([word], is_bound=True))
            for word in typed
        )
        each = And([way for way in ways if way is not None])
        return KoreanQuery(Or([each, self._word(node.text)]) if len(typed) > 1 else each, node.boost)

    def phrase_query(self, node: PhraseNode) -> Query | None:
        return (
            KoreanQuery(self._word(node.text), node.boost) if self._has_initials(node) else super().phrase_query(node)
        )

    def _has_initials(self, node: RunNode | PhraseNode) -> bool:
        return node.fieldname in (None, self._fieldname) and bool(CONSONANT.search(node.text))

    def _word(self, typed: str) -> Query:
        ways: list[Query] = []
        for pattern in patterns("".join(filter(str.isalnum, typed))):
            if len(pattern) > LONGEST_PATTERN:
                continue
            ways.append(Or(self._terms(self._matches(pattern)[: ceil(_MOST_WORDS * self._share)])))
            if self._searcher.schema[self._fieldname].supports("positions"):
                for pieces in self._divisions(pattern):
                    choices = [
                        self._terms(self._matches(piece)[: ceil(_MOST_NEIGHBOURS * self._share)]) for piece in pieces
                    ]
                    ways.append(Neighbours(self._fieldname, choices))
        return Or(ways)

    def _matches(self, pattern: str) -> list[str]:
        return [word for word in self._words.with_initials(jamo.initials(pattern)) if fits(word, pattern)]

    def _terms(self, words: list[str]) -> list[Term]:
        """BM25 favours rare words, but the searcher more likely means a common one."""
        size = self._searcher.doc_count_all()
        counts = map(self._words.counts.__getitem__, words)
        boosts = (log1p(count) / (log(size / (count + 1)) + 1) for count in counts)
        return [Term(self._fieldname, word, boost) for word, boost in zip(words, boosts, strict=True)]

    def _divisions(self, pattern: str) -> list[tuple[str, ...]]:
        """The likeliest ways to read it as several words. A lone consonant would match nearly anything."""

        @cache
        def best_from(start: int) -> list[_Division]:
            ways = [] if start < len(pattern) else [_Division(0.0, ())]
            for end in range(start + 1, len(pattern) + 1):
                piece = pattern[start:end]
                if piece != pattern and piece not in set(hangul.INITIALS) and (words := self._matches(piece)):
                    cost = log1p(self._searcher.doc_count_all() / self._words.counts[words[0]]) + 1
                    ways += [_Division(cost + rest.cost, (piece, *rest.pieces)) for rest in best_from(end)]
            return sorted(ways)[:_MOST_DIVISIONS]

        return [division.pieces for division in best_from(0) if division.pieces]
