"""Trains the network: Adagrad on the embeddings, Adam on the layers."""

import logging
from collections.abc import Iterator

import numba
import numpy as np

from whoosh_ko.korean.spacing.network import (
    NGRAM_SIZES,
    SPACE_PATTERNS,
    WINDOW,
    Network,
    ngram_rows,
    rectify,
    space_patterns,
    windows,
)
from whoosh_ko.korean.text import scripts, tags

from .bigrams import gap_log_odds
from .examples import SPACING_UNKNOWN, Sampler
from .labels import UNKNOWN_TAG

TABLE_ROWS = 1 << 22
EMBEDDING_WIDTH = 8
HIDDEN_WIDTH = 32
OUTPUT_WIDTH = 16
BATCH = 2048
EMBEDDING_RATE = 0.15
LAYER_RATE = 0.004
TAG_LOSS_WEIGHT = 0.25
# Longer n-grams are now and then replaced by a random row, which is what an unseen one gets.
DROPOUT = np.array([[0.0], [0.03], [0.1], [0.15]])
EMBEDDING_STEP = 0.2

log = logging.getLogger(__name__)


def fit_network(sampler: Sampler, pair_scores: np.ndarray, tag_limits: np.ndarray, epochs: int, seed: int) -> Network:
    trainer = _Trainer(seed)
    total, seen = epochs * sampler.letters_an_epoch, 0
    for epoch in range(epochs):
        for batch in _batches(sampler, pair_scores, trainer.random):
            trainer.step(max(1 - seen / total, 0.02), *batch)
            seen += BATCH
        log.info("finished epoch %d of %d", epoch + 1, epochs)
    return trainer.quantised(tag_limits)


def _batches(sampler: Sampler, pair_scores: np.ndarray, random: np.random.Generator) -> Iterator[list[np.ndarray]]:
    for letters in sampler.epoch():
        count = len(letters.symbols)
        rows = ngram_rows(letters.symbols, TABLE_ROWS, count + WINDOW - 1)
        dropped = random.random(rows.shape, np.float32) < DROPOUT
        rows[dropped] = random.integers(TABLE_ROWS, size=dropped.sum())
        patterns = space_patterns(np.pad(sampler.written_spaces(letters), (1, 2), constant_values=True))
        is_letter = letters.symbols != scripts.EDGE
        is_known_gap = is_letter & np.roll(is_letter, 1) & (letters.dropped_percent != SPACING_UNKNOWN)
        drop_chances = letters.dropped_percent / np.float32(100)
        columns = [
            gap_log_odds(pair_scores, letters),
            letters.spaces,
            drop_chances,
            is_known_gap,
            patterns,
            letters.tags,
        ]
        for start in range(0, count - BATCH + 1, BATCH):
            end = start + BATCH
            yield [rows[:, start : end + WINDOW - 1], *(column[start:end] for column in columns)]


