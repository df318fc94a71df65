"""Decides where the spaces belong.

Three voices are added: the syllable bigram model, the network's correction to it, and the writer. How much
the written spaces count depends on how the line's writer seems to space, judged against the network.
"""

from dataclasses import dataclass
from math import log

import numpy as np

from . import viterbi
from .letters import Letters
from .network import Network
from .scripts import DIGIT, EDGE, HANGUL, HANJA, JAMO, LETTER, PUNCTUATION, SCRIPT_COUNT

PAIR_SCORE_UNIT = 0.05
# The pairs almost never overturn a gap score beyond this, so only the gaps within it are decoded.
_SURE = 2.0
# A line break may fall anywhere in a word, so it says less than a space.
_LINE_BREAK_EVIDENCE = 3.0
_FORCED = 1000.0

# How often each kind of writer drops a space and adds one, and the share of lines that they write.
_WRITERS = np.array(
    [
        (0.004, 0.0002, 0.85),  # careful
        (0.35, 0.0005, 0.05),  # hasty
        (0.999, 0.0001, 0.06),  # no spaces at all
        (0.5, 0.15, 0.03),  # at random
        (0.001, 0.98, 0.01),  # a space after every syllable
    ]
)

# The kinds of gap, each followed by the same kind with a written space.
_FIXED, _INSERTABLE, _FREE = 0, 2, 4
_GAP_KINDS = 6
_SCORE_LIMIT = 8


def _gap_kind_table() -> np.ndarray:
    """By the scripts of the two letters before a gap and the one after it."""
    table = np.full((SCRIPT_COUNT,) * 3, _FIXED, np.uint8)
    others = [PUNCTUATION, HANJA, JAMO, LETTER, DIGIT]
    table[:, HANGUL, others] = table[:, others, HANGUL] = table[HANGUL, PUNCTUATION, others] = _INSERTABLE
    table[:, HANGUL, HANGUL] = _FREE
    table[:, :, EDGE] = _FIXED
    return table.ravel()


def _writer_tables() -> tuple[np.ndarray, np.ndarray]:
    """Each writer's log likelihood by gap kind and whole score, and their evidence by gap kind."""
    drops, adds = _WRITERS[:, 0], _WRITERS[:, 1]
    # Softened, because the network is too sure of itself on unfamiliar text.
    chances = 1 / (1 + np.exp(-0.8 * (np.arange(-_SCORE_LIMIT, _SCORE_LIMIT + 1)[:, None] + 0.5)))
    writes_space = chances * (1 - drops) + (1 - chances) * adds
    likelihoods = np.zeros((len(chances), _GAP_KINDS, len(_WRITERS)), np.float32)
    likelihoods[:, _FREE], likelihoods[:, _FREE + 1] = np.log(1 - writes_space), np.log(writes_space)
    evidence = np.full((len(_WRITERS), _GAP_KINDS), _FORCED, np.float32)
    evidence[:, _FIXED] = -_FORCED
    evidence[:, _INSERTABLE] = evidence[:, _FREE] = np.log(drops / (1 - adds))
    evidence[:, _FREE + 1] = np.log((1 - drops) / adds)
    return likelihoods.reshape(-1, len(_WRITERS)), evidence


_KIND_OF_GAP = _gap_kind_table()
_LIKELIHOODS, _EVIDENCE = _writer_tables()
_WRITER_PRIORS = np.array([log(share) for share in _WRITERS[:, 2]], np.float32)
_SCRIPT_DIGITS = np.array([SCRIPT_COUNT**2, SCRIPT_COUNT, 1])


@dataclass(frozen=True)
class Spacer:
    pair_scores: np.ndarray
    network: Network

    def correct(self, letters: Letters) -> None:
        context = letters.context = self.network.read(letters.symbols)
        # Only the gaps between real letters are open: from the one before letter 2.
        kinds = _gap_kinds(letters)
        scores = np.empty(len(letters.spaces), np.float32)
        scores[:2] = scores[-1] = _FORCED
        scores[2:-1] = context.gap_scores[2:]
        _add_written_evidence(scores[2:-1], kinds, letters.line_starts)
        letters.spaces = scores > 0
        unsure = (np.abs(scores) < _SURE).nonzero()[0]
        if len(unsure):
            self._decode(unsure, scores, context.pair_rows, letters.spaces)

    def _decode(
        self, unsure: np.ndarray, scores: np.ndarray, pair_rows: np.ndarray, spaces: np.ndarray
    ) -> None:
        """Two settled gaps fix the state, so the unsure runs with their margins make one short lattice."""
        gaps = np.array(sorted({gap + step for gap in unsure.tolist() for step in (-2, -1, 0, 1, 2)}))
        rows = pair_rows.take(gaps[:-2]) // (len(self.network.embeddings) // len(self.pair_scores))
        gap_scores = [
            score / PAIR_SCORE_UNIT if -_SURE < score < _SURE else score * viterbi.SPACE
            for score in scores.take(gaps).tolist()
        ]
        spaces[gaps] = viterbi.best_spaces(self.pair_scores.take(rows, axis=0).tolist(), gap_scores)


def _gap_kinds(letters: Letters) -> np.ndarray:
    kinds = _KIND_OF_GAP.take(np.correlate(letters.scripts, _SCRIPT_DIGITS))
    for first, after in letters.addresses:
        kinds[first - 1 : after - 2] = _FIXED
    kinds += letters.spaces[2:-1]
    return kinds


def _add_written_evidence(scores: np.ndarray, kinds: np.ndarray, line_starts: list[int]) -> None:
    cells = (np.minimum(np.maximum(scores, -_SCORE_LIMIT), _SCORE_LIMIT) + _SCORE_LIMIT).astype(np.uint8)
    cells *= _GAP_KINDS
    cells += kinds
    starts = [0, *(start - 2 for start in line_starts if 2 < start < len(scores) + 2)]
    fits = np.add.reduceat(_LIKELIHOODS.take(cells, axis=0), starts) + _WRITER_PRIORS
    for writer, start, end in zip(fits.argmax(axis=1).tolist(), starts, [*starts[1:], None], strict=True):
        evidence = _EVIDENCE[writer].take(kinds[start:end])
        if start and kinds[start] == _FREE + 1:
            evidence[0] = _LINE_BREAK_EVIDENCE
        scores[start:end] += evidence
