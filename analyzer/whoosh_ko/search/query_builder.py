"""Turns a run of typed words into what must match and what ranks.

The run is read without its spaces, so that they change neither. Two more ways to match make up for a wrong
reading: the words as the searcher spaced them, and the syllables as they are written.
"""

import re
from bisect import bisect_left
from functools import partial
from typing import Final

from whoosh.query import And, NullQuery, Or, Phrase, Query, Term

from ..analysis.chain import KoreanChain
from ..korean.grams import gram_term
from ..korean.lexicon.variants import variants_of
from ..korean.notations import in_any_notation
from ..korean.query_weights import REPEAT_POWER, is_light, weighted_grams, weighted_stacked, weighted_words
from ..korean.query_words import is_noun_list, keeps_nouns, prefer_lone_noun, readings, split_unknown_nouns
from ..korean.text import tags
from ..korean.text.hangul import SYLLABLES
from ..korean.text.scripts import HANGUL
from ..korean.text.words import Words
from .queries import Explanation, KoreanWords, Source, Syllables, TypedWord
from .reranking import Field, Hints

# What a document needs in order to match. Any term is also a part of a word, such as the 비 of 회식비.
EVERY_WORD: Final = "every word"
SOME_WORDS: Final = "some words"
ANY_TERM: Final = "any term"

_TYPED_WORDS: Final = re.compile(r"\S+")
# Enough to order the hits that only the typed reading finds, and too little to reorder the others.
_TYPED_WEIGHT: Final = 1e-6
_SYLLABLES_UNDER_OR: Final = 4


