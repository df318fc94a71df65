"""HTML: what a browser would show."""

import re
from collections.abc import Iterator

from .blocks import Block, Cell, Paragraph, Table, cell_extent, from_blocks
from .document import Document
from .markup import LenientParser
from .scans.ocr_files import hocr_document
from .source import Source

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
# A subtitle file has one `sync` for each caption.
BLOCK_TAGS = _HEADINGS | {
    *["address", "article", "aside", "blockquote", "body", "caption", "dd", "details", "div", "dl", "dt", "fieldset"],
    *["figcaption", "figure", "footer", "form", "header", "hr", "li", "main", "nav", "ol", "p", "pre", "section"],
    *["summary", "sync", "table", "td", "th", "title", "tr", "ul"],
}
_SEPARATED = {"option", "button", "label", "rt"}
_UNSEEN = {"script", "style", "template", "samiparam"}
_HOCR_PAGE = re.compile(r"""<div[^<>]*class=["']?ocr_page""", re.I)
_DECLARING_BYTES = 4096
# Tables inside more tables than this are read as plain text.
_DEEPEST_TABLE = 30


def read_html(source: Source) -> Iterator[Document]:
    from bs4.dammit import EncodingDetector  # Slow to import, and a search never needs it.

    opening = source.read_bytes(_DECLARING_BYTES)
    markup = source.text(EncodingDetector.find_declared_encoding(opening, is_html=True, search_entire_document=True))
    if _HOCR_PAGE.search(markup):
        yield hocr_document(source, markup)
    else:
        page = WebPage(markup)
        yield from_blocks(page.blocks, page.title)


class _OpenTable:
    def __init__(self, outside: list[Block]) -> None:
        self.outside = outside
        self.rows: list[list[Cell]] = []


class WebPage(LenientParser):
    def __init__(self, markup: str) -> None:
        super().__init__()
        self.title = ""
        self.blocks: list[Block] = []
        self._target = self.blocks  # or the blocks of the open cell
        self._tables: list[_OpenTable] = []
        self._too_deep = 0
        self._pieces: list[str] = []
        self._block = self._unseen = ""
        # Not `close`, which takes quadratic time over unclosed tags. A browser drops those too.
        self.feed(f"{markup}\n")
        self._end_paragraph()
        while self._tables:
            self._end_table()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _UNSEEN:
            self._unseen = self._unseen or tag
        elif tag in BLOCK_TAGS:
            self._end_paragraph()
            self._block = tag
            self._start_table_part(tag, dict(attrs))
        elif tag == "br" or tag in _SEPARATED:
            self._pieces.append("\n" if tag == "br" else " ")

    def handle_endtag(self, tag: str) -> None:
        if tag == self._unseen:
            self._unseen = ""
        elif tag in BLOCK_TAGS:
            self._end_paragraph()
            if tag == "table" and self._tables:
                self._end_table()
        elif tag in _SEPARATED:
            self._pieces.append(" ")

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self._pieces.append(data if self._block == "pre" else data.replace("\n", " "))

    def _start_table_part(self, tag: str, attributes: dict[str, str | None]) -> None:
        if tag == "table" and len(self._tables) == _DEEPEST_TABLE:
            self._too_deep += 1
        elif tag == "table":
            self._tables.append(_OpenTable(self._target))
        elif tag in ("tr", "td", "th") and self._tables and not self._too_deep:
            rows = self._tables[-1].rows
            if tag == "tr" or not rows:
                rows.append([])
            if tag != "tr":
                self._target = []
                extents = (cell_extent(attributes.get(name)) for name in ("colspan", "rowspan"))
                rows[-1].append(Cell(self._target, *extents))

    def _end_table(self) -> None:
        if self._too_deep:
            self._too_deep -= 1
        else:
            table = self._tables.pop()
            self._target = table.outside
            self._target.append(Table(table.rows))

    def _end_paragraph(self) -> None:
        text = "".join(self._pieces)
        if self._block != "pre":
            text = "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))
        if self._block == "title" and not self.title and not self.blocks:
            self.title = text
        elif text:
            self._target.append(Paragraph(text, self._block in _HEADINGS))
        self._pieces, self._block = [], ""
