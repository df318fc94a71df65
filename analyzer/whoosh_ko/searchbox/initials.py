"""초성 search: a consonant stands for any syllable that starts with it."""

import re
from collections.abc import Iterator
from itertools import islice, zip_longest
from math import log1p

import numpy as np
from whoosh.qparser.syntax import WordNode
from whoosh.query import And, DisjunctionMax, NullQuery, Or, Query, Term

from ..indexing.field import KoreanText
from ..korean.text import hangul, jamo
from ..korean.text.normalize import normalize
from ..search.executor import Executor
from ..search.hits import Scope
from ..search.initials_query import MOST_READINGS, Initials
from ..search.parser import KoreanParser
from ..search.queries import KoreanQuery
from ..search.word_runs import PhraseNode, RunNode
from .index_words import IndexWords

CONSONANT = re.compile("[ㄱ-ㅎ]")
LONGEST_PATTERN = 20
MOST_CONSONANTS = 40
_MOST_WORDS = 100
_BEFORE_CONSONANT = re.compile(f"{hangul.SYLLABLE}(?={CONSONANT.pattern})")
_RUNS = re.compile(f"([{hangul.RANGE}{hangul.INITIALS}]+)|[^{hangul.RANGE}{hangul.INITIALS}]+")


def patterns(typed: str) -> list[str]:
    """A keyboard makes ㅈㅂㄳ of ㅈㅂㄱㅅ, and 정복ㅅ of 정보ㄱㅅ, so the text may stand for either."""

    def without_final(syllable: re.Match[str]) -> str:
        parts = hangul.parts_of(syllable[0])
        return parts._replace(final="").syllable() + parts.final

    text = normalize(typed)[0]
    readings = text, _BEFORE_CONSONANT.sub(without_final, text)
    return list(dict.fromkeys("".join(jamo.PAIRS.get(letter, letter) for letter in reading) for reading in readings))


class InitialsParser(KoreanParser):
    """The query language, in which the consonants of the field's own words and phrases are 초성."""

    def __init__(self, words: IndexWords, parser: KoreanParser) -> None:
        super().__init__(parser.fieldnames, parser.schema, fieldboosts=parser.fieldboosts, variants=parser.variants)
        self._words = words

    def parse(self, text: str, normalize: bool = True, debug: bool = False) -> Query:
        consonants = sum(1 for letter in text if CONSONANT.search(letter))
        if consonants > MOST_CONSONANTS:
            return NullQuery
        return super().parse(text, normalize, debug)

    def run_query(self, node: RunNode) -> Query | None:
        """Every typed word must match, or all of them together without their spaces."""
        if not self._has_initials(node):
            return super().run_query(node)
        typed = [word for word in node.typed_words() if any(map(str.isalnum, word.text))]
        ways = (
            self._word(word.text, node.fieldname) if CONSONANT.search(word.text) else self._plain(word, node.fieldname)
            for word in typed
        )
        each = And([way for way in ways if way is not None])
        return KoreanQuery(Or([each, self._word(node.text, node.fieldname)]) if len(typed) > 1 else each, node.boost)

    def phrase_query(self, node: PhraseNode) -> Query | None:
        if not self._has_initials(node):
            return super().phrase_query(node)
        return KoreanQuery(self._word(node.text, node.fieldname), node.boost)

    def _has_initials(self, node: RunNode | PhraseNode) -> bool:
        return node.fieldname in (None, *self.fieldnames) and bool(CONSONANT.search(node.text))

    def _plain(self, word: WordNode, fieldname: str | None) -> Query | None:
        word.fieldname = fieldname
        return super().run_query(RunNode([word], is_bound=True))

    def _word(self, typed: str, fieldname: str | None) -> Query:
        readings = [one for one in patterns("".join(filter(str.isalnum, typed))) if len(one) <= LONGEST_PATTERN]
        return Or(
            [
                DisjunctionMax(
                    [way for one in readings for way in self._ways(one, name)], self.fieldboosts.get(name, 1.0)
                )
                for name in ([fieldname] if fieldname else self.fieldnames)
            ]
        )

    def _ways(self, pattern: str, name: str) -> Iterator[Query]:
        field, runs = self.schema[name], list(_RUNS.finditer(pattern))
        if has_letters := isinstance(field, KoreanText) and field.supports("positions"):
            yield And([self._run(run, name) for run in runs])
        # A word such as 2호선 is a term, though its letters are no run of Hangul.
        if len(runs) > 1 or not has_letters:
            idf = self._words.scope.postings.idf
            for word, count in islice(self._words.with_initials(pattern, is_whole=True), _MOST_WORDS):
                # BM25 favours rare words, but the searcher more likely means a common one.
                yield Term(name, word, log1p(count) / max(idf(count), 1))

    def _run(self, run: re.Match[str], name: str) -> Query:
        return (
            Initials(name, run[1])
            if run[1]
            else self._plain(WordNode(run[0]).set_range(*run.span()), name) or NullQuery
        )


def words_meant(query: Query, scope: Scope, hits: np.ndarray) -> list[str]:
    """What a query's 초성 stand for in its hits, the likeliest first."""
    lists = [
        leaf.readings(scope.postings, hits) if isinstance(leaf, Initials) else [leaf.text]
        for leaf in query.leaves()
        if isinstance(leaf, Initials) or (type(leaf) is Term and len(Executor(scope.postings).matching(leaf, hits)))
    ]
    in_turns = (word for turn in zip_longest(*lists) for word in turn if isinstance(word, str))
    return list(dict.fromkeys(in_turns))[:MOST_READINGS]
