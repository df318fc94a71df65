"""Writes the files of the bundled concept space."""

from pathlib import Path

import numpy as np

from whoosh_ko.concepts.bundled import FORMAT, HOMOGRAPHS_FILE, HOMOGRAPHS_KIND, SPACE_FILE, SPACE_KIND
from whoosh_ko.concepts.space import quantised, unit
from whoosh_ko.support.archive import write_archive

from .corpus import Corpus, Inventory

# Coarser numbers compress to half the size, which keeps both files under 12 MB.
_COARSENESS = 10


def write_space(out: Path, corpus: Corpus, inventory: Inventory, fitted_rows: np.ndarray, centres: np.ndarray) -> None:
    words = inventory.makeup[inventory.words] @ fitted_rows
    codes, steps = quantised(unit(words), np.int8)
    piece_codes, piece_steps = quantised(fitted_rows[len(inventory.words) :], np.int8)
    facts = {"terms": "\t".join(corpus.terms[term] for term in inventory.words), "pieces": " ".join(inventory.pieces)}
    arrays = {
        "text_counts": corpus.line_counts[inventory.words].astype(np.int32),
        "codes": codes,
        "steps": steps,
        "weights": np.linalg.norm(words, axis=1),
        "centres": centres,
        "piece_codes": piece_codes,
        "piece_steps": piece_steps,
    }
    (out / SPACE_FILE).write_bytes(write_archive(SPACE_KIND, FORMAT, facts, arrays))


def write_homographs(out: Path, entries: dict[str, np.ndarray]) -> None:
    codes, steps = quantised(np.vstack(list(entries.values())), np.int8)
    facts = {"entry_counts": {word: len(vectors) for word, vectors in entries.items()}}
    arrays = {"codes": np.rint(codes / _COARSENESS).astype(np.int8), "steps": steps * _COARSENESS}
    (out / HOMOGRAPHS_FILE).write_bytes(write_archive(HOMOGRAPHS_KIND, FORMAT, facts, arrays, is_compressed=True))
