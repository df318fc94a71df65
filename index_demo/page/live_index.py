"""Keeps an index's latest commit open, for all requests."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from whoosh_ko import DamagedIndexError, InputError, ModelMismatchError
from whoosh_ko.store import FolderSearch, Originals, latest_commit, open_searcher


class Unavailable(Exception):
    pass


class Opened(NamedTuple):
    search: FolderSearch
    originals: Originals


class LiveIndex:
    def __init__(self, folder: Path, *, variants: bool = True) -> None:
        self._folder, self._variants = folder, variants
        self._lock = threading.Lock()
        self._commit, self._opened = latest_commit(folder), self._open()
        # The latest has one use more than its requests, so that it stays open.
        self._uses = Counter([self._opened])

    @contextmanager
    def current(self) -> Iterator[Opened]:
        try:
            with self._lock:
                opened = self._latest()
                self._uses[opened] += 1
        except (InputError, OSError) as error:
            raise Unavailable(error) from None
        try:
            yield opened
        except (DamagedIndexError, ModelMismatchError) as error:
            raise Unavailable(error) from None
        finally:
            with self._lock:
                self._release(opened)

    def close(self) -> None:
        with self._lock:
            self._release(self._opened)

    def _latest(self) -> Opened:
        if (commit := latest_commit(self._folder)) != self._commit:
            earlier, self._opened, self._commit = self._opened, self._open(), commit
            self._uses[self._opened] += 1
            self._release(earlier)
        return self._opened

    def _open(self) -> Opened:
        searcher = open_searcher(self._folder)
        return Opened(FolderSearch(searcher, variants=self._variants), Originals(self._folder, searcher))

    def _release(self, opened: Opened) -> None:
        self._uses[opened] -= 1
        if not self._uses[opened]:
            del self._uses[opened]
            opened.search.box.searcher.close()
