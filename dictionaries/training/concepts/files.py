"""Writes the files of the bundled concept space."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from whoosh_ko.concepts.bundled import FORMAT, HOMOGRAPHS_FILE, HOMOGRAPHS_KIND, SPACE_FILE, SPACE_KIND
from whoosh_ko.concepts.space import quantised, unit
from whoosh_ko.korean.text.hangul import SYLLABLES
from whoosh_ko.support.archive import write_archive

from ..lexicon_files import HANJA, rows
from .corpus import Corpus, Inventory

_NOUNS = ("명사", "의존 명사")
# A Hanja that few words have says less.
_IMAGINED_WORDS = 3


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


def write_homographs(out: Path, lexicon: Path, corpus: Corpus, inventory: Inventory, fitted_rows: np.ndarray) -> None:
    entries = defaultdict(list)
    for word, part_of_speech, origin, *_ in rows(lexicon, "krdict"):
        if part_of_speech in _NOUNS and SYLLABLES.fullmatch(word):
            entries[word].append("".join(HANJA.findall(origin.split("/")[0])))
    origins = {word: own for word, own in entries.items() if len(own) > 1}
    wanted = {letter for own in origins.values() for origin in own for letter in origin}
    number_of, holders = {term: number for number, term in enumerate(corpus.terms)}, defaultdict(list)
    for word, (origin, *others) in entries.items():
        for letter in wanted.intersection(origin) if word in number_of and not others else ():
            holders[letter].append(number_of[word])
    hanja = sorted(holders)
    means = [
        unit(inventory.makeup[holders[letter]] @ fitted_rows).sum(axis=0) / (len(holders[letter]) + _IMAGINED_WORDS)
        for letter in hanja
    ]
    codes, steps = quantised(np.array(means), np.int8)
    facts = {"origins": origins, "hanja": "".join(hanja)}
    (out / HOMOGRAPHS_FILE).write_bytes(write_archive(HOMOGRAPHS_KIND, FORMAT, facts, {"codes": codes, "steps": steps}))
