"""Compares the sources with the catalogue, and reads what has changed."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ..readers.finding import nearest_root
from ..readers.isolation import read_files
from ..readers.source import LARGEST_FILE
from ..readers.spool import Spool, Unreadable
from ..support.progress import Progress
from .catalogue import FileRecord, Stamp
from .survey import Survey

_IDS_SHOWN = 3
_PIECE = 1 << 20
_DIGEST_LENGTH = 24
# A blank file has at most a byte order mark and a line break or two.
_LARGEST_BLANK_FILE = 16
_BLANK_BYTES = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"


@dataclass
class Changes:
    files: dict[str, FileRecord]  # as they will be
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    unchanged: int = 0
    skipped: list[str] = field(default_factory=list)  # messages, as are the duplicates
    duplicates: list[str] = field(default_factory=list)


def read_changes(old: dict[str, FileRecord], survey: Survey, spool: Spool, jobs: int, progress: Progress) -> Changes:
    changes = Changes(dict(old), skipped=list(survey.found.unreachable.values()))
    to_read = {}
    for path, status in survey.found.files.items():
        before = old.get(path, FileRecord())
        now = FileRecord(Stamp.of(status), survey.sources.options_of(path))
        if (before.stamp, before.options) == (now.stamp, now.options):
            continue
        now = now._replace(is_blank=_is_blank(path, status), digest=_digest(path, status))
        if _was_only_touched(before, now):
            changes.files[path] = before._replace(stamp=now.stamp)
            continue
        if not (now.is_blank and before.documents and not before.is_blank):
            to_read[path] = now
        elif survey.prunes:
            changes.files[path] = now
            changes.removed.append(path)
        else:
            # An export that failed leaves an empty file.
            problem = f"{path}: has become empty; use --prune to drop its documents"
            changes.files[path] = before._replace(stamp=None, options=now.options, problem=problem)
    _read(to_read, changes, spool, jobs, progress)
    _report_found(changes, survey, spool)
    _settle_absent(changes, survey)
    return changes


def _was_only_touched(before: FileRecord, now: FileRecord) -> bool:
    if before.problem or not (before.stamp and now.stamp and now.digest):
        return False
    is_same_reader = before.stamp.readers_version == now.stamp.readers_version
    return is_same_reader and (before.digest, before.options) == (now.digest, now.options)


def _digest(path: str, status: os.stat_result) -> str:
    """Empty for a file that cannot be read. Its reader will name the cause."""
    digest = hashlib.sha256()
    if status.st_size <= LARGEST_FILE:
        with suppress(OSError), open(path, "rb", buffering=0) as file:  # noqa: PTH123
            while piece := file.read(min(status.st_size + 1, _PIECE)):
                digest.update(piece)
            return digest.hexdigest()[:_DIGEST_LENGTH]
    return ""


def _is_blank(path: str, status: os.stat_result) -> bool:
    if status.st_size <= _LARGEST_BLANK_FILE:
        with suppress(OSError):
            return not Path(path).read_bytes().strip(_BLANK_BYTES)
    return False


def _read(entries: dict[str, FileRecord], changes: Changes, spool: Spool, jobs: int, progress: Progress) -> None:
    options = {path: entry.options for path, entry in entries.items() if entry.options is not None}
    for done, (path, documents) in enumerate(read_files(options, jobs)):
        progress("Reading", done, len(entries))
        before, now = changes.files.get(path, FileRecord()), entries[path]
        try:
            duplicates = spool.add(path, documents)
        except Unreadable as error:
            arguments = " ".join(options[path].as_arguments())
            problem = f"{error}, when read with {arguments}" if arguments else str(error)
            stamp = None if error.may_pass else now.stamp
            changes.files[path] = before._replace(stamp=stamp, options=now.options, problem=problem)
        else:
            changes.files[path] = now._replace(documents=spool.counts[path], duplicate_ids=_listed(duplicates))
            (changes.updated if before.documents else changes.added).append(path)


def _listed(ids: list[str]) -> str:
    more = f" and {len(ids) - _IDS_SHOWN:,} more" if len(ids) > _IDS_SHOWN else ""
    return ", ".join(map(repr, ids[:_IDS_SHOWN])) + more


def _report_found(changes: Changes, survey: Survey, spool: Spool) -> None:
    emptied = set(changes.removed)
    for path in survey.found.files:
        entry = changes.files[path]
        if entry.problem:
            changes.skipped.append(
                entry.problem + (" (its earlier text stays in the index)" if entry.documents else "")
            )
        elif path not in spool.counts and path not in emptied:
            changes.unchanged += 1
        if entry.duplicate_ids:
            message = f"{path}: duplicate id {entry.duplicate_ids}, used more than once; every copy is indexed"
            changes.duplicates.append(message)


def _settle_absent(changes: Changes, survey: Survey) -> None:
    kept = dict.fromkeys(survey.missing, 0)
    for path in [path for path in changes.files if path not in survey.found.files]:
        if survey.has_gone(path):
            if changes.files.pop(path).documents:
                changes.removed.append(path)
        elif place := nearest_root(path, kept):
            kept[place] += changes.files[path].documents
    for place, documents in kept.items():
        if documents:
            stays = "its earlier text stays in the index; use --prune to drop it"
            changes.skipped.append(f"{survey.missing[place]} ({stays})")
        elif not survey.prunes:
            changes.skipped.append(survey.missing[place])
