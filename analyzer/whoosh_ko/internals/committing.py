"""A Whoosh writer that commits segments built elsewhere, all at once and durably."""

import os
from collections.abc import Collection
from typing import Any

from whoosh.codec.base import Segment
from whoosh.codec.whoosh3 import W3Codec
from whoosh.fields import Schema
from whoosh.filedb.filestore import FileStorage, Storage
from whoosh.index import TOC, FileIndex, Index, clean_files
from whoosh.reading import IndexReader
from whoosh.searching import Searcher
from whoosh.writing import IndexingError, SegmentWriter


class _NoWriting(W3Codec):
    """Whoosh's writer would open the files of a segment of its own."""

    def per_document_writer(self, storage: Storage, segment: Segment) -> None:
        return None

    def field_writer(self, storage: Storage, segment: Segment) -> None:
        return None


class SegmentCommitter(SegmentWriter):
    """The lock and deletion are Whoosh's own."""

    schema: Schema
    segments: list[Segment]

    def __init__(self, ix: Index, **options: Any) -> None:
        super().__init__(ix, codec=_NoWriting(), **options)
        self._ix = ix
        self.adopted: list[Segment] = []
        self._old_reader: IndexReader | None = None

    def check_open(self) -> None:
        """Raises Whoosh's error if the writer is closed."""
        self._check_state()

    def check_document(self, fields: dict[str, Any]) -> None:
        """Raises Whoosh's error if the writer is closed or a field is unknown."""
        self._check_state()
        self._check_fields(self.schema, [name for name in fields if not name.startswith("_")])
        # This also bars changes to the schema from now on.
        self._added = True

    def old_reader(self) -> IndexReader:
        """The committed segments, with this writer's deletions. The writer closes it."""
        self._check_state()
        if self._old_reader is None:
            self._old_reader = self.reader()
        return self._old_reader

    def start_over(self, schema: Schema) -> None:
        """The commit will drop every earlier document, and give the index this schema."""
        self._check_state()
        if self._added:
            raise IndexingError("start_over must come before the first document")
        self.schema = schema
        self.replace_segments([])

    def replace_segments(self, segments: list[Segment]) -> None:
        """The commit will name these in the place of the committed ones. The documents' numbers change."""
        self._close_old_reader()
        self.segments = segments
        self._setup_doc_offsets()

    def reader_after_commit(self) -> IndexReader:
        """The index as it will be, with the segments that have been adopted so far."""
        return FileIndex._reader(self.storage, self.schema, [*self.segments, *self.adopted], self.generation)

    def commit_segments(self, written: Collection[Segment]) -> None:
        """Writes the table of contents. `written` are the segments whose files this writer made."""
        self._close_old_reader()
        segments, storage = [*self.segments, *self.adopted], _Syncing(self.storage)
        for segment in segments:
            if segment in written:
                storage.sync(*segment.list_files(self.storage))
        TOC(self.schema, segments, self.generation).write(storage, self.indexname)
        storage.sync()
        # An index object that was created with a schema never reads the committed one.
        if getattr(self._ix, "_schema", None):
            self._ix._schema = self.schema
        clean_files(self.storage, self.indexname, self.generation, segments)
        self._finish()

    def discard(self, written: Collection[Segment]) -> None:
        """Releases the lock and removes this writer's files, unless the commit has already taken effect."""
        try:
            self._close_old_reader()
            if TOC._latest_generation(self.storage, self.indexname) < self.generation:
                for segment in written:
                    for name in segment.list_files(self.storage):
                        self.storage.delete_file(name)
        finally:
            self._finish()

    def _close_old_reader(self) -> None:
        if self._old_reader is not None:
            self._old_reader.close()
            self._old_reader = None


def committed_segments(ix: FileIndex) -> list[Segment]:
    """Without opening them, as a reader would."""
    return ix._segments()


class Commit:
    """An index's table of contents, read once for any number of searchers."""

    def __init__(self, ix: FileIndex) -> None:
        self._ix, self._contents = ix, ix._read_toc()

    def searcher(self) -> Searcher:
        ix, contents = self._ix, self._contents
        return Searcher(ix._reader(ix.storage, contents.schema, contents.segments, contents.generation), fromindex=ix)


class _Syncing:
    """A storage that puts a file on disk before renaming it. Whoosh itself never syncs."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage

    def __getattr__(self, name: str) -> Any:
        return getattr(self._storage, name)

    def rename_file(self, old: str, new: str, safe: bool = False) -> None:
        self.sync(old)
        self._storage.rename_file(old, new, safe)

    def sync(self, *names: str) -> None:
        """The named files, then the folder's list of them."""
        if not isinstance(self._storage, FileStorage):
            return
        targets = [(self._storage._fpath(name), os.O_RDWR) for name in names]
        if os.name == "posix":
            targets.append((self._storage.folder, os.O_RDONLY))
        for path, mode in targets:
            descriptor = os.open(path, mode)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
