"""Finds the readable files under the user's sources."""

import errno
import os
import stat
from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from whoosh_ko import InputError

from .formats import FORMATS

DEEPEST_FOLDER = 100
# Hidden files, Office's lock files, and what Windows and macOS leave behind.
_IGNORED = (".", "~$", "$RECYCLE.BIN", "System Volume Information", "__MACOSX")


@dataclass
class Found:
    roots: list[str] = field(default_factory=list)
    files: dict[str, os.stat_result] = field(default_factory=dict)
    # Files and folders that could not be looked at, with the cause. They may come back.
    unreachable: dict[str, str] = field(default_factory=dict)
    other_kinds: Counter[str] = field(default_factory=Counter)


def find_files(sources: Iterable[Path], without: Path | None = None) -> Found:
    """Follows links, but reaches nothing twice. `without` is a folder to leave out."""
    found = Found()
    seen = {_identity(without.stat())} if without and without.exists() else set()
    for source in sources:
        if not source.exists():
            raise InputError(f"{source}: no such file or folder")
        root = source.resolve()
        found.roots.append(str(root))
        if root.is_dir():
            _walk(root, found, seen | {_identity(parent.stat()) for parent in root.parents})
            # An unmounted disk leaves an empty folder, which must not empty the index.
            if not any(is_under(path, [str(root)]) for path in found.files):
                raise InputError(found.unreachable.get(str(root), f"{source}: this folder holds no file to read"))
        elif root.suffix.lower() in FORMATS and root.is_file():
            found.files[str(root)] = root.stat()
        else:
            raise InputError(f"{source}: only these files can be read: {' '.join(FORMATS)}")
    return found


def is_under(path: str, roots: Iterable[str]) -> bool:
    return any(path == root or path.startswith(root.rstrip(os.sep) + os.sep) for root in roots)


def _walk(root: Path, found: Found, seen: set[tuple[int, int]]) -> None:
    """Links wait until the end, so that a file keeps its own name."""
    waiting = deque([(str(root), 0, False)])
    while waiting:
        path, depth, is_link = waiting.popleft()
        suffix = "." + path.rpartition(os.sep)[2].rpartition(".")[2].lower()
        try:
            status = os.stat(path)  # noqa: PTH116 - pathlib would triple the time of an unchanged run.
            is_folder = stat.S_ISDIR(status.st_mode)
            if status.st_ino and _identity(status) in seen and (is_folder or is_link):
                continue
            seen.add(_identity(status))
            if is_folder and depth > DEEPEST_FOLDER:
                found.unreachable[path] = f"{path}: nested more than {DEEPEST_FOLDER} folders deep"
            elif is_folder:
                for entry in sorted(os.scandir(path), key=lambda entry: entry.name, reverse=True):
                    if not entry.name.startswith(_IGNORED):
                        (waiting.append if entry.is_symlink() else waiting.appendleft)(
                            (entry.path, depth + 1, is_link or entry.is_symlink())
                        )
            elif suffix in FORMATS and stat.S_ISREG(status.st_mode):
                found.files[path] = status
            else:
                found.other_kinds[Path(path).suffix.lower()] += 1
        except OSError as error:
            if error.errno != errno.ELOOP:
                found.unreachable[path] = f"{path}: {error.strerror}"


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino
