"""Reads binary files in worker processes: several at a time, and so that a crash or a hang loses only one."""

from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import Future

from ..support.errors import InputError
from ..support.processes import most_workers, start_worker, worker_context
from .document import Document, LeftOut
from .formats import format_of, options_for
from .options import ReadOptions
from .registry import FileParts, read_parts

SECONDS_A_FILE = 300
# Enough for some thousands of pages.
SECONDS_A_FILE_WITH_OCR = 4 * 3600
_FILES_A_JOB = 4
FileDocuments = tuple[str, FileParts]


def read_files(files: Mapping[str, ReadOptions], jobs: int) -> Iterator[FileDocuments]:
    """Each file's documents. Going through them raises what `read_documents` would."""
    binary = {}
    for path, options in files.items():
        if (kind := format_of(path, options)) and kind.is_binary:
            binary[path] = options
        else:
            yield path, read_parts(path, options)
    if binary:
        yield from _read_in_workers(binary, min(jobs, len(binary)))


def _read_in_workers(files: Mapping[str, ReadOptions], jobs: int) -> Iterator[FileDocuments]:
    from pebble import ProcessPool  # Slow to import, and a search never needs it.

    pool = ProcessPool(most_workers(jobs), initializer=start_worker, context=worker_context())
    # Only a few files are under way at a time, since their documents wait in memory.
    running: deque[FileDocuments] = deque()
    try:
        for path, options in files.items():
            seconds = SECONDS_A_FILE_WITH_OCR if options_for(path, options).ocr else SECONDS_A_FILE
            running.append((path, _parts(path, pool.schedule(_read_all, [path, options], timeout=seconds), seconds)))
            if len(running) == _FILES_A_JOB * jobs:
                yield running.popleft()
        yield from running
    finally:
        pool.stop()
        pool.join()


def _parts(path: str, future: Future[list[Document | LeftOut]], seconds: int) -> FileParts:
    from pebble import ProcessExpired

    try:
        yield from future.result()
    except ProcessExpired, TimeoutError:
        raise InputError(f"{path}: its reader crashed, or took over {seconds:,} seconds") from None


def _read_all(path: str, options: ReadOptions) -> list[Document | LeftOut]:
    return list(read_parts(path, options))
