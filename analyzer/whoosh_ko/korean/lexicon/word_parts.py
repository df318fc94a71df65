"""Where a word may start or end inside a run of syllables, by the dictionary alone.

A run is covered with few and common pieces, each a dictionary noun or a lone syllable. Every cover near the best
counts, so 신라면 is both 신라|면 and 신|라면. A dictionary noun opens only where it is built so: 반|바지, not 피|의자.
"""

from functools import lru_cache
from math import inf
from typing import NamedTuple

from .bundled_lists import bundled_list

# The flags of a letter.
STARTS_PART, ENDS_PART, IS_PART = 1, 2, 4
LONGEST_NOUN = 8
_LONGEST_RUN = 64
# A piece costs this less its weight, so few pieces matter more than common ones.
_COST_OF_A_PIECE = 36
WEIGHT_OF_A_SYLLABLE = 7
NEAR_THE_BEST = 4
# Before a Sino-Korean noun these say "not": 비급여 is no kind of 급여.
NEGATING = "비불무미"


class Built(NamedTuple):
    """How a dictionary noun is built."""

    weight: int  # how likely it is to be meant where its syllables stand
    is_sino_korean: bool
    flags: bytes  # one for each syllable

    def pack(self) -> bytes:
        return bytes([self.weight, self.is_sino_korean, *self.flags])


def mark_part(flags: bytearray, start: int, end: int, *, is_negated: bool) -> None:
    """A word's first or last syllable must not join its neighbour outside, or 소포도 would hold 포도."""
    if start and not is_negated:
        flags[start] |= (IS_PART if end - start == 1 else 0) | (STARTS_PART if start < len(flags) - 1 else 0)
    if 1 < end < len(flags):
        flags[end - 1] |= ENDS_PART


def is_dictionary_noun(word: str) -> bool:
    return word in bundled_list("parts")


def weight_of(noun: str) -> int:
    """Its level, and more for a long noun."""
    return bundled_list("parts")[noun][0][0]


def part_flags(run: str) -> bytes:
    """The flags of each syllable. The run's own start and end have none."""
    return _flags(run) if len(run) <= _LONGEST_RUN else bytes(len(run))


@lru_cache(maxsize=1 << 17)
def _flags(run: str) -> bytes:
    if whole := _built(run):
        return whole.flags
    flags = bytearray(len(run))
    pieces = _pieces_of_best_covers(run)
    for start, end in pieces:
        built = _built(run[start:end])
        for place, flag in enumerate(built.flags if built else b"", start):
            flags[place] |= flag
        is_negated = built and built.is_sino_korean and (start - 1, start) in pieces and run[start - 1] in NEGATING
        mark_part(flags, start, end, is_negated=bool(is_negated))
    return bytes(flags)


@lru_cache(maxsize=1 << 15)
def _spans(run: str) -> tuple[tuple[int, int], ...]:
    flags = _flags(run)
    return tuple(
        (start, start + len(noun))
        for start in range(len(run) - 1)
        if not start or flags[start] & STARTS_PART
        for noun in _nouns_at(run, start)
        if start + len(noun) == len(run) or flags[start + len(noun) - 1] & ENDS_PART
    )


def noun_spans(run: str) -> tuple[tuple[int, int], ...]:
    """The dictionary nouns of two or more syllables that the run plausibly holds, or is."""
    return _spans(run) if len(run) <= _LONGEST_RUN else ()


def _built(word: str) -> Built | None:
    found = bundled_list("parts").get(word) if len(word) > 1 else None
    return Built(found[0][0], bool(found[0][1]), found[0][2:]) if found else None


def _nouns_at(run: str, start: int) -> list[str]:
    return bundled_list("parts").prefixes(run[start : start + LONGEST_NOUN])


def _pieces_of_best_covers(run: str) -> set[tuple[int, int]]:
    costs = {}
    for start in range(len(run)):
        costs[start, start + 1] = _COST_OF_A_PIECE - WEIGHT_OF_A_SYLLABLE
        for noun in _nouns_at(run, start):
            costs[start, start + len(noun)] = _COST_OF_A_PIECE - weight_of(noun)
    # By offset, the cost of the best cover up to there, and from there on.
    before, after = [0.0] + [inf] * len(run), [inf] * len(run) + [0.0]
    for (start, end), cost in costs.items():
        before[end] = min(before[end], before[start] + cost)
    for (start, end), cost in reversed(costs.items()):
        after[start] = min(after[start], cost + after[end])
    most = after[0] + NEAR_THE_BEST
    return {(start, end) for (start, end), cost in costs.items() if before[start] + cost + after[end] <= most}
