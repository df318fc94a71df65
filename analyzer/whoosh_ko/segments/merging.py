"""Makes one segment of several, taking each field of each document from the segment that is chosen for it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np
from whoosh.fields import FieldType, Schema
from whoosh.reading import SegmentReader
from whoosh.util.numeric import byte_to_length

from ..internals.schemas import is_derived
from ..internals.stock_segments import document_reader
from .documents import DocumentsReader, DocumentsWriter, VectorItem, packed_values
from .merged_postings import LEFT_OUT, merged, renumbered
from .new_segment import Deliver, Destination, NewSegment
from .postings import Inverted, is_positions
from .reading import all_postings, deleted_documents, field_of

_LENGTH_OF_BYTE = np.array([0, *map(byte_to_length, range(1, 256))])
_STORED_AT_A_TIME = 256


class Share(NamedTuple):
    """What one segment gives to one field of the new segment."""

    reader: SegmentReader
    new_numbers: np.ndarray  # by document, or LEFT_OUT
    # A document's raw value for the field's column, if it is not the one in the segment's own column.
    column_value: Callable[[int], Any] | None = None


def new_numbers(reader: SegmentReader, first: int = 0) -> np.ndarray:
    """For the documents that are not deleted."""
    is_live = np.ones(reader.doc_count_all(), bool)
    is_live[deleted_documents(reader)] = False
    return np.where(is_live, is_live.cumsum() + (first - 1), LEFT_OUT)


def spelling_share(reader: SegmentReader) -> Share:
    """Whoosh lists every word of a spelling field under the segment's first document, deleted or not."""
    return Share(reader, np.zeros(reader.doc_count_all(), np.intp))


def merge_segments(readers: Sequence[SegmentReader], destination: Destination, deliver: Deliver) -> None:
    """The documents keep their order, and the deleted ones are left out."""
    whole, first = [], 0
    for reader in readers:
        whole.append(Share(reader, new_numbers(reader, first)))
        first += reader.doc_count()
    if first:
        schema, used = destination.schema, {name for reader in readers for name in _field_names(reader)}
        shares = {
            name: list(map(spelling_share, readers)) if is_derived(schema, name) else whole
            for name in schema.names(used)
        }
        merge_shares(readers, shares, destination, deliver)


def merge_shares(
    stored: Sequence[SegmentReader], shares: Mapping[str, Sequence[Share]], destination: Destination, deliver: Deliver
) -> None:
    """The live documents of `stored` give their stored values, and `shares` all the rest by field."""
    with closing(NewSegment(destination)) as segment:
        for reader in stored:
            _copy_stored(reader, destination.schema, segment.documents)
        for name, field_shares in shares.items():
            field = destination.schema[name]
            own = [share for share in field_shares if name in share.reader.schema]
            _copy_lengths(name, own, segment.documents)
            _copy_vectors_and_column(name, field, own, segment.documents)
            if field.indexed:
                segment.add_field(name, merged([_postings(share, name, field) for share in own]))
        segment.finish(deliver)


def _field_names(reader: SegmentReader) -> list[str]:
    documents = document_reader(reader)
    return [*reader.indexed_field_names(), *(documents.column_names if isinstance(documents, DocumentsReader) else ())]


def _copy_stored(reader: SegmentReader, schema: Schema, writer: DocumentsWriter) -> None:
    documents, live = document_reader(reader), np.flatnonzero(new_numbers(reader) != LEFT_OUT)
    is_kept_whole = isinstance(documents, DocumentsReader) and all(
        name in schema and schema[name].stored for name in documents.stored_names
    )
    for start in range(0, len(live), _STORED_AT_A_TIME):
        numbers = live[start : start + _STORED_AT_A_TIME]
        if is_kept_whole:
            writer.add_stored(documents.stored.take(numbers.tolist()), documents.stored_names)
            continue
        for stored in map(documents.stored_fields, numbers.tolist()):
            kept = {name: value for name, value in stored.items() if name in schema and schema[name].stored}
            writer.add_stored([packed_values(kept)], kept)


def _copy_lengths(name: str, shares: Sequence[Share], writer: DocumentsWriter) -> None:
    length_bytes, total = np.zeros(len(writer), np.uint8), 0
    for share in shares:
        if field := field_of(share.reader, name):
            is_kept = share.new_numbers != LEFT_OUT
            kept = length_bytes[share.new_numbers[is_kept]] = field.length_bytes[is_kept]
            # Only the whole segment's total is exact.
            total += share.reader.field_length(name) if is_kept.all() else _LENGTH_OF_BYTE.take(kept).sum().item()
    writer.add_lengths(name, 0, length_bytes.tobytes(), total)


def _copy_vectors_and_column(name: str, field: FieldType, shares: Sequence[Share], writer: DocumentsWriter) -> None:
    if not (field.vector or field.column_type):
        return
    share_of, old_numbers = np.full(len(writer), LEFT_OUT), np.zeros(len(writer), np.intp)
    for place, share in enumerate(shares):
        taken = np.flatnonzero(share.new_numbers != LEFT_OUT)
        share_of[share.new_numbers[taken]], old_numbers[share.new_numbers[taken]] = place, taken
    columns = [share.column_value or _own_column(share.reader, name) for share in shares]
    for number, (place, old_number) in enumerate(zip(share_of.tolist(), old_numbers.tolist(), strict=True)):
        if place == LEFT_OUT:
            continue
        if field.vector and shares[place].reader.has_vector(old_number, name):
            writer.add_vector(name, number, list(_vector_items(shares[place].reader, old_number, name)))
        if field.column_type and (value := columns[place](old_number)) is not None:
            writer.column(name, field.column_type).add(number, value)


def _own_column(reader: SegmentReader, name: str) -> Callable[[int], Any]:
    return reader.column_reader(name, translate=False).__getitem__ if reader.has_column(name) else lambda _: None


def _vector_items(reader: SegmentReader, document: int, name: str) -> Iterator[VectorItem]:
    vector = reader.vector(document, name)
    while vector.is_active():
        yield vector.id(), vector.weight(), vector.value()
        vector.next()


def _postings(share: Share, name: str, kind: FieldType) -> Iterator[Inverted]:
    field = field_of(share.reader, name)
    # Postings of another format are those of a field that was removed, and whose name was used again.
    if field and field.has_positions != is_positions(kind.format):
        return iter(())
    return (kept for chunk in all_postings(field) if (kept := renumbered(chunk, share.new_numbers)).terms)
