"""What a site's own text adds to the score of a space: a weight for each n-gram and each of its first four gaps."""

import numpy as np

from .network import LETTERS_BEFORE

GAPS_AN_NGRAM = 4
# Small enough that the weights at one letter add up within a byte.
WEIGHT_UNIT, LARGEST_WEIGHT = 0.1, 31


def starting_rows(ngram_rows: np.ndarray, letters: int) -> np.ndarray:
    """Out of the network's rows, those of the n-grams that start at each letter."""
    return ngram_rows[:, LETTERS_BEFORE : LETTERS_BEFORE + letters]


def gap_sums(weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """For the gap before each letter, the weights of all the n-grams that reach it."""
    count = rows.shape[1]
    by_start = np.zeros((count + GAPS_AN_NGRAM - 1, GAPS_AN_NGRAM), weights.dtype)
    np.add.reduce(weights.take(rows, axis=0), 0, weights.dtype, by_start[GAPS_AN_NGRAM - 1 :])
    # Weight k of the n-gram that starts k letters before the gap.
    row, item = by_start.strides
    diagonals = np.ndarray((GAPS_AN_NGRAM, count), weights.dtype, by_start, (GAPS_AN_NGRAM - 1) * row, (item - row, row))
    return np.add.reduce(diagonals, 0, np.float32)
