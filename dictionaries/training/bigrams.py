"""Counts the eight spacing patterns of each pair of letters."""

from collections.abc import Iterable

import numpy as np

from whoosh_ko.korean.spacing.lattice import PATTERNS
from whoosh_ko.korean.spacing.network import LETTERS_BEFORE, ngram_rows, pair_rows
from whoosh_ko.korean.spacing.spacer import PAIR_SCORE_UNIT

from .examples import LabelledLetters

_TABLE_ROWS = 1 << 18
_SMOOTHING = 4.0
# Each gap is in three pairs, and the network must be able to overrule all of them.
_WEIGHT = 0.2
_LOWEST_LOG_RATIO = -5.0


def count_pair_scores(sources: Iterable[LabelledLetters]) -> np.ndarray:
    """Log probabilities relative to each pair's commonest pattern, in `PAIR_SCORE_UNIT`s."""
    counts = np.zeros(_TABLE_ROWS * PATTERNS)
    for letters in sources:
        rows, patterns = _pairs(letters)
        counts += np.bincount(rows * PATTERNS + patterns, minlength=len(counts))
    table = counts.reshape(_TABLE_ROWS, PATTERNS)
    table += _SMOOTHING * (table.sum(axis=0) + 1) / table.sum()
    log_ratios = np.log(table / table.max(axis=1, keepdims=True)).clip(_LOWEST_LOG_RATIO)
    return np.rint(log_ratios * _WEIGHT / PAIR_SCORE_UNIT).astype(np.int8)


def gap_log_odds(pair_scores: np.ndarray, letters: LabelledLetters) -> np.ndarray:
    """What the bigram model says of each gap when its neighbours are right. The network learns the rest."""
    rows, patterns = _pairs(letters)
    cells = rows * PATTERNS + patterns
    odds = np.zeros(len(letters.symbols), np.float32)
    for gap, bit in enumerate((1, 2, 4)):
        odds[gap : gap + len(cells)] += pair_scores.take(cells | bit) - pair_scores.take(cells & ~bit)
    return odds * np.float32(PAIR_SCORE_UNIT)


def _pairs(letters: LabelledLetters) -> tuple[np.ndarray, np.ndarray]:
    rows = pair_rows(ngram_rows(letters.symbols, _TABLE_ROWS, len(letters.symbols) + LETTERS_BEFORE - 2))
    return rows, np.correlate(letters.spaces.view(np.uint8), np.array([1, 2, 4], np.uint8))
