"""Learns vectors by which each text picks its partner out of a batch (InfoNCE), with Adagrad.

A term is the sum of its own row and its pieces' rows. A text is the sum of its terms, each by the root of its count.
"""

import logging
from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy import sparse

_TEMPERATURE = 0.07
_RATE = 1.0
_STEPS_A_REPORT = 1000

log = logging.getLogger(__name__)


def fit_rows(
    makeup: sparse.csr_array,
    batches: Iterator[sparse.csr_array],
    dimensions: int,
    steps: int,
    chance: np.random.Generator,
) -> np.ndarray:
    """`makeup` says how much of each row each term has."""
    rows = chance.normal(0, dimensions**-0.5, (makeup.shape[1], dimensions)).astype(np.float32)
    squares, losses = np.full(len(rows), 1e-6, np.float32), []
    for step, counts in enumerate(islice(batches, steps), 1):
        terms, texts = _without_empty_columns(counts.sqrt())
        used, own_makeup = _without_empty_columns(makeup[terms])
        own = rows.take(used, axis=0)
        loss, by_text = _loss_and_gradient(texts @ (own_makeup @ own))
        gradient = own_makeup.T @ (texts.T @ by_text)
        squares[used] += np.einsum("ij,ij->i", gradient, gradient)
        gradient *= (_RATE * min(1, 2 * (1 - step / steps)) / np.sqrt(squares[used]))[:, None]
        own -= gradient
        rows[used] = own
        losses.append(loss)
        if step % _STEPS_A_REPORT == 0:
            log.info("step %d of %d: loss %.3f", step, steps, np.mean(losses[-_STEPS_A_REPORT:]))
    return rows


def _loss_and_gradient(totals: np.ndarray) -> tuple[float, np.ndarray]:
    lengths = np.maximum(np.linalg.norm(totals, axis=1, keepdims=True), 1e-6)
    vectors = totals / lengths
    one, other = np.split(vectors, 2)
    odds = np.exp((one / _TEMPERATURE) @ other.T)
    by_row, by_column = odds.sum(axis=1), odds.sum(axis=0)
    loss = float(np.log(by_row / odds.diagonal()).mean())
    odds *= 1 / by_row[:, None] + 1 / by_column
    odds[np.diag_indices(len(odds))] -= 2
    gradient = np.vstack([odds @ other, odds.T @ one])
    return loss, (gradient - vectors * np.einsum("ij,ij->i", gradient, vectors)[:, None]) / lengths


def _without_empty_columns(matrix: sparse.csr_array) -> tuple[np.ndarray, sparse.csr_array]:
    used, columns = np.unique(matrix.indices, return_inverse=True)
    return used, sparse.csr_array((matrix.data, columns, matrix.indptr), (matrix.shape[0], len(used)))
