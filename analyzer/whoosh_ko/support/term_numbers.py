"""Numbers terms as they are first seen."""

from collections import defaultdict
from itertools import count

import numpy as np

_BYTES_A_TERM = 200


class Vocabulary(defaultdict):  # type: ignore[type-arg]
    def __init__(self) -> None:
        super().__init__(count().__next__)

    @property
    def memory(self) -> int:
        return len(self) * _BYTES_A_TERM

    def in_order(self) -> tuple[list, np.ndarray]:  # type: ignore[type-arg]
        """The sorted terms, and each number's place among them."""
        terms = sorted(self)
        ranks = np.empty(len(terms), np.int64)
        ranks[np.fromiter(map(self.__getitem__, terms), np.int64, len(terms))] = np.arange(len(terms))
        return terms, ranks
