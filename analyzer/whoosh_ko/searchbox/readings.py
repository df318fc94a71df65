"""The ways to read what was typed: as it is, as 초성, in the other keyboard mode, and as a typo."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from whoosh.query import NullQuery, Query

from ..korean.text.jamo import standalone
from ..search.parser import KoreanParser
from ..search.restrictions import Restrictions
from .completion import Completer
from .index_words import IndexWords
from .initials import CONSONANT, InitialsParser
from .keyboard import WORDS, switch_words
from .spelling import suggestions

Reading = Literal["typed", "initials", "keyboard"]
# Longer text is a question, which is searched only as typed.
LONGEST_REWRITTEN = 200
_LOOSE_VOWEL = re.compile("[ㅏ-ㅣ]")


class Way(NamedTuple):
    reading: Reading
    text: str
    query: Query


class Readings:
    """It sees only the documents of its words' scope."""

    def __init__(self, words: IndexWords, parser: KoreanParser, restrictions: Restrictions) -> None:
        self._words, self._parser, self._restrictions = words, parser, restrictions
        self._has_hits: dict[str, bool] = {}

    def has_hits(self, text: str) -> bool:
        if text not in self._has_hits:
            self._has_hits[text] = len(self._words.scope.matching(self._parser.parse(text))) > 0
        return self._has_hits[text]

    def initials(self, text: str) -> Query:
        if len(text := standalone(text)) > LONGEST_REWRITTEN:
            return NullQuery
        return InitialsParser(self._words, self._parser).parse(text)

    def others(self, typed: str) -> Iterator[Way]:
        text = standalone(typed)
        if CONSONANT.search(self._restrictions.plain_text(text)):
            yield Way("initials", typed, self.initials(text))
        for switched in self._switched(text):
            # Latin words that make no syllables were not typed in the wrong mode.
            if not _LOOSE_VOWEL.search(switched):
                yield Way("keyboard", switched, self._parser.parse(switched))

    def suggestions(self, text: str, limit: int) -> list[str]:
        if len(text := standalone(text)) > LONGEST_REWRITTEN:
            return []
        # A word without hits might come from a document that the searcher must not see.
        needs_hits = self._words.scope.documents is not None or self._restrictions.is_restricted(text)
        found = self._respelled(text, limit, needs_hits=needs_hits)
        if (found and self.has_hits(found[0])) or self.has_hits(text):
            return found
        # Words that the index has are not both mistyped and in the wrong mode.
        is_doubted = not all(
            self._words.has(word[0].lower()) or self.has_hits(word[0]) for word in WORDS.finditer(text)
        )
        for switched in self._switched(text):
            if self.has_hits(switched):
                return [switched]
            if is_doubted and (meant := self._respelled(switched, limit, needs_hits=True)):
                return meant
        return found

    def suggestion(self, typed: str, way: Way) -> str | None:
        """What was meant, given the way that found something."""
        if way.reading == "keyboard":
            return way.text
        if way.reading == "typed":
            likeliest = self.suggestions(typed, 1)
        else:
            likeliest = Completer(self._words, self._parser).texts(typed, 1)
        return next((meant for meant in likeliest if meant != typed), None)

    def _respelled(self, text: str, limit: int, *, needs_hits: bool) -> list[str]:
        plain_text = self._restrictions.plain_text(text)
        return suggestions(self._words, text, plain_text, limit, self.has_hits, needs_hits=needs_hits)

    def _switched(self, text: str) -> list[str]:
        """With its unknown words in the other keyboard mode, and then with all of them."""
        # An excluded word that has hits is meant as it is.
        plain_text = self._restrictions.plain_text(text)
        words = WORDS.finditer(self._restrictions.plain_text(text, with_exclusions=True))
        has_hits = {word: self.has_hits(word[0]) for word in words}
        unknown = [word for word in has_hits if not has_hits[word]]
        plain = [word for word in has_hits if not has_hits[word] or plain_text[word.start()] == word[0][0]]
        return [one for one in dict.fromkeys([switch_words(text, unknown), switch_words(text, plain)]) if one != text]
