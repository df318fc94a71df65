"""Makes one segment of several, taking each field of each document from the segment that is chosen for it."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from whoosh.codec.base import Segment
from whoosh.fields import Schema
from whoosh.reading import SegmentReader

from .new_segment import NewSegment
from .posting_blocks import Inverted
from .segment_reader import read_postings, read_terms

LEFT_OUT = -1


class Share(NamedTuple):
    """What one segment gives to one field of the new segment."""

    reader: SegmentReader
    new_numbers: np.ndarray  # by document, or LEFT_OUT
    # A document's raw value for the field's column, if it is not the one in the segment's own column.
    column_value: Callable[[int], Any] | None = None


def merge_segments(
    folder: Path,
    index_name: str,
    schema: Schema,
    stored: Iterable[Mapping[str, Any]],
    shares: Mapping[str, Sequence[Share]],
) -> Segment:
    """`stored` has the stored values of each new document, and `shares` all the rest by field."""
    segment = NewSegment(folder, index_name, schema, lambda _posting: None)
    try:
        _write_documents(segment, stored, shares)
        indexed = (name for name in shares if schema[name].indexed)
        return segment.finish({name: _merged([_postings(share, name) for share in shares[name]]) for name in indexed})
    finally:
        segment.abandon()


def _write_documents(
    segment: NewSegment, stored: Iterable[Mapping[str, Any]], shares: Mapping[str, Sequence[Share]]
) -> None:
    writer = segment.perdocwriter
    sources = {name: _FieldSources(name, field_shares) for name, field_shares in shares.items()}
    for number, values in enumerate(stored):
        writer.start_doc(number)
        for name, field_sources in sources.items():
            field = segment.schema[name]
            writer.add_field(name, field, values.get(name) if field.stored else None, 0)
            field_sources.copy_document(number, field, writer)
        writer.finish_doc()
        segment.docnum += 1


class _FieldSources:
    """Where each new document's length, vector and column value for one field come from."""

    def __init__(self, name: str, shares: Sequence[Share]) -> None:
        self._name, self._shares = name, shares
        self._columns = [share.column_value or _own_column(share.reader, name) for share in shares]
        size = max((share.new_numbers.max(initial=LEFT_OUT) for share in shares), default=LEFT_OUT) + 1
        self._share_of, self._old_numbers = np.full(size, LEFT_OUT), np.zeros(size, np.intp)
        for place, share in enumerate(shares):
            taken = np.flatnonzero(share.new_numbers != LEFT_OUT)
            self._share_of[share.new_numbers[taken]] = place
            self._old_numbers[share.new_numbers[taken]] = taken

    def copy_document(self, number: int, field: Any, writer: Any) -> None:
        if number >= len(self._share_of) or (place := self._share_of.item(number)) == LEFT_OUT:
            return
        name, reader, old_number = self._name, self._shares[place].reader, self._old_numbers.item(number)
        writer.add_field(name, field, None, reader.doc_field_length(old_number, name))
        if field.vector and reader.has_vector(old_number, name):
            writer.add_vector_matcher(name, field, reader.vector(old_number, name))
        if field.column_type and (value := self._columns[place](old_number)) is not None:
            writer.add_column_value(name, field.column_type, value)


def _own_column(reader: SegmentReader, name: str) -> Callable[[int], Any]:
    return reader.column_reader(name, translate=False).__getitem__ if reader.has_column(name) else lambda _: None


def _postings(share: Share, name: str) -> Iterator[Inverted]:
    for chunk in read_postings(share.reader, name, read_terms(share.reader, name)):
        documents = share.new_numbers.take(chunk.documents)
        is_kept = documents != LEFT_OUT
        counts = np.add.reduceat(is_kept, chunk.counts.cumsum() - chunk.counts, dtype=np.intp)
        if is_kept.any():
            terms, values = list(compress(chunk.terms, counts.tolist())), list(compress(chunk.values, is_kept.tolist()))
            yield Inverted(terms, counts[counts > 0], documents[is_kept], chunk.weights[is_kept], values)


def _merged(streams: Sequence[Iterator[Inverted]]) -> Iterator[Inverted]:
    """Each stream has its terms in order. Every round takes the terms up to the earliest end of a chunk."""
    heads = {stream: chunk for stream in streams if (chunk := next(stream, None))}
    while heads:
        last_term = min(chunk.terms[-1] for chunk in heads.values())
        fronts = []
        for stream, chunk in list(heads.items()):
            front, rest = _cut(chunk, bisect_right(chunk.terms, last_term))
            fronts.append(front)
            if following := rest if rest.terms else next(stream, None):
                heads[stream] = following
            else:
                del heads[stream]
        yield _joined(fronts)


def _cut(chunk: Inverted, terms: int) -> tuple[Inverted, Inverted]:
    def part(of_terms: slice, of_postings: slice) -> Inverted:
        postings = chunk.documents[of_postings], chunk.weights[of_postings], chunk.values[of_postings]
        return Inverted(chunk.terms[of_terms], chunk.counts[of_terms], *postings)

    postings = int(chunk.counts[:terms].sum())
    return part(slice(terms), slice(postings)), part(slice(terms, None), slice(postings, None))


def _joined(chunks: Sequence[Inverted]) -> Inverted:
    terms = sorted({term for chunk in chunks for term in chunk.terms})
    rank_of = {term: rank for rank, term in enumerate(terms)}
    ranks = np.concatenate([np.fromiter(map(rank_of.get, one.terms), np.intp).repeat(one.counts) for one in chunks])
    documents = np.concatenate([chunk.documents for chunk in chunks])
    order = np.lexsort((documents, ranks))
    weights = np.concatenate([chunk.weights for chunk in chunks])
    values = list(chain.from_iterable(chunk.values for chunk in chunks))
    in_order = list(map(values.__getitem__, order.tolist()))
    return Inverted(terms, np.bincount(ranks), documents[order], weights[order], in_order, are_grams=terms[-1] < b" ")
