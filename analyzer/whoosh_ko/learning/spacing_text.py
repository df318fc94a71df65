"""The text that spacing is learned from, as one long lattice."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..korean.blocks import read_blocks
from ..korean.spacing.network import LETTERS_BEFORE
from ..korean.spacing.spacer import (
    CELLS_A_KIND,
    ERROR_RATES,
    INSERTABLE,
    LINE_BREAK,
    PAIR_SCORE_UNIT,
    Spacer,
    gap_cells,
    likelihood,
)
from ..korean.text import tags
from ..korean.text.letters import Context, Letters
from ..korean.text.scripts import HANGUL
from ..support.runs import latest_where

# The lattice is cut into lanes of this many gaps, which are solved side by side.
LANE = 256
_SHARE_ROUNDS = 30


class SpacingText(NamedTuple):
    """A value for the gap before each letter."""

    rows: np.ndarray  # of the n-grams of two, three and four letters that start at the letter
    pair_rows: np.ndarray
    scores: np.ndarray  # the base model's
    kinds: np.ndarray
    writers: np.ndarray  # the kind of writer of its line
    pair_scores: np.ndarray  # the table that `pair_rows` point into


def read_spacing_text(texts: Iterable[str], spacer: Spacer) -> SpacingText:
    rows, pair_rows, scores, kinds, line_lengths, likelihoods = [], [], [], [], [], []
    for letters in (letters for text in texts for letters in read_blocks(text)):
        context, count = spacer.network.read(letters.text), len(letters.text)
        rows.append(context.ngram_rows[1:, LETTERS_BEFORE : LETTERS_BEFORE + count].astype(np.int32))
        pair_rows.append(spacer.pair_rows(context, np.arange(count)).astype(np.int32))
        scores.append(context.outputs[:, 0].copy())
        cells = gap_cells(letters, scores[-1])
        for start, end in pairwise([0, *letters.line_starts, count]):
            line_lengths.append(end - start)
            likelihoods.append([likelihood(cells[start:end], writer) for writer in range(len(ERROR_RATES))])
        kinds.append(np.frombuffer(cells, np.uint8) // CELLS_A_KIND)
        kinds[-1][_is_grammar(letters, context, spacer) & (kinds[-1] >= INSERTABLE)] = LINE_BREAK
    writers = _likeliest_writers(np.array(likelihoods)).astype(np.uint8).repeat(line_lengths)
    end = len(writers) // LANE * LANE

    def joined(blocks: list[np.ndarray]) -> np.ndarray:
        return np.concatenate(blocks, axis=-1)[..., :end]

    pair_scores = spacer.pair_scores * np.float32(PAIR_SCORE_UNIT)
    return SpacingText(joined(rows), joined(pair_rows), joined(scores), joined(kinds), writers[:end], pair_scores)


def _is_grammar(letters: Letters, context: Context, spacer: Spacer) -> np.ndarray:
    """The spaces that the rules of Korean settle, as in 할 수. What is written there is left out of account.

    Writers drop the same ones again and again, which EM would take for their site's way of spelling.
    """
    scores = context.outputs[:, 0]
    letter_tags = np.pad(spacer.network.tag(context, np.append(scores > 0, True).tobytes()), 1)
    letter_tags[np.frombuffer(letters.scripts, np.uint8) != HANGUL] = tags.DROPPED
    word_tags = letter_tags[latest_where(letter_tags != tags.INSIDE)]
    return (scores > 0) & ((np.roll(word_tags, 1) != tags.NOUN) | (letter_tags == tags.BOUND_NOUN))


def _likeliest_writers(log_likelihoods: np.ndarray) -> np.ndarray:
    """A short line says little about its writer, so the share of each kind is estimated first, by EM."""
    likelihoods = np.exp(log_likelihoods - log_likelihoods.max(axis=1, keepdims=True), dtype=np.float64)
    shares = np.ones(likelihoods.shape[1])
    for _ in range(_SHARE_ROUNDS):
        shares = shares * (likelihoods.T @ (1 / (likelihoods @ shares))) / len(likelihoods) + 1e-12
    return (likelihoods * shares).argmax(axis=1)
