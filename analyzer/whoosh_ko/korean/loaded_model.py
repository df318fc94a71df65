"""Loads a model folder, once a process."""

import copy
import json
import threading
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

import daachorse
import marisa_trie
import numpy as np

from whoosh_ko.dictionaries import BUNDLED_MODEL

from ..support.fingerprints import check_fingerprint, folder_fingerprint
from .lexicon.dictionary_format import DictionaryEntry, variants_in
from .lexicon.hanja import HanjaReadings
from .lexicon.learned_words import LearnedWords, as_nouns
from .lexicon.nouns import Nouns
from .lexicon.verbs import Verbs
from .spacing.corrections import corrected
from .spacing.network import WEIGHTS, Network
from .spacing.spacer import Spacer

# Raise this with any change to the code or the lists that changes the terms of a text.
ANALYSIS_VERSION = 2
_ARRAY_FILES = [f"{name}.npy" for name in (*WEIGHTS, "pair_scores")]
_FILES = [*_ARRAY_FILES, "nouns.marisa", "verbs.marisa", "hanja.json", "compounds.daac", "compounds.txt"]


class LoadedModel:
    def __init__(self, folder: Path) -> None:
        def array(name: str) -> np.ndarray:
            return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r", allow_pickle=False))

        def trie(name: str) -> marisa_trie.BytesTrie:
            return marisa_trie.BytesTrie().frombytes((folder / f"{name}.marisa").read_bytes())

        check_fingerprint(folder, _FILES)
        self.network = Network(*(array(name) for name in WEIGHTS))
        self.spacer = Spacer(array("pair_scores"), self.network)
        self.nouns = Nouns(trie("nouns"))
        self.verbs = Verbs(trie("verbs"))
        hanja = HanjaReadings(json.loads((folder / "hanja.json").read_bytes()), self.nouns.level)
        self.read_hanja = lru_cache(maxsize=1 << 14)(hanja.read)
        automaton = (folder / "compounds.daac").read_bytes()
        self.compounds = daachorse.CharwiseDoubleArrayAhoCorasick.deserialize(automaton)
        self.folder, self.base = folder, self
        self.learned_words: LearnedWords | None = None
        self.variants: dict[str, tuple[str, ...]] = {}

    def with_learned(
        self, rows: np.ndarray, weights: np.ndarray, entries: Mapping[str, DictionaryEntry]
    ) -> LoadedModel:
        model = copy.copy(self)
        if len(rows):
            model.network = corrected(self.network, rows, weights)
            model.spacer = Spacer(self.spacer.pair_scores, model.network)
        model.variants = variants_in(entries)
        if entries := {word: entry for word, entry in entries.items() if entry.changes_terms}:
            model.nouns = self.nouns.with_learned(as_nouns(entries))
            model.learned_words = LearnedWords(entries)
        return model


@cache
def bundled_fingerprint() -> str:
    """Names the bundled model and the code that reads it."""
    return f"{ANALYSIS_VERSION}-{folder_fingerprint(BUNDLED_MODEL)}"


_loading = threading.Lock()
_loaded: list[LoadedModel] = []


def bundled_model() -> LoadedModel:
    if not _loaded:
        with _loading:
            if not _loaded:
                _loaded.append(LoadedModel(BUNDLED_MODEL))
    return _loaded[0]
