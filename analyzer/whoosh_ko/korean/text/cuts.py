"""Cuts a word into pieces. A cut is an offset inside the word: 화재|보험 has one at 2."""

from collections.abc import Sequence
from itertools import accumulate


def spans_at(word: str, cuts: Sequence[int]) -> list[tuple[int, int]]:
    """The start and end of each piece."""
    spans, start = [], 0
    for cut in cuts:
        spans.append((start, cut))
        start = cut
    spans.append((start, len(word)))
    return spans


def pieces_at(word: str, cuts: Sequence[int]) -> list[str]:
    return [word[start:end] for start, end in spans_at(word, cuts)]


def cuts_between(pieces: Sequence[str]) -> tuple[int, ...]:
    return tuple(accumulate(map(len, pieces[:-1])))
