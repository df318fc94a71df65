"""Writes posting lists in the block format of Whoosh's W3 codec."""

import io
import pickle
import zlib
from typing import BinaryIO, NamedTuple

import numpy as np
from whoosh.codec.whoosh3 import WHOOSH3_HEADER_MAGIC

# What `W3TermInfo.to_bytes` writes for a term whose postings are not inlined.
TERM_INFO = np.dtype(
    [
        ("is_inlined", "u1"),
        ("weight", ">f4"),
        ("count", ">u4"),
        ("min_length", "u1"),
        ("max_length", "u1"),
        ("max_weight", ">f4"),
        ("first_document", ">u4"),
        ("last_document", ">u4"),
        ("offset", ">i8"),
        ("size", ">i4"),
    ]
)
# Postings are turned into Python objects this many at a time.
CHUNK = 1 << 17
_BLOCK = 128
# Only array scoring reads the grams, and it reads a whole block faster than several.
_GRAM_BLOCK = 1024
_SMALLEST_COMPRESSED = 200
_COMPRESSION = 1


class Inverted(NamedTuple):
    """Some terms in order, and their postings one after another."""

    terms: list[bytes]
    counts: np.ndarray
    documents: np.ndarray
    weights: np.ndarray
    values: list[bytes]
    are_grams: bool = False


def write_postings(file: BinaryIO, postings: Inverted, length_bytes: np.ndarray, value_size: int | None) -> np.ndarray:
    """Returns a `TERM_INFO` for each term."""
    counts, documents, weights = postings.counts, postings.documents, postings.weights
    block_size = _GRAM_BLOCK if postings.are_grams else _BLOCK
    term_starts = counts.cumsum() - counts
    block_counts = -(-counts // block_size)
    first_blocks = block_counts.cumsum() - block_counts
    block_numbers = np.arange(block_counts.sum()) - first_blocks.repeat(block_counts)
    starts = term_starts.repeat(block_counts) + block_numbers * block_size
    lengths = length_bytes.take(documents)

    blocks = _encode_blocks(postings, starts, block_numbers == 0, lengths, value_size)
    sizes = np.add.reduceat(np.fromiter(map(len, blocks), np.int64, len(blocks)), first_blocks)
    infos = np.zeros(len(counts), TERM_INFO)
    infos["weight"] = np.add.reduceat(weights, term_starts, dtype=np.float64)
    infos["count"] = counts
    infos["min_length"] = np.minimum.reduceat(lengths, term_starts)
    infos["max_length"] = np.maximum.reduceat(lengths, term_starts)
    infos["max_weight"] = np.maximum.reduceat(weights, term_starts).clip(0)
    infos["first_document"] = documents[term_starts]
    infos["last_document"] = documents[term_starts + counts - 1]
    infos["offset"] = file.tell() + sizes.cumsum() - sizes
    infos["size"] = sizes
    file.write(b"".join(blocks))
    return infos


def _encode_blocks(
    postings: Inverted, starts: np.ndarray, is_first: np.ndarray, lengths: np.ndarray, value_size: int | None
) -> list[bytes]:
    documents, weights, values = postings.documents, postings.weights, postings.values
    ends = np.append(starts[1:], len(documents))
    gaps = np.diff(documents.astype(np.int64), prepend=0)
    gaps[starts] = documents[starts]
    all_gaps = tuple(gaps.tolist())
    # A whole number pickles to two bytes, and a float to nine.
    is_whole = abs(weights).max() < 1 << 24 and (weights == np.rint(weights)).all()
    all_weights = tuple((weights.astype(np.int64) if is_whole else weights).tolist())
    all_values = tuple(values)
    max_weights = np.maximum.reduceat(weights, starts)
    columns = (
        starts,
        ends,
        is_first,
        np.append(is_first[1:], True),
        documents[ends - 1],
        max_weights,
        max_weights == np.minimum.reduceat(weights, starts),
        np.minimum.reduceat(lengths, starts),
        np.maximum.reduceat(lengths, starts),
    )
    buffer = io.BytesIO()
    pickler = pickle.Pickler(buffer, 3)
    pickler.fast = True  # No memo, which would add two bytes to every value.
    blocks = []
    for start, end, first, last, last_document, max_weight, is_uniform, shortest, longest in zip(
        *(column.tolist() for column in columns), strict=True
    ):
        block_weights = all_weights[start:end] if not is_uniform else None if max_weight == 1 else max_weight
        block_values = all_values[start:end]
        stored = block_values if value_size is None else b"".join(block_values) if value_size else None
        pickler.dump((all_gaps[start:end], block_weights, stored))
        data = buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()
        compression = 0
        if len(data) >= _SMALLEST_COMPRESSED:
            data, compression = zlib.compress(data, _COMPRESSION), _COMPRESSION
        data = pickle.dumps((end - start, last_document, max_weight, compression, shortest, longest), 2) + data
        size = (-len(data) if last else len(data)).to_bytes(4, "big", signed=True)
        blocks.append(WHOOSH3_HEADER_MAGIC + size + data if first else size + data)
    return blocks
