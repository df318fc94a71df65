"""Finds each headword's definitions in a list that has the dictionary's order, but no headwords."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from whoosh_ko.support.runs import run_starts

_BEAM = 150  # entries on either side of the best one so far
# In units of a cosine. The next definition stays with its entry, goes to the next one, or skips one or two.
_MOVE_COSTS = np.array([0.15, 0, 0.4, 0.7])
_WRONG_CLASS_COST = 0.5
# A definition avoids its own headword.
_CIRCULAR_COST = 0.6


class Entry(NamedTuple):
    word: str
    is_predicate: bool
    vector: np.ndarray  # of the word
    origin_vector: np.ndarray  # of its Hanja


class Definition(NamedTuple):
    terms: list[str]
    is_predicate: bool
    vector: np.ndarray


def definitions_by_word(entries: list[Entry], definitions: list[Definition]) -> dict[str, list[Definition]]:
    """`entries` are sorted by word. It takes the best path through both lists (Viterbi), within a beam."""
    fits, reach = _fitting(entries), len(_MOVE_COSTS)
    # Entry n is at n + reach, so that the path can start before the first.
    scores = np.full(len(entries) + reach, -np.inf)
    scores[reach - 1], moves = 0, []
    for definition in definitions:
        best = int(scores.argmax()) - reach
        first, after = max(best - _BEAM, 0), min(best + _BEAM, len(entries))
        ways = np.stack([scores[first + reach - move : after + reach - move] for move in range(reach)])
        ways -= _MOVE_COSTS[:, None]
        scores.fill(-np.inf)
        scores[first + reach : after + reach] = ways.max(axis=0) + fits(definition, slice(first, after))
        moves.append((first, ways.argmax(axis=0).astype(np.int8)))
    found, place = defaultdict[str, list[Definition]](list), int(scores.argmax()) - reach
    for definition, (first, own) in zip(reversed(definitions), reversed(moves), strict=True):
        found[entries[place].word].insert(0, definition)
        place -= int(own[place - first])
    return dict(found)


def _fitting(entries: list[Entry]) -> Callable[[Definition, slice], np.ndarray]:
    """A homograph's entries may be in another order than its definitions, so each takes the best of them all."""
    words, is_predicate, vectors, origin_vectors = map(np.array, zip(*entries, strict=True))
    numbers, counts = np.unique(words, return_inverse=True)[1], Counter(words.tolist())
    origin_vectors[[counts[word] == 1 for word in words.tolist()]] = 0

    def fits(definition: Definition, some: slice) -> np.ndarray:
        firsts, own = run_starts(numbers[some]), numbers[some] - numbers[some.start]
        cosines = np.maximum(vectors[some] @ definition.vector, origin_vectors[some] @ definition.vector)
        is_of_class = np.maximum.reduceat(is_predicate[some] == definition.is_predicate, firsts)
        by_word = np.maximum.reduceat(cosines, firsts) - _WRONG_CLASS_COST * ~is_of_class
        is_circular = np.isin(words[some], ["", *(term for term in definition.terms if len(term) > 1)])
        return by_word.take(own) - _CIRCULAR_COST * is_circular

    return fits
