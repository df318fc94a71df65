"""Makes a document of a row's or record's named values."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from ..korean.text.normalize import normalize
from .document import Document
from .source import ReadOptions

# Starts the id of a row or record that has none. Its place follows, and the file's path goes before.
UNNAMED = "\0"
_ID_NAMES = ("id", "_id")
_TITLE_NAMES = ("title", "제목", "subject", "headline")
_TEXT_NAMES = ("text", "본문", "내용", "body", "content", "contents")


class MissingColumn(LookupError):
    pass


@lru_cache(maxsize=1024)
def folded(name: str) -> str:
    return "".join(normalize(name)[0].split())


class Columns:
    """The places of the id, the title and the texts among these names."""

    def __init__(self, names: Iterable[str], options: ReadOptions) -> None:
        self._names = list(map(folded, names))
        self._id = self._find(options.id_column, _ID_NAMES)
        self._title = self._find(options.title_column, _TITLE_NAMES)
        self._chosen = [self._find(name, ()) for name in options.text_columns]
        self._main = self._find(None, _TEXT_NAMES)

    @property
    def are_recognised(self) -> bool:
        return bool(self._chosen) or {self._id, self._title, self._main} != {None}

    def document(self, values: Sequence[str], place: str) -> Document:
        """Without a choice by the user, every value is searched, the main text first."""
        named = self._id, self._title, self._main
        cells = [*values, *[""] * (len(self._names) - len(values))]
        places = self._chosen or [self._main, *(n for n in range(len(cells)) if n not in named)]
        identifier, title, *texts = ["" if n is None else cells[n] for n in (self._id, self._title, *places)]
        return Document(identifier.strip() or UNNAMED + place, title.strip(), "\n".join(filter(str.strip, texts)))

    def _find(self, chosen: str | None, usual: Iterable[str]) -> int | None:
        if chosen is not None and folded(chosen) not in self._names:
            raise MissingColumn(chosen)
        names = usual if chosen is None else [folded(chosen)]
        return next((self._names.index(name) for name in names if name in self._names), None)
