"""Syllable bigrams that run across spaces, which no spacing can change.

A gram's position is its letter's number times four, plus a flag each for whether a word starts and ends
with it. A word of one syllable gets a gram of its own.
"""

from typing import NamedTuple

import numpy as np

from .blocks import read_blocks
from .inner_words import inner_flags
from .lexicon.word_parts import ENDS_PART, IS_PART, STARTS_PART
from .text import hangul
from .text.letters import Letters
from .text.particles import SOUND_BOUND_PARTICLES
from .text.scripts import HANGUL
from .text.tags import NOUN
from .text.words import Words

STARTS_WORD, ENDS_WORD = 1, 2
LETTER_STEP = 4

_FIRST_SYLLABLE = hangul.CODES.start
_NO_SYLLABLE = len(hangul.CODES)
# Grams share a field with the words. Spelled in control characters, they sort before every word and are
# out of reach of wildcards and spelling suggestions.
_ALPHABET = np.array([*range(1, 9), *range(14, 29)], np.uint8)
_SPELLINGS = _ALPHABET[np.arange(_NO_SYLLABLE + 1)[:, None] // np.array([23**2, 23, 1]) % 23]
_SPELLED = _SPELLINGS.tobytes().decode()
FIRST_WORD_TERM = " "
_IS_BOUND_PARTICLE = np.zeros(hangul.CODES.stop, bool)
_IS_BOUND_PARTICLE[list(map(ord, SOUND_BOUND_PARTICLES))] = True
_HONORIFIC = ord("님")


def gram_term(syllables: str) -> str:
    """The term of one or two syllables."""
    first = ord(syllables[0]) - _FIRST_SYLLABLE
    second = ord(syllables[1]) - _FIRST_SYLLABLE if len(syllables) > 1 else _NO_SYLLABLE
    return _spelled(first) + _spelled(second)


def written_pairs(text: str) -> set[bytes]:
    """The terms of a text's pairs. Unlike all other terms, these are the same under any model."""
    found: set[bytes] = set()
    for letters in read_blocks(text):
        found.update(gram_terms(_pairs(letters)[1]))
    return found


def is_pair(term: bytes) -> bool:
    return len(term) == 6 and term < FIRST_WORD_TERM.encode() and term[3:] != _spelled(_NO_SYLLABLE).encode()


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


class WordEdges(NamedTuple):
    starts: np.ndarray  # for each gap, whether a word may start there
    ends: np.ndarray
    singles: np.ndarray  # for each letter, whether it may be a word alone


def word_edges(words: Words) -> WordEdges:
    """Every plausible edge counts: the writer's, the model's, and the dictionary's inside their words."""
    letters = words.letters
    is_hangul = letters.scripts == HANGUL
    apart = letters.spaces | letters.written_spaces
    apart[1:-1] |= is_hangul[1:] != is_hangul[:-1]
    starts, ends = apart.copy(), apart.copy()
    starts[words.firsts + [term.first for term in words.stacked]] = True
    ends[words.afters + [term.after for term in words.stacked]] = True
    # A name may end in what looks like a particle (최다은이), and may have an honorific after it.
    ends[1:] |= ends[:-1] & ~starts[:-1] & _IS_BOUND_PARTICLE.take(letters.symbols)
    ends[:-1] |= letters.symbols == _HONORIFIC
    flags = inner_flags(words)
    starts[:-1] |= flags & STARTS_PART > 0
    ends[1:] |= flags & ENDS_PART > 0
    singles = (apart[:-1] & apart[1:]) | (flags & IS_PART > 0)
    spans = zip(words.firsts, words.afters, words.tags, strict=True)
    singles[[first for first, after, tag in spans if after - first == 1 and tag == NOUN]] = True
    return WordEdges(starts, ends, singles & is_hangul)


class Grams(NamedTuple):
    """The grams of one code come in the order of the text."""

    codes: np.ndarray
    positions: np.ndarray
    next_position: int  # at which the following block begins


def find_grams(words: Words, first_position: int) -> Grams:
    starts, ends, is_single = word_edges(words)
    pairs, pair_codes = _pairs(words.letters)
    singles = is_single.nonzero()[0]
    syllables = words.letters.symbols[singles].astype(np.int32) - _FIRST_SYLLABLE
    codes = np.concatenate([pair_codes, syllables * (_NO_SYLLABLE + 1) + _NO_SYLLABLE])
    pair_positions = (
        pairs * LETTER_STEP + np.where(starts[pairs], STARTS_WORD, 0) + np.where(ends[pairs + 2], ENDS_WORD, 0)
    )
    positions = np.concatenate([pair_positions, singles * LETTER_STEP + STARTS_WORD + ENDS_WORD])
    return Grams(codes, positions + first_position, first_position + len(words.sounds) * LETTER_STEP)


def _pairs(letters: Letters) -> tuple[np.ndarray, np.ndarray]:
    """The first letter and the code of each two neighbouring syllables."""
    is_hangul = letters.scripts == HANGUL
    firsts = (is_hangul[:-1] & is_hangul[1:]).nonzero()[0]
    syllables = letters.symbols.astype(np.int32) - _FIRST_SYLLABLE
    return firsts, syllables[firsts] * (_NO_SYLLABLE + 1) + syllables[firsts + 1]
