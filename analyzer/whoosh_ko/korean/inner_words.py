"""Finds the words that the tagger's one reading may hide, such as the 라면 of 신라면.

In a sentence, the tagger is trusted with particles and verbs, and only its nouns are opened. It knows less about a
title, so there each written word is opened whole.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice

import numpy as np

from .lexicon.nouns import COMMON_LEVEL
from .lexicon.word_parts import LONGEST_NOUN, noun_spans, part_flags, weight_of
from .loaded_model import bundled_model
from .text import scripts, tags
from .text.particles import tail_kind
from .text.words import Term, Words

# A line with this many verbs and runs of particles is a sentence.
_GRAMMAR_OF_A_SENTENCE = 2
# A user's word stays whole.
_GRAMMAR, _NOUN, _USERS, _OTHER = range(4)
_KIND_OF_TAG = np.full(tags.USER_WORD + 1, _OTHER, np.int8)
_KIND_OF_TAG[[*tags.VERB_TAGS, tags.NOUN, tags.USER_WORD]] = _GRAMMAR, _GRAMMAR, _NOUN, _USERS


def inner_flags(words: Words) -> np.ndarray:
    """For each letter, whether a part of a word may start or end with it."""
    letters = words.letters
    is_noun, is_in_title = _nouns_and_titles(words)
    is_opened = is_noun & ~is_in_title
    runs = _runs(words, is_opened, letters.written_spaces[:-1] | letters.spaces[:-1])
    flags = np.zeros(len(is_opened), np.uint8)
    flags[is_opened] = np.frombuffer(b"".join([part_flags(run) for _, run in runs]), np.uint8)
    for first, run in _title_runs(words):
        flags.data[first : first + len(run)] = part_flags(run)
    return flags


def nouns_inside_titles(words: Words) -> list[Term]:
    """The nouns that are not terms yet. A field without grams has no other way to find them."""
    level = bundled_model().nouns.level
    spans = [
        (first + start, first + end)
        for first, run in words.title_runs or ()
        for start, end in noun_spans(run)
        # A rare word of two syllables is mostly an accident.
        if end - start > 2 or len(run) == 2 or level(run[start:end]) >= COMMON_LEVEL
    ]
    if not spans or not words.terms:
        return []
    known = {(first, text) for first, _, _, text in words.terms_with(words.stacked)}
    terms = (words.term_at(first, after, words.letters.text[first:after]) for first, after in spans)
    return [term for term in terms if (term.first, term.text) not in known and words.tags[term.word] != tags.NUMBER]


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
    return max((weight_of(run[start:]) for start, end in noun_spans(run) if start < cut < end == len(run)), default=-1)


def _title_runs(words: Words) -> list[tuple[int, str]]:
    if words.title_runs is None and _is_plainly_a_sentence(words):
        words.title_runs = []
    if words.title_runs is None:
        is_in_title = _nouns_and_titles(words)[1]
        runs = _runs(words, is_in_title, words.letters.written_spaces[:-1]) if is_in_title.any() else ()
        words.title_runs = [(first, _without_particle(words, first, run)) for first, run in runs]
    return words.title_runs


def _is_plainly_a_sentence(words: Words) -> bool:
    """The usual paragraph is one line with several verbs, which shows without any arrays."""
    letters = words.letters
    if letters.line_starts or letters.text.find("\0", 1, -1) >= 0:
        return False
    verbs = (first for first, tag in zip(words.firsts, words.tags, strict=True) if tag in tags.VERB_TAGS)
    return len(list(islice(filter(letters.spaces.item, verbs), _GRAMMAR_OF_A_SENTENCE))) == _GRAMMAR_OF_A_SENTENCE


def _without_particle(words: Words, first: int, run: str) -> str:
    """Even in a title 부모의 is 부모 and a particle, because 부모 is commoner than 모의. But 청사과 is no 청사."""
    last = bisect_left(words.firsts, first + len(run)) - 1
    cut = words.afters[last] - first if last >= 0 else 0
    if not 0 < cut < len(run) or not tail_kind(run[:cut], run[cut:]):
        return run
    level = bundled_model().nouns.level(words.terms[last])
    return run[:cut] if level >= max(COMMON_LEVEL, _level_across(run, cut) + 1) else run


def _nouns_and_titles(words: Words) -> tuple[np.ndarray, np.ndarray]:
    """For each letter, whether it is Hangul in a noun, and whether it is Hangul in a line that is no sentence."""
    letters = words.letters
    steps = np.zeros(len(letters.text), np.int8)
    steps[words.firsts] = word_kinds = _KIND_OF_TAG.take(np.frombuffer(bytes(words.tags), np.uint8))
    steps[words.afters] -= word_kinds
    kinds, is_hangul = steps.cumsum(), letters.scripts == scripts.HANGUL
    is_grammar = is_hangul & (kinds == _GRAMMAR)
    starts_line = letters.scripts == scripts.EDGE
    starts_line[letters.line_starts] = True
    lines = starts_line.cumsum()
    grammar = np.bincount(lines[_starts(is_grammar, letters.spaces[:-1])], minlength=lines[-1] + 1)
    is_in_title = (grammar < _GRAMMAR_OF_A_SENTENCE).take(lines)
    return is_hangul & (kinds == _NOUN), is_hangul & is_in_title & (kinds != _USERS)


def _starts(is_chosen: np.ndarray, is_divided: np.ndarray) -> np.ndarray:
    starts = is_chosen.copy()
    starts[1:] &= is_divided[1:] | ~is_chosen[:-1]
    return starts


def _runs(words: Words, is_chosen: np.ndarray, is_divided: np.ndarray) -> Iterator[tuple[int, str]]:
    """The first letter and the text of each undivided run of chosen letters."""
    starts = _starts(is_chosen, is_divided)
    afters = (is_chosen[:-1] & (starts[1:] | ~is_chosen[1:])).nonzero()[0] + 1
    firsts, text = starts.nonzero()[0].tolist(), words.letters.text
    return zip(firsts, [text[first:after] for first, after in zip(firsts, afters.tolist(), strict=True)], strict=True)
