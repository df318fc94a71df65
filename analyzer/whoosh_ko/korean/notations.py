"""Finds what has several notations, and stacks the terms that all of them share.

A query asks for those terms instead of its own words, so 2L finds 2리터, and 2024-03-05 finds 2024년 3월 5일.
"""

import re
from operator import itemgetter
from typing import Final

from .codes import SPACED_CODE, edge_pieces, is_plain, plain_number, read_code, with_unit
from .lexicon.verbs import Verbs
from .text import tags
from .text.hangul import is_syllable
from .text.numbers import read_amount
from .text.units import DATE_UNITS, PLAIN_COUNTERS, UNITS
from .text.words import LONGEST_TERM, Notation, Term, Words

_CODE_TAGS: Final = (tags.NUMBER, tags.FOREIGN)
_JOINING_SIGNS: Final = frozenset(["", *"-./+·_&:"])
_LONGEST_SPACED_CODE: Final = 3  # words
_LONGEST_LOOSE_PIECE: Final = 2
_FORMAL_AMOUNT: Final = re.compile("(?:일?금)?([일이삼사오육칠팔구십백천만억]{2,30})원정")
_BECOMING: Final = "되돼됨됩될된됐"
_SPAN: Final = itemgetter(0, 1)
_LONGEST_HAD_NOUN: Final = 3


def stack_notations(words: Words, verbs: Verbs) -> None:
    if not words.terms:
        return
    words.notations = _numbers_and_codes(words) + _spelled_amounts(words) + _predicates(words, verbs)
    for notation in words.notations:
        word = words.word_near(_start_of_keys(words, notation.first))
        own = words.terms[word : word + _LONGEST_SPACED_CODE]
        for text in notation.keys + notation.pieces:
            if text not in own and len(text) <= LONGEST_TERM:
                words.stacked.append(Term(notation.first, notation.after, word, text))


def _start_of_keys(words: Words, first: int) -> int:
    """The keys of 제750조 start at its digits, so that the letter 제 alone cannot stand in for them."""
    return first + 1 if words.sounds[first] == "제" and words.sounds[first + 1].isdigit() else first


def in_any_notation(words: Words) -> Words:
    """A query's words, with the keys of each notation in the place of what was typed."""
    notations = [notation for notation in words.notations if notation.keys]
    if not notations:
        return words
    is_replaced = bytearray(len(words.sounds))
    keys = []
    for notation in notations:
        for letter in range(notation.first, notation.after):
            is_replaced[letter] = True
        keys += [(_start_of_keys(words, notation.first), notation.after, key, tags.NUMBER) for key in notation.keys]
    kept = [
        (first, words.afters[word], words.terms[word], words.tags[word])
        for word, first in enumerate(words.firsts)
        if not is_replaced[first]
    ]
    changed = words.emptied()
    for first, after, term, tag in sorted(kept + keys, key=_SPAN):
        changed.add(term, tag, first, after)
    stems = [stem for stem in words.required if not is_replaced[stem.first]]
    changed.required = [changed.term_at(stem.first, stem.after, stem.text) for stem in stems]
    return changed


def _numbers_and_codes(words: Words) -> list[Notation]:
    following, before = 0, ""
    found: list[Notation] = []
    counted: list[Notation] = []
    for word, tag in enumerate(words.tags):
        if tag not in _CODE_TAGS or word < following:
            continue
        following, text = _spaced_code_at(words, word) or _code_at(words, word)
        head = tail = text
        if not is_plain(text):
            found.append(read_code(text, words.firsts[word], words.afters[following - 1]))
            head, tail = edge_pieces(text)
        if words.follows(word) and words.tags[word - 1] in _CODE_TAGS:
            found += _across_a_space(before, head, words.firsts[word - 1], words.afters[word])
        before = tail
        if words.tags[following - 1] == tags.NUMBER and tail[0].isdigit():
            counted += _with_counter(words, following - 1, tail, is_alone=tail == text)
    return found + counted + _counted_in_a_row(words, counted)


def _code_at(words: Words, word: int) -> tuple[int, str]:
    """The word after the numbers and Latin words that only signs join, and their text."""
    letters, text, after = words.letters, words.terms[word], word + 1
    while after < len(words.terms) and words.tags[after] in _CODE_TAGS:
        start, end = words.afters[after - 1], words.firsts[after]
        sign = letters.text[start:end]
        if sign not in _JOINING_SIGNS or letters.written_spaces[start] or letters.written_spaces[end]:
            break
        text, after = text + sign + words.terms[after], after + 1
    return after, text


def _spaced_code_at(words: Words, word: int) -> tuple[int, str] | None:
    """As `_code_at`, for a date or a phone number. Any other code ends at a space."""
    text, after = words.terms[word], word + 1
    if text[0] not in "012":
        return None
    found = None
    while after < min(word + _LONGEST_SPACED_CODE, len(words.terms)) and words.tags[after] == tags.NUMBER:
        text += (words.letters.text[words.afters[after - 1] : words.firsts[after]] or " ") + words.terms[after]
        after += 1
        if SPACED_CODE.fullmatch(text):
            found = after, text
    return found if found and _code_at(words, word)[0] - word < _LONGEST_SPACED_CODE else None


