"""Divides a word's contexts into senses: a mixture of spherical Gaussians in concept space, fitted by EM."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .space import ConceptSpace, unit

MOST_CONTEXTS = 100
_MOST_SENSES = 4
_FEWEST_CONTEXTS = 3
# The variance is fixed, and each mean is drawn towards the word's own by this many imagined contexts. With a
# dozen points in hundreds of dimensions, free parameters would fit any division perfectly.
_VARIANCE = 0.03
_PRIOR_CONTEXTS = 5
# What one more sense must add to the log posterior.
_COST_OF_A_SENSE = 7.0
# Given enough contexts, any word has subjects. Senses also have little in common: the mean cosine between two
# of them is at most this share of that within them, with some allowance for the noise of a small sample.
_MOST_OVERLAP = 0.12
_STARTS = 8
_ROUNDS = 12
_WORDS_A_SENSE = 5


class Sense(NamedTuple):
    """One sense of a word: the words that are typical of it, and the texts or documents that use it."""

    words: list[str]
    members: list[int]


def find_senses(
    space: ConceptSpace, word: str, totals: np.ndarray, may_show: Callable[[str], bool] = bool
) -> list[Sense]:
    """`totals` has each context's vector without the word. The largest sense comes first."""
    contexts = unit(totals)
    usable = np.flatnonzero(contexts.any(axis=1))
    if not len(usable):
        return [Sense([], list(range(len(contexts))))] if len(contexts) else []
    sample = contexts[usable[np.linspace(0, len(usable) - 1, min(len(usable), MOST_CONTEXTS), dtype=int)]]
    middle = sample.mean(axis=0)
    means, log_shares = _best_mixture(sample, middle)
    labels = ((contexts - middle) @ means.T - (means**2).sum(axis=1) / 2 + _VARIANCE * log_shares).argmax(axis=1)
    senses = []
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        direction = unit(contexts[members].mean(axis=0))
        if len(means) > 1:
            # What sets the sense apart names it better than what all senses share.
            direction += unit(means[label])
        typical = space.typical_words(direction, _WORDS_A_SENSE, word, may_show)
        senses.append(Sense([term for term, _ in typical], members.tolist()))
    return sorted(senses, key=lambda sense: (-len(sense.members), sense.members))


def _best_mixture(contexts: np.ndarray, middle: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each sense's mean, measured from `middle`, and the logarithm of its share."""
    centred = contexts - middle
    products = centred @ centred.T
    best, best_score = np.ones((1, len(contexts)), np.float32), 0.0
    for count in range(2, min(_MOST_SENSES, len(contexts) // _FEWEST_CONTEXTS) + 1):
        posteriors, score = _fit(products, count)
        if score < best_score + _COST_OF_A_SENSE or not _are_distinct(contexts, posteriors.argmax(axis=0), count):
            break
        best, best_score = posteriors, score
    sizes = best.sum(axis=1)
    return best @ centred / (sizes + _PRIOR_CONTEXTS)[:, None], np.log(sizes + 1)


def _fit(products: np.ndarray, count: int) -> tuple[np.ndarray, float]:
    """The best of several runs of EM, made side by side. Means are sums of contexts, so dot products suffice."""
    size = len(products)
    posteriors = np.random.default_rng(0).dirichlet([0.5] * count, (_STARTS, size)).astype("f").transpose(0, 2, 1)
    for _ in range(_ROUNDS):
        sizes = posteriors.sum(axis=2, keepdims=True)
        mixes = posteriors / (sizes + _PRIOR_CONTEXTS)
        dots = (mixes.reshape(-1, size) @ products).reshape(mixes.shape) / _VARIANCE
        half_squares = (mixes * dots).sum(axis=2, keepdims=True) / 2
        joint = np.exp(dots + (np.log((sizes + 1) / (size + count)) - half_squares))
        evidence = joint.sum(axis=1, keepdims=True)
        posteriors = joint / evidence
    scores = np.log(evidence).sum(axis=(1, 2)) - _PRIOR_CONTEXTS * half_squares.sum(axis=(1, 2))
    return posteriors[scores.argmax()], float(scores.max())


def _are_distinct(contexts: np.ndarray, labels: np.ndarray, count: int) -> bool:
    members = np.eye(count, dtype=np.float32)[labels].T
    sizes = members.sum(axis=1)
    if sizes.min() < _FEWEST_CONTEXTS:
        return False
    sums = members @ contexts
    # A context's cosine with itself is left out.
    cosines = (sums @ sums.T - np.diag(sizes)) / (np.outer(sizes, sizes) - np.diag(sizes))
    within = np.sqrt(cosines.diagonal().clip(0))
    return bool(
        (cosines <= (_MOST_OVERLAP + 1.5 / len(contexts)) * np.outer(within, within))[~np.eye(count, dtype=bool)].all()
    )
