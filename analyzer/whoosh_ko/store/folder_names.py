"""Decides which of the folders above a file are shown and searched: those from its source down."""

import os
import unicodedata
from collections.abc import Collection
from pathlib import Path, PurePath

from ..readers.finding import is_under, nearest_root


class FolderNames:
    """`folders` and `files` are the sources. Two folders of one name also show the folders that tell them apart."""

    def __init__(self, folders: Collection[str], files: Collection[str]) -> None:
        self._outermost = {root for root in folders if not any(str(one) in folders for one in Path(root).parents)}
        holders = {str(Path(path).parent) for path in files if not is_under(path, self._outermost)}
        self._by_name: dict[str, list[tuple[str, ...]]] = {}
        for top in map(PurePath, self._outermost | holders):
            self._by_name.setdefault(top.name, []).append(top.parts)
        self._counts: dict[str, int] = {}

    def count_above(self, path: str) -> int:
        folder = path[: path.rfind(os.sep) + 1]
        if folder not in self._counts:
            holder = PurePath(folder)
            top = PurePath(nearest_root(str(holder), self._outermost) or holder)
            self._counts[folder] = len(holder.parts) - len(top.parts) + self._telling_count(top)
        return self._counts[folder]

    def _telling_count(self, top: PurePath) -> int:
        others = [parts for parts in self._by_name.get(top.name, ()) if parts != top.parts]
        count = 1
        while any(parts[-count:] == top.parts[-count:] for parts in others):
            count += 1
        return count


def shown_folder(path: str, count: int) -> str:
    """The last `count` folders above the file, with `/` between them on every system."""
    names = PurePath(path).parts[1:-1]
    return unicodedata.normalize("NFC", "/".join(names[max(len(names) - count, 0) :]))
