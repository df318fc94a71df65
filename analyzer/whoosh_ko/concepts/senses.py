"""Divides a word's contexts into senses: a mixture of spherical Gaussians in concept space, fitted by EM.

Given enough contexts, any word has subjects and genres. So only a homograph is divided, or a word that is too rare for
us to know, and the more contexts there are, the more the division must follow the meanings of the word's Hanja.
"""

import re
from collections import Counter
from collections.abc import Container, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..korean.text.hangul import SYLLABLES, as_pattern
from .bundled import bundled_space, homographs
from .joined import side_by_side
from .naming import telling_nouns
from .space import ConceptSpace, unit

MOST_CONTEXTS = 100
_MOST_SENSES = 4
_USES_A_TEXT, _TERMS_AROUND, _CHARACTERS_AROUND = 3, 12, 50
# The variance is fixed, and each mean is drawn towards the word's own by this many imagined contexts. With a
# dozen points in hundreds of dimensions, free parameters would fit any division perfectly.
_VARIANCE = 0.03
_PRIOR_CONTEXTS = 5
_STARTS = 8
_ROUNDS = 12
_WORDS_A_SENSE = 5


class _Demands(NamedTuple):
    """What one more sense needs. Overlap is the mean cosine between two senses, as a share of that within them."""

    gain: float  # in the log posterior
    contexts: int
    overlap: float
    overlap_of_few: float  # over the number of contexts, for the noise of a small sample
    overlap_by_origin: float  # times how far the senses part along the meanings of their Hanja


_OF_A_HOMOGRAPH = _Demands(1.0, 2, -0.35, 6.5, 3.0)
_OF_AN_UNKNOWN_WORD = _Demands(7.0, 3, 0.08, 1.5, 0.0)
_MOST_OVERLAP = 0.48


class Sense(NamedTuple):
    """One sense of a word: the nouns that are typical of it, and the texts or documents that use it."""

    words: list[str]
    members: list[int]


def may_have_senses(word: str) -> bool:
    return word in homographs().origins or not (SYLLABLES.fullmatch(word) and word in bundled_space().rows)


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
    labels = _labels(word, vectors, general) if may_have_senses(word) else np.zeros(len(contexts))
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
    usable = np.flatnonzero(vectors.any(axis=1))
    if not len(usable):
        return np.zeros(len(vectors))
    chosen = usable[np.linspace(0, len(usable) - 1, min(len(usable), MOST_CONTEXTS), dtype=int)]
    middle = vectors[chosen].mean(axis=0)
    means, log_shares = _best_mixture(word, vectors[chosen], general[chosen] @ _entry_directions(word).T)
    return ((vectors - middle) @ means.T - (means**2).sum(axis=1) / 2 + _VARIANCE * log_shares).argmax(axis=1)


def _entry_directions(word: str) -> np.ndarray:
    """For each of its entries, where its Hanja point. An entry without any has what those leave of the word."""
    space, known = bundled_space(), homographs()
    nothing = np.zeros(space.dimensions, np.float32)
    sums = [sum((known.hanja.get(letter, 0) for letter in origin), nothing) for origin in known.origins.get(word, [""])]
    directions, own = unit(np.array(sums)), unit(space.total([word]))
    rest = unit(own - (directions @ own).clip(0) @ directions)
    return np.where(directions.any(axis=1, keepdims=True), directions, rest)


def _best_mixture(word: str, contexts: np.ndarray, leanings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each sense's mean, measured from the middle, and the logarithm of its share.

    `leanings` has each context's cosine with each of the word's entries.
    """
    entries = len(homographs().origins.get(word, ()))
    demands = _OF_A_HOMOGRAPH if entries else _OF_AN_UNKNOWN_WORD
    centred = contexts - contexts.mean(axis=0)
    products = centred @ centred.T
    best, best_score = np.ones((1, len(contexts)), np.float32), 0.0
    for count in range(2, min(entries or _MOST_SENSES, _MOST_SENSES, len(contexts) // 3) + 1):
        posteriors, score = _fit(products, count)
        members = np.eye(count, dtype=np.float32)[posteriors.argmax(axis=0)].T
        if score < best_score + demands.gain or not _are_distinct(contexts, members, leanings, demands):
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


def _are_distinct(contexts: np.ndarray, members: np.ndarray, leanings: np.ndarray, demands: _Demands) -> bool:
    sizes = members.sum(axis=1)
    if sizes.min() < demands.contexts:
        return False
    sums = members @ contexts
    # A context's cosine with itself is left out.
    cosines = (sums @ sums.T - np.diag(sizes)) / (np.outer(sizes, sizes) - np.diag(sizes))
    within = np.sqrt(cosines.diagonal().clip(0))
    means = members @ leanings / sizes[:, None]
    parting = np.ptp(means[:, None] - means, axis=2)
    # Between two native words, the origins cannot tell, so the contexts must.
    least = demands.overlap if np.ptp(leanings, axis=1).any() else _OF_AN_UNKNOWN_WORD.overlap
    allowed = least + demands.overlap_of_few / len(contexts) + demands.overlap_by_origin * parting
    is_apart = cosines <= np.minimum(allowed, _MOST_OVERLAP) * np.outer(within, within)
    return bool(is_apart[~np.eye(len(sizes), dtype=bool)].all())
