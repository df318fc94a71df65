"""Splits compounds into their parts, and stacks each whole on its first part."""

import re
from bisect import bisect_left, bisect_right
from typing import Final

from .inner_words import stack_miscut_words
from .lexicon.learned_words import Match
from .lexicon.nouns import SHORTEST_PART, Nouns
from .lexicon.user_words import UserWords
from .loaded_model import LoadedModel
from .notations import stack_notations
from .text.tags import BOUND_NOUN, FOREIGN, HANJA_NOUN, NOUN, NUMBER, USER_WORD
from .text.units import UNITS
from .text.words import Term, Words

_SPLITTABLE_TAGS: Final = (NOUN, HANJA_NOUN)
_NOUN_TAGS: Final = (NOUN, HANJA_NOUN, USER_WORD)
_COUNTER_TAGS: Final = (NOUN, BOUND_NOUN, FOREIGN, HANJA_NOUN, USER_WORD)
# s24 and 20kg are two words; a longer mixture such as h1n1 is a name.
_NAME_AND_NUMBER: Final = re.compile(r"([^\W\d]+)[0-9][0-9.]*|([0-9][0-9.]*)[^\W\d]+[23]?")


def find_compounds(words: Words, model: LoadedModel, user_words: UserWords | None = None) -> None:
    extras, learned = model.learned_words.apply(words, model.nouns) if model.learned_words else ([], [])
    if user_words:
        extras += user_words.apply(words, model.nouns)
    _split_words(words, model.nouns)
    for first, after, term in extras:
        words.stacked.append(Term(first, after, bisect_right(words.firsts, first) - 1, term))
    _merge_listed(words, model, _listed_compounds(words, model) + learned)
    stack_miscut_words(words)
    stack_notations(words, model.verbs)
    # A term may have been found in several ways. The first keeps its place.
    if len(words.stacked) > 1:
        words.stacked = list({(term.word, term.text): term for term in reversed(words.stacked)}.values())


def _split_words(words: Words, nouns: Nouns) -> None:
    word = 0
    # A split puts its parts next in line, so that each gets its own stems.
    while word < len(words.tags):
        tag = words.tags[word]
        if tag in _SPLITTABLE_TAGS and len(words.terms[word]) > SHORTEST_PART:
            _split_noun(words, word, nouns)
        if tag == HANJA_NOUN:
            _stack_hanja(words, word)
        elif tag in (NUMBER, FOREIGN):
            _bind_number(words, word)
        word += 1


def _split_noun(words: Words, word: int, nouns: Nouns) -> None:
    term, first = words.terms[word], words.firsts[word]
    noun = nouns.parts(term)
    if noun and noun.has_particle and words.tags[word] == NOUN:
        term = words.terms[word] = term[:-1]
        words.afters[word] -= 1
        noun = nouns.parts(term) or noun
    if noun and noun.cuts:
        words.stacked.append(Term(first, words.afters[word], word, term))
        words.split(word, noun.cuts)
        noun = nouns.parts(words.terms[word])
    if noun is None:
        return
    for start, end in noun.stems:
        stem = Term(first + start, first + end, word, term[start:end])
        words.stacked.append(stem)
        words.required.append(stem)
        if words.tags[word] == HANJA_NOUN:
            words.stacked.append(Term(stem.first, stem.after, word, words.surface(word)[start:end]))


def _stack_hanja(words: Words, word: int) -> None:
    """The word's term is its reading, so its characters are stacked on that."""
    written = words.surface(word)[: len(words.terms[word])]
    if written != words.terms[word]:
        words.stacked.append(Term(words.firsts[word], words.afters[word], word, written))


def _bind_number(words: Words, word: int) -> None:
    """Stacks 3월 on the 3 of 3월, so that it is not found in 5월 3일."""
    terms, tags = words.terms, words.tags
    if not terms[word].isdigit() and (mixed := _NAME_AND_NUMBER.fullmatch(terms[word])):
        name, number = mixed.groups()
        _split_mixed(words, word, len(name or number))
    if words.follows(word + 1):
        next_tag = tags[word + 1]
        if next_tag in _COUNTER_TAGS if tags[word] == NUMBER else next_tag == NUMBER:
            pair = Term(words.firsts[word], words.afters[word + 1], word, terms[word] + terms[word + 1])
            words.stacked.append(pair)
            is_latin_unit = next_tag == FOREIGN and not words.letters.written_spaces[words.firsts[word + 1]]
            if next_tag in (NUMBER, BOUND_NOUN) or is_latin_unit or terms[word + 1] in UNITS:
                words.required.append(pair)


def _split_mixed(words: Words, word: int, cut: int) -> None:
    tail_length = len(words.terms[word]) - cut
    words.split(word, (cut,))
    # Counted from the end, because the number may have lost its commas.
    words.afters[word] = words.firsts[word + 1] = words.afters[word + 1] - tail_length
    words.tags[word + 1] = FOREIGN if words.tags[word] == NUMBER else NUMBER


def _listed_compounds(words: Words, model: LoadedModel) -> list[Match]:
    """Scanning only the runs of several nouns takes half the time that the whole text would."""
    runs, firsts = [], []
    word = 0
    while word < len(words.tags):
        after = word + 1
        while words.tags[after - 1] in _NOUN_TAGS and words.follows(after) and words.tags[after] in _NOUN_TAGS:
            after += 1
        if after > word + 1:
            runs.append(words.sounds[words.firsts[word] : words.afters[after - 1]])
            firsts.append(words.firsts[word])
        word = after
    found: list[Match] = model.compounds.find_overlapping(" ".join(runs)) if runs else []
    matches, run, run_start = [], 0, 0
    # They come in the order of their ends.
    for start, end, number in found:
        while end > run_start + len(runs[run]):
            run, run_start = run + 1, run_start + len(runs[run]) + 1
        matches.append((firsts[run] + start - run_start, firsts[run] + end - run_start, number))
    return matches


def _merge_listed(words: Words, model: LoadedModel, matches: list[Match]) -> None:
    """Keeps the automata's matches that cover whole neighbouring nouns."""
    firsts, afters, tags, sounds = words.firsts, words.afters, words.tags, words.sounds
    for first, after, _ in matches:
        last = word = bisect_left(firsts, first)
        if word == len(firsts) or firsts[word] != first:
            continue
        while afters[last] < after and words.follows(last + 1) and tags[last] in _NOUN_TAGS:
            last += 1
        if last == word or afters[last] != after or tags[last] not in _NOUN_TAGS:
            continue
        compound, cut = sounds[first:after], firsts[last] - first
        is_lone_syllable = last == word + 1 and cut in (1, len(compound) - 1)
        if not is_lone_syllable or not words.letters.spaces[first + cut] or _is_spaced(compound, cut, model):
            words.stacked.append(Term(first, after, word, compound))


def _is_spaced(compound: str, cut: int, model: LoadedModel) -> bool:
    """Whether writers are known to put a space there: 사과 즙 is one word, but 밤 나무 may be two."""
    noun = model.nouns.parts(compound)
    return noun is not None and {(0, cut), (cut, len(compound))} <= set(noun.stems)
