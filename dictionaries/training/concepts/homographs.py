"""Gives each entry of a homograph a vector, from its Hanja and its definitions."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from whoosh_ko.analysis.chain import KoreanChain
from whoosh_ko.analysis.components import KoreanAnalyzer
from whoosh_ko.concepts.bundled import BundledSpace
from whoosh_ko.concepts.space import unit
from whoosh_ko.korean.text.hangul import SYLLABLES

from ..lexicon_files import HANJA, rows
from .definitions import Definition, Entry, definitions_by_word

_NOUNS = ("명사", "의존 명사")
_PREDICATES = ("동사", "형용사", "보조 동사", "보조 형용사")
_MARKS = re.compile(r"[-^ ]")
_LABEL = re.compile(r"^\(.*?\) ")  # such as (비유적으로)
# A Hanja that few words have says less.
_IMAGINED_WORDS = 3
# An entry's further definitions count less than its best one, and only if they are this close.
_FURTHER_WEIGHT, _LEAST_FURTHER_COSINE = 0.6, 0.25


class _Headword(NamedTuple):
    word: str
    part_of_speech: str
    hanja: str


def entry_vectors(lexicon: Path, definition_lines: Sequence[str], space: BundledSpace) -> dict[str, np.ndarray]:
    """For each noun with several entries, a unit vector for each of them."""
    headwords = sorted(
        _Headword(_MARKS.sub("", word), part_of_speech, "".join(HANJA.findall(origin.split("/")[0])))
        for word, part_of_speech, origin, *_ in rows(lexicon, "krdict")
        if part_of_speech
    )
    origins = defaultdict(list)
    for word, part_of_speech, hanja in headwords:
        if part_of_speech in _NOUNS and SYLLABLES.fullmatch(word):
            origins[word].append(hanja)
    letters, nothing = _hanja_vectors(origins, space), np.zeros(space.dimensions, np.float32)

    def origin_vector(hanja: str) -> np.ndarray:
        return unit(sum((letters.get(letter, nothing) for letter in hanja), nothing))

    chain = KoreanChain(KoreanAnalyzer())
    entries = [
        Entry(
            word,
            part_of_speech in _PREDICATES,
            unit(space.total([word] if word in space.rows else terms)),
            origin_vector(hanja),
        )
        for (word, part_of_speech, hanja), terms in zip(
            headwords, chain.term_lists(headword.word for headword in headwords), strict=True
        )
    ]
    term_lists = chain.term_lists(_LABEL.sub("", line) for line in definition_lines)
    definitions = [
        Definition(terms, line.endswith("다."), unit(space.total(terms)))
        for line, terms in zip(definition_lines, term_lists, strict=True)
    ]
    defined, found = definitions_by_word(entries, definitions), {}
    for word, own in origins.items():
        if len(own) > 1:
            directions = _directions(np.array(list(map(origin_vector, own))), unit(space.total([word])))
            meanings = [definition.vector for definition in defined.get(word, ()) if not definition.is_predicate]
            found[word] = _with_definitions(directions, np.array(meanings)) if meanings else directions
    return found


def _hanja_vectors(origins: dict[str, list[str]], space: BundledSpace) -> dict[str, np.ndarray]:
    """The mean direction of the nouns with one entry that are written with it."""
    holders = defaultdict(list)
    for word, (hanja, *others) in origins.items():
        for letter in () if others else sorted(set(hanja)):
            holders[letter].append(word)
    return {
        letter: space.word_vectors(words).sum(axis=0) / (len(words) + _IMAGINED_WORDS)
        for letter, words in holders.items()
    }


def _directions(origin_vectors: np.ndarray, word_vector: np.ndarray) -> np.ndarray:
    """An entry without Hanja has what the others leave of the word."""
    rest = unit(word_vector - (origin_vectors @ word_vector).clip(0) @ origin_vectors)
    return np.where(origin_vectors.any(axis=1, keepdims=True), origin_vectors, rest)


def _with_definitions(directions: np.ndarray, definitions: np.ndarray) -> np.ndarray:
    sums = np.zeros_like(directions)
    entries, matched = linear_sum_assignment(directions @ definitions.T, maximize=True)
    sums[entries] = definitions[matched]
    first_guesses = unit(directions + sums)
    for definition in np.delete(definitions, matched, axis=0):
        if (cosines := first_guesses @ definition).max() > _LEAST_FURTHER_COSINE:
            sums[cosines.argmax()] += _FURTHER_WEIGHT * definition
    return unit(directions + unit(sums))