class QueryBuilder:
    """Reads text for fields that share one analyzer."""

    def __init__(self, chain: KoreanChain, fields: list[Field], variants: bool) -> None:
        self.chain, self.fields, self.variants = chain, fields, variants
        self._model, self._is_outdated = chain.model, chain.is_outdated
        self._own_variants = chain.own_variants
        self._names = [field.name for field in fields]
        self._names_with_letters = [field.name for field in fields if field.has_grams and field.has_positions]

    def words(self, text: str, start: int, needs: str) -> Query:
        blind, typed = self._read(text, start)
        if needs == SOME_WORDS:
            ways = [self._some_of(list(map(in_any_notation, typed)))]
        else:
            ways = [
                self._all_of(list(map(in_any_notation, reading))) if needs == EVERY_WORD else self._any_of(reading)
                for reading in ([blind] if typed is blind else [blind, typed])
            ]
        return self._query(ways, blind, typed, self._source(text, start, needs), needs != EVERY_WORD)

    def phrase(self, text: str, start: int, slop: int) -> Query:
        blind, typed = self._read(text, start)
        whole = "".join(words.letters.text[1:-1] for words in blind)
        ways = [self._in_order(blind, slop), self._in_order(typed, slop), self._written(whole)]
        if self._is_outdated and not SYLLABLES.fullmatch(whole):
            ways.append(self._runs_as_written(blind))
        return self._query(ways, blind, typed, self._source(text, start, slop), False)

    def _source(self, text: str, start: int, needs_or_slop: str | int) -> Source:
        build = partial(build_again, self.chain, self.fields, self.variants, needs_or_slop)
        return Source(text, start, tuple(self._names), isinstance(needs_or_slop, int), build)

    def _read(self, text: str, start: int) -> tuple[list[Words], list[Words]]:
        """The reading that ranks, and the reading as typed."""
        blind = self._read_unspaced(text, start)
        if len(text.split()) < 2 or not blind:
            return blind, blind
        is_as_typed = all(words.letters.is_spaced_as_written for words in blind)
        if is_noun_list(text, self._model) and not (is_as_typed and blind[0].terms == text.split()):
            nouns = [
                words
                for noun in _TYPED_WORDS.finditer(text)
                for words in self._read_unspaced(noun[0], start + noun.start())
            ]
            return blind if keeps_nouns(blind[0], nouns) else nouns, nouns
        if is_as_typed:
            return blind, blind
        return blind, [split_unknown_nouns(words, self._model) for words in self.chain.blocks(text, start)]

    def _read_unspaced(self, text: str, start: int) -> list[Words]:
        blocks = self.chain.blocks(text, start, ignore_spaces=True)
        return [prefer_lone_noun(words, self._model) for words in blocks]

    def _query(
        self, ways: list[Query], blind: list[Words], typed: list[Words], source: Source, may_lack_words: bool
    ) -> Query:
        match = _joined(Or, ways)
        if match is NullQuery:
            # Nothing but stop words and particles.
            runs = (run[0] for words in blind for run in SYLLABLES.finditer(words.letters.text))
            match = _joined(And, list(map(self._written, runs)))
        if match is NullQuery:
            return NullQuery
        words = [
            TypedWord(name, term, block.letters.start_of(first), block.letters.end_of(block.afters[word] - 1))
            for block in typed
            for word, first in enumerate(block.firsts)
            for term in self.chain.refine(block.terms[word])
            for name in self._names
        ]
        reading = Explanation(
            [piece for block in blind for piece in block.letters.spaced_text.split()],
            [term for block in blind for term in block.terms],
            [term.text for block in blind for term in sorted(block.stacked)],
        )
        return KoreanWords(
            match, self._weights(blind, match), words, reading, self._hints(blind, may_lack_words), source
        )

    def _hints(self, blocks: list[Words], may_lack_words: bool) -> Hints:
        telling = [term for words in blocks for word, term in enumerate(words.terms) if not is_light(words, word)]
        refined = list(dict.fromkeys([own for term in telling for own in self.chain.refine(term)[:1]]))
        text = " ".join([words.letters.spaced_text.strip() for words in blocks])
        return Hints(refined, text, self.fields, may_lack_words)

    def _all_of(self, blocks: list[Words]) -> Query:
        runs = []
        for words in blocks:
            for first, after in _runs(words):
                spans = _spaced_pieces(words, first, after)
                pieces = [self._piece(words, start, end) for start, end in spans]
                whole = self._whole(words, first, after) if pieces and spans != [(first, after)] else NullQuery
                runs.append(_joined(Or, [_joined(And, pieces), whole]))
        return _joined(And, runs)

    def _piece(self, words: Words, first: int, after: int) -> Query:
        own = _words_in(words, first, after)
        stacked = [self._term(term.text) for term in words.required if first <= term.first < after]
        every_word = _joined(
            And,
            [*(_joined(Or, [self._word(words, word), self._respelled(words.terms[word])]) for word in own), *stacked],
        )
        return _joined(Or, [every_word, self._whole(words, first, after)])

    def _whole(self, words: Words, first: int, after: int) -> Query:
        """Some letters as they are written, or their words in another spelling."""
        own, text = _words_in(words, first, after), words.letters.text
        content = text[words.firsts[own[0]] : words.afters[own[-1]]] if words.afters[own[-1]] <= after else ""
        return _joined(Or, [self._written(text[first:after]), self._respelled(content)])

    def _respelled(self, text: str) -> Query:
        """Other spellings only match. Having no weight of their own, they rank below the typed one."""
        if not text or not self.variants:
            return NullQuery
        variants = [*variants_of(text)] + [variant for own in self._own_variants for variant in own.get(text, ())]
        return _joined(Or, [way for variant in variants for way in (self._term(variant), self._written(variant))])

    def _any_of(self, blocks: list[Words]) -> Query:
        terms = [self._word(words, word) for words in blocks for word in range(len(words.terms))]
        # Among many words, one that was read wrongly hardly matters, and checking them all is slow.
        if len(terms) <= _SYLLABLES_UNDER_OR:
            terms.append(self._all_of(list(map(in_any_notation, blocks))))
            terms += [
                self._written(words.letters.text[start:end])
                for words in blocks
                for first, after in _runs(words)
                for start, end in _spaced_pieces(words, first, after)
            ]
        return _joined(Or, terms)

    def _some_of(self, blocks: list[Words]) -> Query:
        """A word that only asks or joins counts where there is no other."""
        units = [(words, first, after) for words in blocks for first, after in _typed_units(words)]
        telling = [unit for unit in units if not all(is_light(unit[0], word) for word in _words_in(*unit))]
        return _joined(Or, [self._piece(words, first, after) for words, first, after in telling or units])

    def _in_order(self, blocks: list[Words], slop: int) -> Query:
        each = [self._word(words, word) for words in blocks for word in range(len(words.terms))]
        terms = [term for words in blocks for term in words.terms]
        if len(terms) < 2 or not all(field.has_positions for field in self.fields):
            return _joined(And, each)
        return _joined(And, [*each, self._terms_in_order(terms, slop)])

    def _terms_in_order(self, terms: list[str], slop: int) -> Query:
        refined = [refined for term in terms for refined in self.chain.refine(term)[:1]]
        return _joined(Or, [Phrase(field.name, refined, slop).normalize() for field in self.fields])

    def _runs_as_written(self, blocks: list[Words]) -> Query:
        """A phrase with numbers or Latin words, for a field in which another model may have cut its Hangul."""
        runs = []
        for words in blocks:
            for first, after in _runs(words):
                written = self._written(words.letters.text[first:after])
                terms = [words.terms[word] for word in _words_in(words, first, after)]
                runs.append(self._terms_in_order(terms, 1) if written is NullQuery else written)
        return _joined(And, runs) if self._names_with_letters == self._names else NullQuery

    def _word(self, words: Words, word: int) -> Query:
        if words.tags[word] == tags.HANJA_NOUN and words.surface(word) != words.terms[word]:
            # Its reading counts only where it is written in Hangul, or 首都 would find 水道.
            in_hangul = _joined(And, [self._term(words.terms[word]), self._written(words.terms[word])])
            return _joined(Or, [self._term(words.surface(word)), in_hangul])
        ways = list(map(self._term, readings(words, word, self._model)))
        if self._is_outdated and words.tags[word] in (tags.NOUN, tags.USER_WORD):
            # Another model may have cut this noun up, but its letters are in the index as they were written.
            ways.append(self._written(words.surface(word)))
        return _joined(Or, ways)

    def _term(self, text: str) -> Query:
        return _joined(Or, [Term(name, term) for term in self.chain.refine(text) for name in self._names])

    def _written(self, text: str) -> Query:
        names = self._names_with_letters
        return _joined(Or, [Syllables(name, text) for name in names]) if SYLLABLES.fullmatch(text) else NullQuery

    def _weights(self, blocks: list[Words], match: Query) -> dict[tuple[str, str], float]:
        terms: dict[str, list[float]] = {}
        grams: dict[str, list[float]] = {}
        for words in blocks:
            for text, weight in weighted_words(words, self._model) + weighted_stacked(words):
                for term in self.chain.refine(text):
                    terms.setdefault(term, []).append(weight)
            for syllables, weight in weighted_grams(words):
                grams.setdefault(gram_term(syllables), []).append(weight)
        weights = dict.fromkeys(_terms_in(match), _TYPED_WEIGHT)
        for field in self.fields:
            for term, uses in (terms | grams if field.has_grams else terms).items():
                weight = uses[0] if len(uses) == 1 else sum(uses) * len(uses) ** (REPEAT_POWER - 1)
                weights[field.name, term] = field.boost * weight
        return weights


