"""Hands scores that are already computed to Whoosh's collectors."""

import copy
from collections.abc import Callable, Iterable, Iterator

import numpy as np
from whoosh.matching import Matcher, ReadTooFar

from .term_scores import Scored

FieldTerm = tuple[str, bytes]


class ArrayMatcher(Matcher):
    """Its quality is each document's own score, so that skipping by quality is exact."""

    def __init__(self, scored: Scored, terms: Callable[[], Iterable[tuple[FieldTerm, np.ndarray]]]) -> None:
        self._documents, self._scores = scored
        self._terms = terms
        self.reset()

    def reset(self) -> None:
        self._place = 0
        self._threshold = 0.0
        self._above_threshold = np.arange(len(self._documents))

    def copy(self) -> "ArrayMatcher":
        return copy.copy(self)

    def is_active(self) -> bool:
        return self._place < len(self._documents)

    def id(self) -> int:
        return self._documents.item(self._place)

    def score(self) -> float:
        return self._scores.item(self._place)

    weight = score

    def next(self) -> bool:
        if not self.is_active():
            raise ReadTooFar
        self._place += 1
        return True

    def skip_to(self, id: int) -> None:
        self._place = max(self._place, int(self._documents.searchsorted(id)))

    def all_ids(self) -> Iterator[int]:
        return iter(self._documents[self._place :].tolist())

    def supports(self, astype: str) -> bool:
        return False

    def supports_block_quality(self) -> bool:
        return True

    def max_quality(self) -> float:
        return float(self._scores.max(initial=0))

    def block_quality(self) -> float:
        return self.score() if self.is_active() else 0.0

    def skip_to_quality(self, minquality: float) -> int:
        start = self._place
        # A collector says 0 until it is full, and then it still wants hits that score 0.
        if minquality > 0 and self.is_active() and self.score() <= minquality:
            above = self._above_threshold if minquality >= self._threshold else np.arange(len(self._documents))
            above = above[above.searchsorted(start) :]
            if minquality != self._threshold:
                above = above[self._scores.take(above) > minquality]
            self._threshold, self._above_threshold = minquality, above
            self._place = int(above[0]) if len(above) else len(self._documents)
        return self._place - start

    def term_matchers(self) -> Iterator[Matcher]:
        return (_TermFollower(self, term, documents) for term, documents in self._terms())

    def matching_terms(self, id: int | None = None) -> Iterator[FieldTerm]:
        if self.is_active() and id in (None, self.id()):
            yield from (follower.term() for follower in self.term_matchers() if follower.is_active())


class _TermFollower(Matcher):
    """For `terms=True`: active while its leader is on a document that holds the term."""

    def __init__(self, leader: ArrayMatcher, term: FieldTerm, documents: np.ndarray) -> None:
        self._leader, self._term, self._documents = leader, term, frozenset(documents.tolist())

    def is_active(self) -> bool:
        return self._leader.is_active() and self._leader.id() in self._documents

    def id(self) -> int:
        return self._leader.id()

    def term(self) -> FieldTerm:
        return self._term
