"""Finds syllables as they are written, by the places of their grams."""

from typing import Final

import numpy as np

from ..korean.grams import LETTER_STEP, STARTS_WORD, gram_term
from .document_sets import NO_DOCUMENTS, common
from .executor import Executor
from .term_scores import documents_of, places_among

_FLAGS: Final = LETTER_STEP - 1
# Looking up each document's places is the faster way if the gram has this many times as many.
_FEW_DOCUMENTS: Final = 16


def rarest_gram_count(executor: Executor, field: str, syllables: str) -> int:
    return min([len(executor.term(field, gram).documents) for gram in _grams(syllables)])


def matching_syllables(
    executor: Executor, field: str, syllables: str, among: np.ndarray | None, last_flag: int
) -> np.ndarray:
    """From the start of a word. With `ENDS_WORD` as `last_flag`, to the end of one."""
    grams = _grams(syllables)
    holders = []
    for gram in grams:
        holders.append(executor.term(field, gram).documents)
        if not len(holders[-1]):
            return NO_DOCUMENTS
    rarest_first = sorted(range(len(grams)), key=lambda pair: len(holders[pair]))
    # Places are read only if some document has the two rarest grams.
    candidates = among
    for pair in rarest_first[:2]:
        candidates = common(holders[pair], candidates, executor.size)
    if candidates is None or not len(candidates):
        return NO_DOCUMENTS
    starts = NO_DOCUMENTS
    for pair in rarest_first:
        flags = (STARTS_WORD if pair == 0 else 0) | (last_flag if pair == len(grams) - 1 else 0)
        places = executor.postings.places(field, grams[pair])
        if pair == rarest_first[0]:
            if len(candidates) * _FEW_DOCUMENTS < len(places):
                places = places_among(places, candidates)
            starts = places[places & flags == flags] & ~_FLAGS
            starts -= pair * LETTER_STEP
        else:
            wanted = starts + pair * LETTER_STEP
            found = places.take(places.searchsorted(wanted), mode="clip")
            starts = starts[found & (~_FLAGS | flags) == wanted | flags]
        if not len(starts):
            return NO_DOCUMENTS
    return common(documents_of(starts), among, executor.size)


def _grams(syllables: str) -> list[str]:
    return [gram_term(syllables[place : place + 2]) for place in range(max(len(syllables) - 1, 1))]
