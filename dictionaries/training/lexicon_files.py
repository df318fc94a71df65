"""Reads the public dictionaries that the word lists are made from."""

import lzma
import re
from collections import defaultdict
from pathlib import Path

from whoosh_ko.korean.text.hangul import SYLLABLES

HANJA = re.compile("[\u3400-\u9fff\uf900-\ufaff]+")


def rows(lexicon: Path, name: str) -> list[list[str]]:
    """The rows of a table, without its header."""
    text = lzma.decompress((lexicon / f"{name}.tsv.xz").read_bytes()).decode()
    return [line.split("\t") for line in text.splitlines()[1:]]


def hangul_words(lexicon: Path, name: str) -> set[str]:
    return {row[0] for row in rows(lexicon, name) if SYLLABLES.fullmatch(row[0])}


def noun_origins(lexicon: Path) -> dict[str, set[str]]:
    """Each noun of the basic dictionary as its origins spell it: 半바지 for 반바지. A native word spells itself."""
    origins = defaultdict(set)
    for word, part_of_speech, origin, *_ in rows(lexicon, "krdict"):
        if part_of_speech == "명사" and SYLLABLES.fullmatch(word):
            origins[word].update(origin.split("/") if origin else [word])
    return dict(origins)
