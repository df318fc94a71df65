"""The context model: hashed n-grams in, a score for each gap and a tag for each letter out.

Letter i is described by the embeddings of the n-grams that start near it. One hidden layer reads them
for both jobs, and never sees a written space. The tagger adds the spaces once they are settled.
"""

from dataclasses import dataclass

import numpy as np

from ..text.letters import Context

NGRAM_SIZES = (1, 2, 3, 4)
WINDOW = 7
LETTERS_BEFORE = 4
# Shifting a multiplier left pushes the later symbols of four packed ones out of the product.
_MULTIPLIERS = np.array(
    [[(0x9E3779B97F4A7C15 * (2 * size + 1) << 16 * (4 - size)) % 2**64] for size in NGRAM_SIZES], np.uint64
)
_SHIFTS = {1 << bits: np.array(64 - bits, np.uint64) for bits in range(1, 32)}
# BLAS starts threads for larger products, which costs more than it gains at this size.
_TILE = 144
_ZEROS = np.zeros(1 << 16, np.float32)
_SPACE_BITS = np.array([1, 2, 4, 8], np.uint8)
SPACE_PATTERNS = 16


def ngram_rows(symbols: np.ndarray, table_rows: int, count: int) -> np.ndarray:
    """For each n-gram size, the table rows of the n-grams at `count` places from `LETTERS_BEFORE` early."""
    padded = (bytes(2 * LETTERS_BEFORE) + symbols.tobytes()).ljust(2 * count + 6, b"\0")
    hashes = np.ndarray(count, "<u8", padded, 0, (2,)) * _MULTIPLIERS
    hashes >>= _SHIFTS[table_rows]
    return hashes.view(np.int64)


def pair_rows(rows: np.ndarray) -> np.ndarray:
    """Out of `ngram_rows`, the row of the pair that starts at each letter."""
    return rows[1, LETTERS_BEFORE:]


def windows(vectors: np.ndarray) -> np.ndarray:
    """Each `WINDOW` neighbouring rows side by side."""
    count, width = vectors.shape
    shape = count - WINDOW + 1, WINDOW * width
    return np.ndarray(shape, vectors.dtype, vectors, 0, vectors.strides).astype(np.float32)


def space_patterns(spaces: np.ndarray) -> np.ndarray:
    """The two gaps on either side of each letter but the first and last, as a number."""
    return np.correlate(spaces.view(np.uint8), _SPACE_BITS)


@dataclass(frozen=True)
class Network:
    embeddings: np.ndarray  # small enough that a letter's sum fits int8
    hidden_weights: np.ndarray
    output_weights: np.ndarray  # the first column scores the gap
    space_weights: np.ndarray
    tag_weights: np.ndarray
    tag_limits: np.ndarray  # by symbol, rules out tags that it never has

    def read(self, symbols: np.ndarray) -> Context:
        length = len(symbols)
        tiles = -(-length // _TILE)
        tile = -(-length // tiles)
        rows = ngram_rows(symbols, len(self.embeddings), tiles * tile + WINDOW - 1)
        inputs = windows(np.add.reduce(self.embeddings.take(rows, axis=0), 0, np.int8))
        hidden = rectify(inputs.reshape(tiles, tile, -1) @ self.hidden_weights)
        return Context(rows, (hidden @ self.output_weights).reshape(tiles * tile, -1)[:length])

    def tag(self, context: Context, symbols: np.ndarray, spaces: np.ndarray) -> np.ndarray:
        """The best tag of each letter but the first and last."""
        features = self.space_weights.take(space_patterns(spaces), axis=0)
        features += context.outputs[1:-1]
        scores = rectify(features).dot(self.tag_weights)
        scores += self.tag_limits.take(symbols[1:-1], axis=0)
        return scores.argmax(1)


def rectify(values: np.ndarray) -> np.ndarray:
    """Zeroes the negative values, in place. NumPy does it four times faster against an array of zeros."""
    flat = values.ravel()
    np.maximum(flat, _ZEROS[: flat.size] if flat.size <= _ZEROS.size else 0, out=flat)
    return values
