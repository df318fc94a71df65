"""Array helpers for stretches of equal kind."""

import numpy as np


def latest_where(is_chosen: np.ndarray) -> np.ndarray:
    """For each place, the nearest chosen place at or before it, or 0 if there is none."""
    return np.maximum.accumulate(np.where(is_chosen, np.arange(len(is_chosen)), 0))
