"""Splits compounds into their parts, and stacks each whole on its first part."""

import re
from bisect import bisect_left

from . import tags
from .model import Model
from .nouns import SHORTEST_PART
from .words import Stacked, Words

_NOUN_TAGS = (tags.NOUN, tags.HANJA_NOUN)
_COUNTER_TAGS = (tags.NOUN, tags.BOUND_NOUN, tags.FOREIGN, tags.HANJA_NOUN)
_LONGEST_COUNTER = 2
# s24 and 20kg are two words; a longer mixture such as h1n1 is a name.
_NAME_AND_NUMBER = re.compile(r"([^\W\d]+)\d[\d.]*|(\d[\d.]*)[^\W\d]+[23]?").fullmatch


def find_compounds(words: Words, model: Model) -> None:
    _split_words(words, model)
    _merge_listed(words, model)


def _split_words(words: Words, model: Model) -> None:
    terms, word_tags, describe = words.terms, words.tags, model.describe_noun
    for word, tag in enumerate(word_tags):
        if tag == tags.NOUN or tag == tags.HANJA_NOUN:
            if len(terms[word]) > SHORTEST_PART:
                noun = describe(terms[word])
                if noun.cuts:
                    words.stacked.append(Stacked(word, terms[word], words.firsts[word], words.afters[word]))
                    words.split(word, noun.cuts)
                    noun = describe(terms[word])
                for start, end in noun.stems:
                    first = words.firsts[word]
                    words.stacked.append(Stacked(word, terms[word][start:end], first + start, first + end))
            if tag == tags.HANJA_NOUN:
                _stack_hanja(words, word)
        elif tag >= tags.NUMBER:
            _bind_number(words, word)


def _stack_hanja(words: Words, word: int) -> None:
    written = words.surface(word)[: len(words.terms[word])]
    if written != words.terms[word]:
        words.stacked.append(Stacked(word, written, words.firsts[word], words.afters[word]))


def _bind_number(words: Words, word: int) -> None:
    """Stacks 3월 on the 3 of 3월, so that it is not found in 5월 3일."""
    terms = words.terms
    if not terms[word].isdigit() and (mixed := _NAME_AND_NUMBER(terms[word])):
        name, number = mixed.groups()
        _split_mixed(words, word, len(name or number))
    if not words.follows(word + 1):
        return
    tag, next_tag = words.tags[word : word + 2]
    if (tag == tags.NUMBER and next_tag in _COUNTER_TAGS) or (tag, next_tag) == (tags.FOREIGN, tags.NUMBER):
        is_counter = next_tag != tags.NOUN or len(terms[word + 1]) <= _LONGEST_COUNTER
        pair = terms[word] + terms[word + 1]
        words.stacked.append(Stacked(word, pair, words.firsts[word], words.afters[word + 1], is_counter))


def _split_mixed(words: Words, word: int, cut: int) -> None:
    tail_length = len(words.terms[word]) - cut
    words.split(word, (cut,))
    # Counted from the end, because the number may have lost its commas.
    words.afters[word] = words.firsts[word + 1] = words.afters[word + 1] - tail_length
    words.tags[word + 1] = tags.FOREIGN if words.tags[word] == tags.NUMBER else tags.NUMBER


def _merge_listed(words: Words, model: Model) -> None:
    """Keeps the automaton's matches that cover whole neighbouring nouns."""
    firsts, afters, word_tags = words.firsts, words.afters, words.tags
    word_count = len(firsts)
    for first, after, _ in model.compounds.find_overlapping(words.sounds):
        word = bisect_left(firsts, first)
        if word == word_count or firsts[word] != first or afters[word] >= after:
            continue
        last = word
        while word_tags[last] in _NOUN_TAGS and afters[last] < after and words.follows(last + 1):
            last += 1
        if afters[last] == after and word_tags[last] in _NOUN_TAGS:
            compound = words.sounds[first:after]
            if _may_join(words, word, last, compound, model):
                words.stacked.append(Stacked(word, compound, first, after))


def _may_join(words: Words, word: int, last: int, compound: str, model: Model) -> bool:
    """A lone syllable across a space joins only where writers are known to put one: 사과 즙, not 이 사회."""
    if last > word + 1 or not words.letters.spaces[words.firsts[last]]:
        return True
    cut = len(words.terms[word])
    if SHORTEST_PART <= cut <= len(compound) - SHORTEST_PART:
        return True
    return {(0, cut), (cut, len(compound))} <= {*model.describe_noun(compound).stems}
