"""Finds the syllables that cannot be grammar, so that the tagger never drops the 뇽 of an unknown 젤라뇽."""

from collections.abc import Iterable

import numpy as np

from whoosh_ko.korean.text import tags

from .examples import LabelledLetters

_SYMBOLS = 1 << 16
_CLOSED_TAGS = [tags.DROPPED, tags.AUXILIARY, tags.BOUND_NOUN, tags.NUMERAL]
_LEAST_COUNT = 30
_RULED_OUT = -1000


def tag_limits(sources: Iterable[LabelledLetters]) -> np.ndarray:
    """What to add to each tag's score, by symbol."""
    counts = np.zeros((tags.PREDICTED_TAGS, _SYMBOLS), int)
    for letters in sources:
        for tag in _CLOSED_TAGS:
            counts[tag] += np.bincount(letters.symbols[letters.tags == tag], minlength=_SYMBOLS)
    limits = np.zeros((_SYMBOLS, tags.PREDICTED_TAGS), np.float32)
    limits[:, _CLOSED_TAGS] = np.where(counts[_CLOSED_TAGS].T < _LEAST_COUNT, _RULED_OUT, 0)
    return limits
