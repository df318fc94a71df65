"""The lines of a PDF page, with their boxes."""

import ctypes
import re
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import pairwise
from statistics import median
from typing import Any

from ...korean.text.hangul import is_syllable
from .paragraphs import Line

_LINES = re.compile(r"[^\s\x02][^\r\n\x02]*\x02?")
Box = tuple[float, float, float, float]  # left, bottom, right and top


def page_lines(page: Any) -> list[Line]:
    from pypdfium2.raw import FPDFText_GetUnicode

    with closing(page.get_textpage()) as letters:
        # One character for each of PDFium's, so that a place in the text finds its box.
        codes = (FPDFText_GetUnicode(letters.raw, place) for place in range(letters.count_chars()))
        text = "".join(chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes)
        lines = [_line(text, match.span(), letters) for match in _LINES.finditer(text)]
    for value in _filled_in(page):
        # It follows the nearest line that starts to its left, which is its label.
        distances = [(line.left > value.left, abs(line.bottom - value.bottom), -line.left) for line in lines]
        lines.insert(distances.index(min(distances)) + 1 if lines else 0, value)
    return lines


def _line(text: str, span: tuple[int, int], letters: Any) -> Line:
    places = [place for place in range(*span) if not text[place].isspace()]
    upright = _turning(letters, places[0])
    boxes = (upright(letters.get_charbox(place, loose=True)) for place in places)
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    top, bottom, words = median(tops), median(bottoms), text[slice(*span)]
    height = top - bottom

    def runs_back(some_lefts: Any) -> bool:
        return any(left < before - height / 2 for before, left in pairwise(some_lefts))

    # Hancom's PDFs draw a line's punctuation, digits and Latin letters apart from its Hangul, which is in order.
    syllables = [left for place, left in zip(places, lefts, strict=True) if is_syllable(text[place])]
    if syllables and runs_back(lefts) and not runs_back(syllables) and max(tops) - min(bottoms) < 2 * height:
        order = sorted(range(len(places)), key=lefts.__getitem__)
        spaces = [
            "",
            *(" " if lefts[letter] - rights[before] > height / 5 else "" for before, letter in pairwise(order)),
        ]
        words = "".join(space + text[places[letter]] for space, letter in zip(spaces, order, strict=True))
    # PDFium marks a hyphen at the end of a line as \x02, and gives a rare character as two surrogates.
    words = words.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\x02", "-")
    return Line(words, min(lefts), -top, max(rights), -bottom)


def _turning(letters: Any, place: int) -> Callable[[Box], Box]:
    """Turns boxes so that the text at this place runs from left to right."""
    from pypdfium2.raw import FS_MATRIX, FPDFText_GetMatrix

    matrix = FS_MATRIX(1, 0, 0, 1, 0, 0)
    FPDFText_GetMatrix(letters.raw, place, matrix)
    if abs(matrix.a) >= abs(matrix.b):
        return (lambda box: box) if matrix.a >= 0 else lambda box: (-box[2], -box[3], -box[0], -box[1])
    if matrix.b > 0:
        return lambda box: (box[1], -box[2], box[3], -box[0])
    return lambda box: (-box[3], box[0], -box[1], box[2])


def _filled_in(page: Any) -> Iterator[Line]:
    """The values of a form's fields, and text that was typed over the page."""
    from pypdfium2 import raw

    for number in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        note, box = raw.FPDFPage_GetAnnot(page.raw, number), raw.FS_RECTF()
        text = _shown_text(page, note).strip()
        raw.FPDFAnnot_GetRect(note, box)
        raw.FPDFPage_CloseAnnot(note)
        if text:
            # The box says nothing of the letters' size, and must not make a heading of them.
            middle = (box.top + box.bottom) / 2
            yield Line(" ".join(text.split()), box.left, -middle - 5, box.right, -middle + 5)


def _shown_text(page: Any, note: Any) -> str:
    from pypdfium2 import raw

    kind = raw.FPDFAnnot_GetSubtype(note)
    if raw.FPDFAnnot_GetFlags(note) & raw.FPDF_ANNOT_FLAG_HIDDEN:
        return ""
    if kind == raw.FPDF_ANNOT_FREETEXT:
        return _wide_text(partial(raw.FPDFAnnot_GetStringValue, note, b"Contents"))
    if kind != raw.FPDF_ANNOT_WIDGET or not page.formenv:
        return ""
    form, worded = (
        page.formenv.raw,
        (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX),
    )
    is_secret = raw.FPDFAnnot_GetFormFieldFlags(form, note) & raw.FPDF_FORMFLAG_TEXT_PASSWORD
    has_words = raw.FPDFAnnot_GetFormFieldType(form, note) in worded and not is_secret
    return _wide_text(partial(raw.FPDFAnnot_GetFormFieldValue, form, note)) if has_words else ""


def _wide_text(fill: Callable[[Any, int], int]) -> str:
    """PDFium first says how many bytes it needs."""
    size = fill(None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    fill(buffer, size)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")
