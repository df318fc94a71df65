"""Divides the contexts of a word that no dictionary knows: a mixture of spherical Gaussians, fitted by EM."""

import numpy as np

_MOST_CONTEXTS = 100
_MOST_SENSES = 4
# The variance is fixed, and each mean is drawn towards the word's own by this many imagined contexts. With a
# dozen points in hundreds of dimensions, free parameters would fit any division perfectly.
_VARIANCE = 0.03
_PRIOR_CONTEXTS = 5
_STARTS = 8
_ROUNDS = 12
# What one more sense needs.
_LEAST_GAIN = 7.0  # in the log posterior
_FEWEST_CONTEXTS = 3
# Overlap is the mean cosine between two senses, as a share of that within them. The second is divided by the number of
# contexts and added, for the noise of a small sample.
_MOST_OVERLAP, _OVERLAP_OF_FEW = 0.08, 1.5


def mixture_labels(contexts: np.ndarray) -> np.ndarray:
    """A number for each context's sense. Each context is a unit vector, or zeros."""
    usable = np.flatnonzero(contexts.any(axis=1))
    if not len(usable):
        return np.zeros(len(contexts))
    chosen = contexts[usable[np.linspace(0, len(usable) - 1, min(len(usable), _MOST_CONTEXTS), dtype=int)]]
    means, log_shares = _best_mixture(chosen)
    centred = contexts - chosen.mean(axis=0)
    return (centred @ means.T - (means**2).sum(axis=1) / 2 + _VARIANCE * log_shares).argmax(axis=1)


def _best_mixture(contexts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each sense's mean, measured from the middle, and the logarithm of its share."""
    centred = contexts - contexts.mean(axis=0)
    products = centred @ centred.T
    best, best_score = np.ones((1, len(contexts)), np.float32), 0.0
    for count in range(2, min(_MOST_SENSES, len(contexts) // _FEWEST_CONTEXTS) + 1):
        posteriors, score = _fit(products, count)
        members = np.eye(count, dtype=np.float32)[posteriors.argmax(axis=0)].T
        if score < best_score + _LEAST_GAIN or not _are_distinct(contexts, members):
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


def _are_distinct(contexts: np.ndarray, members: np.ndarray) -> bool:
    sizes = members.sum(axis=1)
    if sizes.min() < _FEWEST_CONTEXTS:
        return False
    sums = members @ contexts
    # A context's cosine with itself is left out.
    cosines = (sums @ sums.T - np.diag(sizes)) / (np.outer(sizes, sizes) - np.diag(sizes))
    within = np.sqrt(cosines.diagonal().clip(0))
    is_apart = cosines <= (_MOST_OVERLAP + _OVERLAP_OF_FEW / len(contexts)) * np.outer(within, within)
    return bool(is_apart[~np.eye(len(sizes), dtype=bool)].all())
