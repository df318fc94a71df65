"""The lattice of the eight-pattern syllable bigram model: its best path, and the chance of each space.

A pair of letters AB has a score for each pattern of spaces before, between and after them, in the order
AB, _AB, A_B, _A_B, AB_, _AB_, A_B_, _A_B_. Neighbouring pairs share two gaps, so there are four states.
"""

from math import inf
from typing import Final

import numpy as np

PATTERNS: Final = 8
_STATES: Final = 4
# Gap scores that leave no choice.
SPACE: Final = inf
NO_SPACE: Final = -inf
_NO_PAIR: Final = [0] * PATTERNS


def best_spaces(pair_scores: list[list[int]], gap_scores: list[float]) -> list[int]:
    """Chooses 0 or 1 for each gap. Pair i spans gaps i to i + 2; a gap's score is what a space there adds."""
    # A state is the last two gaps, the earlier in the low bit. Before the first gap no pair scores.
    none, earlier, later, both = 0.0, 0.0, 0.0, 0.0
    choices = bytearray(_STATES * len(gap_scores))
    for gap, gain in enumerate(gap_scores):
        scores = pair_scores[gap - 2] if gap >= 2 else _NO_PAIR
        joined, spaced = (-gain, 0.0) if gain > 0 else (0.0, gain)
        a, b = none + scores[0], earlier + scores[1]
        c, d = later + scores[2], both + scores[3]
        e, f = none + scores[4], earlier + scores[5]
        g, h = later + scores[6], both + scores[7]
        at = _STATES * gap
        choices[at], choices[at + 1], choices[at + 2], choices[at + 3] = b > a, d > c, f > e, h > g
        none = (b if b > a else a) + joined
        earlier = (d if d > c else c) + joined
        later = (f if f > e else e) + spaced
        both = (h if h > g else g) + spaced
    totals = [none, earlier, later, both]
    state = totals.index(max(totals))
    spaces = [0] * len(gap_scores)
    for gap in range(len(gap_scores) - 1, -1, -1):
        spaces[gap] = state >> 1
        state = (state & 1) << 1 | choices[_STATES * gap + state]
    return spaces


def space_chances(pair_scores: np.ndarray, gap_scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Forward-backward on `best_spaces`'s lattice, with scores as logarithms, within ±60.

    Returns each gap's chance of a space, and the logarithm of the paths' total. Further axes, before the
    patterns' own, hold lattices that are solved side by side.
    """
    # By pair, then by a space after it, between and before.
    pairs = np.exp(np.ascontiguousarray(np.moveaxis(pair_scores, -1, 1))).reshape(-1, 2, 2, 2, *pair_scores.shape[1:-1])
    favoured = gap_scores.clip(0)
    gaps = np.exp(np.stack([-favoured, gap_scores - favoured], axis=1))
    # A state is a gap and the one before it.
    forward = np.empty((len(gaps) - 1, 2, *gaps.shape[1:]), gaps.dtype)
    totals = np.ones_like(gap_scores[1:])
    forward[0] = gaps[1, :, None] * gaps[0]
    for step in range(len(forward)):
        if step:
            before, pair = forward[step - 1], pairs[step - 1]
            forward[step] = (pair[:, :, 0] * before[:, 0] + pair[:, :, 1] * before[:, 1]) * gaps[step + 1, :, None]
        totals[step] = forward[step].sum(axis=(0, 1))
        forward[step] /= totals[step]
    chances, backward = np.empty_like(gap_scores), np.ones_like(forward[0])
    for step in reversed(range(len(forward))):
        chances[step + 1] = (forward[step, 1] * backward[1]).sum(axis=0)
        if step:
            after, pair = backward * (gaps[step + 1, :, None] / totals[step]), pairs[step - 1]
            backward = pair[0] * after[0, :, None] + pair[1] * after[1, :, None]
    chances[0] = (forward[0, :, 1] * backward[:, 1]).sum(axis=0)
    return chances, np.log(totals).sum(axis=0, dtype=np.float64) + favoured.sum(axis=0, dtype=np.float64)
