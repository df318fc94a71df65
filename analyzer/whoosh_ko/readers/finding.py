"""Finds the readable files under the user's sources."""

import errno
import os
import re
import stat
from collections import Counter, deque
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..support.errors import InputError
from .registry import FORMATS, unknown_kind

DEEPEST_FOLDER = 100
# Hidden files, Office's lock files, and what Windows and macOS leave behind.
_IGNORED = (".", "~$", "$RECYCLE.BIN", "System Volume Information", "__MACOSX")
_JUNCTION = 0xA0000003
Identity = tuple[int, int]


@dataclass
class SourceFiles:
    files: dict[str, os.stat_result] = field(default_factory=dict)
    # Files and folders that could not be looked at, with a message. They may come back.
    unreachable: dict[str, str] = field(default_factory=dict)
    broken_links: dict[str, str] = field(default_factory=dict)
    links_left_out: list[str] = field(default_factory=list)  # because they lead out of their source
    mount_points: set[str] = field(default_factory=set)
    other_kinds: Counter[str] = field(default_factory=Counter)


class _Waiting(NamedTuple):
    path: str
    depth: int = 0
    is_link: bool = False
    is_behind_link: bool = False


class FileFinder:
    """Adds one source after another to `found`. `roots` are all of the sources, and `without` a folder to leave out."""

    def __init__(self, roots: Collection[str], without: Path | None = None) -> None:
        self.found = SourceFiles()
        self._roots = set(roots)
        self._left_out = {identity_of(without.stat())} if without and without.exists() else set()
        self._listed_mounts = _listed_mounts()

    def add(self, source: Path, *, follow_links: bool) -> None:
        """Raises `InputError` if the source is missing or has nothing to read."""
        if not source.exists():
            raise InputError(f"{source}: no such file or folder")
        root = source.resolve()
        if root.is_dir():
            self._walk(root, follow_links)
            # An unmounted disk leaves an empty folder, which must not empty the index.
            if not any(is_under(path, {str(root)}) for path in reversed(self.found.files)):
                has_links = any(is_under(path, {str(root)}) for path in self.found.links_left_out)
                hint = ", apart from links that lead out of it; see --follow-links" if has_links else ""
                empty = f"{source}: this folder holds no file to read{hint}"
                raise InputError(self.found.unreachable.get(str(root), empty))
        elif root.suffix.lower() in FORMATS and root.is_file():
            self.found.files[str(root)] = root.stat()
        else:
            raise unknown_kind(source)

    def _walk(self, root: Path, follow_links: bool) -> None:
        """Reaches nothing twice. Links wait until the end, so that a file keeps its own name."""
        seen = self._left_out | {identity_of(parent.stat()) for parent in root.parents}
        waiting = deque([_Waiting(str(root))])
        while waiting:
            place = waiting.popleft()
            try:
                status = os.stat(place.path)  # noqa: PTH116 - pathlib would triple the time of an unchanged run.
                is_folder = stat.S_ISDIR(status.st_mode)
                if status.st_ino and identity_of(status) in seen and (is_folder or place.is_behind_link):
                    continue
                if place.is_link and not self._may_follow(place.path, str(root), follow_links):
                    continue
                seen.add(identity_of(status))
                if is_folder:
                    self._enter(place, waiting)
                else:
                    self._add_file(place.path, status)
            except OSError as error:
                is_broken_link = place.is_link and error.errno == errno.ENOENT
                if error.errno != errno.ELOOP:
                    problems = self.found.broken_links if is_broken_link else self.found.unreachable
                    problems[place.path] = f"{place.path}: {error.strerror}"

    def _may_follow(self, link: str, root: str, follow_links: bool) -> bool:
        target = os.path.realpath(link)
        if follow_links or is_under(target, {root}):
            return True
        # Another source's files are indexed under their own names.
        if not is_under(target, self._roots):
            self.found.links_left_out.append(link)
        return False

    def _enter(self, folder: _Waiting, waiting: deque[_Waiting]) -> None:
        if folder.depth > DEEPEST_FOLDER:
            self.found.unreachable[folder.path] = f"{folder.path}: nested more than {DEEPEST_FOLDER} folders deep"
            return
        real_path = os.path.realpath(folder.path) if folder.is_behind_link else folder.path
        if real_path in self._listed_mounts or os.path.ismount(real_path):
            self.found.mount_points.add(folder.path)
        for entry in sorted(os.scandir(folder.path), key=lambda entry: entry.name, reverse=True):
            if entry.name.startswith(_IGNORED):
                continue
            if _is_link(entry):
                waiting.append(_Waiting(entry.path, folder.depth + 1, is_link=True, is_behind_link=True))
            else:
                waiting.appendleft(_Waiting(entry.path, folder.depth + 1, is_behind_link=folder.is_behind_link))

    def _add_file(self, path: str, status: os.stat_result) -> None:
        suffix = os.path.splitext(path)[1].lower()  # noqa: PTH122 - as above
        if suffix in FORMATS and stat.S_ISREG(status.st_mode):
            self.found.files[path] = status
        else:
            self.found.other_kinds[suffix] += 1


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
