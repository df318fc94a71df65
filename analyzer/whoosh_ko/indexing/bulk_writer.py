"""The writer for many documents."""

import pickle
from concurrent.futures import Executor
from contextlib import ExitStack
from os import PathLike, cpu_count
from tempfile import TemporaryDirectory
from typing import Any

from whoosh.index import Index
from whoosh.reading import IndexReader
from whoosh.writing import IndexingError

from ..segments.array_writer import ArrayWriter
from ..support.processes import local_pool
from .parallel import ParallelSeries
from .segment_builder import SegmentSeries, SegmentSettings


class BulkWriter(ArrayWriter):
    """A Whoosh writer that analyses in batches, and writes segments that are smaller and faster than Whoosh's.

    `limitmb` bounds the memory of each process. `jobs` builds that many segments at a time, on `executor` if
    one is given and in new processes if not. After any failure the writer is closed and nothing is committed.
    """

    def __init__(
        self,
        ix: Index,
        *,
        limitmb: float = 256,
        jobs: int | None = None,
        executor: Executor | None = None,
        timeout: float = 0.0,
        delay: float = 0.1,
        temp_dir: str | PathLike[str] | None = None,
    ) -> None:
        if limitmb <= 0 or (jobs is not None and jobs < 1):
            raise ValueError("`limitmb` and `jobs` must be positive")
        super().__init__(ix, temp_dir, limitmb=limitmb, timeout=timeout, delay=delay)
        self._memory_limit = int(limitmb * (1 << 20))
        self._executor = executor
        usual_jobs = (cpu_count() or 1) if executor else 1
        self._jobs = jobs or usual_jobs
        self._series: SegmentSeries | ParallelSeries | None = None
        self._resources = ExitStack()
        self._count = 0
        self._open_groups = 0
        self._group: list[bytes] = []

    def add_document(self, **fields: Any) -> None:
        """Takes what Whoosh's writer takes. The values must be picklable, and a bad one may raise in a later call."""
        self.check_document(fields)
        with _Cancelling(self):
            self._group.append(pickle.dumps(fields))
        self._count += 1
        if not self._open_groups:
            self._hand_over_group()

    def start_group(self) -> None:
        """The documents up to `end_group` stay together in one segment, as nested queries need."""
        self._open_groups += 1

    def end_group(self) -> None:
        """Ends what `start_group` began. `with writer.group():` calls both."""
        if not self._open_groups:
            raise IndexingError("end_group has no start_group before it")
        self._open_groups -= 1
        if not self._open_groups:
            self._hand_over_group()

    def flush(self) -> None:
        """Builds the segments of the documents so far. Nothing is committed yet."""
        self._hand_over_group()
        with _Cancelling(self):
            if self._series:
                self._series.finish()

    def update_document(self, **fields: Any) -> None:
        """As in Whoosh, this replaces committed documents, not those added through this writer."""
        self.check_document(fields)
        with _Cancelling(self):
            for name, value in fields.items():
                if name in self.schema and self.schema[name].unique and value is not None:
                    self.delete_by_term(name, value)
        self.add_document(**fields)

    def add_reader(self, reader: IndexReader) -> None:
        """Adds the documents of another index, without analysing them again."""
        self.check_open()
        self.flush()
        with _Cancelling(self):
            super().add_reader(reader)
        self._count += reader.doc_count()

    def doc_count(self) -> int:
        """How many documents have been added through this writer."""
        return self._count

    def commit(self, mergetype: Any = None, optimize: bool | None = None, merge: bool | None = None) -> None:
        """Commits all changes at once, and syncs them to disk. The options are Whoosh's."""
        self.check_open()
        self.flush()
        with _Cancelling(self):
            self._resources.close()
            self.merge_and_commit(mergetype, optimize, merge)

    def cancel(self) -> None:
        """Drops all changes and releases the index's lock. It does nothing once the writer is closed."""
        if not self.is_closed:
            try:
                self._resources.close()
            finally:
                self.abandon()

    def _hand_over_group(self) -> None:
        if self._group:
            group, self._group = self._group, []
            with _Cancelling(self):
                self._series = self._series or self._start_series()
                self._series.add(group)

    def _start_series(self) -> SegmentSeries | ParallelSeries:
        settings = SegmentSettings(self.destination, self._memory_limit)
        series: SegmentSeries | ParallelSeries
        if self._executor:
            # Its workers may be on other machines.
            series = ParallelSeries(settings.in_folder(None), self.adopt, self._executor, self._jobs)
        elif self._jobs > 1:
            # This folder goes even if the workers are interrupted.
            folder = TemporaryDirectory(prefix="whoosh-ko-", dir=self.temp_dir, ignore_cleanup_errors=True)
            settings = settings.in_folder(self._resources.enter_context(folder))
            pool = self._resources.enter_context(local_pool(self._jobs, folder.name))
            series = ParallelSeries(settings, self.adopt, pool, self._jobs)
        else:
            series = SegmentSeries(settings, self.adopt)
        self._resources.callback(series.close)
        return series


class _Cancelling:
    """Cancels a writer if its block fails."""

    def __init__(self, writer: BulkWriter) -> None:
        self._writer = writer

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind:
            self._writer.cancel()
