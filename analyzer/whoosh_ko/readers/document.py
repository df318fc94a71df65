"""A document as the readers give it and the index keeps it."""

from bisect import bisect_right
from collections.abc import Callable
from operator import itemgetter
from typing import NamedTuple

PARAGRAPH_BREAK = "\n\n"
CELL_BREAK = "\t"


class Row(NamedTuple):
    """A spreadsheet's row or a record.

    `cells` has each value after its column's name, which may be empty. `caption` is the title above the header.
    """

    sheet: str
    number: int
    caption: str
    cells: tuple[tuple[str, str], ...]


class Document(NamedTuple):
    """A whole file, a row or a record.

    `headings` and `tables` are spans of `text`. In a table, an empty line ends a row and a tab ends a cell.
    `merged_cells` has the offset of each larger cell, with the columns and rows that it covers. `pages` has the offset
    at which each page starts, with its number. `context` helps to find the document, but is not shown. `member` is its
    name inside the archive or mail at `path`. `modified` is a time as `time.time()` gives it. `folder` is set by an
    index folder, and starts with the source's name. A file that `is_unread` has only its name.
    """

    id: str
    title: str
    text: str
    path: str = ""
    headings: tuple[tuple[int, int], ...] = ()
    pages: tuple[tuple[int, int], ...] = ()
    tables: tuple[tuple[int, int], ...] = ()
    merged_cells: tuple[tuple[int, int, int], ...] = ()
    row: Row | None = None
    context: str = ""
    member: str = ""
    modified: float | None = None
    folder: str = ""
    is_unread: bool = False

    @property
    def whole_text(self) -> str:
        """The title and then the text."""
        return self.title + PARAGRAPH_BREAK + self.text

    def page_at(self, place: int) -> int | None:
        """The number of the page that this offset of the text is on, if the file has pages."""
        begun = bisect_right(self.pages, place, key=itemgetter(0))
        return self.pages[begun - 1][1] if begun else None

    def heading_at(self, place: int) -> str | None:
        """The last heading at or before this offset of the text."""
        begun = bisect_right(self.headings, place, key=itemgetter(0))
        return " ".join(self.text[slice(*self.headings[begun - 1])].split()) if begun else None


class LeftOut(NamedTuple):
    """A part of a file that was not read. What the user has chosen to leave out needs no message."""

    message: str
    is_withheld: bool = False  # on purpose, so that the file itself must not be handed out


class Member(NamedTuple):
    """A file inside an archive or a mail."""

    name: str
    size: int
    read: Callable[[], bytes]
    modified: float | None


# What a format's reader yields.
Part = Document | LeftOut | Member
