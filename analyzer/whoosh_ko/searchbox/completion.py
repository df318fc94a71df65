"""Completes what is being typed, with words that have hits together with those before them."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from whoosh.query import And, NullQuery, Or, Query

from ..indexing.field import KoreanText
from ..korean.text import hangul, jamo
from ..korean.text.normalize import normalize
from ..search.hits import Hits
from ..search.parser import KoreanParser
from ..search.patterns import is_pattern
from ..search.queries import KoreanQuery, UnfinishedSyllables, positive_words
from ..search.term_scores import followers, places_among
from .index_words import Counted, IndexWords
from .initials import CONSONANT, patterns
from .keyboard import switch_keyboard

_MOST_JOINED = 4
# For each one that is wanted, this many are tried.
_SPARE = 3
_LONGEST_REST = 6
LONGEST_VALUE = 200
_WORD_STARTS = re.compile(r"""(?<![^\s"(])[^\s"(]""")
_LAST_SYLLABLES = re.compile(f"{hangul.SYLLABLE}{{2,}}$")
Reader = Callable[[IndexWords, str, np.ndarray | None], Iterator[Counted]]


class Completer:
    def __init__(self, words: IndexWords, parser: KoreanParser) -> None:
        self._words, self._parser, self._scope = words, parser, words.scope

    def texts(self, text: str, limit: int) -> list[str]:
        """The last few words may be the start of one compound, as 정보 검 is of 정보검색."""
        text = jamo.standalone(text)
        starts = [match.start() for match in _WORD_STARTS.finditer(text)][-_MOST_JOINED:]
        if text[-1:].isspace():
            starts = starts[-1:]
        for read in (_as_typed, _as_initials, _as_other_mode):
            found: dict[str, None] = {}
            for start in starts:
                found.update(dict.fromkeys(self._after(text[:start], text[start:], read, limit - len(found))))
            if starts and read is _as_typed:
                for before, rest in _inner_cuts(text.rstrip(), starts[-1]):
                    if len(found) < limit and (
                        more := self._after(before, rest, read, limit, is_joined=True, is_spare=bool(found))
                    ):
                        # One that is already there may be spaced otherwise.
                        known = {one.replace(" ", "") for one in found}
                        found.update(dict.fromkeys(one for one in more if one.replace(" ", "") not in known))
                        break
            if found:
                return list(found)[:limit]
        return []

    def values(self, text: str, limit: int) -> list[str]:
        """The stored values of the parser's one field. Those that start as the text does come first."""
        [name] = self._parser.fieldnames
        field = self._parser.schema[name]
        ways = [self._parser.parse_text(one) for one in [text, *self.texts(text, _SPARE * limit)]]
        # The start of a part of a word, such as the 신라 of 농심신라면, is no term's start.
        if (last := _LAST_SYLLABLES.search(text)) and isinstance(field, KoreanText) and field.supports("positions"):
            before = self._parser.parse_text(text[: last.start()])
            ways.append(And([UnfinishedSyllables(name, last[0]), *([] if before is NullQuery else [before])]))
        values = (hit.get(name) for hit in Hits(self._scope, KoreanQuery(Or(ways))).best(10 * _SPARE * limit))
        short = dict.fromkeys(value for value in values if isinstance(value, str) and len(value) <= LONGEST_VALUE)
        return sorted(short, key=lambda value: not _strokes(value).startswith(_strokes(text)))[:limit]

    def _after(
        self, before: str, typed: str, read: Reader, limit: int, *, is_joined: bool = False, is_spare: bool = False
    ) -> list[str]:
        """Without a space before it, a word must stand right after the others, unless nothing else can be offered."""
        typed = "".join(typed.split())
        if limit < 1:
            return []
        if not any(map(str.isalnum, before)):
            return [before + word for word, _ in islice(read(self._words, typed, None), limit)]
        context = self._parser.parse(before)
        if sum(map(is_pattern, context.leaves())) > 1:
            return []
        if not len(among := self._scope.matching(context)):
            return []
        words = [word for word, _ in islice(read(self._words, typed, among), _SPARE * limit)]
        uses = self._uses_right_after(context, among, words)
        if is_joined and (is_spare or any(uses.values())):
            words = list(filter(uses.get, words))
        texts = (before + word for word in sorted(words, key=lambda word: -uses[word]))
        return list(islice((one for one in texts if len(self._scope.matching(self._parser.parse(one)))), limit))

    def _uses_right_after(self, context: Query, among: np.ndarray, words: list[str]) -> dict[str, int]:
        postings, uses = self._scope.postings, dict.fromkeys(words, 0)
        for run in list(positive_words(context))[-1:]:
            for field in self._words.fields:
                if field.kind.supports("positions") and (terms := run.words_in(field.name)):
                    places = places_among(postings.places(field.name, terms[-1]), among)
                    for word in words:
                        uses[word] += len(followers(postings.places(field.name, word), places, -1, -1))
        return uses


def _inner_cuts(text: str, start: int) -> Iterator[tuple[str, str]]:
    """Where a new word may have begun without a space, as in 비밀번호|변 and 코로나|1. The longest rest comes first."""
    for cut in range(max(start + 2, len(text) - _LONGEST_REST), len(text)):
        before, after = text[cut - 1], text[cut]
        if hangul.is_syllable(before) or hangul.is_syllable(after) or before.isdigit() != after.isdigit():
            yield text[:cut], text[cut:]
    # The last consonant may have joined the syllable before it.
    if len(text) - start > 1 and (final := jamo.strokes(hangul.final_of(text[-1]))):
        yield text[:-1] + hangul.parts_of(text[-1])._replace(final=final[:-1]).syllable(), final[-1]


def _strokes(text: str) -> str:
    return jamo.strokes("".join(normalize(text)[0].split()))


def _as_typed(words: IndexWords, typed: str, among: np.ndarray | None) -> Iterator[Counted]:
    folded = normalize(typed)[0]
    return words.starting_with(folded, among) if folded else iter(())


def _as_initials(words: IndexWords, typed: str, among: np.ndarray | None) -> Iterator[Counted]:
    for pattern in patterns(typed) if CONSONANT.search(typed) else ():
        yield from words.with_initials(pattern, among)


def _as_other_mode(words: IndexWords, typed: str, among: np.ndarray | None) -> Iterator[Counted]:
    return _as_typed(words, switch_keyboard(typed), among)
