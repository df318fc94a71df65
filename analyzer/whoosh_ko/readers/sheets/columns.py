"""Makes a document of a row's or record's named values."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from ...korean.text.normalize import normalize
from ..document import Document, Row
from ..options import ReadOptions

# Starts the id of a row or record that has none. Its place follows, and the file's path goes before.
UNNAMED = "\0"
TITLE_NAMES = ("title", "제목", "subject", "headline")
_ID_NAMES = ("id", "_id")
_TEXT_NAMES = ("text", "본문", "내용", "body", "content", "contents")
# Every row repeats its columns' names.
LONGEST_NAME = 100


class MissingColumn(LookupError):
    pass


@lru_cache(maxsize=1024)
def folded(name: str) -> str:
    return "".join(normalize(name)[0].split())


class Columns:
    """The places of the id, the title and the texts among these names."""

    def __init__(self, names: Iterable[str], options: ReadOptions) -> None:
        self.names = [" ".join(name.split()) for name in names]
        self._folded = list(map(folded, self.names))
        self._id = self._find(options.id_column, _ID_NAMES)
        self._title = self._find(options.title_column, TITLE_NAMES)
        self._chosen = [self._find(name, ()) for name in options.text_columns]
        self._main = self._find(None, _TEXT_NAMES)

    @property
    def are_recognised(self) -> bool:
        return bool(self._chosen) or {self._id, self._title, self._main} != {None}

    @property
    def has_main_text(self) -> bool:
        return bool(self._chosen) or self._main is not None

    @cached_property
    def further_names(self) -> list[str]:
        """Of the searched columns, apart from the id, the title and the main text."""
        places = (place for place in range(len(self.names)) if place not in (self._id, self._title, self._main))
        return [self._name(place) for place in places if self.is_used(place)]

    def left_out(self, values: Sequence[str]) -> list[str]:
        """The names of the values that are not searched, because others were chosen."""
        return [self._name(place) for place, value in enumerate(values) if not self.is_used(place) and value.strip()]

    def document(self, values: Sequence[str], place: str) -> Document:
        """Without a choice by the user, every value is searched, the main text first."""
        named = self._id, self._title, self._main
        cells = [*values, *[""] * (len(self.names) - len(values))]
        places = self._chosen or [self._main, *(n for n in range(len(cells)) if n not in named)]
        identifier, title, *texts = ["" if n is None else cells[n] for n in (self._id, self._title, *places)]
        text, identifier = "\n".join(filter(str.strip, texts)), identifier.strip()
        return Document(identifier or UNNAMED + place, title.strip(), text, context=identifier)

    def row(self, values: Sequence[str], number: int, sheet: str = "", caption: str = "") -> Document:
        """As `document`, but it keeps each value with its column's name."""
        document = self.document(values, f"{sheet}!{number}" if sheet else str(number))
        cells = tuple(
            (self._name(place), value.strip())
            for place, value in enumerate(values)
            if self.is_used(place) and value.strip()
        )
        context = "\t".join(filter(None, [document.context, sheet, caption, *(name for name, _ in cells)]))
        return document._replace(row=Row(sheet, number, caption, cells), context=context)

    def is_used(self, place: int) -> bool:
        return not self._chosen or place in self._chosen or place in (self._id, self._title)

    def _name(self, place: int) -> str:
        return self.names[place][:LONGEST_NAME] if place < len(self.names) else ""

    def _find(self, chosen: str | None, usual: Iterable[str]) -> int | None:
        if chosen is not None and folded(chosen) not in self._folded:
            raise MissingColumn(chosen)
        names = usual if chosen is None else [folded(chosen)]
        return next((self._folded.index(name) for name in names if name in self._folded), None)
