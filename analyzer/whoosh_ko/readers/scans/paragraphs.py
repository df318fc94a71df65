"""Groups a page's lines by segmented least squares on letter height.

The penalty for a new run is twice the page's variance of heights, times the log odds against a paragraph starting
there. That makes the best segmentation the most probable one under Gaussian noise.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...korean.respace import join_lines
from ...korean.text import hangul
from ...support.runs import latest_where
from ..blocks import Paragraph
from ..headings import HEADING_RATIO, SENTENCE_END, may_be_heading
from .runs import best_runs


class _ByOrigin(NamedTuple):
    in_print: float
    in_ocr: float

    def of(self, is_ocr: bool) -> float:
        return self.in_ocr if is_ocr else self.in_print


# The search is quadratic in the length of a run, so a longer page is taken in parts.
MOST_LINES = 20_000
# In letter heights. A page of one-line paragraphs has no usual pitch of its own.
_WIDEST_PITCH = 2.6
_LEAST_NOISE = _ByOrigin(0.03, 0.055)
_FEWEST_SYLLABLES = 3
_DOUBTFUL = 0.4
_LIST_ITEM = re.compile(
    r"\d{1,2}[.,)] |[가나다라마바사아자차카타파하][.)] |\(\d{1,2}\)|제 ?\d+ ?조\s*\(|[-*•·◦○●□■▪▶◇◆※①-⑳]|ㅇ "
)
_POSSIBLE_SENTENCE_END = re.compile(r"(?:[다요음함임됨]|[.?!:])\W{0,3}$")

# Log odds of a new paragraph: to begin with, and what each sign adds at its strongest, in print and in OCR.
# OCR drops words and whole lines, so there the shape of the text says less.
_PRIOR = -4.0
_LOG_ODDS = {
    "wide gap": _ByOrigin(8, 5.5),
    "gap of whole lines": _ByOrigin(0, -2.2),
    "no gap, on a page that uses them": _ByOrigin(-1, -1.5),
    "indent": _ByOrigin(4.5, 2.7),
    "short line before": _ByOrigin(6, 3.4),
    "full stop before": _ByOrigin(1.5, 1.6),
    "final ending before": _ByOrigin(1, 1.3),
    "list item": _ByOrigin(4.2, 4.2),
    "new column": _ByOrigin(2.5, 2.5),
    "both large": _ByOrigin(-2.5, 0),
    "both misread": _ByOrigin(0, -3),
}


class Line(NamedTuple):
    text: str
    left: float
    top: float  # measured downwards
    right: float
    bottom: float
    doubt: float = 0.0  # of the OCR engine, from 0 to 1


def paged_paragraphs(pages: Mapping[int, Sequence[Line]], *, is_ocr: bool) -> list[Paragraph]:
    every_line = [line for lines in pages.values() for line in lines]
    if not every_line:
        return []
    body_height = np.median(_heights(every_line).repeat([len(line.text) for line in every_line]))
    paragraphs: list[Paragraph] = []
    for page, lines in pages.items():
        runs = [lines[start:end] for start, end in pairwise([*paragraph_starts(lines, is_ocr=is_ocr), len(lines)])]
        texts = join_lines([[line.text for line in run] for run in runs], respace=is_ocr)
        for run, text in zip(runs, texts, strict=True):
            is_large = np.median(_heights(run)) >= HEADING_RATIO * body_height
            paragraphs.append(Paragraph(text, bool(is_large and may_be_heading(text)), page))
    return paragraphs


def paragraph_starts(lines: Sequence[Line], *, is_ocr: bool) -> Iterator[int]:
    for first in range(0, len(lines), MOST_LINES):
        some = lines[first : first + MOST_LINES]
        sizes = np.log(_heights(some))
        noise = max(_spread(np.diff(sizes)) / 2**0.5, _LEAST_NOISE.of(is_ocr))
        if is_ocr:
            # A scrap of a line has too few letters to measure, and a misread one the wrong boxes.
            is_scrap = np.array(
                [
                    len(hangul.ONE_SYLLABLE.findall(line.text)) < _FEWEST_SYLLABLES or line.doubt > _DOUBTFUL
                    for line in some
                ]
            )
            sizes = sizes[latest_where(~is_scrap)]
        log_odds = _PRIOR + np.sum([_LOG_ODDS[name].of(is_ocr) * sign for name, sign in _signs(some).items()], axis=0)
        starts, _ = best_runs(sizes, -2 * noise**2 * np.append(0, log_odds))
        yield from (first + start for start in starts)


def _heights(lines: Sequence[Line]) -> np.ndarray:
    return np.array([max(line.bottom - line.top, 0.1) for line in lines])


def _spread(values: np.ndarray) -> float:
    """A standard deviation about 0 that the few real changes do not disturb."""
    return 1.48 * float(np.median(abs(values))) if len(values) else 0.0


def _signs(lines: Sequence[Line]) -> dict[str, np.ndarray]:
    """Each sign other than height, from 0 to 1 at each line but the first."""
    lefts, _, rights, bottoms, doubts = np.array([line[1:] for line in lines], float).T
    heights = _heights(lines)
    size = float(np.median(heights))
    # Between two large lines, the pitch is larger too.
    pitches = np.diff(bottoms) / np.maximum(np.minimum(heights[1:], heights[:-1]), size)
    is_beside = abs(pitches) < 0.4
    is_below = (pitches > 0) & ~is_beside
    is_new_column = ~is_below & ~is_beside
    usual = min(np.quantile(pitches[is_below], 0.35), _WIDEST_PITCH) if is_below.any() else _WIDEST_PITCH
    wide_gaps = _ramp(pitches - usual, 0.15, 0.5)
    is_lost_line = (pitches > 1.5 * usual) & (abs(pitches - usual * np.rint(pitches / usual)) < 0.15)

    left_edges, right_edges = _column_edges(lefts, rights, is_new_column)
    indents, shortfalls = (lefts - left_edges) / size, (right_edges - rights)[:-1] / size
    raggedness = min(_spread(shortfalls), 3.0)
    short_before = _ramp(shortfalls, 0.8 + raggedness, 3 + 2 * raggedness)
    is_item = np.array([bool(_LIST_ITEM.match(line.text)) for line in lines])
    steps = np.diff(indents)
    is_indented = (steps > 0.55) & (indents[1:] < 3.5) & ~is_item[:-1]

    stops = np.array([bool(SENTENCE_END.search(line.text)) for line in lines[:-1]], bool)
    may_stop = np.array([bool(_POSSIBLE_SENTENCE_END.search(line.text)) for line in lines[:-1]], bool)
    sure_ends = stops & is_below & (short_before > 0.5)
    uses_gaps = wide_gaps[sure_ends].sum() / (sure_ends.sum() + 0.5)
    is_tight = np.where(is_below & ~is_item[1:], uses_gaps * (1 - wide_gaps), 0)
    is_large = _ramp(np.minimum(heights[1:], heights[:-1]) / size, 1.1, 1.25)
    signs = {
        "wide gap": wide_gaps,
        "gap of whole lines": is_lost_line,
        "no gap, on a page that uses them": is_tight,
        "indent": is_indented,
        "short line before": short_before,
        "full stop before": stops,
        "final ending before": may_stop,
        "list item": is_item[1:],
        "new column": is_new_column,
        "both large": is_large,
        "both misread": _ramp(np.minimum(doubts[1:], doubts[:-1]), 0.2, _DOUBTFUL),
    }
    return {name: np.where(is_beside, 0, sign) for name, sign in signs.items()}


def _column_edges(lefts: np.ndarray, rights: np.ndarray, is_new_column: np.ndarray) -> np.ndarray:
    edges = np.empty((2, len(lefts)))
    for start, end in pairwise([0, *(np.flatnonzero(is_new_column) + 1), len(lefts)]):
        edges[0, start:end], edges[1, start:end] = (
            np.quantile(lefts[start:end], 0.15),
            np.quantile(rights[start:end], 0.85),
        )
    return edges


def _ramp(values: np.ndarray, low: float, high: float) -> np.ndarray:
    return ((values - low) / (high - low)).clip(0, 1)
