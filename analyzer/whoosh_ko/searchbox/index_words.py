"""The words and compounds of one field, as a list that can be looked through quickly."""

import copy
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from whoosh.searching import Searcher

from ..internals.segment_reader import held_terms, read_document_counts
from ..korean.grams import FIRST_WORD_TERM
from ..korean.text import jamo
from .distance import NearWords


class _SortedView(NamedTuple):
    keys: list[str]
    ranks: np.ndarray  # of each key's word, among the words by how common they are


class IndexWords:
    """Each view of the words is made on first use."""

    def __init__(self, searcher: Searcher, fieldname: str) -> None:
        self._searcher, self._fieldname = searcher, fieldname

    @cached_property
    def counts(self) -> Counter[str]:
        """Of the documents that have each word."""
        counts: Counter[str] = Counter()
        for reader, _ in self._searcher.reader().leaf_readers():
            counts.update(read_document_counts(reader, self._fieldname, FIRST_WORD_TERM))
        return counts

    def for_searcher(self, searcher: Searcher) -> "IndexWords":
        """Shares the lists with another searcher of the same commit."""
        self.prepare()
        twin = copy.copy(self)
        twin._searcher = searcher
        return twin

    def has(self, word: str) -> bool:
        return bool(held_terms(self._searcher.reader(), self._fieldname, [word]))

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
        return list(self._near.of(word))

    def live(self, words: Iterable[str]) -> Iterator[str]:
        """Whoosh goes on listing the words of deleted documents."""
        if not self._searcher.reader().has_deletions():
            return iter(words)
        return filter(self.has, words)

    def prepare(self) -> None:
        _ = self._by_strokes, self._by_initials, self._near

    @cached_property
    def _words(self) -> list[str]:
        return sorted(sorted(self.counts), key=self.counts.__getitem__, reverse=True)

    @cached_property
    def _by_strokes(self) -> _SortedView:
        return self._sorted_by(jamo.strokes)

    @cached_property
    def _by_initials(self) -> _SortedView:
        return self._sorted_by(jamo.initials)

    @cached_property
    def _near(self) -> NearWords:
        return NearWords(list(self.counts))

    def _sorted_by(self, key_of: Callable[[str], str]) -> _SortedView:
        keys = list(map(key_of, self._words))
        ranks = sorted(range(len(keys)), key=keys.__getitem__)
        return _SortedView([keys[rank] for rank in ranks], np.array(ranks, np.int32))

    def _with_prefix(self, view: _SortedView, prefix: str) -> Iterator[str]:
        keys, ranks = view
        return map(
            self._words.__getitem__,
            np.sort(ranks[bisect_left(keys, prefix) : bisect_left(keys, f"{prefix}\U0010ffff")]),
        )