def _across_a_space(left: str, right: str, first: int, after: int) -> list[Notation]:
    """iPhone 15 and 15 Pro are found without their spaces, and so is USB C."""
    if left[0].isdigit():
        if right[0].isdigit():
            return []
        pair = with_unit(left, right)
        return [Notation(first, after, [pair], []) if right in UNITS else Notation(first, after, [], [pair])]
    is_loose = right[0].isdigit() or len(right) == 1 or len(left + right) <= 2 * _LONGEST_LOOSE_PIECE
    return [Notation(first, after, [], [left + right])] if is_loose else []


def _with_counter(words: Words, word: int, number: str, *, is_alone: bool) -> list[Notation]:
    first, after, text = words.firsts[word], words.afters[word], words.letters.text
    pieces = []
    if text[after] == "%":
        unit, after = "%", after + 1
    elif words.follows(word + 1) and words.tags[word + 1] not in _CODE_TAGS and words.terms[word + 1] in UNITS:
        unit, after = words.terms[word + 1], words.afters[word + 1]
        # The tagger takes the end of 기가 and 년도 for a particle, which it may be.
        if not words.follows(word + 2) and unit + text[after] in UNITS:
            pieces, unit, after = [with_unit(number, unit)], unit + text[after], after + 1
    else:
        return []
    # The 제 of 제750조 only says that this is an ordinal.
    if is_alone and words.follows(word) and words.terms[word - 1] == "제":
        first -= 1
    # The stock parser ranks by the keys alone, so they keep the words that every notation has.
    keys = [with_unit(number, unit)]
    if UNITS[unit] in DATE_UNITS:
        keys.append(plain_number(number))
    elif unit in PLAIN_COUNTERS:
        keys += [plain_number(number), unit]
    return [Notation(first, after, keys, pieces)]


def _counted_in_a_row(words: Words, counted: list[Notation]) -> list[Notation]:
    """3월 5일 with its year, and 제7조의2."""
    found = []
    for place in range(1, len(counted)):
        left, right = counted[place - 1], counted[place]
        if left.after == right.first and left.keys[0][-1] + right.keys[0][-1] in ("년월", "월일"):
            pair = left.keys[0] + right.keys[0]
            # 2024년 3월 should also find a text that names the year only once.
            is_key = pair.endswith("일")
            found.append(Notation(left.first, right.after, [pair] if is_key else [], [] if is_key else [pair]))
    for article in counted:
        if article.keys[0].endswith("조") and words.letters.text[article.after] == "의":
            branch = words.word_near(article.after + 1)
            if words.firsts[branch] == article.after + 1 and words.tags[branch] == tags.NUMBER:
                key = f"{article.keys[0]}의{words.terms[branch]}"
                found.append(Notation(article.first, words.afters[branch], [key], []))
    return found


def _spelled_amounts(words: Words) -> list[Notation]:
    """Those that the tagger misreads: 일금 삼백오십만원정, and 십만, whose 만 may also be a particle."""
    text, spaces, found = words.sounds, words.letters.spaces, []
    if "원정" in text:
        for match in _FORMAL_AMOUNT.finditer(text):
            digits, is_amount = read_amount([match[1]], 1)
            if is_amount:
                found.append(Notation(match.start(), match.end(), [f"{digits}원"], [digits, "원"]))
    for place in _places_of("만", text):
        if text[place - 1] in "십백천" and spaces[place + 1]:
            has_digit = text[place - 2] in "이삼사오육칠팔구"
            for first in range(place - 2 if has_digit else place - 1, place):
                if spaces[first]:
                    found.append(Notation(first, place + 1, [], [read_amount([text[first : place + 1]], 1)[0]]))
    return found


def _predicates(words: Words, verbs: Verbs) -> list[Notation]:
    """맛없다, 재미있다 and 안되다 are written as one word or as two, with any ending."""
    text, letters, found = words.sounds, words.letters, []
    for place in _places_of("안", text):
        if text[place + 1] in _BECOMING and (letters.spaces[place] or words.firsts[words.word_near(place)] == place):
            found.append(Notation(place, place + 2, ["안되다"], []))
    for place in sorted(_places_of("있", text) + _places_of("없", text)):
        if not is_syllable(text[place - 1]):
            continue
        noun_after = place - 1 if text[place - 1] in "이가" else place
        for first in range(max(noun_after - _LONGEST_HAD_NOUN, 1), noun_after):
            if letters.spaces[first] or letters.written_spaces[first]:
                lemma = f"{text[first:noun_after]}{text[place]}다"
                if verbs.is_lemma(lemma):
                    is_one_word = noun_after == place and not letters.written_spaces[place]
                    found.append(Notation(first, place + 1, [lemma] if is_one_word else [], [lemma]))
    return found


def _places_of(syllable: str, text: str) -> list[int]:
    places, place = [], text.find(syllable)
    while place >= 0:
        places.append(place)
        place = text.find(syllable, place + 1)
    return places
