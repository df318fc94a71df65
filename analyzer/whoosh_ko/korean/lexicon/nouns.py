"""The nouns of the lexicon: how common each is, and what it is made of."""

from collections.abc import Callable
from itertools import pairwise
from typing import Final, NamedTuple

import marisa_trie

from ...support.memo import remember
from ..text.particles import is_particle

SHORTEST_PART: Final = 2
# A noun's level is the bit length of its count in the corpus.
COMMON_LEVEL: Final = 6
_VERY_COMMON_LEVEL: Final = 8
_LONGEST_PART: Final = 8
_COST_OF_A_PART: Final = 24  # more than any level
_LONGEST_SPLIT_WORD: Final = 40


class Noun:
    def __init__(
        self,
        level: int = 0,
        cuts: tuple[int, ...] = (),
        stems: tuple[tuple[int, int], ...] = (),
        has_particle: bool = False,
    ) -> None:
        self.level = level
        # Where it divides into words of their own: 화재|보험.
        self.cuts = cuts
        # The spans of other words that should find it: 계약 in 계약서.
        self.stems = stems
        # An unlisted word may be a noun and a particle that the tagger missed: 마트랑.
        self.has_particle = has_particle

    def pack(self) -> bytes:
        return bytes([self.level, len(self.cuts), *self.cuts, *(edge for span in self.stems for edge in span)])

    @staticmethod
    def unpack(data: bytes) -> Noun:
        first_stem = 2 + data[1]
        stems = [(data[place], data[place + 1]) for place in range(first_stem, len(data), 2)]
        return Noun(data[0], tuple(data[2:first_stem]), tuple(stems))


_WHOLE: Final = Noun()


class Nouns:
    """Keys are nouns, and productive suffixes with a hyphen before them."""

    def __init__(self, trie: marisa_trie.BytesTrie, learned: dict[str, Noun] | None = None) -> None:
        self._trie, self._learned = trie, learned or {}
        self._parts: dict[str, Noun] = {}
        self._levels: dict[str, int] = {}

    def with_learned(self, learned: dict[str, Noun]) -> Nouns:
        return Nouns(self._trie, learned)

    def get(self, word: str) -> Noun | None:
        if learned := self._learned.get(word):
            return learned if learned.cuts else Noun(learned.level, (), self._guessed_stems(word))
        found = self._trie.get(word)
        return Noun.unpack(found[0]) if found else None

    def level(self, word: str) -> int:
        """-1 for an unknown word."""
        level = self._levels.get(word)
        if level is None:
            found = self._trie.get(word)
            return remember(self._levels, word, found[0][0] if found else COMMON_LEVEL if word in self._learned else -1)
        return level

    def parts(self, word: str) -> Noun | None:
        """None for a word that neither divides nor has a stem."""
        noun = self._parts.get(word)
        if noun is None:
            noun = self.describe(word)
            noun = remember(self._parts, word, noun if noun.cuts or noun.stems or noun.has_particle else _WHOLE)
        return None if noun is _WHOLE else noun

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
        is_common = len(stem) >= SHORTEST_PART and self.level(f"-{word[-1]}") >= 0 and self.level(stem) >= COMMON_LEVEL
        return ((0, len(stem)),) if is_common else ()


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
