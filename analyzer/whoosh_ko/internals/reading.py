"""Reads whole posting lists and field lengths from a segment, a block at a time."""

import io
import pickle
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from whoosh.codec import whoosh3
from whoosh.reading import IndexReader, SegmentReader, TermNotFound
from whoosh.util.numeric import byte_to_length

# A length of 0 is no length: Whoosh scores it as 1.
_LENGTH_OF_BYTE = np.array([max(byte_to_length(byte), 1) for byte in range(256)], np.float64)
_MAGIC_SIZE = len(whoosh3.WHOOSH3_HEADER_MAGIC)


def has_blocks(reader: IndexReader) -> bool:
    """Whether the functions here can read it. A `BufferedWriter`'s memory segment has another form."""
    return isinstance(reader, SegmentReader) and isinstance(reader._terms, whoosh3.W3TermsReader)


def read_weights(reader: SegmentReader, field: str, term: bytes) -> tuple[np.ndarray, np.ndarray]:
    """The documents that hold a term, deleted ones too, and its weight in each."""
    gaps: list[int] = []
    weights: list[float] = []
    last_before = 0
    for last, data in _blocks(reader, field, term):
        block_gaps, block_weights, _ = _unpack(data)
        gaps += block_gaps
        # Each block counts its first document from 0.
        gaps[-len(block_gaps)] -= last_before
        last_before = last
        if isinstance(block_weights, tuple):
            weights += block_weights
        else:
            weights += [1.0 if block_weights is None else block_weights] * len(block_gaps)
    return np.fromiter(gaps, np.intp, len(gaps)).cumsum(), np.fromiter(weights, np.float64, len(gaps))


def read_values(reader: SegmentReader, field: str, term: bytes, documents: np.ndarray) -> Iterator[bytes]:
    """The term's encoded value in each of `documents`, which are sorted and all hold it."""
    done = 0
    for last, data in _blocks(reader, field, term):
        if done == len(documents):
            return
        if documents[done] <= last:
            gaps, _, values = _unpack(data)
            wanted = documents[done : documents.searchsorted(last, "right")]
            yield from map(values.__getitem__, np.cumsum(gaps).searchsorted(wanted).tolist())
            done += len(wanted)


def read_document_counts(reader: IndexReader, field: str, first: str) -> dict[str, int]:
    """How many documents of a segment hold each term from `first` on. Whoosh's own way is ten times slower."""
    if not has_blocks(reader):
        terms = (term.decode() for term in reader.lexicon(field)) if field in reader.indexed_field_names() else ()
        return {term: reader.doc_frequency(field, term) for term in terms if term >= first}
    table, prefix = reader._terms._tindex, reader._terms._keycoder(field, b"")
    start, end = (table.closest_key_pos(prefix + key) or table.endofdata for key in (first.encode(), b"\xff"))
    places = np.frombuffer(
        table.dbfile.get(table.indexbase, table.indexlen * table.indexsize), f">{table.extras['indextype']}"
    )
    places = places[(places >= start) & (places < end)].astype(np.intp) - start
    data = np.frombuffer(table.dbfile.get(start, end - start), np.uint8).copy()

    def numbers_at(offsets: np.ndarray) -> np.ndarray:
        return data[offsets[:, None] + np.arange(4)].view(">u4").ravel()

    # A record is two sizes, the field's number, the term, and then flags, weight and count.
    values = places + 8 + numbers_at(places)
    counts = numbers_at(values + 5).tolist()
    edges = np.zeros(len(data) + 1, np.int8)
    edges[places + 8 + len(prefix)], edges[values + 1], data[values] = 1, -1, 0xFF
    terms = data[edges[:-1].cumsum(dtype=np.int8).view(bool)].tobytes().decode(errors="surrogateescape")
    return dict(zip(terms.split("\udcff"), counts, strict=False))


def read_lengths(reader: SegmentReader, field: str) -> np.ndarray:
    """Each document's length, as coarse as Whoosh keeps it."""
    return _LENGTH_OF_BYTE.take(length_bytes(reader._perdoc, field))


def length_bytes(documents: whoosh3.W3PerDocReader, field: str) -> np.ndarray:
    column = documents._cached_reader(whoosh3._lenfield(field), whoosh3.LENGTHS_COLUMN)
    return np.frombuffer(_column_bytes(column, 1, documents.doc_count_all()), np.uint8)


def read_fixed_column(reader: IndexReader, field: str, size: int) -> bytes:
    """`size` bytes for each document of a segment, which are zeros where it has no value."""
    has_column = has_blocks(reader) and reader.has_column(field)
    return _column_bytes(
        reader.column_reader(field, translate=False) if has_column else None, size, reader.doc_count_all()
    )


def _column_bytes(column: Any, size: int, count: int) -> bytes:
    stored = b"" if column is None else bytes(column._dbfile.get(column._basepos, column._count * size))
    return stored.ljust(count * size, b"\0")


def deleted_documents(reader: IndexReader) -> list[int]:
    return list(reader._perdoc.deleted_docs()) if reader.has_deletions() else []


def _blocks(reader: SegmentReader, field: str, term: bytes) -> Iterator[tuple[int, tuple[bytes, int]]]:
    """Each block's last document, and its data with the level of compression."""
    try:
        offset = reader._terms.term_info(field, term).extent()[0] + _MAGIC_SIZE
    except TermNotFound:
        return
    read = reader._terms._postfile.get
    size = 0
    # The last block's size is negative.
    while size >= 0:
        size = int.from_bytes(read(offset, 4), "big", signed=True)
        block = io.BytesIO(read(offset + 4, abs(size)))
        _, last, _, compression, _, _ = pickle.load(block)
        yield last, (block.read(), compression)
        offset += 4 + size


def _unpack(
    data: tuple[bytes, int],
) -> tuple[Sequence[int], tuple[float, ...] | float | None, Sequence[bytes]]:
    packed, compression = data
    gaps, weights, values = pickle.loads(zlib.decompress(packed) if compression else packed)
    return gaps, weights, values
