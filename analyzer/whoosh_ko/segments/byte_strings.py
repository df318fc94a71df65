"""Many byte strings as one, with the place where each starts: in memory, and in two sections of a segment."""

import zlib
from array import array
from typing import Any, Final

import numpy as np

from ..support.runs import edges_of, places_in
from .segment_file import SegmentFile, SegmentFileWriter

_SHORTEST_COMPRESSED: Final = 256
_PLAIN: Final = b"\0"
_COMPRESSED: Final = b"\1"


class ByteStrings:
    def __init__(self, data: bytes, edges: np.ndarray) -> None:
        self.data, self.edges = data, edges
        # A single number is read several times faster through a view.
        self._edges: Any = edges.data

    @staticmethod
    def of(strings: list[bytes]) -> ByteStrings:
        return ByteStrings(b"".join(strings), edges_of([len(string) for string in strings]))

    def __len__(self) -> int:
        return len(self.edges) - 1

    def get(self, number: int) -> bytes:
        return self.data[self._edges[number] : self._edges[number + 1]]

    def tolist(self) -> list[bytes]:
        edges: list[int] = self.edges.tolist()
        return [self.data[edges[number] : edges[number + 1]] for number in range(len(edges) - 1)]

    def sizes(self) -> np.ndarray:
        return self.edges[1:] - self.edges[:-1]

    def span(self, first: int, after: int) -> ByteStrings:
        edges = self.edges[first : after + 1]
        return ByteStrings(self.data[edges[0] : edges[-1]], edges - edges[0])

    def take(self, numbers: np.ndarray) -> ByteStrings:
        starts = self.edges.take(numbers)
        sizes = self.edges.take(numbers + 1) - starts
        return ByteStrings(np.frombuffer(self.data, np.uint8).take(places_in(starts, sizes)).tobytes(), edges_of(sizes))

    def may_hold(self, piece: bytes) -> np.ndarray:
        """For each string, whether the piece starts in it."""
        data = np.frombuffer(self.data, np.uint8)
        starts = np.flatnonzero(data[len(piece) - 1 :] == piece[-1])
        for offset in range(len(piece) - 1):
            starts = starts[data.take(starts + offset) == piece[offset]]
        holds = np.zeros(len(self), bool)
        holds[self.edges.searchsorted(starts, "right") - 1] = True
        return holds

    def count_before(self, string: bytes) -> int:
        """For strings that are sorted."""
        return first_not_before(self, string, 0, len(self))


class StringsWriter:
    def __init__(self, file: SegmentFileWriter, name: str) -> None:
        self._file, self._name = file, name
        self._data = file.section(name)
        self._sizes = array("q")

    def __len__(self) -> int:
        return len(self._sizes)

    @property
    def is_empty(self) -> bool:
        return not self._data.tell()

    def add(self, strings: list[bytes]) -> None:
        self._data.write(b"".join(strings))
        self._sizes.extend(map(len, strings))

    def finish(self) -> None:
        self._file.add_numbers(f"{self._name} edges", edges_of(np.asarray(self._sizes)))


class StoredStrings:
    """What a `StringsWriter` wrote."""

    def __init__(self, file: SegmentFile, name: str) -> None:
        self._file = file
        self._start = file.section(name).start
        edges = file.section(f"{name} edges")
        self._edge_type = np.dtype(edges.item_type)
        self._width: int = self._edge_type.itemsize
        self._edges_start = edges.start
        self._count = edges.size // self._width - 1

    @staticmethod
    def if_finished(file: SegmentFile, name: str) -> StoredStrings | None:
        return StoredStrings(file, name) if file.has(f"{name} edges") else None

    def __len__(self) -> int:
        return self._count

    def get(self, number: int) -> bytes:
        edges = self._edge_bytes(number, number + 1)
        start, end = int.from_bytes(edges[: self._width], "little"), int.from_bytes(edges[self._width :], "little")
        return self._file.read(self._start + start, self._start + end)

    def span(self, first: int, after: int) -> ByteStrings:
        edges = np.frombuffer(self._edge_bytes(first, after), self._edge_type).astype(np.intp)
        start: int = edges.item(0)
        edges -= start
        return ByteStrings(self._file.read(self._start + start, self._start + start + edges.item(-1)), edges)

    def take(self, numbers: list[int]) -> list[bytes]:
        return [self.get(number) for number in numbers]

    def _edge_bytes(self, first: int, after: int) -> bytes:
        if not 0 <= first <= after <= self._count:
            raise IndexError(first)
        return self._file.read(self._edges_start + first * self._width, self._edges_start + (after + 1) * self._width)


def first_not_before(strings: ByteStrings | StoredStrings, string: bytes, low: int, high: int) -> int:
    """Among these of the sorted strings."""
    while low < high:
        middle = (low + high) // 2
        if strings.get(middle) < string:
            low = middle + 1
        else:
            high = middle
    return low


def squeezed(data: bytes) -> bytes:
    """Compressed if that is worth its time. Nothing stays nothing."""
    if len(data) < _SHORTEST_COMPRESSED:
        return _PLAIN + data if data else b""
    return _COMPRESSED + zlib.compress(data, 1)


def unsqueezed(data: bytes) -> bytes:
    return zlib.decompress(data[1:]) if data[:1] == _COMPRESSED else data[1:]
