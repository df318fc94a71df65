"""What a concept model holds, to and from bytes."""

from collections.abc import Container, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from ..support.archive import read_archive, write_archive
from .space import ConceptSpace

MOST_TOPICS, WORDS_A_TOPIC = 256, 20
# A model without a base is still written in format 1.
_KIND, _FORMAT = "concept model", 2
_ARRAYS = ("text_counts", "codes", "steps", "weights", "centres")
_OPTION = "option_"


class Topic(NamedTuple):
    """A topic's share of the corpus, and its words with their weights, which in pLSA are probabilities."""

    share: float
    words: list[tuple[str, float]]

    def without_words(self, words: Container[str]) -> Topic:
        """Internal: a copy without these words."""
        return Topic(self.share, [(word, weight) for word, weight in self.words if word not in words])


class Base(NamedTuple):
    """A space that the model names, and does not hold."""

    kind: Literal["bundled", "encoder"]
    fingerprint: str
    dimensions: int
    fitted_texts: int = 0
    probe: Sequence[float] = ()  # by which an encoder is known


class FittedConcepts(NamedTuple):
    space: ConceptSpace | None
    topics: list[Topic]
    singular_values: list[float]
    log_likelihoods: list[float]
    base: Base | None = None
    joined_centres: np.ndarray | None = None  # of a corpus, in the base and the space together


def dump(fitted: FittedConcepts, analyzer_options: Mapping[str, bytes]) -> bytes:
    space, facts = fitted.space, {name: value for name, value in fitted._asdict().items() if value is not None}
    arrays = {_OPTION + name: np.frombuffer(data, np.uint8) for name, data in analyzer_options.items()}
    if space:
        facts["space"] = {"terms": space.terms, "damps_repeats": space.damps_repeats}
        arrays = {name: getattr(space, name) for name in _ARRAYS} | arrays
    if fitted.joined_centres is not None:
        arrays["joined_centres"] = facts.pop("joined_centres")
    return write_archive(_KIND, _FORMAT if fitted.base else 1, facts, arrays)


def load(data: bytes) -> tuple[FittedConcepts, dict[str, bytes]]:
    facts, arrays = read_archive(data, _KIND, _FORMAT)
    space = facts.get("space")
    facts["space"] = space and ConceptSpace(**space | {name: arrays.pop(name) for name in _ARRAYS})
    facts["topics"] = [Topic(share, list(map(tuple, words))) for share, words in facts["topics"]]
    facts["base"] = Base(*facts["base"]) if "base" in facts else None
    facts["joined_centres"] = arrays.pop("joined_centres", None)
    return FittedConcepts(**facts), {name.removeprefix(_OPTION): array.tobytes() for name, array in arrays.items()}
