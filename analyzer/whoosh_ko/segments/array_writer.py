"""The part of `BulkWriter` that keeps segments: it takes them in, deletes from them and merges them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from whoosh.codec.base import Segment
from whoosh.index import Index
from whoosh.reading import IndexReader, SegmentReader
from whoosh.writing import OPTIMIZE

from ..internals.committing import SegmentCommitter
from .codec import ArraySegment, file_name
from .merge_policy import how_many_to_merge
from .merging import merge_segments
from .new_segment import Destination
from .reading import holders, segments_of
from .segment_file import Folder

# Whoosh's own segments take this much longer to merge, byte for byte.
_COST_OF_A_STOCK_BYTE = 4
MergeType = Callable[[Any, list[Segment]], list[Segment]]


class ArrayWriter(SegmentCommitter):
    def __init__(self, ix: Index, temp_dir: Folder, **options: Any) -> None:
        super().__init__(ix, **options)
        self.temp_dir = temp_dir
        self._written: list[Segment] = []
        # While a merge policy of Whoosh's kind runs, the segments that it has chosen.
        self._chosen: list[Segment] | None = None

    @property
    def destination(self) -> Destination:
        """Internal."""
        return Destination(self.schema, self.indexname, self.temp_dir)

    def adopt(self, segment: ArraySegment, content: Iterable[bytes]) -> None:
        """Internal: writes a finished segment into the index's folder, for the commit to name."""
        self._written.append(segment)
        with self.storage.create_file(file_name(segment)) as file:
            for piece in content:
                file.write(piece)
        self.adopted.append(segment)

    @contextmanager
    def taking_out(self, segments: Sequence[Segment]) -> Iterator[list[SegmentReader]]:
        """Internal: readers of some segments, which the commit will leave out."""
        with ExitStack() as readers:
            yield [readers.enter_context(SegmentReader(self.storage, self.schema, segment)) for segment in segments]
        self.replace_segments([segment for segment in self.segments if segment not in segments])
        self.adopted = [segment for segment in self.adopted if segment not in segments]
        for segment in segments:
            if segment in self._written:
                self.storage.delete_file(file_name(segment))

    def rewrite(self, segments: Sequence[Segment]) -> None:
        """Internal: makes one new segment of these, without their deleted documents."""
        with self.taking_out(segments) as readers:
            merge_segments(readers, self.destination, self.adopt)

    def purge(self, segment: Segment) -> None:
        """Internal: writes a committed segment again in its place, without its deleted documents."""
        place, adopted = self.segments.index(segment), len(self.adopted)
        self.rewrite([segment])
        self.replace_segments([*self.segments[:place], *self.adopted[adopted:], *self.segments[place:]])
        del self.adopted[adopted:]

    def add_reader(self, reader: IndexReader) -> None:
        self.check_document({})
        if self._chosen is not None and reader.segment() in self.segments:
            self._chosen.append(reader.segment())
        else:
            merge_segments([segment for segment, _ in segments_of(reader)], self.destination, self.adopt)

    def delete_by_term(self, fieldname: str, text: Any, searcher: Any = None) -> int:
        """Whoosh's takes time in proportion to the deletions so far, and opens the index anew each time."""
        segments = segments_of(self.old_reader())
        if fieldname not in self.schema:
            return 0
        term = self.schema[fieldname].to_bytes(text)
        live = [offset + number for segment, offset in segments for number in holders(segment, fieldname, term)]
        for number in live:
            self.delete_document(number)
        return len(live)

    def merge_and_commit(self, mergetype: MergeType | None, optimize: bool | None, merge: bool | None) -> None:
        """Internal: the options are Whoosh's."""
        mergetype = mergetype or self.mergetype
        if mergetype is OPTIMIZE or (not mergetype and (self.optimize if optimize is None else optimize)):
            if self.segments or len(self.adopted) > 1:
                self.rewrite([*self.segments, *self.adopted])
        elif mergetype:
            self._merge_by(mergetype)
        elif self.merge if merge is None else merge:
            self._merge_newest()
        self.commit_segments(self._written)

    def abandon(self) -> None:
        """Internal: commits nothing, and releases the lock."""
        self.discard(self._written)

    def _merge_by(self, mergetype: MergeType) -> None:
        chosen = self._chosen = []
        self.replace_segments(mergetype(self, list(self.segments)))
        if chosen:
            self.rewrite([*chosen, *self.adopted])

    def _merge_newest(self) -> None:
        self.replace_segments([segment for segment in self.segments if segment.doc_count()])
        # Several new segments are each as large as memory allowed.
        if len(self.adopted) == 1:
            segments = [*self.segments, *self.adopted]
            if (count := how_many_to_merge(list(map(self._cost, segments)))) > 1:
                self.rewrite(segments[-count:])

    def _cost(self, segment: Segment) -> int:
        size = sum(map(self.storage.file_length, segment.list_files(self.storage)))
        live_size = size * segment.doc_count() // segment.doc_count_all()
        return live_size if isinstance(segment, ArraySegment) else live_size * _COST_OF_A_STOCK_BYTE
