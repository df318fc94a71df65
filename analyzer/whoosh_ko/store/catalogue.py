"""What the index knows of its sources, and of each file that it has read."""

import ast
import json
import os
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..readers.finding import Identity
from ..readers.options import ReadOptions
from ..support.paths import change_time

# Raise this when a change to a reader should make `index` read every file again.
READERS_VERSION = 2
_NO_OPTIONS = ReadOptions()


class Stamp(NamedTuple):
    """A file is read again when this changes."""

    readers_version: int
    size: int
    modified: int
    changed: int  # catches a copy that restores the size and the modification time

    @classmethod
    def of(cls, path: str, status: os.stat_result) -> Stamp:
        return cls(READERS_VERSION, status.st_size, status.st_mtime_ns, change_time(path, status))


class FileRecord(NamedTuple):
    stamp: Stamp | None = None  # of the file when it was last read
    options: ReadOptions | None = None  # None if they are not known
    documents: int = 0
    is_blank: bool = False
    problem: str = ""  # why it could not be read. Its earlier documents stay.
    duplicate_ids: str = ""  # some of those that it gives more than once
    digest: str = ""  # of the bytes that gave its documents
    shown_folders: int = 0  # how many of the folders above it help to find it
    is_name_only: bool = False  # It has no documents, so the index has one with its name.
    left_out: Sequence[str] = ()  # a message for each part that was not read
    is_withheld: bool = False  # Some of it was left out on purpose.


_USUAL_FIELDS = FileRecord._fields.index("is_name_only")
_USUAL_END = FileRecord()[_USUAL_FIELDS:]


class SourceRecord(NamedTuple):
    root: str  # where its name led when it was last read
    options: ReadOptions = _NO_OPTIONS  # for its new files
    follow_links: bool = False
    mount_points: tuple[str, ...] = ()
    identity: Identity = (0, 0)


@dataclass
class Catalogue:
    sources: dict[str, SourceRecord] = field(default_factory=dict)  # by the name that was given, made absolute
    # By path. Release 0.1.0 kept no sources, so its files have none until their folder is named again.
    files: dict[str, FileRecord] = field(default_factory=dict)
    is_model_given: bool = False  # by the user, rather than learned from these documents
    purge_due: float | None = None  # when the text of deleted documents must leave the disk

    def to_bytes(self) -> bytes:
        files = {path: _entry_to_row(entry) for path, entry in self.files.items()}
        return zlib.compress(json.dumps(vars(self) | {"files": files}).encode(), 1)

    @classmethod
    def from_bytes(cls, data: bytes) -> Catalogue:
        facts = json.loads(zlib.decompress(data))
        if "sources" not in facts:
            return cls(files={path: _entry_of_format_1(*row) for path, row in facts.items()})
        sources = {
            name: SourceRecord(root, _options(options), follow_links, tuple(mount_points), tuple(identity))
            for name, (root, options, follow_links, mount_points, identity) in facts["sources"].items()
        }
        files = {path: _entry_of_row(row) for path, row in facts["files"].items()}
        return cls(**facts | {"sources": sources, "files": files})

    @property
    def documents(self) -> int:
        return sum(entry.documents for entry in self.files.values())

    @property
    def names_only(self) -> int:
        return sum(entry.is_name_only for entry in self.files.values())


def _entry_to_row(entry: FileRecord) -> tuple[Any, ...]:
    """Most files have no options and nothing left out, and a short row is quicker to write and read."""
    end = _USUAL_FIELDS if entry[_USUAL_FIELDS:] == _USUAL_END else len(entry)
    return entry.stamp, () if entry.options == _NO_OPTIONS else entry.options, *entry[2:end]


def _entry_of_row(row: list[Any]) -> FileRecord:
    row[0], row[1] = row[0] and Stamp(*row[0]), None if row[1] is None else _options(row[1])
    return FileRecord(*row)


def _options(values: list[Any] | tuple[Any, ...]) -> ReadOptions:
    if not values:
        return _NO_OPTIONS
    return ReadOptions(*(tuple(value) if isinstance(value, list) else value for value in values))  # type: ignore[arg-type]


def _entry_of_format_1(stamp: str, documents: int, _ids: list[str], problem: str) -> FileRecord:
    """Its stamp is four numbers and the `repr` of the reading options, or is empty."""
    if not stamp:
        return FileRecord(documents=documents, problem=problem)
    *numbers, options = stamp.split(" ", 4)
    known = Stamp(*map(int, numbers))
    return FileRecord(known, _options(ast.literal_eval(options or "()")), documents, known.size == 0, problem)
