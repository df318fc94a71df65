"""Which files and folders are left out: the system's own, hidden ones, and those that the user excludes."""

import os
import re
import stat
import unicodedata
from collections.abc import Iterable

# Hidden files and Office's lock files.
_HIDDEN_STARTS = (".", "~$")
_SYSTEM_NAMES = {"$recycle.bin", "recycler", "system volume information", "__macosx", "thumbs.db", "desktop.ini"}
_WILDCARDS = {"/**/": "/(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_PATTERN_PARTS = re.compile(r"/\*\*/|\*\*|.", re.S)


def has_hidden_name(name: str) -> bool:
    return name.startswith(_HIDDEN_STARTS) or name.lower() in _SYSTEM_NAMES


def is_marked_hidden(status: os.stat_result) -> bool:
    """Windows has an attribute for it, and macOS a flag."""
    attributes, flags = getattr(status, "st_file_attributes", 0), getattr(status, "st_flags", 0)
    return bool(attributes & stat.FILE_ATTRIBUTE_HIDDEN or flags & stat.UF_HIDDEN)


def comparable(path: str) -> str:
    """The same for every way in which people and systems spell one path."""
    return unicodedata.normalize("NFC", path).replace("\\", "/").casefold()


class Exclusion:
    """The user's patterns for what lies under one folder. Brackets are no syntax, as so many names have them."""

    def __init__(self, root: str, patterns: Iterable[str]) -> None:
        self._root = comparable(root).rstrip("/")
        ways = [way for pattern in patterns for way in self._expressions(pattern)]
        self._expression = re.compile(f"(?:{'|'.join(ways)})(?:/|$)" if ways else "(?!)", re.S)

    def covers(self, path: str) -> bool:
        """Whether a pattern fits the path, or a folder between the root and it."""
        return bool(self._expression.match(comparable(path)))

    def _expressions(self, written: str) -> list[str]:
        pattern = re.sub(r"^\./", "/", comparable(written)).removesuffix("/**").rstrip("/").removeprefix("**/")
        fitting = _as_expression(pattern)
        root, (parent, _, name) = re.escape(self._root), self._root.rpartition("/")
        ways = [root + fitting if pattern.startswith("/") else f"{root}/(?:.*/)?{fitting}"]
        # It may also be a whole path, or start with the source's own name.
        if pattern.startswith("/") or pattern[1:3] == ":/":
            ways.append(_as_expression(comparable(os.path.realpath(written))))
        elif pattern.startswith(f"{name}/"):
            ways.append(f"{re.escape(parent)}/{fitting}")
        return ways


def _as_expression(pattern: str) -> str:
    return "".join(_WILDCARDS.get(part) or re.escape(part) for part in _PATTERN_PARTS.findall(pattern))
