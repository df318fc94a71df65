"""Turns a stream of documents into segments, starting a new one whenever memory reaches its limit."""

import pickle
from typing import Any, NamedTuple

from whoosh.fields import FieldType
from whoosh.util.numeric import length_to_byte

from ..segments.documents import packed_values
from ..segments.new_segment import Deliver, Destination, NewSegment
from ..segments.segment_file import Folder
from .field_inverter import FieldInverter, Values
from .korean_inverter import KoreanInverter, is_batchable

_BATCH_BYTES = 1 << 18
_BYTES_A_DOCUMENT = 32
# Documents that must share a segment. Most groups have just one.
Group = list[bytes]
Document = dict[str, Any]


class SegmentSettings(NamedTuple):
    destination: Destination
    memory_limit: int  # in bytes

    def in_folder(self, temp_dir: Folder) -> SegmentSettings:
        return self._replace(destination=self.destination._replace(temp_dir=temp_dir))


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
            self._builder = self._builder or _Builder(self._settings.destination)
            self._builder.add(list(map(pickle.loads, self._batch)))
            self._batch, self._batch_bytes = [], 0
        if self._builder and self._builder.memory >= memory_limit:
            self._builder.finish(self._deliver)
            self.close()


class _Builder:
    """Does what Whoosh's `add_document` does, but a field at a time for a batch of documents."""

    def __init__(self, destination: Destination) -> None:
        self._schema = destination.schema
        self._inverters: dict[str, FieldInverter | KoreanInverter] = {}
        self._spellings: dict[str, FieldInverter] = {}
        self._segment = NewSegment(destination)

    @property
    def memory(self) -> int:
        inverters = [*self._inverters.values(), *self._spellings.values()]
        return sum(inverter.memory for inverter in inverters) + _BYTES_A_DOCUMENT * len(self._segment.documents)

    def add(self, documents: list[Document]) -> None:
        stored: list[Document] = [{} for _ in documents]
        names = sorted({name for document in documents for name in document if not name.startswith("_")})
        for name in names:
            self._add_field(name, self._schema[name], documents, stored)
        stored_names = [name for name in names if self._schema[name].stored]
        self._segment.documents.add_stored(list(map(packed_values, stored)), stored_names)

    def _add_field(self, name: str, field: FieldType, documents: list[Document], stored: list[Document]) -> None:
        writer, first = self._segment.documents, len(self._segment.documents)
        numbers = [number for number, document in enumerate(documents, first) if document.get(name) is not None]
        holders = [documents[number - first] for number in numbers]
        own_boost = f"_{name}_boost"
        boosts = [float(one[own_boost] if own_boost in one else one.get("_boost", 1.0)) for one in holders]
        values = Values([document[name] for document in holders], numbers, boosts)
        column_values = self._invert(name, field, values, len(documents)) if field.indexed else {}
        if field.separate_spelling():
            spelling_name = field.spelling_fieldname(name)
            inverter = self._spellings.setdefault(spelling_name, FieldInverter(self._schema[spelling_name]))
            inverter.add_spellings(word for value in values.values for word in field.spellable_words(value))
        for number, document in zip(numbers, holders, strict=True):
            if field.vector:
                items = field.vector.word_values(document[name], field.analyzer, mode="index")
                writer.add_vector(name, number, sorted((term, weight, value) for term, _, weight, value in items))
            if (shown := document.get(f"_stored_{name}", document[name])) is None:
                continue
            if field.stored:
                stored[number - first][name] = shown
            if field.column_type:
                column_value = column_values.get(number) or field.to_column_value(shown)
                writer.column(name, field.column_type).add(number, column_value)

    def _invert(self, name: str, field: FieldType, values: Values, batch_size: int) -> dict[int, bytes]:
        """Returns the column values that the analysis has given, by document."""
        if name not in self._inverters:
            self._inverters[name] = KoreanInverter(field) if is_batchable(field) else FieldInverter(field)
        lengths, column_values = self._inverters[name].add(values)
        if field.scorable:
            first, length_bytes = len(self._segment.documents), bytearray(batch_size)
            for number, length in zip(values.documents, lengths, strict=True):
                length_bytes[number - first] = length_to_byte(length)
            self._segment.documents.add_lengths(name, first, bytes(length_bytes), sum(lengths))
        return dict(zip(values.documents, column_values, strict=False))

    def finish(self, deliver: Deliver) -> None:
        self._inverters |= self._spellings
        while self._inverters:
            name, inverter = self._inverters.popitem()
            self._segment.add_field(name, inverter.inverted())
        self._segment.finish(deliver)

    def close(self) -> None:
        self._inverters.clear()
        self._segment.close()
