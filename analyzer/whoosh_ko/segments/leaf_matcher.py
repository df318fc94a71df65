"""A term's postings, or a document's vector, for Whoosh's own queries."""

import copy
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from whoosh.formats import Format
from whoosh.matching import LeafMatcher, ReadTooFar
from whoosh.scoring import BaseScorer
from whoosh.util.numeric import byte_to_length

# Whoosh's queries skip this many postings at a time, if none of them can score enough.
_BLOCK = 128


class PostingsMatcher(LeafMatcher):
    def __init__(
        self, ids: Sequence[Any], weights: np.ndarray, value_at: Callable[[int], bytes | None], format: Format
    ) -> None:
        self._ids, self._weights, self._value_at = ids, weights, value_at
        self.format = format
        self.scorer: BaseScorer | None = None
        self._term: tuple[str, bytes] | None = None
        self._place = 0

    def reset(self) -> None:
        self._place = 0

    def copy(self) -> PostingsMatcher:
        return copy.copy(self)

    def is_active(self) -> bool:
        return self._place < len(self._ids)

    def id(self) -> Any:
        """Some of Whoosh's matchers still ask after the end."""
        return self._ids[min(self._place, len(self._ids) - 1)]

    def weight(self) -> float:
        return self._weights.item(self._place)

    def value(self) -> bytes | None:
        return self._value_at(self._place)

    def all_ids(self) -> Iterator[Any]:
        return iter(self._ids[self._place :])

    def next(self) -> bool:
        """True on entering a block."""
        self._place += 1
        return self._place % _BLOCK == 0

    def skip_to(self, id: Any) -> None:
        if not self.is_active():
            raise ReadTooFar
        self._place = bisect_left(self._ids, id, self._place)


class TermMatcher(PostingsMatcher):
    def __init__(
        self,
        term: tuple[str, bytes],
        documents: np.ndarray,
        weights: np.ndarray,
        value_at: Callable[[int], bytes | None],
        format: Format,
        scorer: BaseScorer | None,
        length_bytes: np.ndarray,
    ) -> None:
        super().__init__(documents.data, weights, value_at, format)
        self._term, self.scorer = term, scorer
        self._documents, self._length_bytes = documents, length_bytes
        self._limits: list[tuple[float, int, int]] = []

    def skip_to_quality(self, minquality: float) -> int:
        skipped = 0
        while self.is_active() and self.block_quality() <= minquality:
            self._place += _BLOCK - self._place % _BLOCK
            skipped += 1
        return skipped

    def block_max_weight(self) -> float:
        return self._block_limits()[0]

    def block_min_length(self) -> int:
        return byte_to_length(self._block_limits()[1])

    def block_max_length(self) -> int:
        return byte_to_length(self._block_limits()[2])

    def _block_limits(self) -> tuple[float, int, int]:
        """The greatest weight, and the least and greatest length."""
        if not self._limits:
            starts, lengths = np.arange(0, len(self._ids), _BLOCK), self._length_bytes.take(self._documents)
            limits = [(np.maximum, self._weights), (np.minimum, lengths), (np.maximum, lengths)]
            self._limits = list(zip(*(pick.reduceat(values, starts).tolist() for pick, values in limits), strict=True))
        return self._limits[min(self._place // _BLOCK, len(self._limits) - 1)]
