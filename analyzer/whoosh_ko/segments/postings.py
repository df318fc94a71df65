"""Postings as arrays, as they pass between inverters, segments and queries."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from whoosh.formats import Format, Positions

from ..support.runs import edges_of, run_starts
from .byte_strings import ByteStrings
from .packed_positions import PackedPositions

# About this many postings are worked on at a time, so that the arrays stay in the CPU's cache.
CHUNK = 1 << 16


class Details(NamedTuple):
    """What some postings hold besides their weight: their positions or, in another format, their values' bytes."""

    sizes: np.ndarray
    items: np.ndarray  # one posting after another


class Weighted(NamedTuple):
    """The postings of some terms, one term after another."""

    counts: np.ndarray  # by term
    documents: np.ndarray
    weights: np.ndarray


class Inverted(NamedTuple):
    """Some terms in order, with all that is indexed for them."""

    terms: list[bytes]
    counts: np.ndarray
    documents: np.ndarray
    weights: np.ndarray
    details: Details


def is_positions(format: Format) -> bool:
    """Whether its values are positions and nothing else."""
    return type(format) in (Positions, PackedPositions)


def details_of(format: Format, values: Sequence[bytes]) -> Details:
    if is_positions(format):
        return _decoded_positions(format, values)
    return Details(np.fromiter(map(len, values), np.intp, len(values)), np.frombuffer(b"".join(values), np.uint8))


def _decoded_positions(format: Format, values: Sequence[bytes]) -> Details:
    if type(format) is PackedPositions:
        return Details(*format.decode_many(values))
    lists = list(map(format.decode_positions, values))
    return Details(np.fromiter(map(len, lists), np.intp), np.fromiter(chain.from_iterable(lists), np.uint32))


def positions_in(postings: Inverted, format: Format) -> Details:
    """For any format that has them."""
    if is_positions(format):
        return postings.details
    sizes, items = postings.details
    return _decoded_positions(format, ByteStrings(items.tobytes(), edges_of(sizes)).tolist())


def chunks_of(counts: np.ndarray) -> Iterator[slice]:
    """Some whole terms at a time."""
    firsts = run_starts(edges_of(counts)[:-1] // CHUNK).tolist()
    return (slice(first, after) for first, after in pairwise([*firsts, len(counts)]))
