"""Compares the sources with the catalogue, and reads what has changed."""

from dataclasses import dataclass, field

from whoosh_ko.learning.learn import Progress

from ..readers.finding import Found, is_under
from ..readers.isolation import read_files
from ..readers.source import ReadOptions
from ..readers.spool import Spool, Unreadable
from .catalogue import Catalogue, Entry, duplicate_ids, stamp_of


@dataclass
class Changes:
    catalogue: Catalogue  # as it will be
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    unchanged: int = 0
    # By file, the ids that this run's sources take over from files that it does not name.
    replaced: dict[str, set[str]] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)  # messages, as are the duplicates
    duplicates: list[str] = field(default_factory=list)


def read_changes(
    old: Catalogue,
    found: Found,
    spool: Spool,
    options: ReadOptions,
    jobs: int,
    progress: Progress,
    *,
    prune: bool = False,
) -> Changes:
    changes = Changes(dict(old), skipped=[*found.unreachable.values()])
    stamps = {path: stamp_of(status, options) for path, status in found.files.items()}
    to_read = [path for path, stamp in stamps.items() if path not in old or old[path].stamp != stamp]
    for done, (path, documents) in enumerate(read_files(to_read, options, jobs)):
        progress("Reading", done, len(to_read))
        before = old.get(path, Entry())
        try:
            ids = spool.add(path, documents)
        except Unreadable as error:
            changes.catalogue[path] = before._replace(stamp="" if error.may_pass else stamps[path], problem=str(error))
        else:
            changes.catalogue[path] = Entry(stamps[path], spool.counts[path], tuple(ids))
            (changes.updated if before.documents else changes.added).append(path)
    for path in found.files:
        if (entry := changes.catalogue[path]).problem:
            changes.skipped.append(entry.problem + " (its earlier text stays in the index)" * bool(entry.documents))
        elif path not in spool.counts:
            changes.unchanged += 1
    _settle_absent(changes, found, prune)
    changes.duplicates = [*duplicate_ids({path: changes.catalogue[path] for path in found.files})]
    return changes


def _settle_absent(changes: Changes, found: Found, prune: bool) -> None:
    new_ids = {name for path in (*changes.added, *changes.updated) for name in changes.catalogue[path].ids}
    for path, entry in [*changes.catalogue.items()]:
        if path in found.files or is_under(path, found.unreachable):
            continue
        if prune or is_under(path, found.roots):
            del changes.catalogue[path]
            changes.removed += [path] * bool(entry.documents)
        elif taken := new_ids.intersection(entry.ids):
            changes.replaced[path] = taken
            kept = tuple(name for name in entry.ids if name not in taken)
            # Without its stamp, the file is read again when it is next named.
            changes.catalogue[path] = Entry("", entry.documents - len(entry.ids) + len(kept), kept)
