"""Reads whole posting lists and field lengths from a segment, a block at a time."""

import io
import pickle
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from whoosh.codec import whoosh3
from whoosh.fields import FieldType, Schema
from whoosh.query import NumericRange, Query
from whoosh.reading import IndexReader, SegmentReader, TermNotFound
from whoosh.util.numeric import byte_to_length

from .posting_blocks import CHUNK, TERM_INFO, Inverted

# A length of 0 is no length: Whoosh scores it as 1.
_LENGTH_OF_BYTE = np.array([max(byte_to_length(byte), 1) for byte in range(256)], np.float64)
_MAGIC_SIZE = len(whoosh3.WHOOSH3_HEADER_MAGIC)
_AFTER_ALL_TERMS = b"\xff" * 256


def has_blocks(reader: IndexReader) -> bool:
    """Whether the functions here can read it. A `BufferedWriter`'s memory segment has another form."""
    return isinstance(reader, SegmentReader) and isinstance(reader._terms, whoosh3.W3TermsReader)


class Weighted(NamedTuple):
    documents: np.ndarray
    weights: np.ndarray


def read_weights(reader: SegmentReader, field: str, term: bytes) -> Weighted:
    """The documents that hold a term, deleted ones too, and its weight in each."""
    documents, weights, _ = _read_blocks(_blocks(reader, field, term))
    return Weighted(documents, weights)


def read_values(reader: SegmentReader, field: str, term: bytes, documents: np.ndarray) -> Iterator[bytes]:
    """The term's encoded value in each of `documents`, which are sorted and all hold it."""
    done = 0
    for block in _blocks(reader, field, term):
        if done == len(documents):
            return
        if documents[done] <= block.last_document:
            gaps, _, values = block.unpack()
            wanted = documents[done : documents.searchsorted(block.last_document, "right")]
            yield from map(values.__getitem__, np.cumsum(gaps).searchsorted(wanted).tolist())
            done += len(wanted)


class TermList(NamedTuple):
    """Some terms of one field of a segment, in order, each with its `TERM_INFO`."""

    terms: list[bytes]
    infos: np.ndarray


def read_terms(reader: SegmentReader, field: str, first: bytes = b"", after: bytes | None = None) -> TermList:
    """The terms from `first` on that sort before `after`. Whoosh's own way is ten times slower."""
    table, prefix = reader._terms._tindex, reader._terms._keycoder(field, b"")
    start = table.closest_key_pos(prefix + first) or table.endofdata
    end = table.closest_key_pos(prefix + (_AFTER_ALL_TERMS if after is None else after)) or table.endofdata
    if start >= end:
        return TermList([], np.empty(0, TERM_INFO))
    index_type = f">{table.extras['indextype']}"
    places = np.frombuffer(table.dbfile.get(table.indexbase, table.indexlen * table.indexsize), index_type)
    places = places[(places >= start) & (places < end)].astype(np.intp) - start
    data = bytes(table.dbfile.get(start, end - start))
    # A record is two sizes of four bytes, the field's number, the term and its information.
    term_starts = places + 8 + len(prefix)
    term_ends = np.append(places[1:], len(data)) - TERM_INFO.itemsize
    terms = [data[low:high] for low, high in zip(term_starts.tolist(), term_ends.tolist(), strict=True)]
    at_every_byte = np.ndarray(len(data) - TERM_INFO.itemsize + 1, TERM_INFO, data, strides=(1,))
    return TermList(terms, at_every_byte[term_ends])


def read_document_counts(reader: IndexReader, field: str, first: str) -> dict[str, int]:
    """How many documents of a segment hold each term from `first` on."""
    if not has_blocks(reader):
        terms = (term.decode() for term in reader.lexicon(field)) if field in reader.indexed_field_names() else ()
        return {term: reader.doc_frequency(field, term) for term in terms if term >= first}
    listed = read_terms(reader, field, first.encode())
    return dict(zip(map(bytes.decode, listed.terms), listed.infos["count"].tolist(), strict=True))


def held_terms(reader: IndexReader, field: str, terms: Iterable[str]) -> set[str]:
    """Those of the terms that a document has. Whoosh goes on listing the terms of deleted ones."""
    segments = [segment for segment, _ in reader.leaf_readers() if segment.doc_count()]
    return {term for term in terms if any(_is_held(segment, field, term.encode()) for segment in segments)}


def _is_held(segment: IndexReader, field: str, term: bytes) -> bool:
    if (field, term) not in segment:
        return False
    if not segment.has_deletions():
        return True
    if has_blocks(segment) and not segment.is_deleted(segment.term_info(field, term).min_id()):
        return True
    return any(not segment.is_deleted(number) for number in segment.postings(field, term).all_ids())


