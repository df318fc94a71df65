"""What the index knows of each file that it has read."""

import json
import os
import zlib
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ..readers.source import ReadOptions

# Raise this when a change to a reader should make `index` read every file again.
READERS_VERSION = 1
_IDS_SHOWN = 3


class Entry(NamedTuple):
    stamp: str = ""  # of the file when it was last read
    documents: int = 0
    ids: tuple[str, ...] = ()  # those that the file itself gives
    problem: str = ""  # why it could not be read. Its earlier documents stay.


Catalogue = dict[str, Entry]


def stamp_of(status: os.stat_result, options: ReadOptions) -> str:
    """The change time catches a copy that restores the size and the modification time."""
    chosen = options[:] if any(options) else ""
    return f"{READERS_VERSION} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {chosen}"


def to_bytes(catalogue: Catalogue) -> bytes:
    return zlib.compress(json.dumps(catalogue).encode(), 1)


def from_bytes(data: bytes) -> Catalogue:
    rows = json.loads(zlib.decompress(data)).items()
    return {path: Entry(stamp, count, tuple(ids), problem) for path, (stamp, count, ids, problem) in rows}


def duplicate_ids(catalogue: Catalogue) -> Iterator[str]:
    """A message for each pair of files."""
    first_files: dict[str, str] = {}
    shared = defaultdict(list)
    for path, entry in catalogue.items():
        for identifier in entry.ids:
            if identifier in first_files:
                shared[path, first_files[identifier]].append(identifier)
            first_files.setdefault(identifier, path)
    for (path, first), ids in shared.items():
        listed = ", ".join(map(repr, ids[:_IDS_SHOWN])) + (f" and {len(ids) - _IDS_SHOWN:,} more") * (
            len(ids) > _IDS_SHOWN
        )
        where = "used more than once" if path == first else f"also used in {first}"
        yield f"{path}: duplicate id {listed}, {where}; every copy is indexed"
