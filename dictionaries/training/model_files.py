"""Writes the files of a model folder."""

import json
from collections.abc import Mapping
from pathlib import Path

import daachorse
import marisa_trie
import numpy as np

from whoosh_ko.korean.lexicon.nouns import Noun
from whoosh_ko.korean.spacing.network import WEIGHTS, Network


def write_network(folder: Path, network: Network, pair_scores: np.ndarray) -> None:
    arrays = {name: getattr(network, name) for name in WEIGHTS}
    for name, array in {**arrays, "pair_scores": pair_scores}.items():
        np.save(folder / f"{name}.npy", array, allow_pickle=False)


def write_nouns(folder: Path, nouns: Mapping[str, Noun]) -> None:
    marisa_trie.BytesTrie((word, noun.pack()) for word, noun in nouns.items()).save(str(folder / "nouns.marisa"))


def write_verbs(folder: Path, verbs: Mapping[str, Mapping[str, float]]) -> None:
    values = (" ".join(f"{word} {weight:.1f}" for word, weight in weights.items()) for weights in verbs.values())
    marisa_trie.BytesTrie(zip(verbs, map(str.encode, values), strict=True)).save(str(folder / "verbs.marisa"))


def write_compounds(folder: Path, compounds: list[str], sample: list[str]) -> None:
    """The sample text lets the automaton keep its busiest states close together."""
    (folder / "compounds.txt").write_bytes("".join(f"{word}\n" for word in compounds).encode())
    automaton = daachorse.CharwiseDoubleArrayAhoCorasick(compounds, corpus=sample)
    (folder / "compounds.daac").write_bytes(automaton.serialize())


def write_hanja(folder: Path, readings: Mapping[str, str]) -> None:
    (folder / "hanja.json").write_bytes(json.dumps(readings, ensure_ascii=False, indent=0).encode())
