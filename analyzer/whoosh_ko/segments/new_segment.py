"""Puts one segment together."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from whoosh.fields import Schema

from .codec import ArraySegment, file_name
from .documents import DocumentsWriter
from .field_sections import FieldFacts, write_field
from .postings import Inverted
from .segment_file import Folder, SegmentFileWriter

# Takes a finished segment, and the content of its file in pieces.
Deliver = Callable[[ArraySegment, Iterable[bytes]], None]


class Destination(NamedTuple):
    schema: Schema
    index_name: str
    temp_dir: Folder


class NewSegment:
    def __init__(self, destination: Destination) -> None:
        self._schema = destination.schema
        self._segment = ArraySegment(destination.index_name)
        self._file = SegmentFileWriter(file_name(self._segment), destination.temp_dir)
        self._fields: dict[str, FieldFacts] = {}
        self.documents = DocumentsWriter(self._file)

    def add_field(self, name: str, chunks: Iterable[Inverted]) -> None:
        if facts := write_field(self._file, name, self._schema[name].format, chunks):
            self._fields[name] = facts

    def finish(self, deliver: Deliver) -> None:
        layout, content = self._file.finish({"fields": self._fields, **self.documents.finish()})
        self._segment.layout = layout.directory_start, layout.checksums_start
        self._segment.set_doc_count(len(self.documents))
        deliver(self._segment, content)

    def close(self) -> None:
        self._file.close()
