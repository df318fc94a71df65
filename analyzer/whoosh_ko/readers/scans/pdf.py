"""PDF: the lines of its text layer, grouped into paragraphs."""

import re
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from statistics import median
from typing import Any

from ..korean.text.hangul import ONE_SYLLABLE
from ..support.errors import MissingExtraError
from .document import Document
from .scans.paragraphs import Line, paged_document
from .source import Source

_LINES = re.compile(r"[^\s\x02][^\r\n\x02]*\x02?")


def read_pdf(source: Source) -> Iterator[Document]:
    with MissingExtraError.around_imports("documents", f"{source.path}: reading it"):
        import pypdfium2
    try:
        with source.path.open("rb") as file, closing(pypdfium2.PdfDocument(file)) as pdf:
            pages = {number: _lines(page) for number, page in enumerate(pdf, 1)}
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        cause = "encrypted with a password" if is_locked else "damaged, protected by DRM, or not a PDF"
        raise source.error(cause) from None
    if not any(pages.values()):
        raise source.error("has only images, no text; read it with Tesseract and index the TSV or hOCR")
    yield paged_document(pages, is_ocr=False)


def _lines(page: Any) -> list[Line]:
    from pypdfium2.raw import FPDFText_GetUnicode

    with closing(page), closing(page.get_textpage()) as letters:
        # One character for each of PDFium's, so that a place in the text finds its box.
        codes = (FPDFText_GetUnicode(letters.raw, place) for place in range(letters.count_chars()))
        text = "".join(chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes)
        return [_line(text, match.span(), letters) for match in _LINES.finditer(text)]


def _line(text: str, span: tuple[int, int], letters: Any) -> Line:
    places = [place for place in range(*span) if not text[place].isspace()]
    lefts, bottoms, rights, tops = zip(*(letters.get_charbox(place, loose=True) for place in places), strict=True)
    top, bottom, words = median(tops), median(bottoms), text[slice(*span)]
    height = top - bottom
    # Hancom's PDFs draw a line's punctuation, digits and Latin letters apart from its Hangul.
    is_shuffled = any(left < before - height / 2 for before, left in pairwise(lefts))
    if is_shuffled and max(tops) - min(bottoms) < 2 * height and ONE_SYLLABLE.search(words):
        order = sorted(range(len(places)), key=lefts.__getitem__)
        spaces = [
            "",
            *(" " if lefts[letter] - rights[before] > height / 5 else "" for before, letter in pairwise(order)),
        ]
        words = "".join(space + text[places[letter]] for space, letter in zip(spaces, order, strict=True))
    # PDFium marks a hyphen at the end of a line as \x02, and gives a rare character as two surrogates.
    words = words.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\x02", "-")
    return Line(words, min(lefts), -top, max(rights), -bottom)
