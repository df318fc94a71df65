"""Opens an index folder for searching, or claims it for one run of `index`.

Whoosh's table of contents names the segments and, through its schema, the catalogue. Renaming it into place is
the one step that changes the index.
"""

import json
import os
import secrets
import shutil
import zlib
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from whoosh import index
from whoosh.fields import Schema
from whoosh.searching import Searcher

from ..internals.committing import Commit, committed_segments
from ..support.atomic_write import write_whole
from ..support.errors import InputError, damaged
from .catalogue import Catalogue
from .checksums import CONTENTS_COPY, CheckedStorage, copy_of_contents

FORMAT = 2
_MARKER = "whoosh-ko.json"
_LOCK = "whoosh-ko.lock"
SCRATCH = "whoosh-ko.scratch"
CATALOGUES = "whoosh-ko.files-"
_TRIES = 5
_OWNER_ONLY = 0o700


def open_searcher(folder: str | os.PathLike[str]) -> Searcher:
    """A Whoosh searcher on an index folder. Its text is in the field `BODY`, and it checks all that it reads."""
    folder = Path(folder)
    _check_format(folder)
    if not contents_files(folder):
        raise damaged(folder, "no table of contents") if _was_committed(folder) else _no_index(folder)
    # A commit may remove the files between their listing and their opening.
    for _ in range(_TRIES):
        before = latest_commit(folder)
        try:
            searcher = _commit_of(folder.absolute(), before).searcher()
        except PermissionError:
            raise
        except Exception as error:  # Whoosh passes on whatever its decoders raise.
            if latest_commit(folder) == before:
                raise error if isinstance(error, InputError) else damaged(folder, repr(error)) from None
        else:
            if catalogue_name(searcher.schema):
                return searcher
            searcher.close()
            raise _no_index(folder)
    raise InputError(f"{folder}: this index keeps changing; try again")


@lru_cache(maxsize=4)
def _commit_of(folder: Path, _latest: Hashable) -> Commit:
    """With a concept model, reading the table of contents takes several times as long as a query."""
    return Commit(CheckedStorage(folder).open_index())


def latest_commit(folder: str | os.PathLike[str]) -> Hashable:
    """A value that changes with each commit, and when another index takes the folder's place."""
    with suppress(FileNotFoundError):
        files = ((path.name, path.stat()) for path in contents_files(Path(folder)))
        return tuple((name, status.st_mtime_ns, status.st_ino, status.st_size) for name, status in files)
    return ()


def contents_files(folder: Path) -> list[Path]:
    """The oldest first. There is more than one only during a commit."""
    return sorted(folder.glob("_MAIN_*.toc"), key=lambda path: (len(path.name), path.name))


@contextmanager
def claimed(folder: Path, *, may_create: bool) -> Iterator[CheckedStorage]:
    """Locks the folder. A new or empty one is made private, and is given back if nothing is committed."""
    existed = folder.exists()
    if not existed or (folder.is_dir() and not any(folder.iterdir())):
        if not may_create:
            raise InputError(f"{folder}: no index here; name the files or folders to build one from")
        folder.mkdir(_OWNER_ONLY, parents=True, exist_ok=True)
        with suppress(PermissionError):  # Someone else has made it, and has chosen who may read it.
            folder.chmod(_OWNER_ONLY)
        (folder / _MARKER).touch()
    _check_format(folder)
    if not _is_ours(folder):
        raise InputError(f"{folder}: is not an index; name a new or empty folder")
    storage = CheckedStorage(folder)
    lock = storage.lock(_LOCK)
    if not lock.acquire():
        raise index.LockError
    try:
        # Temporary files go in the index's folder, where the next run finds what a killed one left.
        shutil.rmtree(folder / SCRATCH, ignore_errors=True)
        (folder / SCRATCH).mkdir(exist_ok=True)
        yield storage
    finally:
        try:
            shutil.rmtree(folder / SCRATCH, ignore_errors=True)
            _tidy(folder)
        finally:
            lock.release()
            _give_back(folder, existed)


