"""Divides a word's contexts into senses, and names them.

Given enough contexts, any word has subjects and genres. So only a homograph is divided, or a word that is too rare for
us to know.
"""

import re
from collections import Counter
from collections.abc import Container, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..korean.text.hangul import SYLLABLES, as_pattern
from .bundled import bundled_space, homographs
from .entries import entry_labels
from .joined import side_by_side
from .mixtures import mixture_labels
from .naming import telling_nouns
from .space import ConceptSpace, unit

_USES_A_TEXT, _TERMS_AROUND, _CHARACTERS_AROUND = 3, 12, 50
_WORDS_A_SENSE = 5


class Sense(NamedTuple):
    """One sense of a word: the nouns that are typical of it, and the texts or documents that use it."""

    words: list[str]
    members: list[int]


def may_have_senses(word: str) -> bool:
    return word in homographs() or not (SYLLABLES.fullmatch(word) and word in bundled_space().rows)


def text_around(word: str, text: str) -> str:
    """The surroundings of its first uses, in any spacing, or else the start of the text."""
    uses = islice(re.finditer(r"\s*".join(map(as_pattern, word)), text, re.I), _USES_A_TEXT)
    pieces, end = [], 0
    for use in uses:
        start, end = max(use.start() - _CHARACTERS_AROUND, end), use.end() + _CHARACTERS_AROUND
        pieces.append(text[start:end])
    return " ".join(pieces) or text[: 2 * _CHARACTERS_AROUND * _USES_A_TEXT]


def terms_around(own: Container[str], terms: Sequence[str]) -> list[str]:
    """The terms near the word's own, or all of them if it has been taken out already."""
    uses = [place for place, term in enumerate(terms) if term in own][:_USES_A_TEXT]
    near = {place for use in uses for place in range(use - _TERMS_AROUND, use + _TERMS_AROUND + 1)}
    return [term for place, term in enumerate(terms) if term not in own and (place in near or not uses)]


def find_senses(word: str, contexts: list[list[str]], fitted: ConceptSpace | None) -> list[Sense]:
    """The largest sense comes first. `fitted` is a space of the corpus, which adds to the bundled one."""
    general = unit(bundled_space().totals([], contexts))
    vectors = unit(side_by_side([general, fitted.totals([], contexts)])) if fitted else general
    labels = _labels(word, vectors, general)
    groups = [np.flatnonzero(labels == label).tolist() for label in np.unique(labels)]
    counts = [
        Counter(term for place in members for term in dict.fromkeys(contexts[place]) if term not in word)
        for members in groups
    ]
    directions = [unit(general[members].sum(axis=0)) for members in groups]
    names = telling_nouns(counts, np.array(directions), _WORDS_A_SENSE)
    senses = [Sense([noun for noun, _ in nouns], members) for nouns, members in zip(names, groups, strict=True)]
    return sorted(senses, key=lambda sense: (-len(sense.members), sense.members))


def _labels(word: str, vectors: np.ndarray, general: np.ndarray) -> np.ndarray:
    if word in homographs():
        return entry_labels(vectors, general, homographs()[word])
    return mixture_labels(vectors) if may_have_senses(word) else np.zeros(len(vectors))
