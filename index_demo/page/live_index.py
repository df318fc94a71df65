"""Keeps one searcher on an index's latest commit."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from whoosh_ko import InputError, KoreanSearch

from ..store.folder import latest_commit, open_searcher
from ..store.schema import BODY


class Unavailable(Exception):
    pass


class LiveIndex:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._commit, self._box = self._open()

    @contextmanager
    def current(self) -> Iterator[KoreanSearch]:
        """One request at a time, since a Whoosh searcher seeks in shared files."""
        with self._lock:
            if latest_commit(self._folder) != self._commit:
                old = self._box
                try:
                    self._commit, self._box = self._open()
                except (InputError, OSError) as error:
                    raise Unavailable(error) from None
                old.searcher.close()
            yield self._box

    def _open(self) -> tuple[object, KoreanSearch]:
        commit = latest_commit(self._folder)
        box = KoreanSearch(open_searcher(self._folder), BODY)
        box.prepare()
        return commit, box
