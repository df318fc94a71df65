"""Reads binary files in worker processes: several at a time, and so that a crash or a hang loses only one."""

from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, TimeoutError
from pathlib import Path

from ..support.errors import InputError
from ..support.processes import start_worker
from .document import Document
from .registry import FORMATS, read_documents
from .source import ReadOptions

SECONDS_A_FILE = 300
_FILES_A_JOB = 4
FileDocuments = tuple[str, Iterator[Document]]


def read_files(files: Mapping[str, ReadOptions], jobs: int) -> Iterator[FileDocuments]:
    """Each file's documents. Going through them raises what `read_documents` would."""
    binary = {}
    for path, options in files.items():
        if FORMATS[Path(path).suffix.lower()].is_binary:
            binary[path] = options
        else:
            yield path, read_documents(path, options)
    if binary:
        yield from _read_in_workers(binary, min(jobs, len(binary)))


def _read_in_workers(files: Mapping[str, ReadOptions], jobs: int) -> Iterator[FileDocuments]:
    from pebble import ProcessPool  # Slow to import, and a search never needs it.

    pool = ProcessPool(jobs, initializer=start_worker)
    # Only a few files are under way at a time, since their documents wait in memory.
    running: deque[FileDocuments] = deque()
    try:
        for path, options in files.items():
            running.append((path, _documents(path, pool.schedule(_read_all, [path, options], timeout=SECONDS_A_FILE))))
            if len(running) == _FILES_A_JOB * jobs:
                yield running.popleft()
        yield from running
    finally:
        pool.stop()
        pool.join()


def _documents(path: str, future: Future[list[Document]]) -> Iterator[Document]:
    from pebble import ProcessExpired

    try:
        yield from future.result()
    except (ProcessExpired, TimeoutError):
        raise InputError(f"{path}: its reader crashed, or took over {SECONDS_A_FILE} seconds") from None


def _read_all(path: str, options: ReadOptions) -> list[Document]:
    return list(read_documents(path, options))
