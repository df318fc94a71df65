"""Fits corrections to the spacing model by EM, with the true spaces as hidden data.

The objective is the log likelihood of the written spaces, less a Gaussian prior that holds each correction near
zero, and so near the base model. The E-step is forward-backward. The M-step counts the writers' errors, and
moves each n-gram's weight by the gap between its expected count of spaces and the count that the model predicts.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..korean.spacing import lattice
from ..korean.spacing import spacer as spacing
from ..korean.spacing.corrections import GAPS_AN_NGRAM
from ..korean.spacing.network import ngram_rows
from .spacing_text import LANE, SpacingText

_LANES_AT_A_TIME = 1024
_FEWEST_USES = 4
# With a weaker prior, or rarer n-grams, the weights learn the writers' slips.
_PRIOR_PRECISION = 3.0
# About this many weights move together at a gap, so each takes a share of the step.
_CROWDING = 4.0
_MOMENTUM = 0.7
_MOST_HALVINGS = 4
_RATE_PRIOR_GAPS = 100
_SURE = 30.0
_NEVER = 1e-6


class Parameters(NamedTuple):
    weights: np.ndarray  # by n-gram and gap
    rates: np.ndarray  # by writer, as in `spacing.ERROR_RATES`


class Expectation(NamedTuple):
    log_likelihoods: np.ndarray  # by lane
    posteriors: np.ndarray  # of a true space, given what was written
    priors: np.ndarray  # and without it


def expect(text: SpacingText, parameters: Parameters) -> Expectation:
    if_joined, if_spaced = _log_chances_of_writing(parameters.rates)
    parts = []
    for start in range(0, len(text.scores), _LANES_AT_A_TIME * LANE):
        some = slice(start, start + _LANES_AT_A_TIME * LANE)
        kinds, writers = text.kinds[some], text.writers[some]
        scores = (text.scores[some] + _gap_sums(parameters.weights, text.rows[:, some])).clip(-_SURE, _SURE)
        scores = np.where(kinds < spacing.INSERTABLE, np.where(kinds, _SURE, -_SURE), scores).astype(np.float32)
        joined = if_joined[writers, kinds]
        pairs = text.pair_scores.take(_lanes(text.pair_rows[some])[:-2], axis=0)
        both = np.stack([_lanes(scores + if_spaced[writers, kinds] - joined), _lanes(scores)], axis=1)
        chances, (with_evidence, without) = lattice.space_chances(pairs[:, None], both)
        chances = chances.clip(0, 1)
        likelihoods = with_evidence - without + _lanes(joined).sum(axis=0, dtype=np.float64)
        parts.append((likelihoods, chances[:, 0].T.ravel(), chances[:, 1].T.ravel()))
    return Expectation(*map(np.concatenate, zip(*parts, strict=True)))


class SpacingEM:
    def __init__(self, text: SpacingText, table_rows: int) -> None:
        uses = np.bincount(text.rows.ravel(), minlength=table_rows)
        # A single syllable is shared with all other Korean, and may have the same row as a longer n-gram.
        uses[ngram_rows(np.arange(1 << 16, dtype=np.uint16), table_rows, (1 << 16) + 4)[0]] = 0
        # The first row stands for every n-gram without weights.
        self.ngrams = np.append(0, np.flatnonzero(uses >= _FEWEST_USES))
        self._numbers = np.zeros(table_rows, np.int32)
        self._numbers[self.ngrams[1:]] = np.arange(1, len(self.ngrams))
        self._text = self.renumbered(text)

    def renumbered(self, text: SpacingText) -> SpacingText:
        return text._replace(rows=self._numbers.take(text.rows))

    def rounds(self) -> Iterator[tuple[Parameters, float]]:
        """The base model, and then better and better parameters, each with its objective."""
        now = Parameters(np.zeros((len(self.ngrams), GAPS_AN_NGRAM), np.float32), spacing.ERROR_RATES)
        expected = expect(self._text, now)
        objective, step = self._objective(now, expected), np.zeros_like(now.weights)
        while True:
            yield now, objective
            residuals = expected.posteriors - expected.priors
            slopes = self._by_weight(residuals) - _PRIOR_PRECISION * now.weights
            direction = slopes / (_CROWDING * self._by_weight(residuals**2) + _PRIOR_PRECISION)
            step = _MOMENTUM * step + direction
            rates = self._counted_rates(expected.posteriors)
            for halvings in range(1, _MOST_HALVINGS + 1):
                trial = Parameters(now.weights + step, rates)
                expected = expect(self._text, trial)
                if (reached := self._objective(trial, expected)) > objective:
                    now, objective = trial, reached
                    break
                step = direction / 2**halvings
            else:
                return

    def _objective(self, parameters: Parameters, expected: Expectation) -> float:
        rates, usual = parameters.rates, spacing.ERROR_RATES
        of_rates = _RATE_PRIOR_GAPS * (usual * np.log(rates) + (1 - usual) * np.log(1 - rates)).sum()
        of_weights = -(_PRIOR_PRECISION * parameters.weights**2).sum(dtype=np.float64) / 2
        return float(expected.log_likelihoods.sum() + of_rates + of_weights)

    def _by_weight(self, values: np.ndarray) -> np.ndarray:
        """Sums a value of each gap over the gaps that each weight reaches."""
        totals = np.zeros((GAPS_AN_NGRAM, len(self.ngrams)), np.float32)
        exact = values.astype(np.float64)
        for size, rows in enumerate(self._text.rows, 2):
            places = rows.astype(np.intp)
            for gap in range(min(size + 1, GAPS_AN_NGRAM)):
                totals[gap] += np.bincount(places[: len(places) - gap], exact[gap:], len(self.ngrams))
        totals[:, 0] = 0
        return totals.T

    def _counted_rates(self, posteriors: np.ndarray) -> np.ndarray:
        cells, shape = self._text.writers * spacing.GAP_KINDS + self._text.kinds, (-1, spacing.GAP_KINDS)
        size = len(spacing.ERROR_RATES) * spacing.GAP_KINDS
        spaced, joined = (np.bincount(cells, share, size).reshape(shape) for share in (posteriors, 1 - posteriors))
        free, other = spacing.FREE, spacing.INSERTABLE
        errors = np.stack([spaced[:, free], joined[:, free + 1], spaced[:, other]], axis=1)
        rights = np.stack([spaced[:, free + 1], joined[:, free], spaced[:, other + 1]], axis=1)
        return (errors + _RATE_PRIOR_GAPS * spacing.ERROR_RATES) / (errors + rights + _RATE_PRIOR_GAPS)


def _log_chances_of_writing(rates: np.ndarray) -> np.ndarray:
    """Of what was written, by true space, writer and kind of gap."""
    drops, adds, other_drops = rates.T
    chances = np.ones((2, len(rates), spacing.GAP_KINDS))
    chances[:, :, spacing.FREE] = 1 - adds, drops
    chances[:, :, spacing.FREE + 1] = adds, 1 - drops
    chances[1, :, spacing.INSERTABLE], chances[1, :, spacing.INSERTABLE + 1] = other_drops, 1 - other_drops
    chances[0, :, spacing.INSERTABLE + 1] = _NEVER
    return np.log(chances, dtype=np.float32)


def _gap_sums(weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """For the gap before each letter, the weights of all the n-grams that reach it."""
    by_start = weights.take(rows, axis=0).sum(axis=0)
    sums = by_start[:, 0].copy()
    for gap in range(1, GAPS_AN_NGRAM):
        sums[gap:] += by_start[:-gap, gap]
    return sums


def _lanes(values: np.ndarray) -> np.ndarray:
    return values.reshape(-1, LANE).T
