"""Fits a concept space and its topics by either method."""

from collections.abc import Iterable, Sequence

import numpy as np

from . import lsa, plsa
from .clusters import MOST_CLUSTERED, cluster_centres, topic_count
from .counts import Corpus, read_corpus
from .space import ConceptSpace, quantised, unit
from .storage import MOST_TOPICS, WORDS_A_TOPIC, FittedConcepts, Topic

_MOST_TOPICS = {"lsa": MOST_TOPICS, "plsa": 50}
_PLSA_START_DIMENSIONS = 100
# A model with more numbers than this keeps each in one byte.
_SMALL_MODEL = 1 << 18


def fit(
    texts: Iterable[Sequence[str]], method: str, weighting: str, dimensions: int, topics: int | None, seed: int
) -> FittedConcepts:
    is_raw = weighting == "counts"
    corpus = read_corpus(texts, keeps_singles=is_raw)
    topics = topics or topic_count(len(corpus.edges), _MOST_TOPICS[method])
    if method == "plsa":
        return _by_plsa(corpus, topics, is_raw, seed)
    terms = (lsa.of_counts if is_raw else lsa.of_contexts)(corpus, dimensions, seed)
    centres, groups = _cluster(corpus, terms, topics, seed)
    space = _space(corpus, terms.vectors, terms.weights, is_raw, centres)
    shares = (np.bincount(groups, minlength=len(centres)) / len(groups)).tolist()
    named = [
        Topic(share, space.typical_words(centre, WORDS_A_TOPIC)) for share, centre in zip(shares, centres, strict=True)
    ]
    return FittedConcepts(space, named, terms.singular_values.tolist(), [])


def _by_plsa(corpus: Corpus, topics: int, is_raw: bool, seed: int) -> FittedConcepts:
    # From a random start, EM often merges two topics and splits a third.
    centres, groups = _cluster(corpus, lsa.of_contexts(corpus, _PLSA_START_DIMENSIONS, seed), topics, seed)
    expected, history = plsa.fit_topics(corpus.counts(), groups, len(centres))
    shares = expected.sum(axis=0) / expected.sum()
    vectors = unit(expected / expected.sum(axis=1, keepdims=True) - shares)
    weights = np.ones(len(vectors)) if is_raw else lsa.term_weights(corpus)
    named = [
        Topic(float(share), [(corpus.terms[row], float(chances[row])) for row in (-chances).argsort()[:WORDS_A_TOPIC]])
        for share, chances in zip(shares, (expected / expected.sum(axis=0)).T, strict=True)
    ]
    return FittedConcepts(
        _space(corpus, vectors, weights, is_raw, unit(np.eye(len(shares)) - shares)), named, [], history
    )


def _cluster(corpus: Corpus, terms: lsa.TermVectors, count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The centres of at most `count` groups of texts, and each text's group."""
    texts = lsa.damped(corpus.counts())
    weighted = terms.vectors * terms.weights[:, None]
    sample = unit(texts[np.random.default_rng(seed).permutation(texts.shape[0])[:MOST_CLUSTERED]] @ weighted)
    centres = cluster_centres(sample, count, seed)
    return centres, (texts @ (weighted @ centres.T)).argmax(axis=1)


def _space(corpus: Corpus, vectors: np.ndarray, weights: np.ndarray, is_raw: bool, centres: np.ndarray) -> ConceptSpace:
    codes, steps = quantised(vectors, np.int16 if vectors.size <= _SMALL_MODEL else np.int8)
    counts = corpus.text_counts.astype(np.int32)
    return ConceptSpace(corpus.terms, counts, codes, steps, weights.astype("f"), not is_raw, centres.astype("f"))
