"""The context model: hashed n-grams in, a score for each gap and a tag for each letter out.

Letter i is described by the embeddings of the n-grams that start near it. One hidden layer reads them
for both jobs, and never sees a written space. The tagger adds the spaces once they are settled.
"""

from typing import Final

import numpy as np

from ..text.letters import Context
from ..text.scripts import symbols_of

NGRAM_SIZES: Final = (1, 2, 3, 4)
WINDOW: Final = 7
LETTERS_BEFORE: Final = 4
SPACE_PATTERNS: Final = 16
# The names of a network's arrays, in the order that it takes them.
WEIGHTS: Final = ("embeddings", "hidden_weights", "output_weights", "space_weights", "tag_weights", "tag_limits")

# Shifting a multiplier left pushes the later symbols of four packed ones out of the product.
_MULTIPLIERS: Final = np.array(
    [[(0x9E3779B97F4A7C15 * (2 * size + 1) << 16 * (4 - size)) % 2**64] for size in NGRAM_SIZES], np.uint64
)
_SHIFTS: Final = {1 << bits: np.array(64 - bits, np.uint64) for bits in range(1, 32)}
# BLAS starts threads for larger products, which costs more than it gains at this size.
_TILE: Final = 144
_ZEROS: Final = np.zeros(1 << 18, np.float32)
_SPACE_BITS: Final = np.array([1, 2, 4, 8], np.uint8)
# NumPy would work these out again in each call.
_INT8: Final = np.dtype(np.int8)
_UINT8: Final = np.dtype(np.uint8)
_INT64: Final = np.dtype(np.int64)
_UINT64: Final = np.dtype("<u8")
_FLOAT32: Final = np.dtype(np.float32)


def ngram_rows(symbols: np.ndarray, table_rows: int, count: int) -> np.ndarray:
    """For each n-gram size, the table rows of the n-grams at `count` places from `LETTERS_BEFORE` early."""
    padded = bytes(2 * LETTERS_BEFORE) + symbols.tobytes()
    padded += bytes(max(2 * count + 6 - len(padded), 0))
    hashes = np.ndarray(count, _UINT64, padded, 0, (2,)) * _MULTIPLIERS
    hashes >>= _SHIFTS[table_rows]
    return hashes.view(_INT64)


def pair_rows(rows: np.ndarray) -> np.ndarray:
    """Out of `ngram_rows`, the row of the pair that starts at each letter."""
    return rows[1, LETTERS_BEFORE:]


def windows(vectors: np.ndarray) -> np.ndarray:
    """Each `WINDOW` neighbouring rows side by side."""
    floats = vectors.astype(_FLOAT32)
    count, width = floats.shape
    return np.ndarray((count - WINDOW + 1, WINDOW * width), _FLOAT32, floats, 0, floats.strides).copy()


def space_patterns(spaces: bytes | np.ndarray) -> np.ndarray:
    """The two gaps on either side of each letter but the first and last, as a number."""
    return np.correlate(np.frombuffer(spaces, _UINT8), _SPACE_BITS)


class Network:
    def __init__(
        self,
        embeddings: np.ndarray,  # small enough that a letter's sum fits int8
        hidden_weights: np.ndarray,
        output_weights: np.ndarray,  # the first column scores the gap
        space_weights: np.ndarray,
        tag_weights: np.ndarray,
        tag_limits: np.ndarray,  # by symbol, rules out tags that it never has
    ) -> None:
        self.embeddings, self.hidden_weights, self.output_weights = embeddings, hidden_weights, output_weights
        self.space_weights, self.tag_weights, self.tag_limits = space_weights, tag_weights, tag_limits

    def read(self, text: str) -> Context:
        """`text` is that of some `Letters`."""
        symbols = symbols_of(text)
        rows = ngram_rows(symbols, len(self.embeddings), len(text) + WINDOW - 1)
        inputs = windows(np.add.reduce(self.embeddings.take(rows, 0), 0, _INT8))
        return Context(symbols, rows, _product(rectify(_product(inputs, self.hidden_weights)), self.output_weights))

    def tag(self, context: Context, spaces: bytes) -> list[int]:
        """The best tag of each letter but the first and last."""
        features = self.space_weights.take(space_patterns(spaces), 0)
        features += context.outputs[1:-1]
        scores = rectify(features).dot(self.tag_weights)
        scores += self.tag_limits.take(context.symbols[1:-1], 0)
        return scores.argmax(1).tolist()


def _product(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    if len(rows) <= _TILE:
        return rows.dot(weights)
    product = np.empty((len(rows), weights.shape[1]), _FLOAT32)
    for start in range(0, len(rows), _TILE):
        rows[start : start + _TILE].dot(weights, product[start : start + _TILE])
    return product


def rectify(values: np.ndarray) -> np.ndarray:
    """Zeroes the negative values, in place. NumPy does it four times faster against an array of zeros."""
    flat = values.ravel()
    np.maximum(flat, _ZEROS[: len(flat)] if len(flat) <= len(_ZEROS) else 0, out=flat)
    return values
