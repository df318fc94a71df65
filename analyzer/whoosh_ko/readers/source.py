"""A file to read, with the user's choices for reading it."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import IO, NamedTuple

from ..support.decoding import decode
from ..support.errors import InputError, MissingExtraError
from .document import LeftOut
from .options import ReadOptions

LARGEST_FILE = 1 << 30
LARGEST_UNPACKED = 512 << 20
OLE_MAGIC = b"\xd0\xcf\x11\xe0"
ZIP_MAGIC = b"PK"
_PIECE = 4 << 20


class Source(NamedTuple):
    path: Path
    options: ReadOptions = ReadOptions()
    content: bytes | None = None  # of a file inside another, whose `path` only names it

    def error(self, cause: str, place: str = "") -> InputError:
        return InputError(f"{self.path}, {place}: {cause}" if place else f"{self.path}: {cause}")

    def left_out(self, cause: str, *, is_withheld: bool = False) -> LeftOut:
        return LeftOut(f"{self.path}: {cause}", is_withheld)

    def needs_documents_extra(self) -> AbstractContextManager[None]:
        return MissingExtraError.around_imports("documents", f"{self.path}: reading it")

    def open(self) -> IO[bytes]:
        return self.path.open("rb") if self.content is None else io.BytesIO(self.content)

    def read_bytes(self, most: int = -1) -> bytes:
        with self.open() as file:
            return file.read(most)

    def check_size(self, limit: int) -> None:
        if (self.path.stat().st_size if self.content is None else len(self.content)) > limit:
            raise self.error(f"larger than the limit of {limit >> 20:,} MiB")

    def check_archive(self) -> None:
        """zipfile never unpacks more than a member declares, so the declared sizes can be trusted."""
        if self.starts_with(OLE_MAGIC):
            raise self.error("encrypted with a password, or an older format under a new name")
        with self.open() as file:
            if not zipfile.is_zipfile(file):
                raise self.error(f"damaged, protected by DRM, or not a {self.path.suffix} file")
            if sum(member.file_size for member in zipfile.ZipFile(file).infolist()) > LARGEST_UNPACKED:
                raise self.error(f"unpacks to more than the limit of {LARGEST_UNPACKED >> 20} MiB")

    def member(self, name: str) -> bytes:
        with self.open() as file, zipfile.ZipFile(file) as archive:
            return archive.read(name) if name in archive.namelist() else b""

    def starts_with(self, magic: bytes) -> bool:
        return self.read_bytes(len(magic)) == magic

    def text(self, declared: str | None = None) -> str:
        """`declared` is the encoding that the file itself names."""
        return "".join(self._pieces(declared))

    def lines(self) -> Iterator[str]:
        return (line for piece in self._pieces() for line in io.StringIO(piece, newline=None))

    def _pieces(self, declared: str | None = None) -> Iterator[str]:
        """Whole lines, some megabytes at a time. UTF-16, which has NUL bytes, cannot be cut at a newline byte."""
        self.check_size(LARGEST_FILE)
        with self.open() as file:
            while piece := file.read(_PIECE):
                rest = file.read() if b"\0" in piece else file.readline()
                yield decode(piece + rest, str(self.path), self.options.encoding, declared)
