"""python -m whoosh_ko.dictionaries.training.lists LEXICON CORPUS OUT"""

import json
import lzma
from collections.abc import Mapping
from pathlib import Path

import click
import marisa_trie

from whoosh_ko.dictionaries import BUNDLED_MODEL
from whoosh_ko.korean.loaded_model import bundled_model
from whoosh_ko.support.fingerprints import write_fingerprint

from .part_list import PartList
from .reading_list import hanja_readings
from .variant_list import VariantList

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("lexicon", type=_FOLDER)
@click.argument("corpus", type=_FOLDER)
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
def main(lexicon: Path, corpus: Path, out: Path) -> None:
    """Build the word lists from the dictionaries in LEXICON and the .txt.xz files in CORPUS, and write them to OUT."""
    out.mkdir(parents=True, exist_ok=True)
    nouns = bundled_model().nouns
    _write(out / "parts.marisa", {word: built.pack() for word, built in PartList(lexicon, nouns).entries().items()})
    readings = hanja_readings(lexicon, json.loads((BUNDLED_MODEL / "hanja.json").read_bytes()), nouns)
    _write(out / "readings.marisa", {word: reading.encode() for word, reading in readings.items()})
    texts = (lzma.decompress(path.read_bytes()).decode() for path in sorted(corpus.glob("*.txt.xz")))
    variants = VariantList(lexicon, nouns).entries(texts)
    _write(out / "variants.marisa", {word: " ".join(own).encode() for word, own in variants.items()})
    write_fingerprint(out)


def _write(path: Path, entries: Mapping[str, bytes]) -> None:
    marisa_trie.BytesTrie(sorted(entries.items())).save(str(path))


if __name__ == "__main__":
    main()
