"""One run of `index`: reads the changes, repairs, refits or rebuilds what it must, and commits once."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from whoosh.reading import SegmentReader

from ..indexing.bulk_writer import BulkWriter
from ..readers.finding import link_message
from ..readers.options import ReadOptions
from ..readers.reading import source_paths
from ..readers.spool import Spool
from ..resources.korean_model import KoreanModel
from ..support.errors import InputError
from ..support.progress import Progress, ignore_progress
from . import folder as folders
from . import forgetting, repairing
from .catalogue import Catalogue
from .changes import Changes, read_changes
from .checksums import CheckedStorage
from .folder_names import shown_folder
from .schema import BODY, Keys, Stored, as_document, describes_files, file_term, folder_fields
from .settings import Analysis, IndexOptions, reanalysed
from .sources import SourceChoices
from .survey import Survey

_DOCUMENTS_A_REPORT = 64


class UpdateReport(NamedTuple):
    """What `update_index` did.

    `added`, `updated` and `removed` are paths, and `unchanged` counts files. `indexed` counts the documents that
    were read, and `total` those that the index now has. `other_kinds` counts the files that no reader takes, by
    extension. They are found by their names. The other fields are messages: `skipped` and `duplicates` need the user's
    attention, `left_out` names links, vanished sources and the parts of files that were not read, and `notes` say what
    else was done.
    """

    added: list[str]
    updated: list[str]
    removed: list[str]
    unchanged: int
    indexed: int
    total: int
    other_kinds: Counter[str]
    skipped: list[str]
    duplicates: list[str]
    left_out: list[str]
    notes: list[str]


def update_index(
    folder: str | os.PathLike[str],
    sources: Iterable[str | os.PathLike[str]] = (),
    *,
    reading: ReadOptions | None = None,
    options: IndexOptions | None = None,
    follow_links: bool | None = None,
    prune: bool = False,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Progress = ignore_progress,
) -> UpdateReport:
    """Builds an index folder from files and folders, or brings it up to date, as `whoosh-ko index` does.

    Without `sources`, it updates those that the index knows. `reading`, `options` and `follow_links` are remembered.
    `jobs` and `executor` are `BulkWriter`'s. `progress` gets a step's name, how much of it is done, and of how much.
    It commits once. If it raises, the index stays as it was.
    """
    folder = Path(folder)
    choices = SourceChoices(source_paths(sources), reading or ReadOptions(), follow_links, prune)
    for path in choices.paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
    options = options or IndexOptions()
    notes: list[str] = []
    with folders.claimed(folder, may_create=bool(choices.paths)) as storage, ExitStack() as resources:
        ix = repairing.open_for_update(storage, notes, may_lose_text=options.rebuild)
        writer = BulkWriter(ix, temp_dir=folder / folders.SCRATCH, jobs=jobs, executor=executor)
        resources.callback(writer.cancel)
        spool = Spool(resources.enter_context(TemporaryFile(dir=folder / folders.SCRATCH)))
        # An executor's jobs are on other machines, and files are read on this one.
        report = _Run(storage, writer, spool, progress, notes).update(choices, options, 1 if executor else jobs or 1)
        folders.mark_format(folder)
    return report


class _Run:
    def __init__(
        self, storage: CheckedStorage, writer: BulkWriter, spool: Spool, progress: Progress, notes: list[str]
    ) -> None:
        self._folder, self._writer, self._spool = storage.path, writer, spool
        self._progress, self._notes = progress, notes
        self._is_new = folders.catalogue_name(writer.schema) is None
        if self._is_new and writer.segments:
            raise InputError(f"{self._folder}: another program has replaced this index's schema; name a new folder")
        saved = folders.read_catalogue(self._folder, writer.schema)
        self._old = saved or folders.spare_catalogue(writer.schema)
        self._damage = repairing.damaged_segments(storage, writer.segments)
        if saved is None or saved.documents + saved.names_only != sum(
            segment.doc_count() for segment in writer.segments
        ):
            self._damage.append("the catalogue")
        # Without checksums nothing vouches for the segments, so they are treated as if they might be damaged.
        self._salvage = None
        self._incomplete: list[str] = []
        if self._damage or not storage.vouches_for(writer.segments):
            self._salvage = repairing.Salvage(self._folder, writer.schema, list(writer.segments))
            files = self._salvage.reconciled(self._old.files)
            self._incomplete = [path for path, old in self._old.files.items() if files[path].documents < old.documents]
            self._old = replace(self._old, files=files)

    def update(self, choices: SourceChoices, options: IndexOptions, jobs: int) -> UpdateReport:
        if not (choices.paths or self._old.sources or self._old.files):
            raise InputError(f"{self._folder}: knows no source; name the files or folders to index")
        survey = Survey(self._old, choices, self._folder, reads_all=bool(self._incomplete))
        self._notes += survey.notes
        changes = read_changes(self._old.files, survey, self._spool, jobs, self._progress)
        if self._is_new and not (changes.added or changes.other_kinds):
            raise InputError("; ".join(changes.skipped) or "every file is excluded, so there is nothing to index")
        self._report_repair(changes)
        catalogue = replace(self._old, sources=survey.sources.records, files=changes.files)
        if self._write(catalogue, changes, options, purges_now=choices.prune) or catalogue != self._old:
            self._progress("Writing", 0, None)
            folders.attach_catalogue(self._folder, self._writer.schema, catalogue)
            self._writer.commit()
        vanished = survey.sources.vanished_unread()
        return UpdateReport(
            added=changes.added,
            updated=changes.updated,
            removed=changes.removed,
            unchanged=changes.unchanged,
            indexed=sum(changes.files[path].documents for path in self._spool.counts),
            total=catalogue.documents,
            other_kinds=changes.other_kinds,
            skipped=changes.skipped,
            duplicates=changes.duplicates,
            left_out=[
                *changes.left_out,
                *(f"{root}: this source is left out by --exclude" for root in survey.found.excluded_sources),
                *map(link_message, survey.found.links_left_out),
                *(f"{name}: this source has vanished; its documents stay until --prune" for name in vanished),
            ],
            notes=self._notes,
        )

    def _report_repair(self, changes: Changes) -> None:
        if self._damage:
            self._notes.append(f"Repaired damage to {' and '.join(self._damage)}.")
        elif self._salvage:
            self._notes.append(f"Migrated the index to format {folders.FORMAT}, which has checksums.")
        for path in self._incomplete:
            if path in changes.files and not (path in self._spool.counts and changes.files[path].documents):
                changes.skipped.append(f"{path}: has lost documents to the damage, and cannot be read again now")

    def _write(self, catalogue: Catalogue, changes: Changes, options: IndexOptions, *, purges_now: bool) -> bool:
        """Gives the writer all that must change, and `catalogue` what follows. Returns whether there was anything."""
        replaced = (self._old.files.keys() - changes.files.keys()) | (
            self._old.files.keys() & self._spool.counts.keys()
        )
        writer, outdated = self._writer, set(map(file_term, replaced))
        old, drops = Analysis.of(writer.schema[BODY]), bool(outdated or self._salvage)
        with ExitStack() as readers:
            segments = [] if self._salvage else self._delete(outdated, readers)

            def kept() -> Iterator[Stored]:
                if self._salvage:
                    return (stored for stored in self._salvage if stored["file"] not in outdated)
                return _documents_of(segments)

            def texts() -> Iterator[str]:
                documents = chain(map(as_document, kept()), (document for _, document in self._spool))
                return (document.whole_text for document in documents if not document.is_unread)

            new, notes = reanalysed(old, options, texts, catalogue.documents, self._progress)
            self._notes += notes
            if options.model or new.model != old.model:
                catalogue.is_model_given = new.model == KoreanModel.of(options.model)
            learned_words = (
                forgetting.learned_words_in_use(old, writer) if drops and not catalogue.is_model_given else set()
            )

            keeps = catalogue.documents + catalogue.names_only - sum(self._spool.counts.values())
            purged = forgetting.segments_to_purge(segments, catalogue.purge_due, at_once=purges_now)
            if starts_over := bool(
                new != old or options.rebuild or self._salvage or not describes_files(writer.schema)
            ):
                if keeps:
                    documents = "document" if keeps == 1 else "documents"
                    self._notes.append(f"Rebuilt {keeps:,} {documents} from stored text{new.reason_after(old)}.")
                writer.start_over(new.schema())
                self._add(_with_all_fields(kept(), catalogue), keeps, catalogue)
            else:
                readers.close()
                for segment in purged:
                    writer.purge(segment.segment())
                self._add([], 0, catalogue)
        catalogue.purge_due = forgetting.next_purge(writer.segments, catalogue.purge_due)
        if drops:
            self._forget(new, learned_words)
        return starts_over or bool(outdated or purged or writer.doc_count())

    def _delete(self, outdated: set[str], readers: ExitStack) -> list[SegmentReader]:
        """Returns a reader for each segment, without the documents of these files."""
        for term in outdated:
            self._writer.delete_by_term("file", term)
        reader = readers.enter_context(self._writer.reader())
        return [segment for segment, _ in reader.leaf_readers() if segment.doc_count_all()]

    def _add(self, kept: Iterable[Stored], keeps: int, catalogue: Catalogue) -> None:
        total = keeps + sum(self._spool.counts.values())
        for done, fields in enumerate(chain(kept, _new_fields(self._spool, catalogue))):
            if done % _DOCUMENTS_A_REPORT == 0:
                self._progress("Indexing", done, total)
            self._writer.add_document(**fields)

    def _forget(self, analysis: Analysis, learned_words: set[str]) -> None:
        if analysis.concepts or learned_words:
            self._writer.flush()
            with self._writer.reader_after_commit() as reader:
                smaller = forgetting.without_dead_words(analysis, reader, learned_words)
            self._writer.schema = smaller.schema()


def _documents_of(segments: list[SegmentReader]) -> Iterator[Stored]:
    return (stored for segment in segments for stored in segment.all_stored_fields())


def _new_fields(spool: Spool, catalogue: Catalogue) -> Iterator[Stored]:
    for path, pairs in groupby(spool, itemgetter(0)):
        keys, folder = Keys(file_term(path)), None
        for _, document in pairs:
            folder = shown_folder(document.path, catalogue.files[path].shown_folders) if folder is None else folder
            yield folder_fields(document._replace(folder=folder), keys.file, keys.next(document))


def _with_all_fields(kept: Iterable[Stored], catalogue: Catalogue) -> Iterator[Stored]:
    """Format 1 stored no dates and no folders."""
    stamps = {file_term(path): entry.stamp for path, entry in catalogue.files.items()}
    for stored in kept:
        document = as_document(stored)
        if document.modified is None and (stamp := stamps.get(stored["file"])):
            document = document._replace(modified=stamp.modified / 1e9, folder=shown_folder(document.path, 1))
        yield folder_fields(document, stored["file"], stored["key"])
