"""Finds the files under the user's sources."""

import errno
import os
import re
import stat
from collections import deque
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from ..support.errors import InputError
from ..support.paths import real_path
from .exclusion import Exclusion, has_hidden_name, is_marked_hidden
from .formats import format_of, unknown_kind
from .options import ReadOptions

DEEPEST_FOLDER = 100
_JUNCTION = 0xA0000003
Identity = tuple[int, int]


@dataclass
class SourceFiles:
    files: dict[str, os.stat_result] = field(default_factory=dict)
    # Files and folders that could not be looked at, with a message. They may come back.
    unreachable: dict[str, str] = field(default_factory=dict)
    broken_links: dict[str, str] = field(default_factory=dict)
    links_left_out: list[str] = field(default_factory=list)  # because they lead out of their source
    excluded_sources: list[str] = field(default_factory=list)
    mount_points: set[str] = field(default_factory=set)


class _Waiting(NamedTuple):
    path: str
    depth: int = 0
    is_link: bool = False
    is_behind_link: bool = False


class FileFinder:
    """Adds one source after another to `found`. `roots` are all of the sources, and `without` a folder to leave out."""

    def __init__(self, roots: Mapping[str, ReadOptions], without: Path | None = None) -> None:
        self.found = SourceFiles()
        self._roots = roots
        self._left_out = {identity_of(without.stat())} if without and without.exists() else set()
        self._listed_mounts = _listed_mounts()

    def add(self, source: Path, *, follow_links: bool, needs_text: bool, known: Collection[str] = ()) -> None:
        """Raises `InputError` if the source is missing or empty or, with `needs_text`, has nothing to read.

        `known` are the files that it had before.
        """
        if not source.exists():
            raise InputError(f"{source}: no such file or folder")
        root = real_path(source)
        options = self._roots.get(root, ReadOptions())
        if self._is_excluded_source(root, is_folder=source.is_dir()):
            self.found.excluded_sources.append(root)
            return
        if not source.is_dir():
            if not (format_of(root, options) and source.is_file()):
                raise unknown_kind(source)
            self.found.files[root] = source.stat()
            return
        walk = _Walk(root, self._roots, self.found, self._listed_mounts, follow_links=follow_links)
        files = walk.files(self._left_out)
        # An unmounted disk leaves an empty folder or stray files, which must not empty the index.
        is_empty = not any(not needs_text or format_of(path, options) for path in files)
        if is_empty and not (walk.has_excluded and (not known or any(map(os.path.exists, known)))):
            has_links = any(is_under(path, {root}) for path in self.found.links_left_out)
            hint = ", apart from links that lead out of it; see --follow-links" if has_links else ""
            empty = f"{source}: this folder holds no file to read{hint}"
            raise InputError(self.found.unreachable.get(root, empty))
        self.found.files |= files

    def _is_excluded_source(self, root: str, *, is_folder: bool) -> bool:
        """By a source around it or, for a file that the shell has picked, by its own patterns."""
        patterns = {
            str(outer): self._roots[str(outer)].exclude for outer in Path(root).parents if str(outer) in self._roots
        }
        own = () if is_folder else self._roots.get(root, ReadOptions()).exclude
        return any(
            Exclusion(folder, some).covers(root)
            for folder, some in [*patterns.items(), (str(Path(root).parent), own)]
            if some
        )


