"""Fits the bundled space to a corpus: its topics and, if the corpus is large enough, LSA beside it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from sys import intern

import numpy as np

from ..support.errors import InputError
from .bundled import bundled_space, space_fingerprint
from .clusters import MOST_CLUSTERED, cluster_centres, topic_count
from .joined import side_by_side
from .naming import telling_nouns
from .space import ConceptSpace, unit
from .storage import MOST_TOPICS, WORDS_A_TOPIC, Base, FittedConcepts, Topic

# With fewer terms than this, LSA learns only which words share a document.
FEWEST_TERMS_FOR_LSA = 50_000
_LSA_DIMENSIONS = 128
_LONGEST_NAMED = 400


def adapt(texts: Iterable[Sequence[str]]) -> FittedConcepts:
    bundled, lists = bundled_space(), [list(map(intern, terms)) for terms in texts]
    own = _own_space(lists) if sum(map(len, lists)) >= FEWEST_TERMS_FOR_LSA else None
    base = Base("bundled", space_fingerprint(), bundled.dimensions, len(lists))
    if not lists:
        return FittedConcepts(None, [], [], [], base)
    sample = lists[:: len(lists) // MOST_CLUSTERED + 1]
    vectors = unit(side_by_side([part.totals([], sample) for part in (bundled, own) if part]))
    centres = cluster_centres(vectors, topic_count(len(lists), MOST_TOPICS), 0)
    groups = (vectors @ centres.T).argmax(axis=1)
    counts = [Counter[str]() for _ in centres]
    for group, terms in zip(groups.tolist(), sample, strict=True):
        counts[group].update(dict.fromkeys(terms[:_LONGEST_NAMED], 1))
    names = telling_nouns(counts, unit(centres[:, : bundled.dimensions]), WORDS_A_TOPIC)
    shares = (np.bincount(groups, minlength=len(centres)) / len(groups)).tolist()
    return FittedConcepts(own, list(map(Topic, shares, names, strict=True)), [], [], base, centres)


def _own_space(lists: list[list[str]]) -> ConceptSpace | None:
    """None without SciPy, or if the texts share no words."""
    with suppress(ModuleNotFoundError, InputError):
        from .fitting import fit

        if space := fit(lists, "lsa", "contexts", _LSA_DIMENSIONS, 1, 0).space:
            return replace(space, centres=space.centres[:0])
    return None
