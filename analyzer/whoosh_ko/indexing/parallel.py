"""Builds segments on any `concurrent.futures` executor. Workers need no access to the index's folder."""

import pickle
from collections import deque
from collections.abc import Iterable
from concurrent.futures import Executor, Future
from contextlib import closing
from itertools import pairwise

import numpy as np

from ..segments.codec import ArraySegment
from ..segments.new_segment import Deliver
from .segment_builder import Group, SegmentSeries, SegmentSettings

# Less than this is indexed sooner than a worker starts.
_SMALLEST_SHARE = 1 << 18
# Waiting documents share memory with their copies on the way to the workers.
_MEMORY_FACTOR = 3


class ParallelSeries:
    """Collects a round of documents, and gives each job an equal share of it."""

    def __init__(self, settings: SegmentSettings, deliver: Deliver, executor: Executor, jobs: int) -> None:
        self._settings = pickle.dumps(settings)
        self._round_limit = max(settings.memory_limit // _MEMORY_FACTOR, _SMALLEST_SHARE)
        self._deliver, self._executor, self._jobs = deliver, executor, jobs
        self._waiting: list[Group] = []
        self._waiting_bytes = 0
        self._running: deque[Future[list[tuple[ArraySegment, bytes]]]] = deque()

    def add(self, group: Group) -> None:
        self._waiting.append(group)
        self._waiting_bytes += sum(map(len, group))
        if self._waiting_bytes >= self._round_limit:
            self._start_round()

    def finish(self) -> None:
        self._start_round()
        self._collect(0)

    def close(self) -> None:
        for future in self._running:
            future.cancel()

    def _start_round(self) -> None:
        shares = min(self._jobs, self._waiting_bytes // _SMALLEST_SHARE + 1)
        sizes = [sum(map(len, group)) for group in self._waiting]
        ends = np.cumsum(sizes).searchsorted(np.linspace(0, self._waiting_bytes, shares + 1), "right")
        for start, end in pairwise(ends):
            if start < end:
                self._collect(self._jobs - 1)
                groups = pickle.dumps(self._waiting[start:end])
                self._running.append(self._executor.submit(build_segments, self._settings, groups))
        self._waiting, self._waiting_bytes = [], 0

    def _collect(self, most_running: int) -> None:
        """In the order of submission, which keeps the documents' order."""
        while len(self._running) > most_running:
            for segment, content in self._running.popleft().result():
                self._deliver(segment, [content])


def build_segments(settings: bytes, groups: bytes) -> list[tuple[ArraySegment, bytes]]:
    built = []

    def keep(segment: ArraySegment, content: Iterable[bytes]) -> None:
        built.append((segment, b"".join(content)))

    with closing(SegmentSeries(pickle.loads(settings), keep)) as series:
        for group in pickle.loads(groups):
            series.add(group)
        series.finish()
    return built
