"""Keeps documents on disk between reading and indexing, so that a file which fails halfway adds nothing."""

import pickle
from collections import Counter
from collections.abc import Iterator
from typing import IO

from ..support.errors import InputError, MissingExtraError
from .document import Document


class Unreadable(Exception):
    def __init__(self, message: str, *, may_pass: bool) -> None:
        super().__init__(message)
        self.may_pass = may_pass  # without a change to the file


class Spool:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.counts: dict[str, int] = {}

    def add(self, path: str, documents: Iterator[Document]) -> list[str]:
        """Returns the ids that the file gives more than once. An error of the spool's own disk is not `Unreadable`."""
        start, ids = self._file.tell(), Counter[str]()
        try:
            while document := _next(path, documents):
                self._file.write(pickle.dumps(tuple(document)))
                ids[document.id] += 1
        except Unreadable:
            self._file.seek(start)
            raise
        self.counts[path] = ids.total()
        return [identifier for identifier, count in ids.items() if count > 1]

    def __iter__(self) -> Iterator[tuple[str, int, Document]]:
        """Each document after its file and its number in it."""
        self._file.seek(0)
        for path, count in self.counts.items():
            for number in range(count):
                yield path, number, Document(*pickle.load(self._file))


def _next(path: str, documents: Iterator[Document]) -> Document | None:
    try:
        return next(documents, None)
    except OSError as error:
        raise Unreadable(f"{path}: {error.strerror}", may_pass=True) from None
    except (InputError, MissingExtraError) as error:
        raise Unreadable(str(error), may_pass=isinstance(error, MissingExtraError)) from None
