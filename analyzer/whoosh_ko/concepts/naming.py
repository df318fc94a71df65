"""Names groups of texts by the nouns that set each apart."""

from collections import Counter
from itertools import islice

import numpy as np

from ..korean.loaded_model import bundled_model
from ..korean.text.hangul import SYLLABLES
from .bundled import bundled_space
from .space import best_distinct

_CANDIDATES = 200
_LEAST_NOUN_LEVEL = 4
# A noun that the space does not place near its group may still be the group's own jargon.
_LEAST_CLOSENESS = 0.1


def telling_nouns(counts: list[Counter[str]], directions: np.ndarray, count: int) -> list[list[tuple[str, float]]]:
    """Takes for each group the number of its texts with each term, and its unit vector in the bundled space."""
    everywhere = Counter[str]()
    for own in counts:
        everywhere.update(own)
    names = []
    for own, direction in zip(counts, directions, strict=True):
        worths = {term: np.log1p(uses) * uses / everywhere[term] for term, uses in own.items()}
        nouns = list(islice(filter(_is_noun, sorted(worths, key=worths.__getitem__, reverse=True)), _CANDIDATES))
        closeness = bundled_space().word_vectors(nouns) @ direction
        scores = closeness.clip(_LEAST_CLOSENESS) * [worths[noun] for noun in nouns]
        names.append(best_distinct(nouns, scores, count))
    return names


def _is_noun(term: str) -> bool:
    if len(term) < 2 or not term[0].isalpha():
        return False
    # Every verb ends so, and the dictionary lists some of those as rare nouns too. It lacks most names.
    is_doubtful = SYLLABLES.fullmatch(term) and (term.endswith("다") or len(term) < 3)
    return not is_doubtful or bundled_model().nouns.level(term) >= _LEAST_NOUN_LEVEL
