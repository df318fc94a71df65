"""Keeps track of an index's sources by their names, through moves and links that are pointed elsewhere."""

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ..readers.finding import identity_of, is_under, nearest_root
from ..readers.formats import options_for
from ..readers.options import ReadOptions
from ..support.paths import real_path
from .catalogue import Catalogue, SourceRecord, Stamp


class SourceChoices(NamedTuple):
    """What the user asks of one run. Without `paths`, it reads every source that the index knows."""

    paths: Sequence[Path] = ()
    reading: ReadOptions = ReadOptions()
    follow_links: bool | None = None  # None keeps each source's own setting
    prune: bool = False


class Sources:
    """The sources as they will be after one run. `records` has them by name."""

    def __init__(self, old: Catalogue, choices: SourceChoices) -> None:
        self._old, self._choices = old, choices
        self._has_reading_choices = choices.reading != ReadOptions()
        self.named = {name_of(path): path for path in choices.paths}
        self.records = dict(old.sources)
        self.notes: list[str] = []
        self._old_roots = {record.root: record for record in old.sources.values()}
        self._vanished = [name for name in old.sources if not os.path.lexists(name)]
        self._moved_options: dict[str, ReadOptions | None] = {}
        self.former_roots: dict[str, str] = {}  # by name
        for name in self.named:
            if name not in self.records:
                self._add(name)
        # A source inside a named one is read with it, and keeps its own options.
        self.chosen = [name for name in self.records if not self.named or is_under(name, self.named)]
        if choices.prune:
            self.records = {name: self.records[name] for name in self.chosen}
        for name in self.chosen:
            self._apply_choices(name)

    @cached_property
    def by_root(self) -> dict[str, SourceRecord]:
        return {record.root: record for record in self.records.values()}

    def options_of(self, path: str) -> ReadOptions:
        """A file keeps its options, and a new one takes those of the innermost source that holds it."""
        entry = self._old.files.get(path)
        earlier = entry.options if entry else self._moved_options.get(path)
        if earlier is None:
            root = nearest_root(path, self.by_root)
            earlier = self.by_root[root].options if root else ReadOptions()
        reading = self._choices.reading
        is_chosen = self._has_reading_choices and (not self.named or is_under(path, self._chosen_roots))
        return options_for(path, reading.over(earlier) if is_chosen else earlier)

    def has_source(self, path: str) -> bool:
        """Whether a file of the catalogue has one. Those that release 0.1.0 indexed have none."""
        return is_under(path, self._old_roots)

    def vanished_unread(self) -> list[str]:
        """The sources that are gone, and that this run neither reads nor finds inside one that it reads."""
        unread = (name for name in self._vanished if name in self.records and name not in self.chosen)
        return [name for name in unread if not is_under(self.records[name].root, self._chosen_roots)]

    def follow_name(self, name: str) -> None:
        """Notes where the name leads today."""
        record = self.records[name]
        if not Path(name).exists():
            return
        root = real_path(name)
        if root != record.root:
            self.former_roots[name] = record.root
            for old_path, new_path in self._paths_after_move(record.root, root):
                self._moved_options[new_path] = self._old.files[old_path].options
            record = record._replace(root=root, mount_points=())
        self.records[name] = record._replace(identity=identity_of(Path(root).stat()))

    def stay_at_former_root(self, name: str) -> None:
        """A link that now leads to nothing readable must not empty the index."""
        if name in self.former_roots:
            self.records[name] = self.records[name]._replace(root=self.former_roots.pop(name))

    @cached_property
    def _chosen_roots(self) -> set[str]:
        return {self.records[name].root for name in self.chosen}

    def _apply_choices(self, name: str) -> None:
        record, choices = self.records[name], self._choices
        follow_links = record.follow_links if choices.follow_links is None else choices.follow_links
        self.records[name] = record._replace(options=choices.reading.over(record.options), follow_links=follow_links)

    def _add(self, name: str) -> None:
        """A new source takes its options from wherever its files were known before."""
        root = real_path(name)
        for old_name in self._vanished:
            if old_name in self.records and self._was_moved(record := self.records[old_name], root):
                self.notes.append(f"{old_name} has vanished, and {name} takes its place.")
                inside = [other for other in self.records if is_under(other, {old_name})]
                for other in inside:
                    del self.records[other]
                self.records[name] = record
                return
        if outer := nearest_root(root, self._old_roots):
            self.records[name] = SourceRecord(root, self._old_roots[outer].options, self._old_roots[outer].follow_links)
        else:
            options = list(self._options_without_source[root])
            self.records[name] = SourceRecord(root, (options[0] if len(options) == 1 else None) or ReadOptions())

    @cached_property
    def _options_without_source(self) -> dict[str | None, set[ReadOptions | None]]:
        """Of the files that have no source, by the named source that holds them."""
        roots = set(map(real_path, self.named))
        options = defaultdict(set)
        for path, entry in self._old.files.items():
            if not self.has_source(path):
                options[nearest_root(path, roots)].add(entry.options)
        return options

    def _was_moved(self, record: SourceRecord, root: str) -> bool:
        """A move keeps each file's size and modification time. Within one disk it keeps the identity too."""
        matches = []
        for old_path, new_path in self._paths_after_move(record.root, root):
            old, new = self._old.files[old_path].stamp, None
            with suppress(OSError):
                new = Stamp.of(new_path, Path(new_path).stat())
            matches.append(bool(old and new and (old.size, old.modified) == (new.size, new.modified)))
        return any(matches) and (all(matches) or identity_of(Path(root).stat()) == record.identity)

    def _paths_after_move(self, old_root: str, new_root: str) -> list[tuple[str, str]]:
        if old_root in self._old.files:
            return [(old_root, new_root)]
        inside = (path for path in self._old.files if path.startswith(old_root + os.sep))
        return [(path, new_root + path.removeprefix(old_root)) for path in inside] if Path(new_root).is_dir() else []


def name_of(source: Path) -> str:
    """Absolute, but with its links as they are, so that a link which is pointed elsewhere stays the same source."""
    name = os.path.abspath(source)  # noqa: PTH100 - `resolve` would follow the links.
    target = real_path(source)
    has_links = os.path.realpath(name) != name
    return name if has_links and real_path(name) == target else target
