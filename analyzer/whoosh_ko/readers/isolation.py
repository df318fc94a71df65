"""Reads binary files in worker processes: several at a time, and so that a crash or a hang loses only one."""

import faulthandler
import os
from collections import deque
from collections.abc import Generator, Iterator, Mapping
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from pathlib import Path

from ..support.errors import InputError
from ..support.processes import local_pool
from .document import Document
from .registry import FORMATS, read_documents
from .source import ReadOptions

SECONDS_A_FILE = 300


def read_files(files: Mapping[str, ReadOptions], jobs: int) -> Iterator[tuple[str, Iterator[Document]]]:
    """Each file's documents. Going through them raises what `read_documents` would."""
    waiting: deque[str] = deque()
    for path, options in files.items():
        if FORMATS[Path(path).suffix.lower()].is_binary:
            waiting.append(path)
        else:
            yield path, read_documents(Path(path), options)
    while waiting:
        suspects = yield from _until_a_crash(waiting, files, min(jobs, len(waiting)))
        for path in suspects:
            if (yield from _until_a_crash(deque([path]), files, 1)):
                crashed: Future[list[Document]] = Future()
                crashed.set_exception(InputError(f"{path}: its reader crashed, or took over {SECONDS_A_FILE} seconds"))
                yield path, _documents(crashed)


def _until_a_crash(
    waiting: deque[str], files: Mapping[str, ReadOptions], jobs: int
) -> Generator[tuple[str, Iterator[Document]], None, list[str]]:
    """Returns the files that were being read when a worker died."""
    running: dict[str, Future[list[Document]]] = {}
    with local_pool(jobs) as pool, suppress(BrokenExecutor):
        while waiting or running:
            while waiting and len(running) < 2 * jobs:
                running[waiting[0]] = pool.submit(_read_all, waiting[0], files[waiting[0]], SECONDS_A_FILE)
                waiting.popleft()
            path = next(iter(running))
            if isinstance(running[path].exception(), BrokenExecutor):
                break
            yield path, _documents(running.pop(path))
    return list(running)


def _documents(future: Future[list[Document]]) -> Iterator[Document]:
    yield from future.result()


def _read_all(path: str, options: ReadOptions, seconds: float) -> list[Document]:
    # Unlike a timer in Python, this watchdog also ends a call into C.
    with Path(os.devnull).open("w") as nowhere:
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        try:
            return list(read_documents(Path(path), options))
        finally:
            faulthandler.cancel_dump_traceback_later()
