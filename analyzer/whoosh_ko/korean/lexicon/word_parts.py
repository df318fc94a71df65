"""Where a word may start or end inside a run of syllables, by the dictionary alone.

A run is covered with few and common pieces, each a dictionary noun or a lone syllable. Every cover near the best
counts, so 신라면 is both 신라|면 and 신|라면. A dictionary noun opens only where it is built so: 반|바지, not 피|의자.
"""

from typing import Final

from ...support.memo import remember
from .bundled_lists import bundled_list

# The flags of a letter.
STARTS_PART: Final = 1
ENDS_PART: Final = 2
IS_PART: Final = 4
LONGEST_NOUN: Final = 8
_LONGEST_RUN: Final = 64
# A piece costs this less its weight, so few pieces matter more than common ones.
_COST_OF_A_PIECE: Final = 36
_NO_COVER: Final = _COST_OF_A_PIECE * (_LONGEST_RUN + 1)
WEIGHT_OF_A_SYLLABLE: Final = 7
NEAR_THE_BEST: Final = 4
# Before a Sino-Korean noun these say "not": 비급여 is no kind of 급여.
NEGATING: Final = "비불무미"


class Built:
    """How a dictionary noun is built."""

    def __init__(self, weight: int, is_sino_korean: bool, flags: bytes) -> None:
        self.weight = weight  # how likely it is to be meant where its syllables stand
        self.is_sino_korean = is_sino_korean
        self.flags = flags  # one for each syllable

    def pack(self) -> bytes:
        return bytes([self.weight, self.is_sino_korean, *self.flags])


# By their first two syllables, the dictionary's nouns, each with its packed `Built`.
_NOUNS: Final[dict[str, dict[str, bytes]]] = {}
_NO_NOUNS: Final[dict[str, bytes]] = {}
_FLAGS: Final[dict[str, bytes]] = {}
_SPANS: Final[dict[str, tuple[tuple[int, int], ...]]] = {}


def mark_part(flags: bytearray, start: int, end: int, *, is_negated: bool) -> None:
    """A word's first or last syllable must not join its neighbour outside, or 소포도 would hold 포도."""
    if start and not is_negated:
        flags[start] |= (IS_PART if end - start == 1 else 0) | (STARTS_PART if start < len(flags) - 1 else 0)
    if 1 < end < len(flags):
        flags[end - 1] |= ENDS_PART


def is_dictionary_noun(word: str) -> bool:
    return word in bundled_list("parts")


def weight_of(noun: str) -> int:
    """Its level, and more for a long noun. It is -1 for any other word."""
    built = _built(noun)
    return built.weight if built else -1


def part_flags(run: str) -> bytes:
    """The flags of each syllable. The run's own start and end have none."""
    if len(run) > _LONGEST_RUN:
        return bytes(len(run))
    return _FLAGS.get(run) or remember(_FLAGS, run, _flags(run))


def _flags(run: str) -> bytes:
    if whole := _built(run):
        return whole.flags
    flags = bytearray(len(run))
    pieces = _pieces_of_best_covers(run)
    for start, end in pieces:
        is_negated = False
        if built := _built(run[start:end]):
            for place, flag in enumerate(built.flags, start):
                flags[place] |= flag
            is_negated = built.is_sino_korean and run[start - 1] in NEGATING and (start - 1, start) in pieces
        mark_part(flags, start, end, is_negated=is_negated)
    return bytes(flags)


def noun_spans(run: str) -> tuple[tuple[int, int], ...]:
    """The dictionary nouns of two or more syllables that the run plausibly holds, or is."""
    if len(run) > _LONGEST_RUN:
        return ()
    spans = _SPANS.get(run)
    return remember(_SPANS, run, _spans(run)) if spans is None else spans


def _spans(run: str) -> tuple[tuple[int, int], ...]:
    flags, spans = part_flags(run), []
    for start in range(len(run) - 1):
        if not start or flags[start] & STARTS_PART:
            for noun in _nouns_at(run, start):
                if start + len(noun) == len(run) or flags[start + len(noun) - 1] & ENDS_PART:
                    spans.append((start, start + len(noun)))
    return tuple(spans)


def _built(word: str) -> Built | None:
    packed = _nouns_like(word[:2]).get(word) if len(word) > 1 else None
    return Built(packed[0], bool(packed[1]), packed[2:]) if packed else None


def _nouns_at(run: str, start: int) -> list[str]:
    nouns = _nouns_like(run[start : start + 2]) if start < len(run) - 1 else None
    if not nouns:
        return []
    ends = range(start + 2, min(start + LONGEST_NOUN, len(run)) + 1)
    return [run[start:end] for end in ends if run[start:end] in nouns]


def _nouns_like(syllables: str) -> dict[str, bytes]:
    """The trie would be searched anew for each length of each piece."""
    nouns = _NOUNS.get(syllables)
    if nouns is None:
        return remember(_NOUNS, syllables, dict(bundled_list("parts").items(syllables)) or _NO_NOUNS)
    return nouns


def _pieces_of_best_covers(run: str) -> list[tuple[int, int]]:
    pieces = []
    for start in range(len(run)):
        pieces.append((start, start + 1, _COST_OF_A_PIECE - WEIGHT_OF_A_SYLLABLE))
        for noun in _nouns_at(run, start):
            pieces.append((start, start + len(noun), _COST_OF_A_PIECE - weight_of(noun)))
    # By offset, the cost of the best cover up to there, and from there on.
    before, after = [0] + [_NO_COVER] * len(run), [_NO_COVER] * len(run) + [0]
    for start, end, cost in pieces:
        before[end] = min(before[end], before[start] + cost)
    for start, end, cost in reversed(pieces):
        after[start] = min(after[start], cost + after[end])
    most = after[0] + NEAR_THE_BEST
    return [(start, end) for start, end, cost in pieces if before[start] + cost + after[end] <= most]
