"""Opens the file that a document came from, if it shows no more than the index does."""

import os
from functools import cached_property
from pathlib import Path
from typing import IO, Literal

from whoosh.searching import Searcher

from ..readers.formats import FORMATS, suffix_of
from ..readers.options import ReadOptions
from ..readers.registry import file_name
from ..support.errors import InputError, damaged
from .catalogue import FileRecord, Stamp
from .folder import read_catalogue
from .schema import as_document, file_term, find_document

Obstacle = Literal["unknown", "changed", "withheld"]
_MESSAGES: dict[Obstacle, str] = {
    "unknown": "the index has no such file",
    "changed": "the file has changed, moved or gone since it was indexed",
    "withheld": "some columns, sheets or members of the file are left out of the index",
}


class OriginalRefused(InputError):
    """`Originals.open` will not hand this file out. `obstacle` says why."""

    def __init__(self, obstacle: Obstacle) -> None:
        super().__init__(_MESSAGES[obstacle])
        self.obstacle = obstacle


class Originals:
    """The files behind the documents that a searcher of this index folder has."""

    def __init__(self, folder: str | os.PathLike[str], searcher: Searcher) -> None:
        self._folder, self._searcher = Path(folder), searcher

    def open(self, key: str) -> tuple[str, IO[bytes]]:
        """The name of the file behind the document with this key, and the open file.

        Raises `OriginalRefused` if the file has changed since it was indexed, or a part of it was left out on purpose.
        """
        docnum = find_document(self._searcher, key)
        stored = {} if docnum is None else self._searcher.stored_fields(docnum)
        if stored.get("file") not in self._files:
            raise OriginalRefused("unknown")
        path, entry = self._files[stored["file"]]
        # A file that could not be read may have the very columns that were to be left out.
        if entry.is_withheld or (entry.problem and _may_hide_parts(path, entry)):
            raise OriginalRefused("withheld")
        try:
            # A pipe in its place would block the opening.
            if not _is_unchanged(path, entry, Path(path).stat()):
                raise OriginalRefused("changed")
            file = Path(path).open("rb")  # noqa: SIM115 - The caller closes it.
        except OSError:
            raise OriginalRefused("changed") from None
        if not _is_unchanged(path, entry, os.fstat(file.fileno())):
            file.close()
            raise OriginalRefused("changed")
        return file_name(as_document(stored).path), file

    @cached_property
    def _files(self) -> dict[str, tuple[str, FileRecord]]:
        if (catalogue := read_catalogue(self._folder, self._searcher.schema)) is None:
            raise damaged(self._folder, "the catalogue")
        return {file_term(path): (path, entry) for path, entry in catalogue.files.items()}


def _may_hide_parts(path: str, entry: FileRecord) -> bool:
    kind, options = FORMATS.get(suffix_of(path)), entry.options or ReadOptions()
    return bool(options.exclude or (options.names_columns and kind and (kind.has_rows or kind.has_members)))


def _is_unchanged(path: str, entry: FileRecord, status: os.stat_result) -> bool:
    """A stamp of earlier readers differs too, as they did not note what they left out."""
    return entry.stamp == Stamp.of(path, status) and not (entry.problem and entry.documents)