def mark_format(folder: Path) -> None:
    if _format(folder) != FORMAT:
        write_whole(folder / _MARKER, json.dumps({"format": FORMAT}).encode())


def read_catalogue(folder: Path, schema: Schema) -> Catalogue | None:
    """None if it is damaged."""
    name, checksum = catalogue_name(schema), getattr(schema["layout"], "catalogue_checksum", None)
    if not name:
        return Catalogue()
    with suppress(FileNotFoundError, zlib.error):
        data = (folder / name).read_bytes()
        if checksum in (None, zlib.crc32(data)):
            return Catalogue.from_bytes(data)
    return None


def spare_catalogue(schema: Schema) -> Catalogue:
    """All of the catalogue but its files, from the table of contents."""
    data = getattr(schema["layout"], "spare_catalogue", None)
    return Catalogue.from_bytes(data) if data else Catalogue()


def attach_catalogue(folder: Path, schema: Schema, catalogue: Catalogue) -> None:
    """It takes effect when the schema is committed."""
    layout, data = schema["layout"], catalogue.to_bytes()
    layout.catalogue, layout.catalogue_checksum = CATALOGUES + secrets.token_hex(8), zlib.crc32(data)
    layout.spare_catalogue = replace(catalogue, files={}).to_bytes()
    write_whole(folder / layout.catalogue, data)


def catalogue_name(schema: Schema) -> str | None:
    """None before the first commit."""
    return getattr(schema["layout"], "catalogue", None) if "layout" in schema else None


def _no_index(folder: Path) -> InputError:
    return InputError(f"{folder}: no index here; build one with `whoosh-ko index`")


def _was_committed(folder: Path) -> bool:
    return any(folder.glob(f"{CATALOGUES}*"))


def _is_ours(folder: Path) -> bool:
    """The marker is empty if the first run was killed at once. A catalogue stands in for a damaged one."""
    marker = folder / _MARKER
    return _format(folder) is not None or (marker.is_file() and marker.stat().st_size == 0) or _was_committed(folder)


def _format(folder: Path) -> object:
    with suppress(FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
        return json.loads((folder / _MARKER).read_bytes())["format"]
    return None


def _check_format(folder: Path) -> None:
    if _format(folder) not in (None, *range(1, FORMAT + 1)):
        raise InputError(f"{folder}: this index has format {_format(folder)}, which needs a later whoosh-ko")
    if contents_files(folder) and not _is_ours(folder):
        raise InputError(f"{folder}: this Whoosh index was not built by `whoosh-ko index`")


def _tidy(folder: Path) -> None:
    """Removes what interrupted runs have left, unless the index is damaged or a program of the user's is writing."""
    if not contents_files(folder):
        if not _was_committed(folder):
            _empty(folder)
        return
    try:
        ix = CheckedStorage(folder).open_index()
    except Exception:
        return
    lock = ix.lock("WRITELOCK")
    if not lock.acquire():
        return
    try:
        current, segments = catalogue_name(ix.schema), committed_segments(ix)
        index.clean_files(ix.storage, ix.indexname, ix.latest_generation(), segments)
        in_use = {current, copy_of_contents(contents_files(folder)[-1]).name}
        for pattern in (f"{CATALOGUES}*", f"{CONTENTS_COPY}*", "_MAIN_*.toc.*", f"{_MARKER}.*"):
            for path in folder.glob(pattern):
                if path.name not in in_use:
                    path.unlink()
        shutil.rmtree(folder / "MAIN.tmp", ignore_errors=True)
    finally:
        lock.release()
    if current is None and not segments:
        _empty(folder)


def _empty(folder: Path) -> None:
    for path in [*folder.glob("*MAIN_*"), *folder.glob(f"{CONTENTS_COPY}*"), folder / _MARKER]:
        path.unlink(missing_ok=True)


def _give_back(folder: Path, existed: bool) -> None:
    """Windows cannot delete a lock that is held. An error here would hide the one that has ended the run."""
    with suppress(OSError):
        if not _is_ours(folder):
            (folder / _LOCK).unlink()
            if not existed:
                folder.rmdir()
