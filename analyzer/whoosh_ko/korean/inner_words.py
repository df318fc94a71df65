"""Finds the words that the tagger's one reading may hide, such as the 라면 of 신라면.

In a sentence, the tagger is trusted with particles and verbs, and only its nouns are opened. It knows less about a
title, so there each written word is opened whole.
"""

from bisect import bisect_left
from typing import Final

from .lexicon.nouns import COMMON_LEVEL
from .lexicon.word_parts import LONGEST_NOUN, noun_spans, part_flags, weight_of
from .loaded_model import bundled_model
from .text import scripts, tags
from .text.letters import Letters
from .text.particles import tail_kind
from .text.words import Term, Words

# A line with this many verbs and runs of particles is a sentence.
_GRAMMAR_OF_A_SENTENCE: Final = 2
# A noun inside another word counts less than a whole one.
_INNER_BOOST: Final = 0.5
_GRAMMAR_TAGS: Final = (tags.DROPPED, tags.VERB, tags.AUXILIARY)
_NOT_HANGUL: Final = 0
_DROPPED_IF_HANGUL: Final = bytes(tags.DROPPED if script == scripts.HANGUL else _NOT_HANGUL for script in range(256))


def inner_flags(words: Words) -> bytearray:
    """For each letter, whether a part of a word may start or end with it."""
    flags = bytearray(len(words.sounds))
    for runs in (_opened_runs(words, in_titles=False), _title_runs(words)):
        for first, run in runs:
            if len(run) > 1:
                flags[first : first + len(run)] = part_flags(run)
    return flags


def nouns_inside_titles(words: Words) -> list[Term]:
    """The nouns that are not terms yet. A field without grams has no other way to find them."""
    if not words.title_runs or not words.terms:
        return []
    known = {(term.first, term.text) for term in words.stacked}
    nouns, found = bundled_model().nouns, []
    for first, run in words.title_runs:
        for start, end in noun_spans(run):
            noun, word = run[start:end], words.word_near(first + start)
            if words.tags[word] == tags.NUMBER or (words.firsts[word] == first + start and words.terms[word] == noun):
                continue
            # A rare word of two syllables is mostly an accident.
            is_likely = len(noun) > 2 or len(run) == 2 or nouns.level(noun) >= COMMON_LEVEL
            if is_likely and (first + start, noun) not in known:
                found.append(Term(first + start, first + end, word, noun, _INNER_BOOST))
    return found


def stack_miscut_words(words: Words) -> None:
    """Stacks a title's written word where the tagger has cut through its last noun, as in 칠성사|이다."""
    for first, run in _title_runs(words):
        after = first + len(run)
        last = bisect_left(words.firsts, after) - 1
        if last >= 0 and words.firsts[last] >= first and len(run) <= LONGEST_NOUN:
            cut = words.afters[last] if words.afters[last] < after else words.firsts[last]
            if cut > first and _level_across(run, cut - first) >= COMMON_LEVEL:
                words.stacked.append(words.term_at(first, after, run))


def _level_across(run: str, cut: int) -> int:
    """How common a noun is that ends the run and lies across the cut, or -1."""
    level = -1
    for start, end in noun_spans(run):
        if start < cut < end == len(run):
            level = max(level, weight_of(run[start:]))
    return level


def _title_runs(words: Words) -> list[tuple[int, str]]:
    if words.title_runs is None:
        runs = _opened_runs(words, in_titles=True)
        words.title_runs = [(first, _without_particle(words, first, run)) for first, run in runs]
    return words.title_runs


def _without_particle(words: Words, first: int, run: str) -> str:
    """Even in a title 부모의 is 부모 and a particle, because 부모 is commoner than 모의. But 청사과 is no 청사."""
    last = bisect_left(words.firsts, first + len(run)) - 1
    cut = words.afters[last] - first if last >= 0 else 0
    if not 0 < cut < len(run) or not tail_kind(run[:cut], run[cut:]):
        return run
    level = bundled_model().nouns.level(words.terms[last])
    return run[:cut] if level >= max(COMMON_LEVEL, _level_across(run, cut) + 1) else run


def _opened_runs(words: Words, *, in_titles: bool) -> list[tuple[int, str]]:
    letters, letter_tags = words.letters, _hangul_tags(words)
    runs: list[tuple[int, str]] = []
    for start, end in _lines(letters):
        if _is_sentence(letters, letter_tags, start, end) != in_titles:
            runs += _runs(letters, letter_tags, start, end, is_title=in_titles)
    return runs


def _lines(letters: Letters) -> list[tuple[int, int]]:
    """The first letter of each line, and the letter after its last."""
    letter_scripts, starts = letters.scripts, letters.line_starts.copy()
    edge = letter_scripts.find(scripts.EDGE)
    while edge >= 0:
        starts.append(edge)
        edge = letter_scripts.find(scripts.EDGE, edge + 1)
    starts.sort()
    return [(starts[line], starts[line + 1]) for line in range(len(starts) - 1) if starts[line + 1] > starts[line]]


def _hangul_tags(words: Words) -> bytearray:
    """For each syllable, the tag of its word, or DROPPED if it is in none."""
    letter_tags = bytearray(words.letters.scripts.translate(_DROPPED_IF_HANGUL))
    for word, tag in enumerate(words.tags):
        for letter in range(words.firsts[word], words.afters[word]):
            if letter_tags[letter] != _NOT_HANGUL:
                letter_tags[letter] = tag
    return letter_tags


def _is_sentence(letters: Letters, letter_tags: bytearray, start: int, end: int) -> bool:
    runs = 0
    for letter in range(start, end):
        if letter_tags[letter] in _GRAMMAR_TAGS and (
            letters.spaces[letter] or letter_tags[letter - 1] not in _GRAMMAR_TAGS
        ):
            runs += 1
            if runs == _GRAMMAR_OF_A_SENTENCE:
                return True
    return False


def _runs(letters: Letters, letter_tags: bytearray, start: int, end: int, *, is_title: bool) -> list[tuple[int, str]]:
    """The first letter and the text of each stretch of a line that is opened. A user's word stays whole."""
    runs, first = [], start
    for letter in range(start, end + 1):
        tag = letter_tags[letter]
        is_opened = tag not in (_NOT_HANGUL, tags.USER_WORD) if is_title else tag == tags.NOUN
        if not is_opened or letters.written_spaces[letter] or (letters.spaces[letter] and not is_title):
            if first < letter:
                runs.append((first, letters.text[first:letter]))
            first = letter if is_opened else letter + 1
    return runs
