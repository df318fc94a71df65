"""Looks through the sources of one run, and decides which of the absent files have really gone."""

import os
from pathlib import Path

from ..readers.finding import FileFinder, is_under, nearest_root
from ..readers.formats import IMAGES, suffix_of
from ..support.errors import InputError
from .catalogue import Catalogue
from .folder_names import FolderNames
from .sources import SourceChoices, Sources


class Survey:
    """`without` is a folder to leave out. With `reads_all`, the sources that were not named are read too."""

    def __init__(self, old: Catalogue, choices: SourceChoices, without: Path, *, reads_all: bool = False) -> None:
        self.sources = sources = Sources(old, choices)
        self.prunes = choices.prune
        self.notes = sources.notes
        # Places that should have files and have none, with a message. Their documents stay unless they are pruned.
        self.missing: dict[str, str] = {}
        self._old = old
        self._read_places: set[str] = set()
        names = list(sources.records) if reads_all else sources.chosen
        for name in names:
            sources.follow_name(name)
        self._finder = FileFinder({record.root: record.options for record in sources.records.values()}, without)
        self.found = self._finder.found

        for name in sorted(names, key=lambda name: 0 if name in sources.named else len(name)):
            self._read_source(name)
        absent = [path for path in old.files if path not in self.found.files]
        self._visit_all([path for path in absent if not sources.has_source(path)], reads_all or not sources.named)
        for name in names:
            self._check_mounts(name, absent)
        self.missing |= self.found.broken_links
        self._former_roots = set(sources.former_roots.values())
        if self.prunes:
            for name in names:
                if sources.records[name].root in self.missing and not Path(name).exists():
                    del sources.records[name]
        roots = {record.root for record in sources.records.values()}
        files = {root for root in roots if root in self.found.files or root in old.files}
        self.folder_names = FolderNames(roots - files, files)

    def has_gone(self, path: str) -> bool:
        """Whether to drop the documents of a file that was not found."""
        if is_under(path, self.found.unreachable):
            return False
        if self.prunes:
            return True
        if is_under(path, self.missing):
            return False
        was_moved = is_under(path, self._former_roots) and not is_under(path, self.sources.by_root)
        return was_moved or is_under(path, self._read_places)

    def _read_source(self, name: str) -> None:
        sources, record = self.sources, self.sources.records[name]
        # A stray file of another kind does not show that the disk is there.
        inside = sources.former_roots.get(name, record.root) + os.sep
        is_guarded = not self.prunes and Path(name).is_dir()
        known = [path for path in self._old.files if path.startswith(inside)] if is_guarded else []
        had_text = any(self._old.files[path].documents and suffix_of(path) not in IMAGES for path in known)
        source = sources.named.get(name, Path(name))
        try:
            self._finder.add(source, follow_links=record.follow_links, needs_text=had_text, known=known)
        except InputError as error:
            if name in sources.named:
                raise
            sources.stay_at_former_root(name)
            root = sources.records[name].root
            # Inside a source that was read, it is only a deleted file or an emptied folder.
            accounted_for = self._read_places, self.found.unreachable, sources.former_roots.values()
            if not any(is_under(root, places) for places in accounted_for):
                self.missing[root] = str(error)
        else:
            self._read_places.add(sources.records[name].root)

    def _visit_all(self, paths: list[str], also_outside: bool) -> None:
        """For files without a source. Nothing says whether their folders were named, or were mount points."""
        outside = 0
        for path in paths:
            is_inside = is_under(path, self._read_places)
            if is_inside or also_outside:
                try:
                    self._visit(Path(path), is_inside=is_inside)
                except OSError as error:
                    self.found.unreachable[path] = f"{path}: {error.strerror}"
            if not is_inside and path in self.found.files:
                outside += 1
        if outside:
            self.notes.append(
                f"Files whose source is not known: {outside:,}. "
                "Name their folders once, so that new files there are found too."
            )

    def _visit(self, path: Path, *, is_inside: bool) -> None:
        if path.exists():
            if not is_inside:
                self.found.files[str(path)] = path.stat()
            return
        folder = next((parent for parent in path.parents if parent.is_dir()), None)
        if folder and not any(folder.iterdir()):
            self.missing[str(folder)] = f"{folder}: is empty, and may be unmounted"
        elif folder == path.parent:
            self._read_places.add(str(path))
        elif not is_inside:
            gone = folder / path.relative_to(folder).parts[0] if folder else path.parent
            self.missing[str(gone)] = f"{gone}: no such file or folder"

    def _check_mounts(self, name: str, absent: list[str]) -> None:
        """A former mount point that lacks its files has been unmounted. Any other folder has lost them."""
        record = self.sources.records[name]
        mounts = {mount for mount in self.found.mount_points if is_under(mount, {record.root})}
        if former := set(record.mount_points) - mounts:
            lacking = {mount for path in absent if (mount := nearest_root(path, former))}
            for mount in lacking:
                if not is_under(mount, {*self.found.links_left_out, *self.missing}):
                    self.missing[mount] = f"{mount}: is not mounted"
            mounts |= lacking
        self.sources.records[name] = record._replace(mount_points=tuple(sorted(mounts)))
