"""Tesseract's TSV and hOCR: words with their boxes."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ..blocks import Paragraph, from_blocks
from ..document import Document
from ..markup import LenientParser
from ..source import Source
from .ocr_lines import OcrWord, as_line, rows_of
from .paragraphs import paged_paragraphs

# Each line's words, by its page and whatever else tells it from the others.
Lines = dict[tuple[int, ...], list[OcrWord]]
_BOX = re.compile(r"\bbbox (-?\d{1,9}) (-?\d{1,9}) (-?\d{1,9}) (-?\d{1,9})")
_CONFIDENCE = re.compile(r"\bx_wconf (100|\d\d?)")
_CHOICE_IDS, _CHOICE_CLASSES = ("lstm_choices", "choice_", "timestep", "symbol_"), {"ocr_glyph", "ocr_glyphs"}
_LINE_CLASSES = {"ocr_line", "ocrx_line", "ocr_header", "ocr_footer", "ocr_caption", "ocr_textfloat"}


def read_tesseract_tsv(source: Source) -> Iterator[Document]:
    yield _document(source, tsv_lines(source))


def tsv_lines(source: Source) -> Lines:
    lines: Lines = defaultdict(list)
    for number, row in enumerate(source.lines(), 1):
        level, *cells = row.rstrip("\n").split("\t")
        if level.strip() == "5":
            try:
                page, block, paragraph, line, _, left, top, width, height = map(int, cells[:9])
                confidence = min(max(0, float(cells[9])), 100)
            except ValueError, IndexError:
                raise source.error("not a row of Tesseract's TSV", f"line {number}") from None
            if text := " ".join(cells[10:]).strip():
                lines[page, block, paragraph, line].append(
                    OcrWord(text, left, top, left + width, top + height, confidence)
                )
    return lines


def read_hocr(source: Source) -> Iterator[Document]:
    yield hocr_document(source, source.text())


def hocr_document(source: Source, markup: str) -> Document:
    parser = _Hocr()
    parser.feed(f"{markup}\n")
    parser.end_word()
    return _document(source, parser.lines)


def _document(source: Source, lines: Lines) -> Document:
    if not lines:
        raise source.error("this OCR output has no words")
    return from_blocks(ocr_paragraphs(lines))


def ocr_paragraphs(lines: Lines) -> list[Paragraph]:
    pages = defaultdict(list)
    for (page, *_), words in lines.items():
        pages[page].append(words)
    return paged_paragraphs({page: list(map(as_line, rows_of(pieces))) for page, pieces in pages.items()}, is_ocr=True)


class _Hocr(LenientParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: Lines = defaultdict(list)
        self._page = self._line = 0
        self._open: OcrWord | None = None
        self._is_word = False
        # For each open element, whether it holds readings that the engine has rejected.
        self._rejected: list[bool] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        classes = set((dict(attrs).get("class") or "").split())
        title = dict(attrs).get("title") or ""
        box, confidence = _BOX.search(title), _CONFIDENCE.search(title)
        if tag in ("span", "del"):
            is_choice = (dict(attrs).get("id") or "").startswith(_CHOICE_IDS) or bool(classes & _CHOICE_CLASSES)
            self._rejected.append(tag == "del" or is_choice or self._is_rejected)
        if "ocr_page" in classes:
            self.end_word()
            self._page += 1
        elif box and (classes & _LINE_CLASSES or "ocrx_word" in classes):
            self.end_word()
            self._is_word = "ocrx_word" in classes
            if not self._is_word:
                self._line += 1
            # Some engines put a line's text right in the line.
            left, top, right, bottom = map(int, box.groups())
            self._open = OcrWord("", left, top, right, bottom, int(confidence[1]) if confidence else 100)

    def handle_endtag(self, tag: str) -> None:
        if tag in ("span", "del") and self._rejected:
            self._rejected.pop()

    def handle_data(self, data: str) -> None:
        if self._open and not self._is_rejected:
            # Within a word, a line break only lays out the markup of its letters.
            text = data.strip() if self._is_word and "\n" in data else data
            self._open = self._open._replace(text=self._open.text + text)

    @property
    def _is_rejected(self) -> bool:
        return bool(self._rejected) and self._rejected[-1]

    def end_word(self) -> None:
        if self._open and (text := " ".join(self._open.text.split())):
            self.lines[max(self._page, 1), self._line].append(self._open._replace(text=text))
        self._open = None
