"""Groups vectors by their direction: spherical k-means, started as k-means++ is."""

import numpy as np

from .space import unit

MOST_CLUSTERED = 10_000
_ROUNDS = 10
_TRIES_A_CENTRE = 4


def topic_count(texts: int, most: int) -> int:
    return min(max(round((texts / 2) ** 0.5), 2), most)


def cluster_centres(vectors: np.ndarray, count: int, seed: int) -> np.ndarray:
    """At most `count` unit vectors, for vectors of length 1 or 0."""
    centres = _far_apart(vectors, count, np.random.default_rng(seed))
    for _ in range(_ROUNDS):
        sums = np.zeros_like(centres)
        np.add.at(sums, groups := (vectors @ centres.T).argmax(axis=1), vectors)
        centres = unit(sums[np.unique(groups)])
    return centres


def _far_apart(vectors: np.ndarray, count: int, chance: np.random.Generator) -> np.ndarray:
    chosen: list[int] = []
    distances = np.where(vectors.any(axis=1), 2.0, 0.0)
    while len(chosen) < count and distances.sum() > 1e-4:
        tries = chance.choice(len(vectors), _TRIES_A_CENTRE, p=distances / distances.sum())
        remaining = np.minimum(distances, (1 - vectors[tries] @ vectors.T).clip(0))
        best = remaining.sum(axis=1).argmin()
        chosen.append(tries[best])
        distances = remaining[best]
    return vectors[chosen or [0]]
