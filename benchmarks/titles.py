"""Keyword search over titles, beside MeCab-ko.

python benchmarks/titles.py DATA [ours] [plain] [mecab] [look_alikes]
"""

import lzma
import random
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from peers import MecabTokenizer
from report import print_table
from whoosh.fields import TEXT, FieldType
from whoosh.qparser import QueryParser

from whoosh_ko import KoreanAnalyzer, KoreanParser, KoreanText
from whoosh_ko.korean.text.hangul import SYLLABLE, SYLLABLES
from whoosh_ko.readers import Document
from whoosh_ko.store import BODY, searcher_over

Rows = Iterator[list[str]]
Find = Callable[[str], set[int]]
FILES = ["menu-items", "drink-products", "place-names", "bill-titles", "electronics"]
WORDS, PASTED, PAIRS = 300, 500, 1000
_SPACE_BETWEEN_SYLLABLES = re.compile(f"(?<={SYLLABLE}) +(?={SYLLABLE})")
_HANJA = re.compile("[\u3400-\u9fff\uf900-\ufaff]+")


class Engine(NamedTuple):
    name: str
    field: FieldType
    parser: type


OURS = Engine("whoosh-ko", KoreanText(), KoreanParser)
PLAIN = Engine("`KoreanAnalyzer`, stock parser", TEXT(KoreanAnalyzer()), QueryParser)
MECAB = Engine("MeCab-ko, stock parser", TEXT(MecabTokenizer()), QueryParser)


@contextmanager
def finder(texts: list[str], engine: Engine) -> Iterator[Find]:
    with searcher_over(
        [Document(str(number), "", text) for number, text in enumerate(texts)], engine.field
    ) as searcher:
        parse = engine.parser(BODY, searcher.schema).parse
        yield lambda query: set(searcher.docs_for_query(parse(query)))


@cache
def lexicon(data: Path, name: str) -> list[list[str]]:
    text = lzma.decompress((data / "lexicon" / f"{name}.tsv.xz").read_bytes()).decode()
    return [line.split("\t") for line in text.splitlines()[1:]]


def asked_words(data: Path, titles: list[str]) -> list[str]:
    """Dictionary nouns that stand whole in three or more titles."""
    nouns = {row[0] for row in lexicon(data, "nouns-nikl")}
    counts = Counter(word for title in titles for word in set(SYLLABLES.findall(title)))
    words = sorted(word for word, count in counts.items() if count >= 3 and len(word) > 1 and word in nouns)
    return random.Random(0).sample(words, min(WORDS, len(words)))


def is_stray(word: str, title: str) -> bool:
    """Whether its letters lie only across a space, and not as whole words."""
    as_whole_words = f"(?<!{SYLLABLE}){' *'.join(word)}(?!{SYLLABLE})"
    return word not in title and word in title.replace(" ", "") and not re.search(as_whole_words, title)


def figures(data: Path, name: str, engine: Engine) -> dict[str, float]:
    titles = (data / "titles/measure" / f"{name}.txt").read_text("utf-8").splitlines()
    written = [set(SYLLABLES.findall(title)) for title in titles]
    ends, joined, strays = [], [], []
    without_spaces = [_SPACE_BETWEEN_SYLLABLES.sub("", title) for title in titles]
    with finder(titles, engine) as find, finder(without_spaces, engine) as find_joined:
        for word in asked_words(data, titles):
            holders = [number for number, title in enumerate(titles) if word in title]
            at_end = {n for n in holders if any(other != word and other.endswith(word) for other in written[n])}
            whole, found_joined = {n for n in holders if word in written[n]}, find_joined(word)
            if at_end:
                ends.append(len(at_end & find(word)) / len(at_end))
            joined.append(len(whole & found_joined) / len(whole))
            strays.append(fmean([is_stray(word, titles[number]) for number in found_joined] or [0]))
        pasted = [number in find(titles[number]) for number in random.Random(0).sample(range(len(titles)), PASTED)]
    return {"Word ends": fmean(ends), "Joined": fmean(joined), "Stray": fmean(strays), "Pasted": fmean(pasted)}


def title_rows(data: Path, engine: Engine) -> Rows:
    by_file = [figures(data, name, engine) for name in FILES]
    for measure in by_file[0]:
        values = [one[measure] for one in by_file]
        yield [f"{measure}: {engine.name}", *(f"{value:.4f}" for value in [*values, fmean(values)])]


def ours(data: Path) -> Rows:
    return title_rows(data, OURS)


def plain(data: Path) -> Rows:
    return title_rows(data, PLAIN)


def mecab(data: Path) -> Rows:
    return title_rows(data, MECAB)


def look_alike_pairs(data: Path) -> list[tuple[str, str]]:
    """A noun of two syllables, and a longer one that holds its syllables but none of its origins."""
    origins: dict[str, list[str]] = {}
    for word, part_of_speech, origin, *_ in lexicon(data, "krdict"):
        if part_of_speech == "명사" and SYLLABLES.fullmatch(word):
            origins.setdefault(word, []).append(origin)
    origins = {word: own for word, own in origins.items() if all(map(_HANJA.fullmatch, own))}
    pairs = {
        (short, long)
        for long in origins
        for short in (long[start : start + 2] for start in range(len(long) - 1))
        if len(long) > 2 and short in origins
        if not any(origin in whole for origin in origins[short] for whole in origins[long])
    }
    return random.Random(0).sample(sorted(pairs), PAIRS)


def look_alikes(data: Path) -> Rows:
    pairs = look_alike_pairs(data)
    for engine in (OURS, MECAB):
        with finder([long for _, long in pairs], engine) as find:
            share = fmean(number in find(short) for number, (short, _) in enumerate(pairs))
        yield [f"Look-alikes: {engine.name}", *[""] * len(FILES), f"{share:.4f}"]


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    parts = {part.__name__: part for part in (ours, plain, mecab, look_alikes)}
    print_table(["", *FILES, "mean"], (row for name in sys.argv[2:] or parts for row in parts[name](Path(sys.argv[1]))))
