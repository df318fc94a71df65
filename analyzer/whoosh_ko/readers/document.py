"""A document as the readers give it and the index keeps it."""

from bisect import bisect_right
from collections.abc import Iterable
from operator import itemgetter
from typing import NamedTuple

PARAGRAPH_BREAK = "\n\n"


class Paragraph(NamedTuple):
    text: str
    is_heading: bool = False
    page: int | None = None


class Document(NamedTuple):
    """A whole file, a row or a record.

    `headings` are spans of `text`. `pages` has the offset at which each page starts, with its number.
    """

    id: str
    title: str
    text: str
    path: str = ""
    headings: tuple[tuple[int, int], ...] = ()
    pages: tuple[tuple[int, int], ...] = ()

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
        return self.text[slice(*self.headings[begun - 1])] if begun else None


def from_paragraphs(paragraphs: Iterable[Paragraph], title: str = "") -> Document:
    """A whole file's document, without its id and path as yet."""
    texts: list[str] = []
    headings: list[tuple[int, int]] = []
    pages: dict[int, int] = {}
    start = 0
    for paragraph in paragraphs:
        if text := paragraph.text.strip():
            texts.append(text)
            if paragraph.is_heading:
                headings.append((start, start + len(text)))
            if paragraph.page is not None:
                pages.setdefault(paragraph.page, start)
            start += len(text) + len(PARAGRAPH_BREAK)
    starts = tuple((start, page) for page, start in pages.items())
    return Document("", title, PARAGRAPH_BREAK.join(texts), "", tuple(headings), starts)