def build_again(
    chain: KoreanChain, fields: list[Field], variants: bool, needs_or_slop: str | int, text: str, start: int
) -> Query:
    builder = QueryBuilder(chain, fields, variants)
    if isinstance(needs_or_slop, int):
        return builder.phrase(text, start, needs_or_slop)
    return builder.words(text, start, needs_or_slop)


def _terms_in(query: Query) -> list[tuple[str, str]]:
    if type(query) is Term:
        return [(query.fieldname, query.text)]
    if type(query) is Phrase:
        return [(query.fieldname, word) for word in query.words]
    return [term for part in query.subqueries for term in _terms_in(part)] if type(query) in (And, Or) else []


def _joined(kind: type[And] | type[Or], queries: list[Query]) -> Query:
    """A flat group without repeats. An empty part asks for nothing, so it is left out."""
    present = [query for query in queries if query is not NullQuery]
    if len(present) > 1:
        parts = [part for query in present for part in (query.subqueries if type(query) is kind else [query])]
        present = list({_identity(part): part for part in parts}.values())
    return kind(present) if len(present) > 1 else present[0] if present else NullQuery


def _identity(query: Query) -> object:
    """Equal for equal queries. Whoosh's own hashing and comparing would run interpreted."""
    kind = type(query)
    if kind is Term:
        return query.fieldname, query.text
    if kind is Syllables:
        return kind, query.fieldname, query.syllables
    return (kind, *[_identity(part) for part in query.subqueries]) if kind in (And, Or) else query


def _runs(words: Words) -> list[tuple[int, int]]:
    """The stretches of Hangul, and those between them."""
    scripts, runs, first = words.letters.scripts, [], 0
    for letter in range(1, len(scripts)):
        if (scripts[letter] == HANGUL) != (scripts[first] == HANGUL):
            runs.append((first, letter))
            first = letter
    return [*runs, (first, len(scripts))]


def _spaced_pieces(words: Words, first: int, after: int) -> list[tuple[int, int]]:
    """Cuts at the spaces before words, and keeps the pieces that have a word."""
    starts = [words.firsts[word] for word in _words_in(words, first + 1, after)]
    cuts = [first] + [start for start in starts if words.letters.spaces[start]] + [after]
    return [
        (cuts[piece], cuts[piece + 1])
        for piece in range(len(cuts) - 1)
        if _words_in(words, cuts[piece], cuts[piece + 1])
    ]


def _typed_units(words: Words) -> list[tuple[int, int]]:
    """Cuts where the searcher left a space, and after a particle, an ending or a sign."""
    cuts = [
        first
        for word, first in enumerate(words.firsts)
        if not words.follows(word)
        or words.letters.written_spaces[first]
        or (
            words.letters.spaces[first]
            and (words.tags[word] in tags.VERB_TAGS or words.tags[word - 1] in tags.VERB_TAGS)
        )
    ]
    edges = [*sorted(set(cuts)), len(words.sounds) - 1]
    spans = [(edges[unit], edges[unit + 1]) for unit in range(len(edges) - 1)]
    return [(first, min(words.afters[_words_in(words, first, after)[-1]], after)) for first, after in spans]


def _words_in(words: Words, first: int, after: int) -> range:
    return range(bisect_left(words.firsts, first), bisect_left(words.firsts, after))
