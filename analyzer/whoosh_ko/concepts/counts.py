"""Turns lists of terms into sparse matrices."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..support.errors import InputError
from ..support.term_numbers import Vocabulary
from .word_pieces import pieces_of

MOST_TERMS = 50_000
FEWEST_TEXTS = 5
# In so few texts, most words that users look for are used once.
_SMALL_CORPUS = 500
# A long text is about many things, so it counts as several.
_LONGEST_PASSAGE = 400


class Corpus(NamedTuple):
    terms: list[str]  # the commonest first
    text_counts: np.ndarray
    tokens: np.ndarray  # every text's terms in order, as rows of `terms`
    edges: np.ndarray  # where each text starts in `tokens`, and where the last ends

    def counts(self) -> sparse.csr_array:
        return _count(self.tokens, self.edges, len(self.terms))

    def windows(self, width: int) -> sparse.csr_array:
        """The counts of each `width` neighbouring terms, in steps of half that."""
        step = width // 2
        each = np.maximum(-(-np.diff(self.edges) // step) - 1, 1)
        starts = self.edges[:-1].repeat(each) + _places(each) * step
        lengths = np.minimum(self.edges[1:].repeat(each) - starts, width)
        tokens = self.tokens.take(starts.repeat(lengths) + _places(lengths))
        return _count(tokens, np.append(0, lengths.cumsum()), len(self.terms))


def read_corpus(texts: Iterable[Sequence[str]], *, keeps_singles: bool) -> Corpus:
    """Keeps the commonest terms, and the texts that have one. Singles are terms that only one text has."""
    vocabulary, lengths = Vocabulary(), [0]

    def numbered(terms: Sequence[str]) -> Iterable[int]:
        passages = len(terms) // _LONGEST_PASSAGE + 1
        lengths.extend((len(terms) + number) // passages for number in range(passages))
        return map(vocabulary.__getitem__, terms)

    tokens = np.fromiter(chain.from_iterable(map(numbered, texts)), np.int32)
    edges = np.cumsum(lengths)
    text_counts = np.bincount(_count(tokens, edges, max(len(vocabulary), 1)).indices)
    fewest_uses = 1 if keeps_singles or len(edges) <= _SMALL_CORPUS else 2
    kept = (-text_counts).argsort(kind="stable")[: min(np.count_nonzero(text_counts >= fewest_uses), MOST_TERMS)]
    rows = np.full(len(vocabulary), -1, np.int32)
    rows[kept] = np.arange(len(kept))
    tokens = rows.take(tokens)
    edges = np.unique(np.append(0, (tokens >= 0).cumsum()).take(edges))
    if len(edges) <= FEWEST_TEXTS or np.count_nonzero(text_counts > 1) < 2:
        raise InputError(
            f"too little text for concepts: they need at least {FEWEST_TEXTS} texts that share words with each other"
        )
    terms = list(vocabulary)
    return Corpus([terms[number] for number in kept], text_counts[kept], tokens[tokens >= 0], edges)


def syllable_counts(terms: list[str]) -> sparse.csr_array:
    lists = list(map(pieces_of, terms))
    vocabulary = Vocabulary()
    parts = np.fromiter(map(vocabulary.__getitem__, chain.from_iterable(lists)), np.int32)
    return _count(parts, np.cumsum([0, *map(len, lists)]), len(vocabulary) + 1)


def _places(lengths: np.ndarray) -> np.ndarray:
    """0, 1, 2 and so on within each run."""
    return np.arange(lengths.sum()) - (lengths.cumsum() - lengths).repeat(lengths)


def _count(tokens: np.ndarray, edges: np.ndarray, terms: int) -> sparse.csr_array:
    ones = np.ones(len(tokens), np.float32)
    matrix = sparse.csr_array((ones, tokens, edges.astype(np.int32)), (len(edges) - 1, terms), copy=True)
    matrix.sum_duplicates()
    return matrix
