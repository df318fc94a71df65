"""Lets Whoosh's `add_document` take a value that has been analysed already."""

from collections import deque
from collections.abc import Iterable
from typing import Any, NamedTuple

from whoosh.fields import FieldType


class IndexedTerm(NamedTuple):
    """What `FieldType.index` yields."""

    term: bytes
    length: int  # what it adds to the field's length
    weight: float
    positions: bytes  # as the field's format encodes them


class Analysed(NamedTuple):
    length: int
    column_value: bytes = b""


class AnalysedField:
    """Stands in for a field. It relies on Whoosh calling `index` before `to_column_value`."""

    def __init__(self, field: FieldType) -> None:
        self._field = field
        self._waiting: deque[Analysed] = deque()
        self._current = Analysed(0)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._field, name)

    def expect(self, analysed: Iterable[Analysed]) -> None:
        """Takes the results for the values that come next."""
        self._waiting.extend(analysed)

    def index(self, _value: Any) -> list[IndexedTerm]:
        """One empty term carries the length to Whoosh, and brings back the document's number and boost."""
        self._current = self._waiting.popleft()
        return [IndexedTerm(b"", self._current.length, 1.0, b"")]

    def to_column_value(self, value: Any) -> Any:
        return self._current.column_value or self._field.to_column_value(value)
