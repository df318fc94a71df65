"""What a segment keeps for each document: stored values, lengths, vectors and columns."""

import pickle
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from whoosh.codec.base import PerDocumentReader, Segment
from whoosh.codec.whoosh3 import W3Codec
from whoosh.columns import Column, ColumnReader, ColumnWriter
from whoosh.filedb.filestore import Storage
from whoosh.filedb.structfile import BufferFile, StructFile
from whoosh.formats import Format
from whoosh.matching import Matcher
from whoosh.util.numeric import byte_to_length

from .array_field import read_length_bytes
from .byte_strings import StoredStrings, StringsWriter, squeezed, unsqueezed
from .field_sections import WEIGHT, section_name
from .leaf_matcher import PostingsMatcher
from .segment_file import SegmentFile, SegmentFileWriter

_STORED = "stored"
_PROTOCOL = 4
# A term, its weight and its encoded value.
VectorItem = tuple[str, float, bytes]


def packed_values(values: Any) -> bytes:
    """Stored values may be of any type, as in Whoosh."""
    return squeezed(pickle.dumps(values, _PROTOCOL)) if values else b""


class DocumentsWriter:
    """Each part takes its documents in order."""

    def __init__(self, file: SegmentFileWriter) -> None:
        self._file = file
        self._stored = StringsWriter(file, _STORED)
        self._stored_names: set[str] = set()
        self._lengths: dict[str, bytearray] = {}
        self._totals: Counter[str] = Counter()
        self._vectors: dict[str, StringsWriter] = {}
        self._columns: dict[str, ColumnWriter] = {}

    def __len__(self) -> int:
        return len(self._stored)

    def add_stored(self, packed: list[bytes], names: Iterable[str]) -> None:
        """This adds the documents. `names` has at least those of their values."""
        self._stored.add(packed)
        self._stored_names.update(names)

    def add_lengths(self, field: str, first: int, length_bytes: bytes, total: int) -> None:
        if total:
            lengths = self._lengths.setdefault(field, bytearray())
            lengths += bytes(first - len(lengths)) + length_bytes
            self._totals[field] += total

    def add_vector(self, field: str, document: int, items: list[VectorItem]) -> None:
        if items:
            if field not in self._vectors:
                self._vectors[field] = StringsWriter(self._file, section_name(field, "vectors"))
            self._vectors[field].add([b""] * (document - len(self._vectors[field])) + [packed_values(items)])

    def column(self, field: str, column: Column) -> ColumnWriter:
        if field not in self._columns:
            self._columns[field] = column.writer(StructFile(self._file.section(section_name(field, "column"))))
        return self._columns[field]

    def finish(self) -> dict[str, Any]:
        """Returns the facts that `DocumentsReader` needs."""
        self._stored.finish()
        for field, lengths in self._lengths.items():
            self._file.section(section_name(field, "lengths")).write(lengths.ljust(len(self), b"\0"))
        for vectors in self._vectors.values():
            vectors.add([b""] * (len(self) - len(vectors)))
            vectors.finish()
        for column in self._columns.values():
            column.finish(len(self))
        return {"stored": sorted(self._stored_names), "columns": sorted(self._columns), "lengths": self._totals}


class DocumentsReader(PerDocumentReader):
    def __init__(self, file: SegmentFile, storage: Storage, segment: Segment) -> None:
        self.file, self._storage, self._segment = file, storage, segment
        self.stored = StoredStrings(file, _STORED)
        self.stored_names: list[str] = file.facts["stored"]
        self.column_names: list[str] = file.facts["columns"]
        self._totals: Mapping[str, int] = file.facts["lengths"]
        self._lengths: dict[str, bytes] = {}
        self._columns: dict[str, bytes] = {}

    def doc_count(self) -> int:
        return self._segment.doc_count()

    def doc_count_all(self) -> int:
        return len(self.stored)

    def has_deletions(self) -> bool:
        return self._segment.has_deletions()

    def is_deleted(self, docnum: int) -> bool:
        return self._segment.is_deleted(docnum)

    def deleted_docs(self) -> Iterator[int]:
        return self._segment.deleted_docs()

    def stored_fields(self, docnum: int) -> dict[str, Any]:
        packed = self.stored.get(int(docnum))
        return pickle.loads(unsqueezed(packed)) if packed else {}

    def doc_field_length(self, docnum: int, fieldname: str, default: int = 0) -> int | None:
        """As in Whoosh, `default` is for a segment without the field, and None for a document without it."""
        if fieldname not in self._totals:
            return default
        length_byte = self._length_bytes(fieldname)[docnum]
        return byte_to_length(length_byte) if length_byte else None

    def field_length(self, fieldname: str) -> int:
        return self._totals.get(fieldname, 0)

    def min_field_length(self, fieldname: str) -> int:
        return byte_to_length(min(self._length_bytes(fieldname)))

    def max_field_length(self, fieldname: str) -> int:
        return byte_to_length(max(self._length_bytes(fieldname)))

    def has_vector(self, docnum: int, fieldname: str) -> bool:
        return bool(self._packed_vector(docnum, fieldname))

    def vector(self, docnum: int, fieldname: str, format_: Format) -> Matcher:
        if not (packed := self._packed_vector(docnum, fieldname)):
            raise KeyError(f"document {docnum} has no vector in the field {fieldname!r}")
        terms, weights, values = zip(*pickle.loads(unsqueezed(packed)), strict=True)
        return PostingsMatcher(terms, np.array(weights, WEIGHT), values.__getitem__, format_)

    def supports_columns(self) -> bool:
        return True

    def has_column(self, fieldname: str) -> bool:
        return fieldname in self.column_names or self._storage.file_exists(self._added_column(fieldname))

    def column_reader(self, fieldname: str, column: Column) -> ColumnReader:
        if fieldname not in self._columns:
            self._columns[fieldname] = self._read_column(fieldname)
        data = self._columns[fieldname]
        return column.reader(BufferFile(data), 0, len(data), self.doc_count_all())

    def _read_column(self, field: str) -> bytes:
        if field in self.column_names:
            return self.file.whole(section_name(field, "column"))
        with self._storage.open_file(self._added_column(field)) as file:
            return file.read()

    def _added_column(self, field: str) -> str:
        """Whoosh's `add_sortable` writes a file beside the segment."""
        return W3Codec.column_filename(self._segment, field)

    def _length_bytes(self, field: str) -> bytes:
        if field not in self._lengths:
            self._lengths[field] = read_length_bytes(self.file, field, self.doc_count_all()).tobytes()
        return self._lengths[field]

    def _packed_vector(self, document: int, field: str) -> bytes:
        vectors = StoredStrings.if_finished(self.file, section_name(field, "vectors"))
        return vectors.get(int(document)) if vectors else b""
