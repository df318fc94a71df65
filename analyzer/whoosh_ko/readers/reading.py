"""Reads all the files under some sources."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryFile

from ..support.errors import InputError
from ..support.paths import real_path
from ..support.progress import Progress, ignore_progress
from .document import Document
from .finding import FileFinder, link_message
from .formats import format_of
from .isolation import read_files
from .options import ReadOptions
from .source import Source
from .spool import Spool, Unreadable


def read_sources(
    sources: Iterable[str | os.PathLike[str]],
    options: ReadOptions | None = None,
    *,
    follow_links: bool = False,
    without: str | os.PathLike[str] | None = None,
    jobs: int = 1,
    on_unreadable: Callable[[str], None] | None = None,
    on_link: Callable[[str], None] | None = None,
    progress: Progress = ignore_progress,
) -> Iterator[Document]:
    """Yields the documents of these files and of the files in these folders, except in the folder `without`.

    A file that cannot be read raises `InputError`. If `on_unreadable` is given, it gets the message instead, and the
    file is skipped whole. `on_link` gets a message for each link that is left out because it leads out of its source.
    Up to `jobs` office files are read at a time, each in a process of its own.
    """
    paths = source_paths(sources)
    options = (options or ReadOptions()).over(ReadOptions())
    finder = FileFinder({real_path(path): options for path in paths}, None if without is None else Path(without))
    for path in paths:
        finder.add(path, follow_links=follow_links, needs_text=True)
    found, skip = finder.found, on_unreadable or _refuse
    for message in (found.unreachable | found.broken_links).values():
        skip(message)
    if on_link:
        for link in found.links_left_out:
            on_link(link_message(link))
    files = {path: options for path in found.files if format_of(path, options)}
    with TemporaryFile() as file:
        spool = Spool(file)
        for done, (name, documents) in enumerate(read_files(files, jobs)):
            progress("Reading", done, len(files))
            try:
                spool.add(name, documents)
            except Unreadable as error:
                skip(str(error))
        yield from (document for _, document in spool if not document.is_unread)


def read_text(path: str | os.PathLike[str], encoding: str | None = None) -> str:
    """A text file as it is, with its line breaks. Without `encoding`, it may be UTF-8, UTF-16 or CP949."""
    return Source(Path(path), ReadOptions(encoding)).text()


def source_paths(sources: Iterable[str | os.PathLike[str]]) -> list[Path]:
    if isinstance(sources, str | os.PathLike):
        raise TypeError("give a list of files and folders, not one name")
    return list(map(Path, sources))


def _refuse(message: str) -> None:
    raise InputError(message)
