"""A file to read, with the user's choices for reading it."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..support.decoding import decode
from ..support.errors import InputError

LARGEST_FILE = 1 << 30
LARGEST_UNPACKED = 512 << 20
_PIECE = 4 << 20
_OLE_MAGIC = b"\xd0\xcf\x11\xe0"


class ReadOptions(NamedTuple):
    """The encoding of text files, and the columns or JSON keys to use. What is not given is detected."""

    encoding: str | None = None
    id_column: str | None = None
    title_column: str | None = None
    text_columns: tuple[str, ...] = ()

    @property
    def names_columns(self) -> bool:
        """Internal: whether any column is chosen."""
        return bool(self.id_column or self.title_column or self.text_columns)

    def as_arguments(self) -> list[str]:
        """The options as they are given to `whoosh-ko index`."""
        named = {"encoding": self.encoding, "id-column": self.id_column, "title-column": self.title_column}
        pairs = [*named.items(), *(("text-column", name) for name in self.text_columns)]
        return [f"--{option} {value}" for option, value in pairs if value]

    def over(self, earlier: "ReadOptions") -> "ReadOptions":
        """Internal: these options where they are given, and otherwise the earlier ones. An empty name cancels one."""

        def chosen(new: str | None, old: str | None) -> str | None:
            return old if new is None else new or None

        return ReadOptions(
            chosen(self.encoding, earlier.encoding),
            chosen(self.id_column, earlier.id_column),
            chosen(self.title_column, earlier.title_column),
            tuple(filter(None, self.text_columns or earlier.text_columns)),
        )


class Source(NamedTuple):
    path: Path
    options: ReadOptions = ReadOptions()

    def error(self, cause: str, place: str = "") -> InputError:
        return InputError(f"{self.path}, {place}: {cause}" if place else f"{self.path}: {cause}")

    def check_size(self, limit: int) -> None:
        if self.path.stat().st_size > limit:
            raise self.error(f"larger than the limit of {limit >> 20:,} MiB")

    def check_archive(self) -> None:
        """zipfile never unpacks more than a member declares, so the declared sizes can be trusted."""
        if self.starts_with(_OLE_MAGIC):
            raise self.error("encrypted with a password, or an older format under a new name")
        if not zipfile.is_zipfile(self.path):
            raise self.error(f"damaged, protected by DRM, or not a {self.path.suffix} file")
        with zipfile.ZipFile(self.path) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
                raise self.error(f"unpacks to more than the limit of {LARGEST_UNPACKED >> 20} MiB")

    def member(self, name: str) -> bytes:
        with zipfile.ZipFile(self.path) as archive:
            return archive.read(name) if name in archive.namelist() else b""

    def starts_with(self, magic: bytes) -> bool:
        with self.path.open("rb") as file:
            return file.read(len(magic)) == magic

    def text(self) -> str:
        return "".join(self._pieces())

    def lines(self) -> Iterator[str]:
        return (line for piece in self._pieces() for line in io.StringIO(piece, newline=None))

    def _pieces(self) -> Iterator[str]:
        """Whole lines, some megabytes at a time. UTF-16, which has NUL bytes, cannot be cut at a newline byte."""
        self.check_size(LARGEST_FILE)
        with self.path.open("rb") as file:
            while piece := file.read(_PIECE):
                rest = file.read() if b"\0" in piece else file.readline()
                yield decode(piece + rest, str(self.path), self.options.encoding)
