"""Keeps one search box on an index's latest commit, for all requests."""

import threading
from collections import Counter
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
        self._commit, self._box = latest_commit(folder), self._opened()
        # The latest box has one use more than its requests, so that it stays open.
        self._uses = Counter([self._box])

    @contextmanager
    def current(self) -> Iterator[KoreanSearch]:
        try:
            with self._lock:
                box = self._latest()
                self._uses[box] += 1
        except (InputError, OSError) as error:
            raise Unavailable(error) from None
        try:
            yield box
        except (DamagedIndexError, ModelMismatchError) as error:
            raise Unavailable(error) from None
        finally:
            with self._lock:
                self._release(box)

    def _latest(self) -> KoreanSearch:
        if (commit := latest_commit(self._folder)) != self._commit:
            earlier, self._box, self._commit = self._box, self._opened(), commit
            self._uses[self._box] += 1
            self._release(earlier)
        return self._box

    def _opened(self) -> KoreanSearch:
        return KoreanSearch(open_searcher(self._folder), BODY, variants=self._variants)

    def _release(self, box: KoreanSearch) -> None:
        self._uses[box] -= 1
        if not self._uses[box]:
            del self._uses[box]
            box.searcher.close()
