"""The syllables of a word and their pairs, which carry much of its meaning, as 차 does in 자동차 and 승용차."""

from itertools import pairwise

from ..korean.text.hangul import SYLLABLES


def pieces_of(term: str) -> list[str]:
    """Without a verb's 다. Only Hangul has any."""
    stem = term.removesuffix("다") if SYLLABLES.fullmatch(term) else ""
    return [*stem, *map("".join, pairwise(stem))]
