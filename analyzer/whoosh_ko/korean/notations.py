"""Finds what has several notations, and stacks the terms that all of them share.

A query asks for those terms instead of its own words, so 2L finds 2리터, and 2024-03-05 finds 2024년 3월 5일.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from operator import itemgetter

from .codes import SPACED_CODE, edge_pieces, plain_number, read_code, with_unit
from .lexicon.verbs import Verbs
from .text import tags
from .text.hangul import SYLLABLE
from .text.numbers import read_amount
from .text.units import DATE_UNITS, PLAIN_COUNTERS, UNITS
from .text.words import LONGEST_TERM, Notation, Term, Words

_CODE_TAGS = (tags.NUMBER, tags.FOREIGN)
_JOINING_SIGNS = frozenset(["", *"-./+·_&:"])
_LONGEST_SPACED_CODE = 3  # words
_LONGEST_LOOSE_PIECE = 2
_FORMAL_AMOUNT = re.compile("(?:일?금)?([일이삼사오육칠팔구십백천만억]{2,30})원정")
_ROUND_AMOUNT = re.compile("(?=([이삼사오육칠팔구]?[십백천]만))")
_NOT_WORKING = re.compile("안[되돼됨됩될된됐]")
_HAVING = re.compile(f"[없있](?<={SYLLABLE}.)")
_LONGEST_HAD_NOUN = 3


def stack_notations(words: Words, verbs: Verbs) -> None:
    if not words.terms:
        return
    words.notations = [*_numbers_and_codes(words), *_spelled_amounts(words), *_predicates(words, verbs)]
    for first, after, keys, pieces in words.notations:
        term = words.term_at(_start_of_keys(words, first), after, "")
        own = words.terms[term.word : term.word + _LONGEST_SPACED_CODE]
        texts = (text for text in dict.fromkeys(keys + pieces) if text not in own and len(text) <= LONGEST_TERM)
        words.stacked += [Term(first, after, term.word, text) for text in texts]


def _start_of_keys(words: Words, first: int) -> int:
    """The keys of 제750조 start at its digits, so that the letter 제 alone cannot stand in for them."""
    return first + (words.sounds[first] == "제" and words.sounds[first + 1].isdigit())


def in_any_notation(words: Words) -> Words:
    """A query's words, with the keys of each notation in the place of what was typed."""
    notations = [notation for notation in words.notations if notation.keys]
    if not notations:
        return words
    is_replaced = bytearray(len(words.sounds))
    for first, after, _, _ in notations:
        is_replaced[first:after] = [True] * (after - first)
    own = zip(words.firsts, words.afters, words.terms, words.tags, strict=True)
    kept = [word for word in own if not is_replaced[word[0]]]
    keys = [
        (_start_of_keys(words, first), after, key, tags.NUMBER) for first, after, keys, _ in notations for key in keys
    ]
    firsts, afters, terms, word_tags = map(list, zip(*sorted(kept + keys, key=itemgetter(0, 1)), strict=True))
    changed = replace(words, terms=terms, tags=word_tags, firsts=firsts, afters=afters, stacked=[], notations=[])
    stems = (term for term in words.required if not is_replaced[term.first])
    changed.required = [changed.term_at(term.first, term.after, term.text) for term in stems]
    return changed


def _numbers_and_codes(words: Words) -> Iterator[Notation]:
    following, before = 0, ""
    counted: list[Notation] = []
    for word in [word for word, tag in enumerate(words.tags) if tag in _CODE_TAGS]:
        if word < following:
            continue
        following, text = _code_at(words, word)
        first, after = words.firsts[word], words.afters[following - 1]
        head = tail = text
        if not (text.isalpha() or (text.isdigit() and len(text) < 8)):
            yield read_code(text, first, after)
            head, tail = edge_pieces(text)
        if words.follows(word) and words.tags[word - 1] in _CODE_TAGS:
            yield from _across_a_space(before, head, words.firsts[word - 1], words.afters[word])
        before = tail
        if words.tags[following - 1] == tags.NUMBER and tail[0].isdigit():
            counted += _with_counter(words, following - 1, tail, is_alone=tail == text)
    yield from counted
    yield from _counted_in_a_row(words, counted)


def _code_at(words: Words, word: int) -> tuple[int, str]:
    """The word after a code, and the code's text."""
    text, after = words.terms[word], word + 1
    # A date or a phone number may have spaces. Any other code ends at one.
    spaced_text, spaced = text, None
    while after < len(words.terms) and words.tags[after] in _CODE_TAGS:
        gaps = words.afters[after - 1], words.firsts[after]
        sign = words.letters.text[slice(*gaps)]
        if sign not in _JOINING_SIGNS or any(words.letters.written_spaces[gap] for gap in gaps):
            break
        text, after = text + sign + words.terms[after], after + 1
    if after - word < _LONGEST_SPACED_CODE and text[0] in "012":
        for last in range(word + 1, min(word + _LONGEST_SPACED_CODE, len(words.terms))):
            if words.tags[last] != tags.NUMBER:
                break
            spaced_text += (words.letters.text[words.afters[last - 1] : words.firsts[last]] or " ") + words.terms[last]
            spaced = (last + 1, spaced_text) if SPACED_CODE.fullmatch(spaced_text) else spaced
    return spaced or (after, text)


