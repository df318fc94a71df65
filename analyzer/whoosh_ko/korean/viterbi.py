"""The best spacing under the eight-pattern syllable bigram model.

A pair of letters AB has a score for each pattern of spaces before, between and after them, in the order
AB, _AB, A_B, _A_B, AB_, _AB_, A_B_, _A_B_. Neighbouring pairs share two gaps, so there are four states.
"""

from collections.abc import Sequence
from math import inf

PATTERNS = 8
# Gap scores that leave no choice.
SPACE, NO_SPACE = inf, -inf


def best_spaces(pair_scores: Sequence[Sequence[float]], gap_scores: Sequence[float]) -> list[int]:
    """Chooses 0 or 1 for each gap. Pair i spans gaps i to i + 2; a gap's score is what a space there adds."""
    # A state is the last two gaps, the earlier in the low bit. Before the first gap no pair scores.
    none, earlier, later, both = 0.0, 0.0, 0.0, 0.0
    choices = []
    for scores, gain in zip([_NO_PAIR, _NO_PAIR, *pair_scores], gap_scores, strict=True):
        joined, spaced = (-gain, 0.0) if gain > 0 else (0.0, gain)
        a, b = none + scores[0], earlier + scores[1]
        c, d = later + scores[2], both + scores[3]
        e, f = none + scores[4], earlier + scores[5]
        g, h = later + scores[6], both + scores[7]
        choices.append((b > a, d > c, f > e, h > g))
        none = (b if b > a else a) + joined
        earlier = (d if d > c else c) + joined
        later = (f if f > e else e) + spaced
        both = (h if h > g else g) + spaced
    totals = [none, earlier, later, both]
    state = totals.index(max(totals))
    spaces = []
    for choice in reversed(choices):
        spaces.append(state >> 1)
        state = (state & 1) << 1 | choice[state]
    return spaces[::-1]


_NO_PAIR = (0.0,) * PATTERNS
