"""A learned dictionary. Unlike a user's, its words join the lexicon, and so keep their stems and parts."""

from bisect import bisect_left
from collections.abc import Mapping

import daachorse

from ..text.cuts import cuts_between
from ..text.particles import is_tail
from ..text.scripts import HANGUL
from ..text.tags import NOUN
from ..text.words import Words
from .dictionary_format import DictionaryEntry
from .nouns import COMMON_LEVEL, Noun, Nouns
from .user_words import Occurrence, StackedSpan, apply_matches

# As the automaton gives it: the first letter, the letter after the last, and the entry's number.
Match = tuple[int, int, int]


def as_nouns(entries: Mapping[str, DictionaryEntry]) -> dict[str, Noun]:
    return {word: Noun(COMMON_LEVEL, cuts_between(entry.parts)) for word, entry in entries.items() if entry.parts}


class LearnedWords:
    def __init__(self, entries: Mapping[str, DictionaryEntry]) -> None:
        self._entries = list(entries.items())
        self._automaton = daachorse.CharwiseDoubleArrayAhoCorasick(list(entries))
        self._is_plain = [not (entry.equals or entry.becomes) and bool(entry.parts) for entry in entries.values()]
        self._is_compound = [
            is_plain and len(entry.parts) > 1 for is_plain, entry in zip(self._is_plain, entries.values(), strict=True)
        ]

    def apply(self, words: Words, nouns: Nouns) -> tuple[list[StackedSpan], list[Match]]:
        """Mends the words that the tagger cut wrongly. Returns terms to stack, and possible compounds."""
        compounds, disputed = [], []
        firsts, letters = words.firsts, words.letters
        for match in self._automaton.find_overlapping(words.sounds):
            first, after, number = match
            if self._is_compound[number]:
                compounds.append(match)
                continue
            if self._is_plain[number]:
                word = bisect_left(firsts, first)
                starts_word = word < len(firsts) and firsts[word] == first
                if starts_word and words.afters[word] == after and words.tags[word] == NOUN:
                    continue
                if not ((starts_word or letters.written_spaces[first]) and _may_end(words, after)):
                    continue
            disputed.append(Occurrence(first, *self._entries[number]))
        return apply_matches(disputed, words, nouns, NOUN), compounds


def _may_end(words: Words, gap: int) -> bool:
    """A learned word is not cut from the start of a longer one, as 메시 would be from 메시징."""
    letters = words.letters
    end = gap
    while not (letters.spaces[end] or letters.written_spaces[end]) and letters.scripts[end] == HANGUL:
        end += 1
    return end == gap or gap in words.afters or is_tail(letters.text[gap - 1], letters.text[gap:end])