def read_all_weights(reader: SegmentReader, infos: np.ndarray) -> Weighted:
    """`read_weights` for many terms, one after another. A term's information is enough if one document has it."""
    counts = infos["count"].astype(np.intp)
    documents, weights = (
        infos["first_document"].astype(np.intp).repeat(counts),
        infos["weight"].astype(float).repeat(counts),
    )
    offsets = infos["offset"][counts > 1].tolist()
    in_lists = (counts > 1).repeat(counts)
    documents[in_lists], weights[in_lists], _ = _read_blocks(
        block for offset in offsets for block in _blocks_at(reader, offset)
    )
    return Weighted(documents, weights)


def read_postings(reader: SegmentReader, field: str, listed: TermList) -> Iterator[Inverted]:
    """All that is indexed for these terms, deleted documents too, some whole terms at a time."""
    value_size = reader.schema[field].format.fixed_value_size()
    counts = listed.infos["count"].astype(np.intp)
    chunk_numbers = (counts.cumsum() - counts) // CHUNK
    for first, after in pairwise([*np.unique(chunk_numbers, return_index=True)[1].tolist(), len(counts)]):
        blocks = [
            block for offset in listed.infos["offset"][first:after].tolist() for block in _blocks_at(reader, offset)
        ]
        documents, weights, values = _read_blocks(blocks)
        if value_size is not None:
            values = [
                (joined or b"")[number * value_size : (number + 1) * value_size]
                for block, joined in zip(blocks, values, strict=True)
                for number in range(block.size)
            ]
        else:
            values = list(chain.from_iterable(values))
        yield Inverted(listed.terms[first:after], counts[first:after], documents, weights.astype(np.float32), values)


def read_lengths(reader: SegmentReader, field: str) -> np.ndarray:
    """Each document's length, as coarse as Whoosh keeps it."""
    return _LENGTH_OF_BYTE.take(length_bytes(reader._perdoc, field))


def documents_with_length(reader: SegmentReader, field: str) -> np.ndarray:
    return np.flatnonzero(length_bytes(reader._perdoc, field))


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


def numeric_terms(query: NumericRange, reader: IndexReader) -> list[Query]:
    """The terms and ranges of terms that a range of numbers stands for."""
    compiled = query._compile_query(reader)
    return list(getattr(compiled, "child", compiled).leaves())


def all_fields(schema: Schema) -> list[FieldType]:
    """Those for patterns of names too, which a schema does not list."""
    return [*schema, *(field for _, field in schema._dyn_fields.values())]


def deleted_documents(reader: IndexReader) -> list[int]:
    return list(reader._perdoc.deleted_docs()) if reader.has_deletions() else []


class _Block(NamedTuple):
    size: int
    last_document: int
    is_compressed: bool
    data: bytes

    def unpack(self) -> tuple[Sequence[int], tuple[float, ...] | float | None, Any]:
        """The gaps between its documents; their weights, or one for all, or None for 1; and their values."""
        return pickle.loads(zlib.decompress(self.data) if self.is_compressed else self.data)


def _blocks(reader: SegmentReader, field: str, term: bytes) -> Iterator[_Block]:
    try:
        offset, _ = reader._terms.term_info(field, term).extent()
    except TermNotFound:
        return iter(())
    return _blocks_at(reader, offset)


def _blocks_at(reader: SegmentReader, offset: int) -> Iterator[_Block]:
    read = reader._terms._postfile.get
    offset += _MAGIC_SIZE
    size = 0
    # The last block's size is negative.
    while size >= 0:
        size = int.from_bytes(read(offset, 4), "big", signed=True)
        block = io.BytesIO(read(offset + 4, abs(size)))
        count, last_document, _, compression, _, _ = pickle.load(block)
        yield _Block(count, last_document, bool(compression), block.read())
        offset += 4 + size


def _read_blocks(blocks: Iterable[_Block]) -> tuple[np.ndarray, np.ndarray, list[Any]]:
    """Their documents and weights, and each block's values as it keeps them."""
    gaps: list[int] = []
    weights: list[float] = []
    values = []
    last_before = 0
    for block in blocks:
        block_gaps, block_weights, block_values = block.unpack()
        gaps += block_gaps
        # Each block counts its first document from 0.
        gaps[-block.size] -= last_before
        last_before = block.last_document
        if isinstance(block_weights, tuple):
            weights += block_weights
        else:
            weights += [1.0 if block_weights is None else block_weights] * block.size
        values.append(block_values)
    return np.fromiter(gaps, np.intp, len(gaps)).cumsum(), np.fromiter(weights, np.float64, len(gaps)), values
