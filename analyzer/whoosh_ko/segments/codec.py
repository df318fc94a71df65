"""Our segments in a Whoosh index. Whoosh reads them through its codec interface, and `BulkWriter` writes them."""

import secrets
from typing import Any

from whoosh.codec.base import Codec, Segment
from whoosh.codec.whoosh3 import W3Codec, W3Segment
from whoosh.filedb.filestore import Storage

from ..support.errors import InputError
from ..support.public import public
from .documents import DocumentsReader
from .segment_file import Layout, SegmentFile
from .terms_reader import ArrayTermsReader

# Raise this with any change to the sections or their encoding, and keep reading the earlier formats.
SEGMENT_FORMAT = 1


def file_name(segment: Segment) -> str:
    return segment.make_filename(segment.COMPOUND_EXT)


@public
class ArraySegment(W3Segment):
    """Internal: what an index's table of contents knows of a segment that `BulkWriter` wrote."""

    def __init__(self, index_name: str) -> None:
        # Whoosh draws the name from `random`, which repeats in a program that seeds it.
        super().__init__(None, index_name, segid=secrets.token_hex(8))
        self.compound, self.format = True, SEGMENT_FORMAT
        # A plain tuple, so that the index names no other class of ours.
        self.layout: tuple[int, int] = 0, 0

    def codec(self, **options: Any) -> Codec:
        """Internal."""
        return ArrayCodec()

    def open_compound_file(self, storage: Storage) -> Storage:
        """Internal."""
        return _OneFile(file_name(self), open_segment(storage, self))


def open_segment(storage: Storage, segment: ArraySegment) -> SegmentFile:
    if segment.format > SEGMENT_FORMAT:
        raise InputError(f"this index has segments of format {segment.format}, which need a later whoosh-ko")
    return SegmentFile(storage, file_name(segment), Layout(*segment.layout))


class _OneFile(Storage):
    """Whoosh lays this over the index's storage, and closes it with the reader."""

    def __init__(self, name: str, file: SegmentFile) -> None:
        self._name, self._file = name, file

    def list(self) -> list[str]:
        return [self._name]

    def file_exists(self, name: str) -> bool:
        return name == self._name

    def open_file(self, name: str) -> SegmentFile:
        return self._file

    def close(self) -> None:
        self._file.close()


class ArrayCodec(Codec):
    column_filename = W3Codec.column_filename

    def terms_reader(self, storage: Storage, segment: Segment) -> ArrayTermsReader:
        return ArrayTermsReader(storage.open_file(file_name(segment)), segment.doc_count_all())

    def per_document_reader(self, storage: Storage, segment: Segment) -> DocumentsReader:
        return DocumentsReader(storage.open_file(file_name(segment)), storage, segment)

    def supports_columns(self) -> bool:
        return True
