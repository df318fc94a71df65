"""The words and compounds of one field, as a list that can be looked through quickly."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

import numpy as np
from whoosh.query import Term
from whoosh.searching import Searcher

from ..internals.reading import read_document_counts
from ..korean import jamo
from ..korean.grams import FIRST_WORD_TERM
from .distance import NearWords


class IndexWords:
    """Each view of the words is made on first use."""

    def __init__(self, searcher: Searcher, fieldname: str) -> None:
        self._searcher, self._fieldname = searcher, fieldname
        self.counts: Counter[str] = Counter()  # of the documents that have each
        for reader, _ in searcher.reader().leaf_readers():
            self.counts.update(read_document_counts(reader, fieldname, FIRST_WORD_TERM))
        self._words = sorted(sorted(self.counts), key=self.counts.__getitem__, reverse=True)

    def starting_with(self, typed: str) -> Iterator[str]:
        """The commonest first, as with `with_initials`."""
        return self._with_prefix(self._by_strokes, jamo.strokes(typed))

    def starting_with_initials(self, initials: str) -> Iterator[str]:
        return self._with_prefix(self._by_initials, initials)

    def with_initials(self, initials: str) -> list[str]:
        keys, ranks = self._by_initials
        return [self._words[rank] for rank in ranks[bisect_left(keys, initials) : bisect_left(keys, f"{initials}\0")]]

    def near(self, word: str) -> list[tuple[float, str]]:
        """The words that it may be a typo of, each after its distance."""
        return [(distance, self._words[rank]) for distance, rank in self._near.of(jamo.letters(word))]

    def live(self, words: Iterable[str]) -> Iterator[str]:
        """Whoosh goes on listing the words of deleted documents."""
        if not self._searcher.reader().has_deletions():
            return iter(words)
        return (word for word in words if any(True for _ in Term(self._fieldname, word).docs(self._searcher)))

    def prepare(self) -> None:
        _ = self._by_strokes, self._by_initials, self._near

    @cached_property
    def _by_strokes(self) -> tuple[list[str], np.ndarray]:
        return self._sorted_by(jamo.strokes)

    @cached_property
    def _by_initials(self) -> tuple[list[str], np.ndarray]:
        return self._sorted_by(jamo.initials)

    @cached_property
    def _near(self) -> NearWords:
        return NearWords([*map(jamo.letters, self._words)])

    def _sorted_by(self, key_of: Callable[[str], str]) -> tuple[list[str], np.ndarray]:
        keys = [*map(key_of, self._words)]
        ranks = sorted(range(len(keys)), key=keys.__getitem__)
        return [keys[rank] for rank in ranks], np.array(ranks, np.int32)

    def _with_prefix(self, view: tuple[list[str], np.ndarray], prefix: str) -> Iterator[str]:
        keys, ranks = view
        return map(
            self._words.__getitem__,
            np.sort(ranks[bisect_left(keys, prefix) : bisect_left(keys, f"{prefix}\U0010ffff")]),
        )
