"""Turns a stream of documents into segments, starting a new one whenever memory reaches its limit."""

import pickle
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, NamedTuple

from whoosh.codec.base import Segment
from whoosh.fields import FieldType, Schema

from ..internals.analysed_field import AnalysedField
from ..internals.new_segment import NewSegment, Posting, file_name
from .field_inverter import FieldInverter
from .korean_inverter import KoreanInverter, is_batchable

_BATCH_BYTES = 1 << 17
Deliver = Callable[[Segment, BinaryIO], None]
# Documents that must share a segment. Most groups have just one.
Group = list[bytes]


class SegmentSettings(NamedTuple):
    schema: Schema
    index_name: str
    memory_limit: int  # in bytes
    temp_dir: str | PathLike[str] | None


class SegmentSeries:
    """Documents arrive pickled, which fixes their values and their size."""

    def __init__(self, settings: SegmentSettings, deliver: Deliver) -> None:
        self._settings, self._deliver = settings, deliver
        self._batch: list[bytes] = []
        self._batch_bytes = 0
        self._builder: _Builder | None = None

    def add(self, group: Group) -> None:
        self._batch += group
        self._batch_bytes += sum(map(len, group))
        if self._batch_bytes >= _BATCH_BYTES:
            self._flush(self._settings.memory_limit)

    def finish(self) -> None:
        self._flush(0)

    def close(self) -> None:
        if self._builder:
            self._builder.close()
        self._builder = None

    def _flush(self, memory_limit: int) -> None:
        if self._batch:
            self._builder = self._builder or _Builder(self._settings)
            self._builder.add(list(map(pickle.loads, self._batch)))
            self._batch, self._batch_bytes = [], 0
        if self._builder and self._builder.memory >= memory_limit:
            self._builder.finish(self._deliver)
            self.close()


class _Builder:
    """Stands in for the schema, so that `KoreanText` fields report what is already known."""

    def __init__(self, settings: SegmentSettings) -> None:
        self._schema = settings.schema
        self._fields: dict[str, FieldType] = {}
        self._inverters: dict[str, FieldInverter | KoreanInverter] = {}
        self._folder = TemporaryDirectory(prefix="whoosh-ko-", dir=settings.temp_dir, ignore_cleanup_errors=True)
        self._segment = NewSegment(Path(self._folder.name), settings.index_name, self, self._add_posting)

    @property
    def memory(self) -> int:
        return sum(inverter.memory for inverter in self._inverters.values()) + 32 * int(self._segment.docnum)

    def __contains__(self, name: str) -> bool:
        return name in self._schema

    def __getitem__(self, name: str) -> FieldType:
        if name not in self._fields:
            field = self._schema[name]
            if is_batchable(field):
                self._inverters[name], field = KoreanInverter(field), AnalysedField(field)
            self._fields[name] = field
        return self._fields[name]

    def add(self, documents: list[dict[str, Any]]) -> None:
        for name in {name for document in documents for name in document if not name.startswith("_")}:
            if self[name].indexed and isinstance(inverter := self._inverters.get(name), KoreanInverter):
                values = [document[name] for document in documents if document.get(name) is not None]
                self[name].expect(inverter.analyse(values))
        for document in documents:
            self._segment.add_document(**document)

    def _add_posting(self, posting: Posting) -> None:
        name, term, document, weight, value = posting
        if name not in self._inverters:
            self._inverters[name] = FieldInverter()
        self._inverters[name].add(term, document, weight, value or b"")

    def finish(self, deliver: Deliver) -> None:
        segment = self._segment.finish({name: inverter.inverted() for name, inverter in self._inverters.items()})
        self._inverters.clear()
        with (Path(self._folder.name) / file_name(segment)).open("rb") as content:
            deliver(segment, content)

    def close(self) -> None:
        self._inverters.clear()
        self._segment.abandon()
        self._folder.cleanup()
