"""Keeps documents on disk between reading and indexing, so that a file which fails halfway adds nothing."""

import pickle
from collections import Counter
from collections.abc import Iterator
from typing import IO, NamedTuple

from ..support.errors import InputError, MissingExtraError
from .document import Document, LeftOut
from .registry import FileParts


class Unreadable(Exception):
    def __init__(self, message: str, *, may_pass: bool) -> None:
        super().__init__(message)
        self.may_pass = may_pass  # without a change to the file


class FileSummary(NamedTuple):
    documents: int
    duplicate_ids: list[str]
    left_out: list[LeftOut]


class Spool:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.counts: dict[str, int] = {}

    def add(self, path: str, parts: FileParts) -> FileSummary:
        """An error of the spool's own disk is not `Unreadable`."""
        start, ids, left_out = self._file.tell(), Counter[str](), []
        try:
            while part := _next(path, parts):
                if isinstance(part, LeftOut):
                    left_out.append(part)
                else:
                    self._file.write(pickle.dumps(tuple(part)))
                    ids[part.id] += 1
        except Unreadable:
            self._file.seek(start)
            raise
        self.counts[path] = ids.total()
        return FileSummary(ids.total(), [identifier for identifier, count in ids.items() if count > 1], left_out)

    def __iter__(self) -> Iterator[tuple[str, Document]]:
        """Each document after its file."""
        self._file.seek(0)
        for path, count in self.counts.items():
            for _ in range(count):
                yield path, Document(*pickle.load(self._file))


def _next(path: str, parts: FileParts) -> Document | LeftOut | None:
    try:
        return next(parts, None)
    except OSError as error:
        raise Unreadable(f"{path}: {error.strerror}", may_pass=True) from None
    except (InputError, MissingExtraError) as error:
        raise Unreadable(str(error), may_pass=isinstance(error, MissingExtraError)) from None
