"""The one file of a segment: named sections, a directory of them, and then a checksum for each block.

A block is checked when it is first read, so that opening takes the same time whatever the size.
"""

import json
import mmap
import zlib
from collections.abc import Iterator
from itertools import chain
from os import PathLike
from tempfile import SpooledTemporaryFile
from typing import IO, Any, Final, NamedTuple

import numpy as np
from whoosh.filedb.filestore import Storage

from ..support.errors import DamagedIndexError, damaged

_BLOCK: Final = 4096
_CHECKSUM: Final = 4  # bytes
_LARGEST_SECTION_IN_MEMORY: Final = 1 << 22
_PIECE: Final = 1 << 20

Folder = str | PathLike[str] | None


class Layout(NamedTuple):
    directory_start: int
    checksums_start: int

    @property
    def size(self) -> int:
        return self.checksums_start + -(-self.checksums_start // _BLOCK) * _CHECKSUM


class Section(NamedTuple):
    start: int
    size: int
    item_type: str = "u1"


class SegmentFileWriter:
    """Sections grow side by side, so each waits in a temporary file of its own."""

    def __init__(self, name: str, temp_dir: Folder) -> None:
        self._name, self._temp_dir = name, None if temp_dir is None else str(temp_dir)
        self._sections: dict[str, IO[bytes]] = {}
        self._item_types: dict[str, str] = {}

    def section(self, name: str, item_type: str = "u1") -> IO[bytes]:
        self._sections[name] = SpooledTemporaryFile(_LARGEST_SECTION_IN_MEMORY, dir=self._temp_dir)  # noqa: SIM115
        self._item_types[name] = item_type
        return self._sections[name]

    def add_numbers(self, name: str, numbers: np.ndarray) -> None:
        """Each takes as many bytes as the largest needs."""
        item_type = np.min_scalar_type(numbers.max(initial=0)).newbyteorder("<")
        self.section(name, item_type.str).write(numbers.astype(item_type).tobytes())

    def finish(self, facts: dict[str, Any]) -> tuple[Layout, Iterator[bytes]]:
        """The file's content comes in pieces. `facts` are kept in the directory."""
        sections, start = {}, 0
        for name, file in self._sections.items():
            sections[name] = Section(start, file.tell(), self._item_types[name])
            start += file.tell()
        directory = json.dumps({"sections": sections, "facts": facts}).encode()
        return Layout(start, start + len(directory)), self._with_checksums(chain(self._pieces(), [directory]))

    def close(self) -> None:
        for file in self._sections.values():
            file.close()

    def _pieces(self) -> Iterator[bytes]:
        for file in self._sections.values():
            file.seek(0)
            while piece := file.read(_PIECE):
                yield piece

    def _with_checksums(self, pieces: Iterator[bytes]) -> Iterator[bytes]:
        checksums, rest = [], b""
        for piece in pieces:
            yield piece
            rest += piece
            whole = len(rest) - len(rest) % _BLOCK
            checksums.append(_checksums(rest[:whole], self._name))
            rest = rest[whole:]
        yield b"".join(checksums) + _checksums(rest, self._name)


class SegmentFile:
    """All that is read is a copy, so nothing keeps the file mapped once it is closed."""

    def __init__(self, storage: Storage, name: str, layout: Layout) -> None:
        self._name, self._layout = name, layout
        self._folder = getattr(storage, "folder", "")
        self._data: Any = b""
        self._unchecked = bytearray(b"\1") * -(-layout.checksums_start // _BLOCK)
        with storage.open_file(name) as file:
            if storage.file_length(name) != layout.size:
                raise self._damage()
            is_mapped = storage.supports_mmap and file.is_real
            self._data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if is_mapped else file.read()
        try:
            directory = json.loads(self.read(layout.directory_start, layout.checksums_start))
        except DamagedIndexError:
            self.close()
            raise
        self._sections: dict[str, list[Any]] = directory["sections"]
        self.facts: dict[str, Any] = directory["facts"]

    def has(self, name: str) -> bool:
        return name in self._sections

    def section(self, name: str) -> Section:
        return Section(*self._sections[name])

    def read(self, start: int, end: int) -> bytes:
        first, after = start // _BLOCK, -(-end // _BLOCK)
        if self._unchecked.find(1, first, after) >= 0:
            self._check(first, after)
        return self._data[start:end]

    def whole(self, name: str) -> bytes:
        section = self.section(name)
        return self.read(section.start, section.start + section.size)

    def items(self, section: Section, item_type: np.dtype, numbers: np.ndarray) -> np.ndarray:
        """Some of a section's items, wherever they lie."""
        starts = section.start + numbers * item_type.itemsize
        for offset in [*range(0, item_type.itemsize, _BLOCK), item_type.itemsize - 1]:
            blocks = (starts + offset) // _BLOCK
            for block in set(blocks[np.frombuffer(self._unchecked, bool).take(blocks)].tolist()):
                self._check(block, block + 1)
        return np.frombuffer(self._data, item_type, section.size // item_type.itemsize, section.start).take(numbers)

    def check_all(self) -> None:
        self._check(0, len(self._unchecked))

    def close(self) -> None:
        if isinstance(self._data, mmap.mmap):
            self._data.close()

    def _check(self, first: int, after: int) -> None:
        end_of_blocks = self._layout.checksums_start
        for low in range(first, after, _PIECE // _BLOCK):
            high = min(low + _PIECE // _BLOCK, after)
            found = _checksums(self._data[low * _BLOCK : min(high * _BLOCK, end_of_blocks)], self._name)
            if found != self._data[end_of_blocks + low * _CHECKSUM : end_of_blocks + high * _CHECKSUM]:
                raise self._damage()
            self._unchecked[low:high] = bytes(high - low)

    def _damage(self) -> DamagedIndexError:
        return damaged(self._folder, self._name)


def _checksums(data: bytes, name: str) -> bytes:
    """They start from the file's name, so that another segment's file cannot pass for this one."""
    seed, view = zlib.crc32(name.encode()), memoryview(data)
    sums = [zlib.crc32(view[start : start + _BLOCK], seed) for start in range(0, len(data), _BLOCK)]
    return b"".join([checksum.to_bytes(_CHECKSUM, "little") for checksum in sums])
