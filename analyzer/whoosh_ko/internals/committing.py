"""A Whoosh writer that commits segments built elsewhere, all at once and durably."""

import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, BinaryIO

from whoosh.codec.base import Segment
from whoosh.fields import Schema
from whoosh.filedb.filestore import FileStorage, Storage
from whoosh.index import TOC, FileIndex, Index, clean_files
from whoosh.reading import IndexReader, SegmentReader
from whoosh.writing import OPTIMIZE, IndexingError, SegmentWriter

from .new_segment import file_name
from .segment_reader import has_blocks, read_weights


class SegmentCommitter(SegmentWriter):
    """The lock, deletion and merging are Whoosh's own."""

    schema: Schema
    segments: list[Segment]

    def __init__(self, ix: Index, **options: Any) -> None:
        super().__init__(ix, **options)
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

    def adopt(self, segment: Segment, content: BinaryIO) -> None:
        """Copies a finished segment into the index's folder, for the commit to name."""
        self.adopted.append(segment)
        with self.storage.create_file(file_name(segment)) as file:
            shutil.copyfileobj(content, file)

    @contextmanager
    def taking_back(self, first: int) -> Iterator[list[SegmentReader]]:
        """Readers of the adopted segments from this one on, which are dropped afterwards."""
        segments = self.adopted[first:]
        with ExitStack() as readers:
            yield [readers.enter_context(SegmentReader(self.storage, self.schema, segment)) for segment in segments]
        for segment in segments:
            self.storage.delete_file(file_name(segment))
        del self.adopted[first : first + len(segments)]

    def documents_with(self, fieldname: str, text: Any) -> list[int]:
        """The committed documents that hold a term and are not deleted."""
        self._check_state()
        if self._old_reader is None:
            self._old_reader = self.reader()
        term = self.schema[fieldname].to_bytes(text)
        leaves = [(reader, offset) for reader, offset in self._old_reader.leaf_readers() if reader.doc_count_all()]
        found = (offset + number for reader, offset in leaves for number in _holders(reader, fieldname, term))
        return [number for number in found if not self.is_deleted(number)]

    def delete_by_term(self, fieldname: str, text: Any, searcher: Any = None) -> int:
        """Whoosh's takes time in proportion to the deletions so far, and opens the index anew each time."""
        self._check_state()
        live = self.documents_with(fieldname, text) if fieldname in self.schema else []
        for number in live:
            self.delete_document(number)
        return len(live)

    def start_over(self, schema: Schema) -> None:
        """The commit will drop every earlier document, and give the index this schema."""
        self._check_state()
        if self._added:
            raise IndexingError("start_over must come before the first document")
        self._close_old_reader()
        self.schema, self.segments = schema, []
        self._setup_doc_offsets()

    def drop_segments(self, dropped: Collection[Segment]) -> None:
        """The commit will leave these out. The other documents' numbers change."""
        self._close_old_reader()
        self.segments = [segment for segment in self.segments if segment not in dropped]
        self._setup_doc_offsets()

    def reader_after_commit(self) -> IndexReader:
        """The index as it will be, with the segments that have been adopted so far."""
        return FileIndex._reader(self.storage, self.schema, [*self.segments, *self.adopted], self.generation)

    def commit_segments(self, mergetype: Any, optimize: bool | None, merge: bool | None) -> None:
        """Merges as Whoosh would, and writes the table of contents."""
        self._close_old_reader()
        # From here on it says whether merging has put documents in Whoosh's own new segment.
        self._added = self.docnum > 0
        chosen_merge = mergetype or self.mergetype
        is_optimizing = chosen_merge is OPTIMIZE if chosen_merge else optimize or self.optimize
        new = list(self.adopted)
        if is_optimizing and (self.segments or self._added or len(new) > 1):
            old, new = OPTIMIZE(self, [*new, *self.segments]), []
        else:
            old = self._merge_segments(mergetype, optimize, merge)
        if self._added:
            new.append(self._finalize_segment())
        else:
            self._close_segment()
        storage = _Syncing(self.storage)
        for segment in new:
            storage.sync(*segment.list_files(self.storage))
        TOC(self.schema, [*old, *new], self.generation).write(storage, self.indexname)
        storage.sync()
        # An index object that was created with a schema never reads the committed one.
        if getattr(self._ix, "_schema", None):
            self._ix._schema = self.schema
        clean_files(self.storage, self.indexname, self.generation, [*old, *new])
        self._finish()

    def discard(self) -> None:
        """Releases the lock and removes this writer's files, unless the commit has already taken effect."""
        try:
            self._close_old_reader()
            # Whatever failed may have left these files half closed.
            with suppress(Exception):
                self._close_segment()
            if TOC._latest_generation(self.storage, self.indexname) < self.generation:
                for segment in (*self.adopted, self.newsegment):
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


def _holders(reader: IndexReader, fieldname: str, term: bytes) -> Iterable[int]:
    if has_blocks(reader):
        return read_weights(reader, fieldname, term).documents.tolist()
    return reader.postings(fieldname, term).all_ids() if (fieldname, term) in reader else ()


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
