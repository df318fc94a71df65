"""Array helpers for stretches of equal kind."""

import numpy as np


def latest_where(is_chosen: np.ndarray) -> np.ndarray:
    """For each place, the nearest chosen place at or before it, or 0 if there is none."""
    return np.maximum.accumulate(np.where(is_chosen, np.arange(len(is_chosen)), 0))


def run_starts(values: np.ndarray) -> np.ndarray:
    """Where each stretch of equal values starts."""
    is_start = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=is_start[1:])
    return is_start.nonzero()[0]


def edges_of(sizes: np.ndarray | list[int]) -> np.ndarray:
    """Where stretches of these sizes start when they follow each other, and then where the last one ends."""
    edges = np.zeros(len(sizes) + 1, np.intp)
    np.add.accumulate(sizes, dtype=np.intp, out=edges[1:])
    return edges


def places_in(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Every place of these stretches, one stretch after another."""
    places = (starts + sizes - sizes.cumsum()).repeat(sizes)
    places += np.arange(len(places))
    return places
