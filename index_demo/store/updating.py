"""One run of `index`: reads the changes, refits or rebuilds what it must, and commits once."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple

from whoosh.reading import IndexReader

from whoosh_ko import BulkWriter, InputError
from whoosh_ko.learning.learn import Progress

from ..readers.finding import Found, find_files
from ..readers.source import ReadOptions
from ..readers.spool import Spool
from . import folder as folders
from .analysis import Analysis, Wishes, reanalysed
from .changes import Changes, read_changes
from .schema import BODY, as_document, as_fields, file_term, make_schema


class Outcome(NamedTuple):
    found: Found
    changes: Changes
    indexed: int
    total: int
    notes: list[str]


def update(
    folder: Path,
    sources: Sequence[Path],
    reading: ReadOptions,
    wishes: Wishes,
    *,
    prune: bool,
    progress: Progress,
    **writer_options: Any,
) -> Outcome:
    found = find_files(sources, without=folder)
    with folders.claimed(folder) as ix, TemporaryFile() as file:
        writer, spool = BulkWriter(ix, **writer_options), Spool(file)
        try:
            old = folders.read_catalogue(folder, writer.schema)
            jobs = 1 if "executor" in writer_options else writer_options["jobs"]
            changes = read_changes(old or {}, found, spool, reading, jobs, progress, prune=prune)
            if old is None and not spool.counts:
                raise InputError("; ".join(changes.skipped))
            with writer.reader() as reader:
                is_rebuilt, notes = _write(writer, reader, changes, spool, wishes, progress)
            if is_rebuilt or spool.counts or changes.catalogue != old:
                progress("Writing", 0, None)
                folders.attach_catalogue(folder, writer.schema, changes.catalogue)
                writer.commit()
        finally:
            writer.cancel()
    total = sum(entry.documents for entry in changes.catalogue.values())
    return Outcome(found, changes, sum(spool.counts.values()), total, notes)


def _write(
    writer: BulkWriter, reader: IndexReader, changes: Changes, spool: Spool, wishes: Wishes, progress: Progress
) -> tuple[bool, list[str]]:
    """Returns whether it started over, and what it did beyond adding and deleting."""
    outdated = _outdated(writer, changes)

    def kept() -> Iterator[dict[str, Any]]:
        return (stored for number, stored in reader.iter_docs() if number not in outdated)

    def texts() -> Iterator[str]:
        documents = chain(map(as_document, kept()), (document for _, _, document in spool))
        return (document.whole_text for document in documents)

    old = Analysis.of(writer.schema[BODY])
    new, notes = reanalysed(old, wishes, texts, progress)
    keeps = reader.doc_count() - len(outdated)
    total = sum(spool.counts.values())
    documents: Iterator[dict[str, Any]] = (as_fields(document, path, number) for path, number, document in spool)
    # Whoosh keeps deleted documents on disk, and counts them in every score.
    is_wasteful = reader.doc_count_all() - keeps > keeps / 2
    if starts_over := new != old or wishes.rebuild or is_wasteful:
        writer.start_over(make_schema(new.field()))
        documents, total = chain(kept(), documents), total + keeps
        if keeps and (new != old or wishes.rebuild):
            notes.append(f"Rebuilt {keeps:,} document{'s' * (keeps > 1)} from stored text{new.reason_after(old)}.")
    else:
        for number in outdated:
            writer.delete_document(number)
    for done, fields in enumerate(documents):
        if done % 64 == 0:
            progress("Indexing", done, total)
        writer.add_document(**fields)
    return starts_over, notes


def _outdated(writer: BulkWriter, changes: Changes) -> set[int]:
    whole = [("file", file_term(path)) for path in (*changes.updated, *changes.removed)]
    numbers = {number for term in whole for number in writer.documents_with(*term)}
    for path, ids in changes.replaced.items():
        named = {number for name in ids for number in writer.documents_with("id", name)}
        numbers |= named.intersection(writer.documents_with("file", file_term(path)))
    return numbers
