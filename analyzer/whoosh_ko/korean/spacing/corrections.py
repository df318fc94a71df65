"""What a site's own text adds to the score of a space: a weight for each n-gram and each of its first four gaps."""

import numpy as np

from .network import LETTERS_BEFORE, WINDOW, Network

GAPS_AN_NGRAM = 4
# Small enough that the weights at one letter add up within a byte.
WEIGHT_UNIT, LARGEST_WEIGHT = 0.1, 31


def corrected(network: Network, rows: np.ndarray, weights: np.ndarray) -> Network:
    """A wider network that adds the weights as it goes, which costs far less than a second look-up would."""
    table_rows, width = network.embeddings.shape
    embeddings = np.zeros((table_rows, width + GAPS_AN_NGRAM), np.int8)
    embeddings[:, :width], embeddings[rows, width:] = network.embeddings, weights
    # Two more hidden units carry the sum, one for each sign.
    hidden = np.pad(network.hidden_weights.reshape(WINDOW, width, -1), [(0, 0), (0, GAPS_AN_NGRAM), (0, 2)])
    for gap in range(GAPS_AN_NGRAM):
        hidden[LETTERS_BEFORE - gap, width + gap, -2:] = WEIGHT_UNIT, -WEIGHT_UNIT
    # The score is a new first output. The tagger goes on reading the old ones.
    outputs = np.pad(network.output_weights, [(0, 2), (1, 0)])
    outputs[:, 0] = *network.output_weights[:, 0], 1, -1
    space_weights = np.pad(network.space_weights, [(0, 0), (1, 0)])
    tag_weights = np.pad(network.tag_weights, [(1, 0), (0, 0)])
    hidden = hidden.reshape(-1, hidden.shape[-1])
    return Network(embeddings, hidden, outputs, space_weights, tag_weights, network.tag_limits)


def rescaled(rows: np.ndarray, weights: np.ndarray, old_size: int, new_size: int) -> tuple[np.ndarray, np.ndarray]:
    """The same corrections for a table of another size. A row is the top bits of a hash, so rows split or merge."""
    if new_size >= old_size:
        factor = new_size // old_size
        return (rows[:, None] * factor + np.arange(factor)).ravel(), weights.repeat(factor, axis=0)
    merged_rows, places = np.unique(rows // (old_size // new_size), return_inverse=True)
    totals = np.zeros((len(merged_rows), *weights.shape[1:]), int)
    np.add.at(totals, places, weights)
    return merged_rows, totals.clip(-LARGEST_WEIGHT, LARGEST_WEIGHT).astype(np.int8)
