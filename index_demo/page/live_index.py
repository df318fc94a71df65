"""Keeps searchers on an index's latest commit, one for each request that is being answered."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from whoosh_ko import DamagedIndexError, InputError, KoreanSearch, ModelMismatchError
from whoosh_ko.store import BODY, latest_commit, open_searcher


class Unavailable(Exception):
    pass


class LiveIndex:
    def __init__(self, folder: Path, *, variants: bool = True) -> None:
        self._folder, self._variants = folder, variants
        self._lock = threading.Lock()
        self._commit: object = None
        self._idle: list[KoreanSearch] = []
        self._open_latest()

    @contextmanager
    def current(self) -> Iterator[KoreanSearch]:
        """A Whoosh searcher seeks in its files, so no two requests share one."""
        try:
            with self._lock:
                box, commit = self._take(), self._commit
        except (InputError, OSError) as error:
            raise Unavailable(error) from None
        try:
            yield box
        except (DamagedIndexError, ModelMismatchError) as error:
            raise Unavailable(error) from None
        finally:
            with self._lock:
                if commit == self._commit:
                    self._idle.append(box)
                else:
                    box.searcher.close()

    def _take(self) -> KoreanSearch:
        if latest_commit(self._folder) != self._commit:
            self._open_latest()
        if self._idle:
            return self._idle.pop()
        searcher = open_searcher(self._folder)
        if latest_commit(self._folder) == self._commit:
            return self._first.for_searcher(searcher)
        searcher.close()
        return self._take()

    def _open_latest(self) -> None:
        commit = latest_commit(self._folder)
        first = KoreanSearch(open_searcher(self._folder), BODY, variants=self._variants)
        first.prepare()
        for box in self._idle:
            box.searcher.close()
        self._commit, self._first, self._idle = commit, first, [first]