class _Walk:
    """One pass through the folder `root`. What it meets besides files goes into `found`."""

    def __init__(
        self, root: str, roots: Mapping[str, ReadOptions], found: SourceFiles, mounts: set[str], *, follow_links: bool
    ) -> None:
        self._root, self._roots, self._found, self._mounts = root, roots, found, mounts
        self._follows_links = follow_links
        # The patterns of a source inside this one hold too.
        self._exclusions = [
            Exclusion(other, options.exclude)
            for other, options in roots.items()
            if options.exclude and is_under(other, {root})
        ]
        self._seen = {identity_of(parent.stat()) for parent in Path(root).parents}
        self._waiting = deque([_Waiting(root)])
        self._files: dict[str, os.stat_result] = {}
        self.has_excluded = self._has_seen_files = False

    def files(self, left_out: set[Identity]) -> dict[str, os.stat_result]:
        """Reaches nothing twice. Links wait until the end, so that a file keeps its own name."""
        self._seen |= left_out
        while self._waiting:
            place = self._waiting.popleft()
            try:
                self._visit(place)
            except OSError as error:
                is_broken_link = place.is_link and error.errno == errno.ENOENT
                if error.errno != errno.ELOOP:
                    problems = self._found.broken_links if is_broken_link else self._found.unreachable
                    problems[place.path] = f"{place.path}: {error.strerror}"
        return self._files

    def _visit(self, place: _Waiting) -> None:
        status = os.stat(place.path)  # noqa: PTH116 - pathlib would triple the time of an unchanged run.
        is_folder, identity = stat.S_ISDIR(status.st_mode), identity_of(status)
        if place.is_link and not self._has_seen_files:
            # Only a link can lead to a file again, and all of those wait until the end.
            self._seen.update(map(identity_of, self._files.values()))
            self._has_seen_files = True
        if status.st_ino and identity in self._seen and (is_folder or place.is_behind_link):
            return
        if place.depth and is_marked_hidden(status):
            return
        if place.is_behind_link and self._is_excluded(os.path.realpath(place.path)):
            return
        if place.is_link and not self._may_follow(place.path):
            return
        self._seen.add(identity)
        if is_folder:
            self._enter(place)
        elif stat.S_ISREG(status.st_mode):
            self._files[place.path] = status

    def _is_excluded(self, path: str) -> bool:
        is_excluded = any(exclusion.covers(path) for exclusion in self._exclusions)
        self.has_excluded |= is_excluded
        return is_excluded

    def _may_follow(self, link: str) -> bool:
        target = real_path(link)
        if self._follows_links or is_under(target, {self._root}):
            return True
        # Another source's files are indexed under their own names.
        if not is_under(target, self._roots):
            self._found.links_left_out.append(link)
        return False

    def _enter(self, folder: _Waiting) -> None:
        if folder.depth > DEEPEST_FOLDER:
            self._found.unreachable[folder.path] = f"{folder.path}: nested more than {DEEPEST_FOLDER} folders deep"
            return
        target = os.path.realpath(folder.path) if folder.is_behind_link else folder.path
        if target in self._mounts or os.path.ismount(target):
            self._found.mount_points.add(folder.path)
        others = []
        for entry in sorted(os.scandir(folder.path), key=attrgetter("name")):
            if has_hidden_name(entry.name) or (self._exclusions and self._is_excluded(entry.path)):
                continue
            if _is_link(entry):
                self._waiting.append(_Waiting(entry.path, folder.depth + 1, is_link=True, is_behind_link=True))
            elif folder.is_behind_link or not self._take_plain_file(entry.path):
                others.append(_Waiting(entry.path, folder.depth + 1, is_behind_link=folder.is_behind_link))
        self._waiting.extendleft(reversed(others))

    def _take_plain_file(self, path: str) -> bool:
        """Nearly every entry is one, and need not wait its turn. That saves a sixth of the walk's time."""
        try:
            status = os.stat(path)  # noqa: PTH116 - as above
        except OSError:
            return False
        is_plain = stat.S_ISREG(status.st_mode) and not is_marked_hidden(status)
        if is_plain:
            self._files[path] = status
        return is_plain


def link_message(link: str) -> str:
    return f"{link}: this link leads out of its source; see --follow-links"


def nearest_root(path: str, roots: Collection[str]) -> str | None:
    """The innermost of the roots that is the path or holds it."""
    while roots and path not in roots:
        parent = os.path.dirname(path)  # noqa: PTH120 - as above
        if parent == path:
            return None
        path = parent
    return path if roots else None


def is_under(path: str, roots: Collection[str]) -> bool:
    return nearest_root(path, roots) is not None


def identity_of(status: os.stat_result) -> Identity:
    return status.st_dev, status.st_ino


def _is_link(entry: os.DirEntry[str]) -> bool:
    """Windows also has junctions, which Python does not call links."""
    if entry.is_symlink():
        return True
    return os.name == "nt" and getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) == _JUNCTION


def _listed_mounts() -> set[str]:
    """Linux's own list, since `os.path.ismount` misses a folder that is bound from the same disk."""
    with suppress(OSError):
        lines = Path("/proc/self/mounts").read_bytes().splitlines()
        paths = (re.sub(rb"\\([0-7]{3})", lambda code: bytes([int(code[1], 8)]), line.split()[1]) for line in lines)
        return set(map(os.fsdecode, paths))
    return set()
