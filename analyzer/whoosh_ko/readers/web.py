"""HTML: what a browser would show."""

import re
from collections.abc import Iterator

from .document import Document, Paragraph, from_paragraphs
from .markup import LenientParser
from .ocr import hocr_document
from .source import Source

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | {
    *["address", "article", "aside", "blockquote", "body", "caption", "dd", "details", "div", "dl", "dt", "fieldset"],
    *["figcaption", "figure", "footer", "form", "header", "hr", "li", "main", "nav", "ol", "p", "pre", "section"],
    *["summary", "table", "title", "tr", "ul"],
}
_SEPARATED = {"br", "td", "th", "option", "button", "label"}
_UNSEEN = {"script", "style", "template"}
_HOCR_PAGE = re.compile(r"""<div[^<>]*class=["']?ocr_page""", re.I)


def read_html(source: Source) -> Iterator[Document]:
    markup = source.text()
    if _HOCR_PAGE.search(markup):
        yield hocr_document(source, markup)
        return
    page = _Page()
    # Not `close`, which takes quadratic time over unclosed tags. A browser drops those too.
    page.feed(f"{markup}\n")
    page.end_paragraph()
    yield from_paragraphs(page.paragraphs, page.title)


class _Page(LenientParser):
    def __init__(self) -> None:
        super().__init__()
        self.title = ""
        self.paragraphs: list[Paragraph] = []
        self._pieces: list[str] = []
        self._block = self._unseen = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _UNSEEN:
            self._unseen = self._unseen or tag
        elif tag in _BLOCKS:
            self.end_paragraph()
            self._block = tag
        elif tag in _SEPARATED:
            self._pieces.append(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag == self._unseen:
            self._unseen = ""
        elif tag in _BLOCKS:
            self.end_paragraph()

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self._pieces.append(data)

    def end_paragraph(self) -> None:
        text = " ".join("".join(self._pieces).split())
        if self._block == "title" and not self.title and not self.paragraphs:
            self.title = text
        elif text:
            self.paragraphs.append(Paragraph(text, self._block in _HEADINGS))
        self._pieces, self._block = [], ""
