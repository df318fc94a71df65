"""Lets a user dictionary's entries overrule the model's words."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import ahocorasick

from ..text import scripts, tags
from ..text.cuts import cuts_between, spans_at
from ..text.particles import is_tail
from ..text.words import Words
from .dictionary_format import DictionaryEntry, variants_in
from .nouns import COMMON_LEVEL, Nouns
from .word_parts import IS_PART, STARTS_PART, part_flags


class StackedSpan(NamedTuple):
    """A term to stack on the word that starts at or holds letter `first`."""

    first: int
    after: int
    term: str


class Occurrence(NamedTuple):
    """An entry that the text spells, from letter `first` on."""

    first: int
    word: str
    entry: DictionaryEntry


class UserWords:
    def __init__(self, entries: Mapping[str, DictionaryEntry]) -> None:
        self._automaton = ahocorasick.Automaton()
        self.variants = variants_in(entries)
        for word, entry in entries.items():
            if entry.changes_terms:
                self._automaton.add_word(word, (word, entry))
        self._automaton.make_automaton()

    def apply(self, words: Words, nouns: Nouns) -> list[StackedSpan]:
        if not len(self._automaton):
            return []
        found = {
            Occurrence(last + 1 - len(word), word, entry)
            for text in {words.letters.text, words.sounds}
            for last, (word, entry) in self._automaton.iter(text)
        }
        extras = apply_matches(found, words, nouns, tags.USER_WORD)
        return extras + [extra for occurrence in found for extra in _as_last_part(occurrence, words)]


def _as_last_part(occurrence: Occurrence, words: Words) -> Iterator[StackedSpan]:
    """An entry that ends a longer noun is stacked on it, unless the dictionary says that it is no part of it."""
    first, text, entry = occurrence
    after, word = first + len(text), _word_at(words, first)
    if word is None or words.tags[word] != tags.NOUN or words.firsts[word] == first or words.afters[word] != after:
        return
    if part_flags(words.surface(word))[first - words.firsts[word]] & (STARTS_PART | IS_PART):
        yield from (StackedSpan(first, after, term) for term in (*(entry.becomes or [text]), *entry.equals))


def apply_matches(found: Iterable[Occurrence], words: Words, nouns: Nouns, tag: int) -> list[StackedSpan]:
    """Puts the entries in the place of the model's words, and returns what to stack. Plain words get `tag`."""
    extras = []
    for first, word, entry in sorted(_longest_matches(found, words, nouns), reverse=True):
        after = first + len(word)
        replaced = _clear(words, first, after)
        parts = entry.becomes[:1] or entry.parts or (word,)
        cuts = [first + cut for cut in cuts_between(parts)]
        at = bisect_left(words.firsts, first)
        words.terms[at:at] = parts
        words.tags[at:at] = [tags.USER_WORD if entry.equals or entry.becomes else tag] * len(parts)
        words.firsts[at:at] = [first, *cuts]
        words.afters[at:at] = [*cuts, after]
        whole = entry.becomes or (word,)
        extras += [
            StackedSpan(first, after, term) for term in (*whole, *entry.equals, *entry.pieces) if (term,) != parts
        ]
        if len(entry.becomes) > 1:
            words.alternatives[first] = entry.becomes
        if not entry.parts and not entry.becomes:
            extras += [extra for extra in _with_parts(replaced, nouns) if extra.term != word]
    return extras


def _longest_matches(found: Iterable[Occurrence], words: Words, nouns: Nouns) -> Iterator[Occurrence]:
    taken = bytearray(len(words.sounds))
    for first, word, entry in sorted(found, key=lambda one: (-len(one.word), one.first, one.word)):
        after = first + len(word)
        if not any(taken[first:after]) and _fits(words, first, after, nouns):
            taken[first:after] = [True] * len(word)
            yield Occurrence(first, word, entry)


def _fits(words: Words, first: int, after: int, nouns: Nouns) -> bool:
    """An entry must not be cut out of other words, as 사과 would be from 인사 과장, or 자전 from 자전거."""
    letters = words.letters
    if _is_inside_foreign_word(words, first) or _is_inside_foreign_word(words, after):
        return False
    if not letters.spaces[first] and not letters.written_spaces[first]:
        word = _word_at(words, first)
        if word is None:
            # It starts on a particle, like the 가방 in 아버지가 방에.
            if letters.scripts[first - 1] == scripts.HANGUL and (after - first < 3 or letters.spaces[first + 1]):
                return False
        elif not _may_cut(words, word, first, after - first, nouns):
            return False
    word = _word_at(words, after)
    if word is None or letters.spaces[after] or letters.written_spaces[after]:
        return True
    if words.firsts[word] > first and is_tail(letters.text[first:after], letters.text[after : words.afters[word]]):
        return not letters.written_spaces[words.firsts[word]] or words.tags[word] != tags.NOUN
    return _may_cut(words, word, after, after - first, nouns)


def _is_inside_foreign_word(words: Words, gap: int) -> bool:
    before, script = words.letters.scripts[gap - 1], words.letters.scripts[gap]
    return before == script and script in (scripts.LETTER, scripts.DIGIT) and not words.letters.spaces[gap]


def _word_at(words: Words, letter: int) -> int | None:
    word = bisect_right(words.firsts, letter) - 1
    return word if word >= 0 and letter < words.afters[word] else None


def _may_cut(words: Words, word: int, gap: int, entry_length: int, nouns: Nouns) -> bool:
    cut, term = gap - words.firsts[word], words.terms[word]
    if cut == 0 or words.tags[word] in (tags.NUMBER, tags.FOREIGN):
        return True
    if words.tags[word] not in (tags.NOUN, tags.HANJA_NOUN):
        return entry_length > 2
    if cut in nouns.describe(term).cuts:
        return True
    level = nouns.level(term)
    return entry_length > 1 and level < (COMMON_LEVEL if entry_length > 2 else 0)


def _clear(words: Words, first: int, after: int) -> list[StackedSpan]:
    """Removes the words in a span and returns them. What sticks out of it stays, unless it is a particle."""
    low, high = bisect_right(words.afters, first), bisect_left(words.firsts, after)
    overlapping = [
        StackedSpan(*word)
        for word in zip(words.firsts[low:high], words.afters[low:high], words.terms[low:high], strict=True)
    ]
    text, rests = words.sounds, []
    if overlapping and overlapping[0].first < first:
        rests.append((overlapping[0].first, first))
    if (
        overlapping
        and overlapping[-1].after > after
        and not is_tail(text[first:after], text[after : overlapping[-1].after])
    ):
        rests.append((after, overlapping[-1].after))
    words.terms[low:high] = [text[start:end] for start, end in rests]
    words.tags[low:high] = [tags.tag_of_word(words.letters.scripts[start]) for start, _ in rests]
    words.firsts[low:high] = [start for start, _ in rests]
    words.afters[low:high] = [end for _, end in rests]
    return [word for word in overlapping if first <= word.first and word.after <= after]


def _with_parts(replaced: list[StackedSpan], nouns: Nouns) -> Iterator[StackedSpan]:
    for word in replaced:
        yield word
        if len(word.term) == word.after - word.first and (noun := nouns.parts(word.term)):
            for start, end in (*spans_at(word.term, noun.cuts), *noun.stems):
                yield StackedSpan(word.first + start, word.first + end, word.term[start:end])
