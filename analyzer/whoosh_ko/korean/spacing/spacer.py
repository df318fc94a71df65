"""Decides where the spaces belong.

Three voices are added: the syllable bigram model, the network's correction to it, and the writer. How much
the written spaces count depends on how the line's writer seems to space, judged against the network.
"""

from math import inf
from typing import Final

import numpy as np

from ..text import scripts
from ..text.letters import Context, Letters
from . import lattice
from .network import Network, pair_rows

PAIR_SCORE_UNIT: Final = 0.05
# The pairs almost never overturn a gap score beyond this, so only the gaps within it are decoded.
_SURE: Final = 2.0
# A line break may fall anywhere in a word, so it says less than a space.
_LINE_BREAK_EVIDENCE: Final = 3.0
_FORCED: Final = 1000.0

# How often each kind of writer drops a space between syllables, adds one there and drops one elsewhere,
# and the share of lines that they write.
_WRITERS: Final = np.array(
    [
        (0.004, 0.0002, 0.002, 0.4),  # careful
        (0.35, 0.005, 0.1, 0.05),  # hasty
        (0.999, 0.0001, 0.999, 0.25),  # no spaces at all
        (0.5, 0.15, 0.05, 0.29),  # at random
        (0.001, 0.98, 0.05, 0.01),  # a space after every syllable
    ]
)
_DROPS, _ADDS, _OTHER_DROPS, _SHARES = _WRITERS.T
ERROR_RATES: Final = _WRITERS[:, :3]

