"""Hands scores that are already computed to Whoosh's collectors."""

import copy
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Final

import numpy as np
from whoosh.matching import Matcher, ReadTooFar
from whoosh.query.spans import Span

FieldTerm = tuple[str, bytes]
_FIRST_WINDOW: Final = 64


class ArrayMatcher(Matcher):
    """Its quality is each document's own score, so that skipping by quality is exact.

    The scores are asked for only when one is needed, which counting, filtering and sorting never do.
    """

    def __init__(
        self,
        documents: np.ndarray,
        scores: Callable[[], np.ndarray],
        terms: Callable[[], Iterable[tuple[FieldTerm, np.ndarray]]] = tuple,
        spans: Callable[[int], list[Span]] = lambda _: [],
        *,
        may_skip: bool = True,
    ) -> None:
        # A single number is read several times faster through a view.
        self._documents: Any = documents.data
        self._count = len(documents)
        self._make_scores, self._terms, self._spans, self._may_skip = scores, terms, spans, may_skip
        self._scores: Any = None
        self.reset()

    def reset(self) -> None:
        self._place = self._window_end = 0
        self._threshold = 0.0
        # Backwards, the places up to the window's end that score above the threshold.
        self._promising: list[int] = []

    def copy(self) -> ArrayMatcher:
        twin = copy.copy(self)
        twin._promising = self._promising.copy()
        return twin

    def is_active(self) -> bool:
        return self._place < self._count

    def id(self) -> int:
        """Some of Whoosh's matchers still ask after the end."""
        return self._documents[self._place] if self._place < self._count else -1

    def score(self) -> float:
        return (self._scores or self._read_scores())[self._place]

    def weight(self) -> float:
        return self.score()

    def next(self) -> bool:
        if self._place >= self._count:
            raise ReadTooFar
        self._place += 1
        return True

    def skip_to(self, id: int) -> None:
        self._place = bisect_left(self._documents, id, self._place)

    def replace(self, minquality: float = 0) -> Matcher:
        return self

    def all_ids(self) -> Iterator[int]:
        return iter(self._documents[self._place :].tolist())

    def supports(self, astype: str) -> bool:
        return False

    def spans(self) -> list[Span]:
        return self._spans(self.id())

    def supports_block_quality(self) -> bool:
        return self._may_skip

    def max_quality(self) -> float:
        return float(np.max(self._read_scores(), initial=0))

    def block_quality(self) -> float:
        return self.score() if self.is_active() else 0.0

    def skip_to_quality(self, minquality: float) -> int:
        """A collector's threshold rises fast at first, so the scores are searched in windows that grow."""
        start = self._place
        # A collector says 0 until it is full, and then it still wants hits that score 0.
        if minquality <= 0 or start >= self._count:
            return 0
        if minquality < self._threshold:
            self._promising, self._window_end = [], start
        self._threshold, scores = minquality, self._scores or self._read_scores()
        while self._promising or self._window_end < self._count:
            if not self._promising:
                first = max(self._window_end, start)
                self._window_end = min(4 * first + _FIRST_WINDOW, self._count)
                self._promising = ((scores.obj[first : self._window_end] > minquality).nonzero()[0] + first).tolist()
                self._promising.reverse()
            elif self._promising[-1] >= start and scores[self._promising[-1]] > minquality:
                self._place = self._promising[-1]
                return self._place - start
            else:
                self._promising.pop()
        self._place = self._count
        return self._place - start

    def _read_scores(self) -> Any:
        if self._scores is None:
            self._scores = self._make_scores().data
        return self._scores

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
