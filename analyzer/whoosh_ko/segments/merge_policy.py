"""Chooses what a commit merges, so that its time follows the size of its change."""

from collections.abc import Sequence

# The newest segments take in an older one that is at most this many times their size together.
_RATIO = 4
_NEGLIGIBLE_BYTES = 1 << 14
# Any commit may merge this much, which takes about half a second. A larger one may merge more, by the ratio.
_USUAL_BUDGET = 1 << 23
# Segments that have outgrown that budget are merged once there are this many in a row.
_LONGEST_ROW = 10


def how_many_to_merge(sizes: Sequence[int]) -> int:
    """Of the newest segments, which are the last. The very last size is that of the change."""
    budget = max(_USUAL_BUDGET, (_RATIO + 1) * sizes[-1])
    count, total = 1, sizes[-1]
    for size in reversed(sizes[:-1]):
        if size > max(_RATIO * total, _NEGLIGIBLE_BYTES) or total + size > budget:
            break
        count, total = count + 1, total + size
    row = sizes[:-count][-_LONGEST_ROW:]
    return count + len(row) if len(row) == _LONGEST_ROW and max(row) <= budget else count
