"""Opens an index folder for searching, or claims it for one run of `index`.

Whoosh's table of contents names the segments and, through its schema, the catalogue. Renaming it into place is
the one step that changes the index.
"""

import json
import secrets
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from whoosh import index
from whoosh.fields import Schema
from whoosh.filedb.filestore import FileStorage
from whoosh.reading import EmptyReader
from whoosh.searching import Searcher

from whoosh_ko import InputError
from whoosh_ko.durable import write_whole

from . import catalogue
from .catalogue import Catalogue
from .schema import body_field, make_schema

FORMAT = 1
_MARKER = "whoosh-ko.json"
_SCRATCH = "whoosh-ko.scratch"
_CATALOGUE = "whoosh-ko.files-"
_TRIES = 5


def open_searcher(folder: Path) -> Searcher:
    _check_format(folder)
    searcher = _searcher(folder) if _has_contents(folder) else None
    if searcher is None or not _catalogue_name(searcher.schema):
        raise InputError(f"{folder}: no index here; build one with `whoosh-ko index`")
    return searcher


def latest_commit(folder: Path) -> tuple[tuple[str, int], ...]:
    """Changes with each commit, and when another index takes the folder's place."""
    with suppress(FileNotFoundError):
        return tuple((path.name, path.stat().st_mtime_ns) for path in folder.glob("_MAIN_*.toc"))
    return ()


@contextmanager
def claimed(folder: Path) -> Iterator[index.Index]:
    """Locks the index, which it creates in a new or empty folder, and takes back if nothing is committed."""
    existed = folder.exists()
    if not existed or (folder.is_dir() and not any(folder.iterdir())):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _MARKER).touch()
    elif not _has_marker(folder):
        cause = "this Whoosh index was not built by `whoosh-ko index`" if _has_contents(folder) else "is not an index"
        raise InputError(f"{folder}: {cause}; name a new or empty folder")
    _check_format(folder)
    storage = _storage(folder)
    lock = storage.lock("whoosh-ko.lock")
    if not lock.acquire():
        raise index.LockError
    try:
        if not _has_contents(folder):
            if any(folder.glob(f"{_CATALOGUE}*")):
                raise InputError(f"{folder}: this index is damaged (no table of contents); build a new one")
            (folder / _MARKER).write_text(json.dumps({"format": FORMAT}), "ascii")
            storage.create_index(make_schema(body_field()))
        with _searcher(folder) as searcher:
            if searcher.doc_count_all() and not _catalogue_name(searcher.schema):
                raise InputError(f"{folder}: another program has replaced this index's schema; name a new folder")
        try:
            with _scratch(folder):
                yield storage.open_index()
        finally:
            _tidy(folder, existed)
    finally:
        lock.release()


def read_catalogue(folder: Path, schema: Schema) -> Catalogue | None:
    """None before the first commit."""
    if not (name := _catalogue_name(schema)):
        return None
    try:
        return catalogue.from_bytes((folder / name).read_bytes())
    except (FileNotFoundError, zlib.error):
        raise InputError(f"{folder}: this index is damaged ({name} is unreadable); build a new one") from None


def attach_catalogue(folder: Path, schema: Schema, files: Catalogue) -> None:
    """It takes effect when the schema is committed."""
    name = schema["layout"].catalogue = _CATALOGUE + secrets.token_hex(8)
    write_whole(folder / name, catalogue.to_bytes(files))


def _catalogue_name(schema: Schema) -> str | None:
    return getattr(schema["layout"], "catalogue", None) if "layout" in schema else None


def _storage(folder: Path) -> FileStorage:
    # With mmap, Whoosh copies every segment into memory on opening it.
    return FileStorage(str(folder), supports_mmap=False)


def _has_contents(folder: Path) -> bool:
    return any(folder.glob("_MAIN_*.toc"))


def _has_marker(folder: Path) -> bool:
    """It is empty if the first run was killed at once."""
    marker = folder / _MARKER
    return marker.is_file() and (_format(folder) is not None or marker.stat().st_size == 0)


def _format(folder: Path) -> object:
    with suppress(FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
        return json.loads((folder / _MARKER).read_bytes())["format"]
    return None


def _check_format(folder: Path) -> None:
    if _format(folder) not in (None, FORMAT):
        raise InputError(f"{folder}: this index has format {_format(folder)}, and this whoosh-ko reads format {FORMAT}")
    if _has_contents(folder) and not _has_marker(folder):
        raise InputError(f"{folder}: this Whoosh index was not built by `whoosh-ko index`")


def _searcher(folder: Path) -> Searcher:
    """A commit may remove the files between their listing and their opening."""
    for _ in range(_TRIES):
        before = latest_commit(folder)
        try:
            return _storage(folder).open_index().searcher()
        except PermissionError:
            raise
        except Exception as error:  # Whoosh passes on whatever its decoders raise.
            if latest_commit(folder) == before:
                raise InputError(f"{folder}: this index is damaged ({error!r}); build a new one") from None
    raise InputError(f"{folder}: this index keeps changing; try again")


@contextmanager
def _scratch(folder: Path) -> Iterator[None]:
    """Temporary files go in the index's folder, where the next run finds what a killed one left."""
    shutil.rmtree(folder / _SCRATCH, ignore_errors=True)
    (folder / _SCRATCH).mkdir(exist_ok=True)
    usual, tempfile.tempdir = tempfile.tempdir, str((folder / _SCRATCH).resolve())
    try:
        yield
    finally:
        tempfile.tempdir = usual
        shutil.rmtree(folder / _SCRATCH, ignore_errors=True)


def _tidy(folder: Path, existed: bool) -> None:
    """Removes what interrupted runs have left, unless a program of the user's is writing."""
    ix = _storage(folder).open_index()
    lock = ix.lock("WRITELOCK")
    if not lock.acquire():
        return
    try:
        with ix.reader() as reader:
            current = _catalogue_name(reader.schema)
            segments = [leaf.segment() for leaf, _ in reader.leaf_readers() if not isinstance(leaf, EmptyReader)]
        index.clean_files(ix.storage, ix.indexname, ix.latest_generation(), segments)
        for path in [*folder.glob(f"{_CATALOGUE}*"), *folder.glob("_MAIN_*.toc.*")]:
            if path.name != current:
                path.unlink()
    finally:
        lock.release()
    if current is None:
        shutil.rmtree(folder / "MAIN.tmp", ignore_errors=True)
        for path in [*folder.glob("*MAIN_*"), folder / "whoosh-ko.lock", folder / _MARKER]:
            path.unlink()
        if not existed and not any(folder.iterdir()):
            folder.rmdir()
