"""What an index folder holds, and whether it is sound."""

import os
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from ..internals.committing import committed_segments
from ..readers.finding import nearest_root
from ..readers.formats import format_of, unread_cause
from ..readers.options import ReadOptions
from ..support.errors import DamagedIndexError, damaged
from . import folder as folders
from .catalogue import Catalogue
from .checksums import CheckedStorage, copy_of_contents, is_sealed
from .repairing import Salvage, damaged_segments
from .schema import BODY
from .settings import Analysis


class SourceStatus(NamedTuple):
    """A source under the name that it was given, with its counts and its remembered options."""

    name: str
    files: int
    documents: int
    options: ReadOptions
    follow_links: bool
    has_vanished: bool


class Status(NamedTuple):
    """What an index folder holds.

    `unread` has a message for each file that could not be read, and `left_out` one for each part of a file that was
    not read. `other_kinds` has the files that no reader takes, by the cause. `is_outdated` means that an earlier
    release built it. `purge_due` is the time, as `time.time()` gives it, after which an update removes deleted text
    from the disk.
    """

    documents: int
    files: int
    sources: list[SourceStatus]
    files_without_source: int
    unread: list[str]
    left_out: list[str]
    other_kinds: dict[str, list[str]]
    has_user_dictionary: bool
    has_learned_model: bool
    has_concepts: bool
    is_outdated: bool
    has_checksums: bool
    purge_due: float | None


def read_status(folder: str | os.PathLike[str], *, check: bool = False) -> Status:
    """Describes an index folder. With `check` it verifies every checksum too. Damage raises `DamagedIndexError`."""
    folder = Path(folder)
    while True:
        before = folders.latest_commit(folder)
        try:
            return _read_status(folder, check)
        except DamagedIndexError:
            # A commit removes the files of the one before it.
            if folders.latest_commit(folder) == before:
                raise


def _read_status(folder: Path, check: bool) -> Status:
    with folders.open_searcher(folder) as searcher:
        schema, storage = searcher.schema, CheckedStorage(folder)
    segments = committed_segments(storage.open_index())
    catalogue = folders.read_catalogue(folder, schema)
    if catalogue is None:
        raise damaged(folder, "the catalogue")
    has_checksums = storage.vouches_for(segments)
    if check:
        parts = damaged_segments(storage, segments)
        if storage.is_sealed and not is_sealed(copy := copy_of_contents(folders.contents_files(folder)[-1])):
            parts.append(copy.name)
        if not has_checksums and Salvage(folder, schema, segments).reconciled(catalogue.files) != catalogue.files:
            parts.append("stored text")
        if parts:
            raise damaged(folder, ", ".join(parts))
    roots = {record.root for record in catalogue.sources.values()}
    analysis = Analysis.of(schema[BODY])
    return Status(
        documents=catalogue.documents,
        files=len(catalogue.files),
        sources=_sources(catalogue),
        files_without_source=sum(nearest_root(path, roots) is None for path in catalogue.files),
        unread=[entry.problem for entry in catalogue.files.values() if entry.problem],
        left_out=[message for entry in catalogue.files.values() for message in entry.left_out],
        other_kinds=_other_kinds(catalogue),
        has_user_dictionary=analysis.user_dictionary is not None,
        has_learned_model=analysis.model is not None,
        has_concepts=analysis.concepts is not None,
        is_outdated=analysis.is_outdated or not has_checksums,
        has_checksums=has_checksums,
        purge_due=catalogue.purge_due,
    )


def _sources(catalogue: Catalogue) -> list[SourceStatus]:
    """A file counts for the innermost source that holds it."""
    roots = {record.root for record in catalogue.sources.values()}
    files: Counter[str | None] = Counter()
    documents: Counter[str | None] = Counter()
    for path, entry in catalogue.files.items():
        root = nearest_root(path, roots)
        files[root] += 1
        documents[root] += entry.documents
    return [
        SourceStatus(
            name, files[one.root], documents[one.root], one.options, one.follow_links, not os.path.lexists(name)
        )
        for name, one in catalogue.sources.items()
    ]


def _other_kinds(catalogue: Catalogue) -> dict[str, list[str]]:
    paths: dict[str, list[str]] = {}
    for path, entry in catalogue.files.items():
        if entry.is_name_only and not format_of(path, entry.options or ReadOptions()):
            paths.setdefault(unread_cause(path), []).append(path)
    return dict(sorted(paths.items(), key=lambda pair: -len(pair[1])))
