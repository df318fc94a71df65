"""Splits compounds into their parts, and stacks each whole on its first part."""

import re
from bisect import bisect_left, bisect_right

from .lexicon.learned_words import Match
from .lexicon.nouns import SHORTEST_PART
from .lexicon.user_words import UserWords
from .loaded_model import LoadedModel
from .text.tags import BOUND_NOUN, FOREIGN, HANJA_NOUN, NOUN, NUMBER, USER_WORD
from .text.words import Words

_SPLITTABLE_TAGS = (NOUN, HANJA_NOUN)
_NOUN_TAGS = (NOUN, HANJA_NOUN, USER_WORD)
_COUNTER_TAGS = (NOUN, BOUND_NOUN, FOREIGN, HANJA_NOUN, USER_WORD)
_LONGEST_COUNTER = 2
# s24 and 20kg are two words; a longer mixture such as h1n1 is a name.
_NAME_AND_NUMBER = re.compile(r"([^\W\d]+)[0-9][0-9.]*|([0-9][0-9.]*)[^\W\d]+[23]?")


def find_compounds(words: Words, model: LoadedModel, user_words: UserWords | None = None) -> None:
    extras, learned = model.learned_words.apply(words, model.nouns) if model.learned_words else ([], [])
    if user_words:
        extras += user_words.apply(words, model.nouns)
    _split_words(words, model)
    words.stacked += [(first, -after, bisect_right(words.firsts, first) - 1, term) for first, after, term in extras]
    _merge_listed(words, model, model.compounds.find_overlapping(words.sounds) + learned)
    words.stacked = list(set(words.stacked))


def _split_words(words: Words, model: LoadedModel) -> None:
    terms, parts_of, stack = words.terms, model.nouns.parts, words.stacked.append
    for word, tag in enumerate(words.tags):
        if tag in _SPLITTABLE_TAGS:
            if len(term := terms[word]) > SHORTEST_PART and (noun := parts_of(term)):
                first = words.firsts[word]
                if noun.has_particle and tag == NOUN:
                    term = terms[word] = term[:-1]
                    words.afters[word] -= 1
                    noun = parts_of(term) or noun
                if noun.cuts:
                    stack((first, -words.afters[word], word, term))
                    words.split(word, noun.cuts)
                    noun = parts_of(terms[word])
                for start, end in noun.stems if noun else ():
                    stem = first + start, -first - end, word, term[start:end]
                    stack(stem)
                    words.required.append(stem)
                    if tag == HANJA_NOUN:
                        stack((first + start, -first - end, word, words.surface(word)[start:end]))
            if tag == HANJA_NOUN and (written := words.surface(word)[: len(terms[word])]) != terms[word]:
                stack((words.firsts[word], -words.afters[word], word, written))
        elif NUMBER <= tag <= FOREIGN:
            _bind_number(words, word)


def _bind_number(words: Words, word: int) -> None:
    """Stacks 3월 on the 3 of 3월, so that it is not found in 5월 3일."""
    terms, tags = words.terms, words.tags
    if not terms[word].isdigit() and (mixed := _NAME_AND_NUMBER.fullmatch(terms[word])):
        name, number = mixed.groups()
        _split_mixed(words, word, len(name or number))
    if words.follows(word + 1):
        next_tag = tags[word + 1]
        if next_tag in _COUNTER_TAGS if tags[word] == NUMBER else next_tag == NUMBER:
            pair = words.firsts[word], -words.afters[word + 1], word, terms[word] + terms[word + 1]
            words.stacked.append(pair)
            if next_tag not in _NOUN_TAGS or len(terms[word + 1]) <= _LONGEST_COUNTER:
                words.required.append(pair)


def _split_mixed(words: Words, word: int, cut: int) -> None:
    tail_length = len(words.terms[word]) - cut
    words.split(word, (cut,))
    # Counted from the end, because the number may have lost its commas.
    words.afters[word] = words.firsts[word + 1] = words.afters[word + 1] - tail_length
    words.tags[word + 1] = FOREIGN if words.tags[word] == NUMBER else NUMBER


def _merge_listed(words: Words, model: LoadedModel, matches: list[Match]) -> None:
    """Keeps the automata's matches that cover whole neighbouring nouns."""
    afters, tags, sounds = words.afters, words.tags, words.sounds
    firsts = [*words.firsts, len(sounds)]
    for first, after, _ in matches:
        last = word = bisect_left(firsts, first)
        if firsts[word] == first:
            while firsts[last + 1] == afters[last] < after and tags[last] in _NOUN_TAGS:
                last += 1
            if last > word and afters[last] == after and tags[last] in _NOUN_TAGS:
                compound = sounds[first:after]
                cut = firsts[last] - first
                is_lone_syllable = last == word + 1 and (cut == 1 or cut == len(compound) - 1)
                if not is_lone_syllable or not words.letters.spaces[first + cut] or _is_spaced(compound, cut, model):
                    words.stacked.append((first, -after, word, compound))


def _is_spaced(compound: str, cut: int, model: LoadedModel) -> bool:
    """Whether writers are known to put a space there: 사과 즙 is one word, but 밤 나무 may be two."""
    noun = model.nouns.parts(compound)
    return noun is not None and {(0, cut), (cut, len(compound))} <= set(noun.stems)
