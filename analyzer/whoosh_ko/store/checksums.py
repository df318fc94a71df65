"""A storage that notices damage, so that a flipped bit gives an error and never a wrong hit.

The table of contents ends in a seal, which Whoosh never reads. The seal has the table's own checksum, and one for
each block of each segment. The rename that commits the table therefore commits the checksums too.
"""

import base64
import io
import json
import os
import struct
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from whoosh.filedb.filestore import FileStorage
from whoosh.filedb.structfile import StructFile

from ..support.atomic_write import write_whole
from ..support.errors import DamagedIndexError

CONTENTS_COPY = "whoosh-ko.contents-"
_BLOCK = 8192
_SEAL_MARK = b"whoosh-ko seal"
# The size of the list of checksums, and then the checksum of all that stands before.
_SEAL_END = struct.Struct(">II")


class CheckedStorage(FileStorage):
    def __init__(self, folder: Path) -> None:
        # With mmap, Whoosh copies every segment into memory on opening it.
        super().__init__(str(folder), supports_mmap=False)
        self.path = folder
        self.is_sealed = False  # as of the table of contents that was read last
        self._block_sums: dict[str, bytes] = {}

    def open_file(self, name: str, **options: Any) -> StructFile:
        if name.endswith(".toc"):
            return StructFile(io.BytesIO(self._read_contents(name)), name=name, **options)
        if name in self._block_sums:
            checked = _CheckedFile(self.path / name, self._block_sums[name])
            return StructFile(io.BufferedReader(checked, _BLOCK), name=name, **options)
        return super().open_file(name, **options)

    def rename_file(self, oldname: str, newname: str, safe: bool = False) -> None:
        """Whoosh commits by renaming a new table of contents into place."""
        if newname.endswith(".toc"):
            sums = {path.name: self._block_sums.get(path.name) or _block_sums(path) for path in self.path.glob("*.seg")}
            sealed = _sealed((self.path / oldname).read_bytes(), sums)
            write_whole(copy_of_contents(self.path / newname), sealed)
            write_whole(self.path / oldname, sealed)
        super().rename_file(oldname, newname, safe)

    def temp_storage(self, name: str | None = None) -> FileStorage:
        return FileStorage(str(self.path), supports_mmap=False).temp_storage(name)

    def is_intact(self, name: str) -> bool:
        """Reads a whole segment. One without checksums only has to exist."""
        path = self.path / name
        return path.is_file() and (name not in self._block_sums or _block_sums(path) == self._block_sums[name])

    def _read_contents(self, name: str) -> bytes:
        data = (self.path / name).read_bytes()
        sums = seal_of(data)
        # Release 0.1.0 and Whoosh's own writer make neither a seal nor a copy.
        if sums is None and (data.endswith(_SEAL_MARK) or copy_of_contents(self.path / name).exists()):
            raise damaged(self.path, name)
        self.is_sealed = sums is not None
        self._block_sums.update(sums or {})
        return data


def damaged(folder: Path, part: str) -> DamagedIndexError:
    return DamagedIndexError(f"{folder}: this index is damaged ({part}); run `whoosh-ko index` on it to repair it")


def copy_of_contents(contents: Path) -> Path:
    """The table of contents has the dictionary and the models, which no source could give back."""
    return contents.with_name(CONTENTS_COPY + contents.stem.rpartition("_")[2])


def is_sealed(contents: Path) -> bool:
    with suppress(FileNotFoundError):
        return seal_of(contents.read_bytes()) is not None
    return False


def seal_of(data: bytes) -> dict[str, bytes] | None:
    """Each segment's checksums, or None if there is no seal or it does not hold."""
    end = len(data) - len(_SEAL_MARK) - _SEAL_END.size
    if end < 0 or not data.endswith(_SEAL_MARK):
        return None
    size, checksum = _SEAL_END.unpack_from(data, end)
    if zlib.crc32(memoryview(data)[: end + 4]) != checksum:
        return None
    return {name: base64.b64decode(sums) for name, sums in json.loads(data[end - size : end]).items()}


def _sealed(contents: bytes, block_sums: dict[str, bytes]) -> bytes:
    listed = json.dumps({name: base64.b64encode(sums).decode() for name, sums in block_sums.items()}).encode()
    checked = contents + listed + len(listed).to_bytes(4, "big")
    return checked + _checksum(checked) + _SEAL_MARK


def _checksum(data: bytes | memoryview) -> bytes:
    return zlib.crc32(data).to_bytes(4, "big")


def _block_sums(path: Path) -> bytes:
    with path.open("rb", buffering=1 << 20) as file:
        return b"".join(map(_checksum, iter(lambda: file.read(_BLOCK), b"")))


class _CheckedFile(io.RawIOBase):
    """Checks each block as it is read, so that a search need not read the whole index first."""

    def __init__(self, path: Path, block_sums: bytes) -> None:
        self._path, self._block_sums, self._position = path, block_sums, 0
        self._file = path.open("rb", buffering=0)

    def readinto(self, buffer: Any) -> int:
        first = self._position // _BLOCK
        after = max((self._position + len(buffer)) // _BLOCK, first + 1)
        self._file.seek(first * _BLOCK)
        data = memoryview(self._file.read((after - first) * _BLOCK))
        found = b"".join(_checksum(data[start : start + _BLOCK]) for start in range(0, len(data), _BLOCK))
        if found != self._block_sums[4 * first : 4 * after]:
            raise damaged(self._path.parent, self._path.name)
        wanted = data[self._position % _BLOCK :][: len(buffer)]
        buffer[: len(wanted)] = wanted
        self._position += len(wanted)
        return len(wanted)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if whence == os.SEEK_END:
            offset += self._file.seek(0, os.SEEK_END)
        self._position = self._position + offset if whence == os.SEEK_CUR else offset
        return self._position

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def close(self) -> None:
        if hasattr(self, "_file"):
            self._file.close()
        super().close()
