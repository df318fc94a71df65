"""Puts OCR's words into lines in reading order.

On Korean, Tesseract often breaks a line into pieces, reads them out of order, or reads some ink twice.
"""

import re
from bisect import bisect, insort
from collections.abc import Iterator, Sequence
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from ...korean.text.hangul import ONE_SYLLABLE
from .paragraphs import Line

_STRAY_SPACE = re.compile(r" (?=[.,)\]’”%])|(?<=[(\[‘“]) |(?<=\d) (?=[년월일조항호명개원])|(?<=\b제) (?=\d)")
# In letter heights.
_SAME_ROW = 0.8
_NARROWEST_GUTTER = 1.2
_NARROWEST_COLUMN = 8
_MOST_HALVINGS = 2


class OcrWord(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float
    confidence: float = 100


Piece = Sequence[OcrWord]


def rows_of(pieces: Sequence[Piece]) -> list[Piece]:
    """Takes what the engine calls a page's lines."""
    size = max(_height([word for piece in pieces for word in piece]), 1)
    return [row for column in _columns(_levelled(pieces, size), size, _MOST_HALVINGS) for row in _rows(column, size)]


def as_line(words: Piece) -> Line:
    bottom = median(word.bottom for word in _measurable(words))
    text = _STRAY_SPACE.sub("", " ".join(word.text for word in words))
    left, right = min(word.left for word in words), max(word.right for word in words)
    return Line(text, left, bottom - _height(words), right, bottom, 1 - fmean(word.confidence for word in words) / 100)


def _measurable(words: Piece) -> Piece:
    """Syllables are of one height. Latin letters, digits and punctuation are not."""
    return [word for word in words for _ in ONE_SYLLABLE.findall(word.text)] or words


def _height(words: Piece) -> float:
    return median(word.bottom - word.top for word in _measurable(words))


def _middle(words: Piece) -> float:
    return median(word.top + word.bottom for word in words) / 2


def _levelled(pieces: Sequence[Piece], size: float) -> list[Piece]:
    """Takes out the tilt of the page."""
    halves = ((piece[: len(piece) // 2], piece[len(piece) // 2 :]) for piece in pieces if len(piece) > 3)
    runs = ((_middle(b) - _middle(a), b[len(b) // 2].left - a[len(a) // 2].left) for a, b in halves)
    slope = median([rise / run for rise, run in runs if run > 4 * size] or [0])

    def level(word: OcrWord) -> OcrWord:
        across, down = slope * word.top, -slope * word.left
        return OcrWord(
            word.text, word.left + across, word.top + down, word.right + across, word.bottom + down, word.confidence
        )

    return [list(map(level, piece)) for piece in pieces]


def _columns(pieces: Sequence[Piece], size: float, halvings: int) -> Iterator[Sequence[Piece]]:
    """A piece that crosses the gutter, such as a title, ends the columns above it."""
    gutter = _gutter(pieces, size) if halvings and pieces else None
    if gutter is None:
        yield pieces
        return
    sides: tuple[list[Piece], list[Piece]] = [], []
    for piece in [*sorted(pieces, key=_middle), ()]:
        parts = [word for word in piece if word.right <= gutter], [word for word in piece if word.right > gutter]
        if piece and not (all(parts) and parts[1][0].left - parts[0][-1].right < _NARROWEST_GUTTER * size):
            for side, part in zip(sides, parts, strict=True):
                if part:
                    side.append(part)
            continue
        for side in sides:
            yield from _columns(side, size, halvings - 1)
        if piece:
            yield [piece]
        sides = [], []


def _gutter(pieces: Sequence[Piece], size: float) -> float | None:
    """The middle of an upright strip that few words touch, with many on either side."""
    reach = _NARROWEST_GUTTER * size / 2
    lefts = np.sort([word.left - reach for piece in pieces for word in piece])
    rights = np.sort([word.right + reach for piece in pieces for word in piece])
    first, last = lefts[0] + _NARROWEST_COLUMN * size, rights[-1] - _NARROWEST_COLUMN * size
    if first >= last:
        return None
    places = np.linspace(lefts[0], rights[-1], 500)
    touched = lefts.searchsorted(places) - rights.searchsorted(places)
    lesser_side = np.minimum(np.maximum.accumulate(touched), np.maximum.accumulate(touched[::-1])[::-1])
    shares = np.where((places > first) & (places < last) & (lesser_side > 5), touched / np.maximum(lesser_side, 1), 1)
    emptiest = places[shares == shares.min()]
    return float(emptiest[len(emptiest) // 2]) if shares.min() < 0.15 else None


def _rows(pieces: Sequence[Piece], size: float) -> Iterator[Piece]:
    """The longest pieces start the rows. A word that lies on another is a second reading of it."""
    middles: list[float] = []
    rows: dict[float, list[OcrWord]] = {}
    for piece in sorted(pieces, key=lambda piece: -sum(word.right - word.left for word in piece)):
        middle = _middle(piece)
        at = bisect(middles, middle)
        near = min(middles[max(at - 1, 0) : at + 1], key=lambda other: abs(other - middle), default=None)
        if near is None or abs(near - middle) > _SAME_ROW * min(_height(rows[near]), 2 * size):
            insort(middles, middle)
            rows[middle] = list(piece)
            continue
        for word in piece:
            centre = (word.left + word.right) / 2
            if not any(other.left < centre < other.right for other in rows[near]):
                insort(rows[near], word, key=lambda other: other.left)
    return (rows[middle] for middle in middles)
