"""The space that an index uses: one part or two side by side, and the centres that concept terms stand for."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ..korean.grams import concept_term
from .space import ConceptSpace, unit

_CONCEPTS_A_TEXT = 3
# Of a cosine, where a space that was fitted on the corpus stands beside the bundled one.
_SHARES = (0.6, 0.4)
_SAY_OF_FITTED = 0.5


class Part(Protocol):
    """Each takes a text both as it is written and as its terms."""

    @property
    def dimensions(self) -> int: ...

    def totals(self, texts: Sequence[str], term_lists: Sequence[Sequence[str]]) -> np.ndarray: ...

    def gist(self, text: str, terms: Sequence[str]) -> np.ndarray:
        """A query's unit vector, or zeros."""

    def word_vectors(self, words: Sequence[str]) -> np.ndarray | None:
        """None if it reads only whole texts."""


class Absent(NamedTuple):
    """In the place of a bundled space that another release had. The documents' vectors in it are of no use."""

    dimensions: int

    def totals(self, texts: Sequence[str], term_lists: Sequence[Sequence[str]]) -> np.ndarray:
        return np.zeros((len(term_lists), self.dimensions), np.float32)

    def gist(self, text: str, terms: Sequence[str]) -> np.ndarray:
        return np.zeros(self.dimensions, np.float32)

    def word_vectors(self, words: Sequence[str]) -> np.ndarray:
        return self.totals(words, words)


class Space(NamedTuple):
    parts: Sequence[Part]
    centres: np.ndarray

    @property
    def dimensions(self) -> int:
        return sum(part.dimensions for part in self.parts)

    def totals(self, texts: Sequence[str], term_lists: Sequence[Sequence[str]]) -> np.ndarray:
        return side_by_side([part.totals(texts, term_lists) for part in self.parts])

    def gist(self, text: str, terms: Sequence[str]) -> np.ndarray:
        return side_by_side([part.gist(text, terms) for part in self.parts])

    def word_vectors(self, words: Sequence[str]) -> np.ndarray | None:
        """For ranking. A space that was fitted on the corpus mostly repeats what its words say, so it counts less."""
        weighted = []
        for part, share in zip(self.parts, _SHARES if len(self.parts) > 1 else [1], strict=True):
            if (vectors := part.word_vectors(words)) is None:
                return None
            weighted.append(vectors * (_SAY_OF_FITTED * share**0.5 if type(part) is ConceptSpace else share**-0.5))
        return np.hstack(weighted)

    def concept_terms(self, total: np.ndarray) -> list[str]:
        closeness = self.centres @ total
        nearest = (-closeness).argsort()[:_CONCEPTS_A_TEXT].tolist()
        return [concept_term(number) for number in nearest if closeness[number] > 0]


def side_by_side(parts: list[np.ndarray]) -> np.ndarray:
    if len(parts) == 1:
        return parts[0]
    return np.hstack([unit(part) * share**0.5 for part, share in zip(parts, _SHARES, strict=True)])
