"""The space that comes with the package, and what it knows of homographs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

from whoosh_ko.dictionaries import BUNDLED_CONCEPTS

from ..support.archive import read_archive
from ..support.fingerprints import check_fingerprint, folder_fingerprint
from .space import ConceptSpace, unit
from .word_pieces import pieces_of

SPACE_FILE, HOMOGRAPHS_FILE = "space.npz", "homographs.npz"
_SAY_OF_A_HOMOGRAPH = 0.3
SPACE_KIND, HOMOGRAPHS_KIND, FORMAT = "bundled concept space", "list of homographs", 1


@dataclass(frozen=True)
class BundledSpace(ConceptSpace):
    piece_rows: dict[str, int]
    piece_codes: np.ndarray
    piece_steps: np.ndarray

    def total(self, terms: Iterable[str]) -> np.ndarray:
        """A word that the space lacks is the sum of its syllables and their pairs."""
        terms = list(terms)
        rows: list[int] = []
        amounts: list[float] = []
        for term, count in Counter(term for term in terms if term not in self.rows).items():
            own = [self.piece_rows[piece] for piece in pieces_of(term) if piece in self.piece_rows]
            rows += own
            amounts += [(count / len(own)) ** 0.5 for _ in own]
        return super().total(terms) + (np.array(amounts, np.float32) * self.piece_steps[rows]) @ self.piece_codes[rows]

    def gist(self, text: str, terms: Sequence[str]) -> np.ndarray:
        """A homograph's vector leans to one sense, so the other words must have more say."""
        doubtful = self.total(term for term in terms if term in homographs())
        return unit(self.total(terms) - (1 - _SAY_OF_A_HOMOGRAPH) * doubtful)

    def word_vectors(self, words: Sequence[str]) -> np.ndarray:
        vectors = super().word_vectors(words)
        for place, word in enumerate(words):
            if word not in self.rows:
                vectors[place] = unit(self.total([word]))
        return vectors

    def _damped(self, counts: np.ndarray) -> np.ndarray:
        return np.sqrt(counts)


@cache
def space_fingerprint() -> str:
    return folder_fingerprint(BUNDLED_CONCEPTS)


@cache
def bundled_space() -> BundledSpace:
    check_fingerprint(BUNDLED_CONCEPTS, [SPACE_FILE, HOMOGRAPHS_FILE])
    return read_space(BUNDLED_CONCEPTS)


def read_space(folder: Path) -> BundledSpace:
    facts, arrays = read_archive((folder / SPACE_FILE).read_bytes(), SPACE_KIND, FORMAT)
    piece_rows = {piece: row for row, piece in enumerate(facts["pieces"].split())}
    return BundledSpace(facts["terms"].split("\t"), damps_repeats=True, piece_rows=piece_rows, **arrays)


@cache
def homographs() -> dict[str, np.ndarray]:
    """The nouns with several entries in the dictionary, with a unit vector for each entry."""
    facts, arrays = read_archive((BUNDLED_CONCEPTS / HOMOGRAPHS_FILE).read_bytes(), HOMOGRAPHS_KIND, FORMAT)
    vectors, counts = arrays["codes"] * arrays["steps"][:, None], facts["entry_counts"]
    return {
        word: vectors[first:after]
        for word, (first, after) in zip(counts, pairwise(accumulate(counts.values(), initial=0)), strict=True)
    }