def _across_a_space(left: str, right: str, first: int, after: int) -> Iterator[Notation]:
    """iPhone 15 and 15 Pro are found without their spaces, and so is USB C."""
    if left[0].isdigit() and not right[0].isdigit():
        pair = with_unit(left, right)
        yield Notation(first, after, [pair], []) if right in UNITS else Notation(first, after, [], [pair])
    elif not left[0].isdigit() and (
        right[0].isdigit() or len(right) == 1 or len(left + right) <= 2 * _LONGEST_LOOSE_PIECE
    ):
        yield Notation(first, after, [], [left + right])


def _with_counter(words: Words, word: int, number: str, *, is_alone: bool) -> Iterator[Notation]:
    first, after, text = words.firsts[word], words.afters[word], words.letters.text
    pieces = []
    if text[after] == "%":
        unit, after = "%", after + 1
    elif words.follows(word + 1) and words.tags[word + 1] not in _CODE_TAGS and words.terms[word + 1] in UNITS:
        unit, after = words.terms[word + 1], words.afters[word + 1]
        # The tagger takes the end of 기가 and 년도 for a particle, which it may be.
        if unit + text[after] in UNITS and not words.follows(word + 2):
            pieces, unit, after = [with_unit(number, unit)], unit + text[after], after + 1
    else:
        return
    # The 제 of 제750조 only says that this is an ordinal.
    if is_alone and words.follows(word) and words.terms[word - 1] == "제":
        first -= 1
    # The stock parser ranks by the keys alone, so they keep the words that every notation has.
    own = [plain_number(number), unit] if unit in PLAIN_COUNTERS else []
    if UNITS[unit] in DATE_UNITS:
        own = [plain_number(number)]
    yield Notation(first, after, [with_unit(number, unit), *own], pieces)


def _counted_in_a_row(words: Words, counted: list[Notation]) -> Iterator[Notation]:
    """3월 5일 with its year, and 제7조의2."""
    for left, right in pairwise(counted):
        pair = left.keys[0] + right.keys[0]
        if left.after == right.first and left.keys[0][-1] + right.keys[0][-1] in ("년월", "월일"):
            # 2024년 3월 should also find a text that names the year only once.
            is_key = pair[-1] == "일"
            yield Notation(left.first, right.after, [pair] if is_key else [], [] if is_key else [pair])
    for article in counted:
        if article.keys[0][-1] == "조" and words.letters.text[article.after] == "의":
            branch = words.term_at(article.after + 1, article.after + 1, "").word
            if words.firsts[branch] == article.after + 1 and words.tags[branch] == tags.NUMBER:
                yield Notation(article.first, words.afters[branch], [f"{article.keys[0]}의{words.terms[branch]}"], [])


def _spelled_amounts(words: Words) -> Iterator[Notation]:
    """Those that the tagger misreads: 일금 삼백오십만원정, and 십만, whose 만 may also be a particle."""
    text = words.sounds
    for match in _FORMAL_AMOUNT.finditer(text) if "원정" in text else ():
        digits, is_amount = read_amount([match[1]], 1)
        if is_amount:
            yield Notation(*match.span(), [f"{digits}원"], [digits, "원"])
    for match in _ROUND_AMOUNT.finditer(text) if "십만" in text or "백만" in text or "천만" in text else ():
        digits, is_amount = read_amount([match[1]], 1)
        if is_amount and words.letters.spaces[match.start()] and words.letters.spaces[match.end(1)]:
            yield Notation(*match.span(1), [], [digits])


def _predicates(words: Words, verbs: Verbs) -> Iterator[Notation]:
    """맛없다, 재미있다 and 안되다 are written as one word or as two, with any ending."""
    text, letters = words.sounds, words.letters
    for match in _NOT_WORKING.finditer(text):
        if words.firsts[words.term_at(*match.span(), "").word] == match.start() or letters.spaces[match.start()]:
            yield Notation(*match.span(), ["안되다"], [])
    for match in _HAVING.finditer(text):
        noun_after = match.start() - (text[match.start() - 1] in "이가")
        for first in range(max(noun_after - _LONGEST_HAD_NOUN, 1), noun_after):
            lemma = f"{text[first:noun_after]}{match[0]}다"
            if (letters.spaces[first] or letters.written_spaces[first]) and verbs.is_lemma(lemma):
                is_one_word = noun_after == match.start() and not letters.written_spaces[noun_after]
                yield Notation(first, match.end(), [lemma] if is_one_word else [], [lemma])
