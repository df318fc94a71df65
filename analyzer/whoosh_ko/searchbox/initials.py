"""초성 search: a consonant stands for any syllable that starts with it."""

import re
from itertools import islice
from math import log1p

from whoosh.qparser.syntax import WordNode
from whoosh.query import And, DisjunctionMax, NullQuery, Or, Query, Term
from whoosh.searching import Searcher

from ..indexing.field import KoreanText
from ..korean.text import hangul, jamo
from ..korean.text.normalize import normalize
from ..search.initials_query import Initials
from ..search.parser import KoreanParser
from ..search.queries import KoreanQuery
from ..search.syntax import PhraseNode, RunNode
from ..search.term_scores import postings_of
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

    def __init__(self, searcher: Searcher, fieldname: str, words: IndexWords) -> None:
        super().__init__(fieldname, searcher.schema)
        self._searcher, self._fieldname, self._words = searcher, fieldname, words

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
        field, ways = self.schema[self._fieldname], []
        has_letters = isinstance(field, KoreanText) and field.supports("positions")
        for pattern in patterns("".join(filter(str.isalnum, typed))):
            if len(pattern) > LONGEST_PATTERN:
                continue
            runs = list(_RUNS.finditer(pattern))
            if has_letters:
                ways.append(And([self._run(run) for run in runs]))
            # A word such as 2호선 is a term, though its letters are no run of Hangul.
            if len(runs) > 1 or not has_letters:
                ways += self._terms(pattern)
        return DisjunctionMax(ways)

    def _run(self, run: re.Match[str]) -> Query:
        if run[1]:
            return Initials(self._fieldname, run[1])
        return super().run_query(RunNode([WordNode(run[0]).set_range(*run.span())], is_bound=True)) or NullQuery

    def _terms(self, pattern: str) -> list[Term]:
        """BM25 favours rare words, but the searcher more likely means a common one."""
        idf = postings_of(self._searcher).idf
        words = islice(self._words.with_initials(pattern, is_whole=True), _MOST_WORDS)
        return [Term(self._fieldname, word, log1p(count) / idf(count)) for word, count in words]
