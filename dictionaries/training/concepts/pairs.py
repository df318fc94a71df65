"""Draws pairs of texts that are about the same thing, from text that has no labels."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from whoosh_ko.support.runs import places_in

_LONGEST_SIDE = 60  # terms
# The shares of the pairs that are two lines near each other, and two halves of a line. The rest are a few words and
# the line that they were taken from.
_NEIGHBOURS, _HALVES = 0.5, 0.15
_FARTHEST_LINE = 2
_MOST_KEYWORDS = 2
# Words that both sides have would solve the task, and teach nothing about the others.
_SHARED_DROPPED = 0.7
# In a batch from one file, the genre says nothing, so the space learns subjects.
_ONE_FILE = 0.5
_FILE_POWER = 0.65


class Lines(NamedTuple):
    """Every line's terms as numbers, one line after another."""

    terms: np.ndarray
    edges: np.ndarray
    documents: np.ndarray  # by line
    file_edges: np.ndarray  # in lines


class _Side(NamedTuple):
    pairs: np.ndarray  # for each term, the pair that it belongs to
    terms: np.ndarray


def batches(lines: Lines, size: int, chance: np.random.Generator) -> Iterator[sparse.csr_array]:
    """The term counts of `size` texts, and below them those of their partners."""
    file_shares = np.diff(lines.edges.take(lines.file_edges)) ** _FILE_POWER
    # A line is drawn by the root of its length.
    worth = np.append(0, np.sqrt(np.diff(lines.edges)).cumsum())
    width = int(lines.terms.max()) + 1
    while True:
        files = chance.choice(
            len(file_shares), 1 if chance.random() < _ONE_FILE else size, p=file_shares / file_shares.sum()
        )
        spots = chance.uniform(worth[lines.file_edges[files]], worth[lines.file_edges[files + 1]], size)
        one, other = _sides(lines, np.unique(worth.searchsorted(spots, "right") - 1), chance)
        is_shared = np.isin(other.pairs * width + other.terms, one.pairs * width + one.terms)
        is_kept = ~is_shared | (chance.random(len(is_shared)) > _SHARED_DROPPED)
        other = _Side(other.pairs[is_kept], other.terms[is_kept])
        whole = np.intersect1d(one.pairs, other.pairs)
        yield sparse.vstack([_counts(side, width)[whole] for side in (one, other)], "csr")


def _sides(lines: Lines, chosen: np.ndarray, chance: np.random.Generator) -> tuple[_Side, _Side]:
    count, kinds = len(chosen), chance.random(len(chosen))
    steps = chance.integers(1, _FARTHEST_LINE + 1, count) * chance.choice([-1, 1], count)
    near = (chosen + steps).clip(0, len(lines.documents) - 1)
    are_neighbours = (kinds < _NEIGHBOURS) & (lines.documents[near] == lines.documents[chosen]) & (near != chosen)
    are_keywords = kinds > _NEIGHBOURS + _HALVES
    (starts, lengths), (near_starts, near_lengths) = _stretches(lines, chosen, chance), _stretches(lines, near, chance)
    # The first side is a stretch of the line, and unless there is a neighbour, the second side is the rest of it.
    own = np.where(are_keywords, np.minimum(chance.integers(1, _MOST_KEYWORDS + 1, count), lengths // 2), lengths // 2)
    own = np.where(are_neighbours, lengths, own)
    before = np.where(
        are_keywords, chance.integers(0, lengths - own + 1), chance.integers(0, 2, count) * (lengths - own)
    )
    rest_starts = np.concatenate([np.where(are_neighbours, near_starts, starts), starts + before + own])
    rest_lengths = np.concatenate([np.where(are_neighbours, near_lengths, before), lengths - before - own])
    numbers = np.arange(count)
    return (
        _Side(numbers.repeat(own), lines.terms.take(places_in(starts + before, own))),
        _Side(np.tile(numbers, 2).repeat(rest_lengths), lines.terms.take(places_in(rest_starts, rest_lengths))),
    )


def _stretches(lines: Lines, chosen: np.ndarray, chance: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    starts, whole = lines.edges[chosen], lines.edges[chosen + 1] - lines.edges[chosen]
    lengths = np.minimum(whole, _LONGEST_SIDE)
    return starts + chance.integers(0, whole - lengths + 1), lengths


def _counts(side: _Side, width: int) -> sparse.csr_array:
    ones = np.ones(len(side.terms), np.float32)
    return sparse.csr_array((ones, (side.pairs, side.terms)), (side.pairs.max() + 1, width))