class _Trainer:
    def __init__(self, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        self._embeddings = np.zeros((TABLE_ROWS, EMBEDDING_WIDTH), np.float32)
        self._embedding_squares = np.full(TABLE_ROWS, 0.1, np.float32)
        every_symbol = np.arange(1 << 16, dtype=np.uint16)
        symbol_rows = ngram_rows(every_symbol, TABLE_ROWS, len(every_symbol))[0]
        self._embeddings[symbol_rows] = self.random.normal(0, 0.1, (len(symbol_rows), EMBEDDING_WIDTH))
        shapes = [
            (WINDOW * EMBEDDING_WIDTH, HIDDEN_WIDTH),
            (HIDDEN_WIDTH, OUTPUT_WIDTH),
            (SPACE_PATTERNS, OUTPUT_WIDTH),
            (OUTPUT_WIDTH, tags.PREDICTED_TAGS),
        ]
        self._layers = [self.random.normal(0, shape[0] ** -0.5, shape).astype(np.float32) for shape in shapes]
        self._means = [np.zeros_like(layer) for layer in self._layers]
        self._squares = [np.ones_like(layer) for layer in self._layers]

    def step(
        self,
        pace: float,
        rows: np.ndarray,
        bigram_odds: np.ndarray,
        spaces: np.ndarray,
        drop_chances: np.ndarray,
        is_known_gap: np.ndarray,
        patterns: np.ndarray,
        right_tags: np.ndarray,
    ) -> None:
        hidden_weights, output_weights, space_weights, tag_weights = self._layers
        inputs = windows(_sum_rows(self._embeddings, rows))
        hidden = rectify(inputs @ hidden_weights)
        outputs = hidden @ output_weights
        features = rectify(outputs + space_weights.take(patterns, axis=0))

        tag_errors = _softmax_errors(features @ tag_weights, right_tags)
        feature_errors = (tag_errors @ tag_weights.T) * (features > 0)
        space_gradient = np.eye(SPACE_PATTERNS, dtype=np.float32).take(patterns, axis=0).T @ feature_errors
        space_chances = 0.5 + 0.5 * np.tanh((outputs[:, 0] + bigram_odds) / 2)
        output_errors = feature_errors
        # In badly spaced text a missing space is only evidence, so the target is its posterior.
        dropped = space_chances * drop_chances
        targets = np.where(spaces, 1, dropped / (dropped + 1.000001 - space_chances))
        output_errors[:, 0] += (space_chances - targets) * is_known_gap
        hidden_errors = output_errors @ output_weights.T
        hidden_errors *= hidden > 0

        input_errors = hidden_errors @ hidden_weights.T
        _update_rows(self._embeddings, self._embedding_squares, rows, input_errors, EMBEDDING_RATE * pace)
        gradients = [
            inputs.T @ hidden_errors,
            hidden.T @ output_errors,
            space_gradient,
            features.T @ tag_errors,
        ]
        for layer, mean, square, gradient in zip(self._layers, self._means, self._squares, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            layer -= LAYER_RATE * pace * (mean / (np.sqrt(square) + 1e-4) + 0.01 * layer)

    def quantised(self, tag_limits: np.ndarray) -> Network:
        limit = np.iinfo(np.int8).max // len(NGRAM_SIZES)
        embeddings = np.rint(self._embeddings / EMBEDDING_STEP).clip(-limit, limit).astype(np.int8)
        hidden_weights, output_weights, space_weights, tag_weights = self._layers
        hidden_weights = hidden_weights * np.float32(EMBEDDING_STEP)
        return Network(embeddings, hidden_weights, output_weights, space_weights, tag_weights, tag_limits)


@numba.njit(fastmath=True)  # type: ignore[untyped-decorator]
def _sum_rows(table: np.ndarray, rows: np.ndarray) -> np.ndarray:
    sums = np.zeros((rows.shape[1], EMBEDDING_WIDTH), np.float32)
    for place in range(rows.shape[1]):
        for row in rows[:, place]:
            for column in range(EMBEDDING_WIDTH):
                sums[place, column] += table[row, column]
    return sums


@numba.njit(fastmath=True)  # type: ignore[untyped-decorator]
def _softmax_errors(scores: np.ndarray, right_tags: np.ndarray) -> np.ndarray:
    errors = np.zeros_like(scores)
    for place, right in enumerate(right_tags):
        if right != UNKNOWN_TAG:
            best, total = scores[place].max(), 0.0
            for tag in range(scores.shape[1]):
                errors[place, tag] = np.exp(max(scores[place, tag] - best, np.float32(-20)))
                total += errors[place, tag]
            for tag in range(scores.shape[1]):
                errors[place, tag] = (errors[place, tag] / total - (tag == right)) * TAG_LOSS_WEIGHT
    return errors


@numba.njit(fastmath=True)  # type: ignore[untyped-decorator]
def _update_rows(table: np.ndarray, squares: np.ndarray, rows: np.ndarray, errors: np.ndarray, rate: float) -> None:
    gradients = np.zeros(rows.shape[1] * EMBEDDING_WIDTH, np.float32)
    for place in range(len(errors)):
        window = gradients[place * EMBEDDING_WIDTH :]
        for column in range(WINDOW * EMBEDDING_WIDTH):
            window[column] += errors[place, column]
    for place, gradient in enumerate(gradients.reshape(-1, EMBEDDING_WIDTH)):
        square = np.float32(0)
        for value in gradient:
            square += value * value
        for row in rows[:, place]:
            squares[row] += square / EMBEDDING_WIDTH
            step = np.float32(rate / np.sqrt(squares[row]))
            for column in range(EMBEDDING_WIDTH):
                table[row, column] -= step * gradient[column]
