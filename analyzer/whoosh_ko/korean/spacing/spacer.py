"""Decides where the spaces belong.

Three voices are added: the syllable bigram model, the network's correction to it, and the writer. How much
the written spaces count depends on how the line's writer seems to space, judged against the network.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..text import scripts
from ..text.letters import Context, Letters
from . import lattice
from .network import Network, pair_rows

PAIR_SCORE_UNIT = 0.05
# The pairs almost never overturn a gap score beyond this, so only the gaps within it are decoded.
_SURE = 2.0
# A line break may fall anywhere in a word, so it says less than a space.
_LINE_BREAK_EVIDENCE = 3.0
_FORCED = 1000.0

# How often each kind of writer drops a space between syllables, adds one there and drops one elsewhere,
# and the share of lines that they write.
_WRITERS = np.array(
    [
        (0.004, 0.0002, 0.002, 0.4),  # careful
        (0.35, 0.005, 0.1, 0.05),  # hasty
        (0.999, 0.0001, 0.999, 0.25),  # no spaces at all
        (0.5, 0.15, 0.05, 0.29),  # at random
        (0.001, 0.98, 0.05, 0.01),  # a space after every syllable
    ]
)
_DROPS, _ADDS, _OTHER_DROPS, _SHARES = _WRITERS.T
ERROR_RATES = _WRITERS[:, :3]

# The kinds of gap. Each is followed by the same kind with a written space.
FIXED, INSERTABLE, FREE, LINE_BREAK = 0, 2, 4, 6
GAP_KINDS = 7
# A cell is a kind of gap with a whole score. What follows from a gap is looked up by its cell.
_SCORE_LIMIT = 128
_CELL_SCORES = np.arange(-_SCORE_LIMIT, _SCORE_LIMIT) + 0.5
_CELL_OF_ZERO = np.arange(GAP_KINDS, dtype=np.float32) * len(_CELL_SCORES) + _SCORE_LIMIT
_UNSURE = 2


def _gap_kind_table() -> np.ndarray:
    table = scripts.pair_table(FIXED)
    others = [
        scripts.PUNCTUATION,
        scripts.CLAUSE_END,
        scripts.HANJA,
        scripts.JAMO,
        scripts.LETTER,
        scripts.DIGIT,
    ]
    table[scripts.HANGUL, others] = table[others, scripts.HANGUL] = table[others, scripts.CLAUSE_END] = INSERTABLE
    table[scripts.HANGUL, scripts.HANGUL] = FREE
    return table


def _likelihood_table() -> np.ndarray:
    """The log likelihood of what was written, by cell and writer."""
    chances = 1 / (1 + np.exp(-_CELL_SCORES[:, None]))
    writes_space = chances * (1 - _DROPS) + (1 - chances) * _ADDS
    table = np.zeros((GAP_KINDS, len(_CELL_SCORES), len(_WRITERS)), np.float32)
    table[FREE], table[FREE + 1] = np.log(1 - writes_space), np.log(writes_space)
    table[INSERTABLE] = np.log(1 - chances * (1 - _OTHER_DROPS))
    table[INSERTABLE + 1] = np.log(1 - _OTHER_DROPS)
    return table.reshape(-1, len(_WRITERS))


def _evidence_table() -> np.ndarray:
    """What the written text adds to the score of a space, by writer and kind of gap."""
    table = np.full((len(_WRITERS), GAP_KINDS), _FORCED)
    table[:, FIXED] = -_FORCED
    table[:, INSERTABLE] = np.log(_OTHER_DROPS)
    table[:, FREE] = np.log(_DROPS / (1 - _ADDS))
    table[:, FREE + 1] = np.log((1 - _DROPS) / _ADDS)
    table[:, LINE_BREAK] = _LINE_BREAK_EVIDENCE
    return table


_KIND_OF_GAP = _gap_kind_table()
_LIKELIHOODS = _likelihood_table()
_PRIORS = np.log(_SHARES, dtype=np.float32)
_EVIDENCE = _evidence_table()
_TOTALS = (_EVIDENCE[:, :, None] + _CELL_SCORES).reshape(len(_WRITERS), -1)
_VERDICTS = list(np.where(abs(_TOTALS) < _SURE, _UNSURE, _TOTALS > 0).astype(np.uint8))
_ONES = np.ones(1 << 17, np.float32)


@dataclass(frozen=True)
class Spacer:
    pair_scores: np.ndarray
    network: Network

    def correct(self, letters: Letters) -> None:
        context = letters.context = self.network.read(letters.symbols)
        kinds = gap_kinds(letters)
        scores = context.outputs[:, 0]
        cells = _cells(scores, kinds)
        verdicts = bytearray()
        unsure: dict[int, float] = {}
        for start, end in pairwise([0, *letters.line_starts, len(cells)]):
            line = cells[start:end]
            writer = (_ONES[: end - start].dot(_LIKELIHOODS.take(line, axis=0, mode="clip")) + _PRIORS).argmax()
            verdicts += _VERDICTS[writer].take(line, mode="clip").data
            for gap in _unsure_gaps(verdicts, start):
                unsure[gap] = scores.item(gap) + _EVIDENCE.item(writer, kinds[gap])
        verdicts.append(True)
        if unsure:
            self._decode(unsure, context, verdicts)
        letters.spaces = np.frombuffer(verdicts, bool)

    def pair_rows(self, context: Context, letters: Sequence[int] | np.ndarray) -> np.ndarray:
        """The rows of `pair_scores` for the pairs that start at these letters."""
        return pair_rows(context.ngram_rows).take(letters) // (len(self.network.embeddings) // len(self.pair_scores))

    def _decode(self, unsure: dict[int, float], context: Context, verdicts: bytearray) -> None:
        """Two settled gaps fix the state, so the unsure runs with their margins make one short lattice."""
        gaps = sorted({gap + step for gap in unsure for step in (-2, -1, 0, 1, 2)})
        rows = self.pair_rows(context, gaps[:-2])
        settled = lattice.NO_SPACE, lattice.SPACE
        scores = [unsure[gap] / PAIR_SCORE_UNIT if gap in unsure else settled[verdicts[gap]] for gap in gaps]
        spaces = lattice.best_spaces(self.pair_scores.take(rows, axis=0).tolist(), scores)
        for gap, space in zip(gaps, spaces, strict=True):
            verdicts[gap] = space


def _unsure_gaps(verdicts: bytearray, start: int) -> Iterator[int]:
    gap = verdicts.find(_UNSURE, start)
    while gap >= 0:
        yield gap
        gap = verdicts.find(_UNSURE, gap + 1)


def writer_likelihoods(scores: np.ndarray, kinds: np.ndarray, line_starts: list[int]) -> np.ndarray:
    """The log likelihood of each line's written spaces, by kind of writer."""
    return np.add.reduceat(_LIKELIHOODS.take(_cells(scores, kinds), axis=0, mode="clip"), line_starts)


def _cells(scores: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    return (_CELL_OF_ZERO.take(kinds) + scores).astype(np.intp)


def gap_kinds(letters: Letters) -> np.ndarray:
    """The kind of the gap before each letter."""
    kinds = letters.spaces[:-1].astype(np.uint8)
    editable = scripts.of_pairs(_KIND_OF_GAP, letters.scripts)
    for first, after in letters.addresses:
        editable[first : after - 1] = FIXED
    kinds[1:] += editable
    for start in letters.line_starts:
        if kinds[start] == FREE + 1:
            kinds[start] = LINE_BREAK
    return kinds
