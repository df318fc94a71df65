"""Divides a homograph's contexts among its entries in the dictionary.

Any word has subjects and genres, so groups that merely differ are no senses. Each must also resemble its own entry.
"""

from itertools import combinations

import numpy as np

from .space import unit

_ROUNDS = 6
_TEMPERATURE = 0.1
# A context follows its entry, and with this much more weight the other contexts that it resembles.
_FELLOW_WEIGHT = 4.0
_IMAGINED_CONTEXTS = 3
_SIZE_WEIGHT = 0.5
_FEWEST_CONTEXTS = 2
_MARGIN_WEIGHT, _OVERLAP_WEIGHT = 0.8, 2.0
_LEAST_EVIDENCE = 0.62


def entry_labels(contexts: np.ndarray, general: np.ndarray, entries: np.ndarray) -> np.ndarray:
    """A number for each context's sense. `general` has the contexts in the space of `entries` alone."""
    while len(entries) > 1:
        labels = _labels(contexts, general @ entries.T)
        groups = [general[labels == entry] for entry in range(len(entries))]
        doubtful = [entry for entry, group in enumerate(groups) if len(group) < _FEWEST_CONTEXTS]
        if not doubtful:
            means = np.array([group.mean(axis=0) for group in groups])
            pairs = [list(pair) for pair in combinations(range(len(entries)), 2)]
            doubtful = [
                entry for pair in pairs if _evidence(means[pair], entries[pair]) < _LEAST_EVIDENCE for entry in pair
            ]
        if not doubtful:
            return labels
        entries = np.delete(entries, min(doubtful, key=lambda entry: len(groups[entry])), axis=0)
    return np.zeros(len(contexts))


def _labels(contexts: np.ndarray, leanings: np.ndarray) -> np.ndarray:
    """Soft k-means that starts from, and stays tied to, each context's cosines with the entries."""
    own = np.einsum("ij,ij->i", contexts, contexts)[:, None]
    usual = ((contexts @ contexts.sum(axis=0))[:, None] - own) / max(len(contexts) - 1, 1)
    scores = leanings / _TEMPERATURE
    for _ in range(_ROUNDS):
        shares = np.exp(scores - scores.max(axis=1, keepdims=True))
        shares /= shares.sum(axis=1, keepdims=True)
        # A context has no say on itself.
        sizes = shares.sum(axis=0) - shares
        likeness = (contexts @ (contexts.T @ shares) - own * shares - usual * sizes) / (sizes + _IMAGINED_CONTEXTS)
        scores = (leanings + _FELLOW_WEIGHT * likeness) / _TEMPERATURE + _SIZE_WEIGHT * np.log1p(sizes)
    return scores.argmax(axis=1)


def _evidence(means: np.ndarray, entries: np.ndarray) -> float:
    """For two groups: each is close to its own entry, closer than to the other's, and far from the other group."""
    cosines = unit(means) @ entries.T
    margins = cosines.diagonal() - cosines[:, ::-1].diagonal()
    return float(cosines.trace() + _MARGIN_WEIGHT * margins.min() - _OVERLAP_WEIGHT * (means[0] @ means[1]))
