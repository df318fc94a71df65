"""Compares the sources with the catalogue, and reads what has changed."""

import hashlib
import os
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ..readers.finding import nearest_root
from ..readers.formats import format_of, suffix_of
from ..readers.isolation import read_files
from ..readers.options import ReadOptions
from ..readers.registry import FileParts, name_only
from ..readers.source import LARGEST_FILE
from ..readers.spool import Spool, Unreadable
from ..support.progress import Progress
from .catalogue import FileRecord, Stamp
from .survey import Survey

_UNKNOWN = FileRecord()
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
    other_kinds: Counter[str] = field(default_factory=Counter)
    skipped: list[str] = field(default_factory=list)  # messages, as are the next two
    duplicates: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


def read_changes(old: dict[str, FileRecord], survey: Survey, spool: Spool, jobs: int, progress: Progress) -> Changes:
    changes = Changes(dict(old), skipped=list(survey.found.unreachable.values()))
    to_read = {}
    for path, status in survey.found.files.items():
        before, stamp = old.get(path, _UNKNOWN), Stamp.of(path, status)
        options, folders = survey.sources.options_of(path), survey.folder_names.count_above(path)
        if before.stamp == stamp and before.options == options and before.shown_folders == folders:
            continue
        now = FileRecord(stamp, options, shown_folders=folders)
        if not format_of(path, options):
            changes.removed += [path] if before.documents else []
            _keep_name_only(path, now, status.st_mtime, changes, spool)
            continue
        now = now._replace(is_blank=_is_blank(path, status), digest=_digest(path, status))
        if _was_only_touched(before, now):
            changes.files[path] = before._replace(stamp=now.stamp)
        elif not (now.is_blank and before.documents and not before.is_blank):
            to_read[path] = now
        elif survey.prunes:
            changes.removed.append(path)
            _keep_name_only(path, now, status.st_mtime, changes, spool)
        else:
            # An export that failed leaves an empty file.
            problem = f"{path}: has become empty; use --prune to drop its documents"
            changes.files[path] = before._replace(stamp=None, options=now.options, problem=problem)
    options_of = {path: entry.options or ReadOptions() for path, entry in to_read.items()}
    for done, (path, parts) in enumerate(read_files(options_of, jobs)):
        progress("Reading", done, len(to_read))
        _read(path, to_read[path], parts, survey.found.files[path].st_mtime, changes, spool)
    _report_found(changes, survey, spool)
    _settle_absent(changes, survey)
    return changes


def _keep_name_only(path: str, entry: FileRecord, modified: float, changes: Changes, spool: Spool) -> None:
    spool.add(path, iter([name_only(path, modified)]))
    changes.files[path] = entry._replace(is_name_only=True)


def _was_only_touched(before: FileRecord, now: FileRecord) -> bool:
    if before.problem or not (before.stamp and now.stamp and now.digest):
        return False
    is_same_reader = before.stamp.readers_version == now.stamp.readers_version
    is_same_place = before.shown_folders == now.shown_folders
    return is_same_reader and is_same_place and (before.digest, before.options) == (now.digest, now.options)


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


def _read(path: str, now: FileRecord, parts: FileParts, modified: float, changes: Changes, spool: Spool) -> None:
    before = changes.files.get(path, _UNKNOWN)
    try:
        summary = spool.add(path, parts)
    except Unreadable as error:
        arguments = " ".join((now.options or ReadOptions()).as_arguments())
        problem = f"{error}, when read with {arguments}" if arguments else str(error)
        stamp = None if error.may_pass else now.stamp
        entry = before._replace(stamp=stamp, options=now.options, problem=problem, shown_folders=now.shown_folders)
        changes.files[path] = entry
        if not before.documents and entry != before:
            _keep_name_only(path, entry, modified, changes, spool)
        return
    messages = [part.message for part in summary.left_out if part.message]
    changes.left_out += messages
    changes.files[path] = now._replace(
        documents=summary.documents,
        duplicate_ids=_listed(summary.duplicate_ids),
        left_out=messages or (),
        is_withheld=any(part.is_withheld for part in summary.left_out),
    )
    (changes.updated if before.documents else changes.added).append(path)
    if not summary.documents:
        _keep_name_only(path, changes.files[path], modified, changes, spool)


def _listed(ids: list[str]) -> str:
    more = f" and {len(ids) - _IDS_SHOWN:,} more" if len(ids) > _IDS_SHOWN else ""
    return ", ".join(map(repr, ids[:_IDS_SHOWN])) + more


def _report_found(changes: Changes, survey: Survey, spool: Spool) -> None:
    for path in survey.found.files:
        entry = changes.files[path]
        if entry.problem:
            changes.skipped.append(
                entry.problem + (" (its earlier text stays in the index)" if entry.documents else "")
            )
        elif entry.is_name_only and not format_of(path, entry.options or ReadOptions()):
            changes.other_kinds[suffix_of(path)] += 1
        elif path not in spool.counts:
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