# The kinds of gap. Each is followed by the same kind with a written space.
FIXED: Final = 0
INSERTABLE: Final = 2
FREE: Final = 4
LINE_BREAK: Final = 6
GAP_KINDS: Final = 7
# A cell is a kind of gap with a whole score, in one byte. What follows from a gap is looked up by its cell.
CELLS_A_KIND: Final = 36
_CELL_SCORES: Final = np.arange(CELLS_A_KIND) - CELLS_A_KIND // 2 + 0.5
# Scores reach the loops as bytes, in which 128 is zero.
_ZERO: Final = np.array(128, np.float32)
_BYTE: Final = np.dtype(np.uint8)
_CELL_OF_SCORE: Final = bytes(min(max(score - 128 + CELLS_A_KIND // 2, 0), CELLS_A_KIND - 1) for score in range(256))
_UNSURE: Final = 2


def _likelihood_table() -> np.ndarray:
    """The log likelihood of what was written, by writer and cell."""
    chances = 1 / (1 + np.exp(-_CELL_SCORES[:, None]))
    writes_space = chances * (1 - _DROPS) + (1 - chances) * _ADDS
    table = np.zeros((GAP_KINDS, len(_CELL_SCORES), len(_WRITERS)))
    table[FREE], table[FREE + 1] = np.log(1 - writes_space), np.log(writes_space)
    table[INSERTABLE] = np.log(1 - chances * (1 - _OTHER_DROPS))
    table[INSERTABLE + 1] = np.log(1 - _OTHER_DROPS)
    return table.reshape(-1, len(_WRITERS)).T


def _evidence_table() -> np.ndarray:
    """What the written text adds to the score of a space, by writer and kind of gap."""
    table = np.full((len(_WRITERS), GAP_KINDS), _FORCED)
    table[:, FIXED] = -_FORCED
    table[:, INSERTABLE] = np.log(_OTHER_DROPS)
    table[:, FREE] = np.log(_DROPS / (1 - _ADDS))
    table[:, FREE + 1] = np.log((1 - _DROPS) / _ADDS)
    table[:, LINE_BREAK] = _LINE_BREAK_EVIDENCE
    return table


def _verdict_tables() -> list[bytes]:
    """For each writer, by cell, whether there is a space, or `_UNSURE`."""
    totals = (_evidence_table()[:, :, None] + _CELL_SCORES).reshape(len(_WRITERS), -1)
    verdicts = np.where(abs(totals) < _SURE, _UNSURE, totals > 0).astype(np.uint8)
    return [row.tobytes().ljust(256) for row in verdicts]


_LIKELIHOODS: Final[list[list[float]]] = _likelihood_table().tolist()
_PRIORS: Final[list[float]] = np.log(_SHARES).tolist()
_EVIDENCE: Final[list[list[float]]] = _evidence_table().tolist()
_VERDICTS: Final = _verdict_tables()


class Spacer:
    def __init__(self, pair_scores: np.ndarray, network: Network) -> None:
        self.pair_scores, self.network = pair_scores, network

    def correct(self, letters: Letters) -> None:
        context = letters.context = self.network.read(letters.text)
        scores = context.outputs[:, 0]
        cells = gap_cells(letters, scores)
        verdicts = bytearray()
        unsure: dict[int, float] = {}
        start = 0
        for end in [*letters.line_starts, len(cells)]:
            line = cells[start:end]
            writer = _likeliest_writer(line)
            verdicts += line.translate(_VERDICTS[writer])
            gap = verdicts.find(_UNSURE, start)
            while gap >= 0:
                unsure[gap] = scores.item(gap) + _EVIDENCE[writer][cells[gap] // CELLS_A_KIND]
                gap = verdicts.find(_UNSURE, gap + 1)
            start = end
        verdicts.append(True)
        if unsure:
            self._decode(unsure, context, verdicts)
        letters.spaces = bytes(verdicts)

    def pair_rows(self, context: Context, letters: list[int] | np.ndarray) -> np.ndarray:
        """The rows of `pair_scores` for the pairs that start at these letters."""
        return pair_rows(context.ngram_rows).take(letters) // (len(self.network.embeddings) // len(self.pair_scores))

    def _decode(self, unsure: dict[int, float], context: Context, verdicts: bytearray) -> None:
        """Two settled gaps fix the state, so the unsure runs with their margins make one short lattice."""
        gaps: list[int] = []
        for gap in unsure:
            gaps.extend(range(max(gap - 2, gaps[-1] + 1 if gaps else 0), gap + 3))
        settled = [lattice.NO_SPACE, lattice.SPACE]
        scores = [unsure[gap] / PAIR_SCORE_UNIT if gap in unsure else settled[verdicts[gap]] for gap in gaps]
        pair_scores = self.pair_scores.take(self.pair_rows(context, gaps[:-2]), 0).tolist()
        for place, space in enumerate(lattice.best_spaces(pair_scores, scores)):
            verdicts[gaps[place]] = space


def _likeliest_writer(line: bytes) -> int:
    best, best_total = 0, -inf
    for writer, prior in enumerate(_PRIORS):
        total = prior + likelihood(line, writer, best_total - prior)
        if total > best_total:
            best, best_total = writer, total
    return best


def likelihood(line: bytes, writer: int, least: float = -inf) -> float:
    """The log likelihood that this kind of writer spaced a line's cells. Adding up stops once it is below `least`."""
    total, likelihoods = 0.0, _LIKELIHOODS[writer]
    for cell in line:
        total += likelihoods[cell]
        if total < least:
            break
    return total


def gap_cells(letters: Letters, scores: np.ndarray) -> bytes:
    """The cell of the gap before each letter."""
    score_bytes: bytes = (scores + _ZERO).astype(_BYTE).tobytes()
    cells, spaces = bytearray(score_bytes.translate(_CELL_OF_SCORE)), letters.spaces
    before = scripts.EDGE
    for gap, script in enumerate(letters.scripts):
        kind = FREE if before == script == scripts.HANGUL else _kind_beside(before, script)
        cells[gap] += (kind + spaces[gap]) * CELLS_A_KIND
        before = script
    for first, after in letters.addresses:
        for gap in range(first + 1, after):
            cells[gap] = cells[gap] % CELLS_A_KIND + (FIXED + spaces[gap]) * CELLS_A_KIND
    for gap in letters.line_starts:
        if cells[gap] // CELLS_A_KIND == FREE + 1:
            cells[gap] = cells[gap] % CELLS_A_KIND + LINE_BREAK * CELLS_A_KIND
    return bytes(cells)


def _kind_beside(before: int, script: int) -> int:
    """Of a gap that is not between two syllables. A space may be added there, but none is taken away."""
    if before == scripts.EDGE or script == scripts.EDGE:
        return FIXED
    return INSERTABLE if before in (scripts.HANGUL, scripts.CLAUSE_END) or script == scripts.HANGUL else FIXED
