"""What a concept model holds, to and from bytes."""

from collections.abc import Container, Mapping
from typing import NamedTuple

import numpy as np

from ..support.archive import read_archive, write_archive
from .space import ConceptSpace

_KIND, _FORMAT = "concept model", 1
_ARRAYS = ("text_counts", "codes", "steps", "weights", "centres")
_OPTION = "option_"


class Topic(NamedTuple):
    """A topic's share of the corpus, and its words with pLSA's probabilities or LSA's closeness to the topic."""

    share: float
    words: list[tuple[str, float]]

    def without_words(self, words: Container[str]) -> "Topic":
        """Internal: a copy without these words."""
        return Topic(self.share, [(word, weight) for word, weight in self.words if word not in words])


class FittedConcepts(NamedTuple):
    space: ConceptSpace
    topics: list[Topic]
    singular_values: list[float]
    log_likelihoods: list[float]


def dump(fitted: FittedConcepts, analyzer_options: Mapping[str, bytes]) -> bytes:
    space = fitted.space
    facts = {**fitted._asdict(), "space": {"terms": space.terms, "damps_repeats": space.damps_repeats}}
    options = {_OPTION + name: np.frombuffer(data, np.uint8) for name, data in analyzer_options.items()}
    return write_archive(_KIND, _FORMAT, facts, {name: getattr(space, name) for name in _ARRAYS} | options)


def load(data: bytes) -> tuple[FittedConcepts, dict[str, bytes]]:
    facts, arrays = read_archive(data, _KIND, _FORMAT)
    facts["space"] = ConceptSpace(**facts["space"] | {name: arrays.pop(name) for name in _ARRAYS})
    facts["topics"] = [Topic(share, list(map(tuple, words))) for share, words in facts["topics"]]
    return FittedConcepts(**facts), {name.removeprefix(_OPTION): array.tobytes() for name, array in arrays.items()}
