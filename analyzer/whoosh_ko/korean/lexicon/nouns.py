"""The nouns of the lexicon: how common each is, and what it is made of."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import marisa_trie

from ..text.particles import is_particle

SHORTEST_PART = 2
# A noun's level is the bit length of its count in the corpus.
COMMON_LEVEL = 6
_VERY_COMMON_LEVEL = 8
_LONGEST_PART = 8
_COST_OF_A_PART = 24  # more than any level
_LONGEST_SPLIT_WORD = 40


class Noun(NamedTuple):
    level: int = 0
    # Where it divides into words of their own: 화재|보험.
    cuts: tuple[int, ...] = ()
    # The spans of other words that should find it: 계약 in 계약서.
    stems: tuple[tuple[int, int], ...] = ()
    # An unlisted word may be a noun and a particle that the tagger missed: 마트랑.
    has_particle: bool = False

    def pack(self) -> bytes:
        return bytes([self.level, len(self.cuts), *self.cuts, *(edge for span in self.stems for edge in span)])

    @classmethod
    def unpack(cls, data: bytes) -> "Noun":
        stems = data[2 + data[1] :]
        return cls(data[0], tuple(data[2 : 2 + data[1]]), tuple(zip(stems[::2], stems[1::2], strict=True)))


class Nouns:
    """Keys are nouns, and productive suffixes with a hyphen before them."""

    def __init__(self, trie: marisa_trie.BytesTrie, learned: Mapping[str, Noun] | None = None) -> None:
        self._trie, self._learned = trie, learned or {}
        self.parts = lru_cache(maxsize=1 << 17)(self._parts)

    def with_learned(self, learned: Mapping[str, Noun]) -> "Nouns":
        return Nouns(self._trie, learned)

    def get(self, word: str) -> Noun | None:
        if learned := self._learned.get(word):
            return learned if learned.cuts else learned._replace(stems=self._guessed_stems(word))
        found = self._trie.get(word)
        return Noun.unpack(found[0]) if found else None

    def level(self, word: str) -> int:
        """-1 for an unknown word."""
        found = self._trie.get(word)
        return found[0][0] if found else COMMON_LEVEL if word in self._learned else -1

    def _parts(self, word: str) -> Noun | None:
        """None for a word that neither divides nor has a stem."""
        noun = self.describe(word)
        return noun if noun.cuts or noun.stems or noun.has_particle else None

    def describe(self, word: str) -> Noun:
        """The word's entry, or a guess from the common nouns inside it."""
        if listed := self.get(word):
            return listed
        if len(word) > SHORTEST_PART and is_particle(word[:-1], word[-1]):
            # A name may end the same way (김지은), so a short noun must be common.
            is_short = len(word) == SHORTEST_PART + 1
            if self.level(word[:-1]) >= (_VERY_COMMON_LEVEL if is_short else 1):
                return Noun(has_particle=True)
        cuts = cover_with_nouns(word, self.level)
        if cuts and not ends_in_suffix(word, cuts, self.level):
            return Noun(cuts=cuts)
        return Noun(stems=self._guessed_stems(word))

    def _guessed_stems(self, word: str) -> tuple[tuple[int, int], ...]:
        stem = word[:-1]
        has_suffix = len(stem) >= SHORTEST_PART and f"-{word[-1]}" in self._trie and self.level(stem) >= COMMON_LEVEL
        return ((0, len(stem)),) if has_suffix else ()


def ends_in_suffix(word: str, cuts: tuple[int, ...], level_of: Callable[[str], int]) -> bool:
    """Whether four syllables read better as three and one than as two and two: 러시아산, not 러시|아산."""
    if len(word) != 2 * SHORTEST_PART:
        return False
    rarer_part = min(level_of(word[: cuts[0]]), level_of(word[cuts[0] :]))
    return level_of(word[:-1]) >= max(COMMON_LEVEL, rarer_part - 2)


class _Cover(NamedTuple):
    cost: int
    starts: tuple[int, ...]  # of its nouns


def cover_with_nouns(word: str, level_of: Callable[[str], int]) -> tuple[int, ...]:
    """Cuts a word into the fewest and commonest nouns. An unknown name may stand before a long one."""
    if not 2 * SHORTEST_PART <= len(word) <= _LONGEST_SPLIT_WORD:
        return ()
    # By offset, the best cover of the word from there to its end.
    best = {len(word): _Cover(0, ())}
    for end in range(len(word), SHORTEST_PART - 1, -1):
        if end not in best:
            continue
        rest = best[end]
        for start in range(max(end - _LONGEST_PART, 0), end - SHORTEST_PART + 1):
            level = -1 if start == 1 or end - start == len(word) else level_of(word[start:end])
            # Short words turn up inside others by chance, so they must be common.
            if level >= (COMMON_LEVEL if end - start == SHORTEST_PART else 2):
                candidate = _Cover(rest.cost + _COST_OF_A_PART - level, (start, *rest.starts))
                best[start] = min(best.get(start, candidate), candidate)
    if 0 in best:
        return best[0].starts[1:]
    tails = [cover.starts for cover in best.values() if cover.starts and _is_telling(word, cover.starts, level_of)]
    return min(tails, default=())


def _is_telling(word: str, cuts: tuple[int, ...], level_of: Callable[[str], int]) -> bool:
    start, end = next(pairwise([*cuts, len(word)]))
    return end - start > SHORTEST_PART and level_of(word[start:end]) >= COMMON_LEVEL
