"""Finds what is damaged in an index folder, and saves what can be saved."""

import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from whoosh.codec.base import Segment
from whoosh.fields import Schema
from whoosh.filedb.filestore import FileStorage
from whoosh.index import Index
from whoosh.reading import SegmentReader

from ..segments.codec import file_name
from ..support.atomic_write import write_whole
from ..support.errors import InputError
from . import folder as folders
from .catalogue import Catalogue, FileRecord
from .checksums import CONTENTS_COPY, CheckedStorage, copy_of_contents, is_sealed
from .schema import as_document, file_term, folder_schema


def open_for_update(storage: CheckedStorage, notes: list[str], *, may_lose_text: bool) -> Index:
    """Makes a table of contents if there is none, and mends a damaged one."""
    folder = storage.path
    contents = folders.contents_files(folder)[-1:]
    if not contents and not any(folder.glob(f"{folders.CATALOGUES}*")):
        folders.mark_format(folder)
        return storage.create_index(folder_schema())
    try:
        ix = storage.open_index()
    except PermissionError:
        raise
    except Exception:  # Whoosh passes on whatever its decoders raise.
        if contents and is_sealed(contents[0]):
            raise
        notes.append(_restore_contents(folder, contents) or _start_anew(storage, may_lose_text))
        return storage.open_index()
    if storage.is_sealed and not is_sealed(copy_of_contents(contents[0])):
        write_whole(copy_of_contents(contents[0]), contents[0].read_bytes())
    return ix


def _restore_contents(folder: Path, contents: list[Path]) -> str | None:
    copies = [copy_of_contents(contents[0])] if contents else sorted(folder.glob(f"{CONTENTS_COPY}*"))
    for copy in filter(is_sealed, copies):
        write_whole(folder / f"_MAIN_{copy.name.removeprefix(CONTENTS_COPY)}.toc", copy.read_bytes())
        return "Repaired the damaged table of contents from its copy."
    return None


def _start_anew(storage: CheckedStorage, may_lose_text: bool) -> str:
    """No segment can be read without the table of contents, but the catalogue still says what to read again."""
    folder, catalogue = storage.path, Catalogue()
    for path in sorted(folder.glob(f"{folders.CATALOGUES}*"), key=lambda path: path.stat().st_mtime_ns):
        with suppress(zlib.error):
            catalogue = Catalogue.from_bytes(path.read_bytes())
    gone = next((path for path in catalogue.files if not Path(path).exists()), None)
    if gone and not may_lose_text:
        raise InputError(
            f"{folder}: its table of contents is damaged, and {gone} is not there to be read again; "
            "bring the sources back, or use --rebuild to go on without them"
        )
    schema = folder_schema()
    folders.attach_catalogue(folder, schema, catalogue)
    storage.create_index(schema)
    return (
        "The table of contents was damaged beyond repair, so the sources were read again. "
        "If the index had a user dictionary, a learned model or concepts, ask for them again."
    )


def damaged_segments(storage: CheckedStorage, segments: list[Segment]) -> list[str]:
    return [file_name(segment) for segment in segments if not storage.is_intact(segment)]


class Salvage:
    """The stored documents that can still be read."""

    def __init__(self, folder: Path, schema: Schema, segments: list[Segment]) -> None:
        self._storage, self._schema, self._segments = FileStorage(str(folder)), schema, segments

    def __iter__(self) -> Iterator[dict[str, Any]]:
        keys = set()
        for segment in self._segments:
            for stored in self._documents(segment):
                # A damaged offset may lead to another document, or to none.
                if "key" in stored and stored["key"] not in keys:
                    keys.add(stored["key"])
                    yield stored

    def _documents(self, segment: Segment) -> Iterator[dict[str, Any]]:
        try:
            reader = SegmentReader(self._storage, self._schema, segment)
        except PermissionError:
            raise
        except Exception:
            return
        with reader:
            for number in reader.all_doc_ids():
                try:
                    stored = reader.stored_fields(number)
                except Exception:
                    continue
                yield stored

    def reconciled(self, files: dict[str, FileRecord]) -> dict[str, FileRecord]:
        """The entries with the documents that they really have. A file that lacks some will be read again."""
        paths = {file_term(path): path for path in files}
        counts, named = Counter[str](), set()
        for stored in self:
            document = as_document(stored)
            path = paths.get(stored["file"]) or document.path
            if document.is_unread and not document.member:
                named.add(path)
            else:
                counts[path] += 1
        entries = dict.fromkeys([*counts, *named], FileRecord()) | files
        found = {
            path: one._replace(documents=counts[path], is_name_only=path in named) for path, one in entries.items()
        }
        return {path: entry if entry == entries[path] else entry._replace(stamp=None) for path, entry in found.items()}
