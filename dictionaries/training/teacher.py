"""Runs Kiwi over the corpus and keeps its morphemes, so that a second build can skip it."""

import lzma
import unicodedata
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

from kiwipiepy import Kiwi


class Morpheme(NamedTuple):
    start: int
    end: int
    tag: str
    form: str


def analyse_corpus(corpus: Path, cache: Path) -> list[Path]:
    """Returns a file of morphemes for each .txt or .txt.xz file in `corpus`."""
    sources = [*corpus.glob("*.txt"), *corpus.glob("*.txt.xz")]
    if not sources:
        raise FileNotFoundError(f"{corpus} holds no .txt or .txt.xz file")
    sources.sort(key=lambda source: source.stat().st_size, reverse=True)
    cache.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor() as pool:
        return sorted(pool.map(_analyse_file, sources, repeat(cache)))


def _analyse_file(source: Path, cache: Path) -> Path:
    target = cache / f"{source.name.split('.txt')[0]}.tsv"
    if target.exists() and target.stat().st_mtime > source.stat().st_mtime:
        return target
    kiwi = Kiwi(num_workers=1, load_multi_dict=False)
    content = lzma.decompress(source.read_bytes()) if source.suffix == ".xz" else source.read_bytes()
    text = unicodedata.normalize("NFKC", content.decode().replace("ㆍ", "·"))
    unfinished = target.with_suffix(".part")
    with unfinished.open("w", encoding="utf-8") as output:
        for line in filter(None, dict.fromkeys(" ".join(line.split()) for line in text.split("\n"))):
            tokens = (f"{token.start} {token.len} {token.tag} {token.form}" for token in kiwi.tokenize(line))
            print(line, *tokens, sep="\t", file=output)
    return unfinished.replace(target)


def read_morphemes(path: Path) -> Iterator[tuple[str, list[Morpheme]]]:
    with path.open(encoding="utf-8") as rows:
        for row in rows:
            line, *tokens = row.rstrip("\n").split("\t")
            fields = (token.split(" ", 3) for token in tokens if token)
            yield line, [Morpheme(int(at), int(at) + int(n), tag, form) for at, n, tag, form in fields]
