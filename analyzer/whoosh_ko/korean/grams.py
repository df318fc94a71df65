"""Syllable bigrams that run across spaces, which no spacing can change.

A gram's position is its letter's number times four, plus a flag each for whether a word starts and ends
with it. A word of one syllable gets a gram of its own.
"""

from typing import Final, NamedTuple

import numpy as np

from .blocks import read_blocks
from .inner_words import inner_flags
from .lexicon.word_parts import ENDS_PART, IS_PART, STARTS_PART
from .text import hangul
from .text.particles import SOUND_BOUND_PARTICLES
from .text.scripts import HANGUL, code_points
from .text.tags import NOUN
from .text.words import Words

STARTS_WORD: Final = STARTS_PART
ENDS_WORD: Final = ENDS_PART
LETTER_STEP: Final = 4

_FIRST_SYLLABLE: Final = hangul.CODES.start
_NO_SYLLABLE: Final = len(hangul.CODES)
# Grams share a field with the words. Spelled in control characters, they sort before every word and are
# out of reach of wildcards and spelling suggestions.
_ALPHABET: Final = np.array([*range(1, 9), *range(14, 29)], np.uint8)
_SPELLINGS: Final = _ALPHABET[np.arange(_NO_SYLLABLE + 1)[:, None] // np.array([23**2, 23, 1]) % 23]
_SPELLED: Final = _SPELLINGS.tobytes().decode()
GRAM_SIZE: Final = 6
FIRST_WORD_TERM: Final = " "
_BOUND_PARTICLES: Final = frozenset(map(ord, SOUND_BOUND_PARTICLES))
_HONORIFIC: Final = ord("님")


def gram_term(syllables: str) -> str:
    """The term of one or two syllables."""
    first = ord(syllables[0]) - _FIRST_SYLLABLE
    second = ord(syllables[1]) - _FIRST_SYLLABLE if len(syllables) > 1 else _NO_SYLLABLE
    return _spelled(first) + _spelled(second)


def written_pairs(text: str) -> set[bytes]:
    """The terms of a text's pairs. Unlike all other terms, these are the same under any model."""
    found: set[bytes] = set()
    for letters in read_blocks(text):
        found.update(gram_terms(_pairs(_syllable_numbers(letters.text))[1]))
    return found


def is_pair(term: bytes) -> bool:
    return len(term) == GRAM_SIZE and term < FIRST_WORD_TERM.encode() and term[3:] != _spelled(_NO_SYLLABLE).encode()


def concept_term(number: int) -> str:
    """Out of reach like a gram, and sorted after them all."""
    return "\x1d" + _spelled(number)


def _spelled(number: int) -> str:
    """Three control characters."""
    return _SPELLED[3 * number : 3 * number + 3]


def gram_terms(codes: np.ndarray) -> list[bytes]:
    """`gram_term` for the codes that `find_grams` gives, which sort as their terms do."""
    halves = np.stack(np.divmod(codes, _NO_SYLLABLE + 1), axis=1)
    return _SPELLINGS.take(halves, axis=0).reshape(-1, 6).view("S6").ravel().tolist()


def gram_range(syllables: range) -> tuple[bytes, bytes]:
    """The grams whose first syllable has one of these code points sort from the one term up to the other."""
    first, after = (_spelled(code - _FIRST_SYLLABLE).encode() for code in (syllables.start, syllables.stop))
    return first, after


def gram_syllables(terms: bytes) -> np.ndarray:
    """For grams one after another, the code points of each one's two syllables. A missing one is past the last."""
    digits = _ALPHABET.searchsorted(np.arange(256)).astype(np.int32).take(np.frombuffer(terms, np.uint8)).reshape(-1, 3)
    return ((digits[:, 0] * 23 + digits[:, 1]) * 23 + digits[:, 2] + _FIRST_SYLLABLE).reshape(-1, 2)


def word_edges(words: Words) -> bytearray:
    """For each letter, whether a word may start with it, end with it, or be that syllable alone.

    Every plausible edge counts: the writer's, the model's, and the dictionary's inside their words.
    """
    letters, edges = words.letters, inner_flags(words)
    model_edges = _model_edges(words)
    was_apart, may_be_particle = True, False
    for letter in range(len(edges) - 1):
        is_hangul = letters.scripts[letter] == HANGUL
        is_apart = bool(letters.spaces[letter + 1] or letters.written_spaces[letter + 1])
        is_apart = is_apart or is_hangul != (letters.scripts[letter + 1] == HANGUL)
        flags = model_edges[letter] | (STARTS_PART if was_apart else 0) | (ENDS_PART if is_apart else 0)
        ends_here = flags & ENDS_PART != 0
        # A name may end in what looks like a particle (최다은이), and may have an honorific after it.
        if may_be_particle and not flags & STARTS_PART and ord(letters.text[letter]) in _BOUND_PARTICLES:
            flags |= ENDS_PART
        if ord(letters.text[letter + 1]) == _HONORIFIC:
            flags |= ENDS_PART
        if was_apart and is_apart:
            flags |= IS_PART
        edges[letter] = edges[letter] | flags if is_hangul else 0
        was_apart, may_be_particle = is_apart, ends_here
    return edges


def _model_edges(words: Words) -> bytearray:
    edges = bytearray(len(words.sounds))
    for word, first in enumerate(words.firsts):
        after = words.afters[word]
        edges[first] |= STARTS_PART | (IS_PART if after - first == 1 and words.tags[word] == NOUN else 0)
        edges[after - 1] |= ENDS_PART
    for term in words.stacked:
        edges[term.first] |= STARTS_PART
        edges[term.after - 1] |= ENDS_PART
    return edges


class Grams(NamedTuple):
    """The grams of one code come in the order of the text."""

    codes: np.ndarray
    positions: np.ndarray


def find_grams(text: str, edges: bytes | bytearray) -> Grams:
    """Takes the text and the `word_edges` of a block, or of many blocks one after another."""
    flags, syllables = np.frombuffer(edges, np.uint8), _syllable_numbers(text)
    pairs, pair_codes = _pairs(syllables)
    singles = (flags & IS_PART).nonzero()[0]
    codes = np.concatenate([pair_codes, syllables[singles] * (_NO_SYLLABLE + 1) + _NO_SYLLABLE])
    pair_positions = pairs * LETTER_STEP + (flags[pairs] & STARTS_PART) + (flags[pairs + 1] & ENDS_PART)
    return Grams(codes, np.concatenate([pair_positions, singles * LETTER_STEP + STARTS_WORD + ENDS_WORD]))


def _syllable_numbers(text: str) -> np.ndarray:
    return code_points(text).astype(np.int32) - _FIRST_SYLLABLE


def _pairs(syllables: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first letter and the code of each two neighbouring syllables."""
    is_hangul = (syllables >= 0) & (syllables < _NO_SYLLABLE)
    firsts = (is_hangul[:-1] & is_hangul[1:]).nonzero()[0]
    return firsts, syllables[firsts] * (_NO_SYLLABLE + 1) + syllables[firsts + 1]
