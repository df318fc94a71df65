"""Runs EM for as long as it explains held-back text better."""

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..korean.spacing import spacer as spacing
from ..korean.spacing.corrections import LARGEST_WEIGHT, WEIGHT_UNIT
from .spacing_em import Parameters, SpacingEM, expect
from .spacing_text import LANE, read_spacing_text

ROUNDS = 8
_FEWEST_LANES = 4
# The gain on held-back text must be this many of its standard errors.
_SURE_GAIN = 2.0


class LearnedSpacing(NamedTuple):
    rows: np.ndarray  # of the n-grams that have weights. There are none if learning did not help.
    weights: np.ndarray
    gain: float = 0.0  # the share by which the held-back text's written spaces are less surprising
    drop_rate: float = 0.0  # of the writers, between syllables
    add_rate: float = 0.0


NOTHING = LearnedSpacing(np.empty(0, int), np.empty((0, 0)))


def learn_spacing(
    texts: list[str], held_back: list[str], spacer: spacing.Spacer, on_round: Callable[[int], None]
) -> LearnedSpacing | None:
    """None if there is too little text to tell whether it helps."""
    if min(sum(len("".join(text.split())) for text in part) for part in (texts, held_back)) < 2 * _FEWEST_LANES * LANE:
        return None
    text = read_spacing_text(texts, spacer)
    if len(text.scores) < _FEWEST_LANES * LANE:
        return None
    em = SpacingEM(text, len(spacer.network.embeddings))
    check = em.renumbered(read_spacing_text(held_back, spacer))
    best: Parameters | None = None
    best_gain = 0.0
    for number, (parameters, _) in enumerate(islice(em.rounds(), ROUNDS + 1)):
        on_round(number)
        # Under the same error rates, so that only the weights are judged.
        with_weights, without = (
            expect(check, parameters._replace(weights=parameters.weights * share)).log_likelihoods for share in (1, 0)
        )
        gains = with_weights - without
        if gains.mean() > _SURE_GAIN * gains.std() / len(gains) ** 0.5 and gains.sum() / -without.sum() > best_gain:
            best, best_gain = parameters, float(gains.sum() / -without.sum())
    if best is None:
        return NOTHING
    weights = np.rint(best.weights / WEIGHT_UNIT).clip(-LARGEST_WEIGHT, LARGEST_WEIGHT).astype(np.int8)
    is_used = weights.any(axis=1)
    shares = np.bincount(text.writers, minlength=len(best.rates)) / len(text.writers)
    return LearnedSpacing(em.ngrams[is_used], weights[is_used], best_gain, *(shares @ best.rates)[:2].tolist())
