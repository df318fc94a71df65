"""Indexing and query speed, beside MeCab-ko in Whoosh and Nori in Lucene.

python benchmarks/indexing.py DATA [PARAGRAPHS...] [titles]
"""

import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from corpora import paragraphs, texts, titles
from peers import MecabTokenizer, lucene_command, mecab
from report import print_table
from whoosh import index
from whoosh.fields import ID, TEXT, Schema
from whoosh.qparser import AndGroup, OrGroup, QueryParser

from whoosh_ko import BulkWriter, KoreanParser, KoreanText
from whoosh_ko.demo.evaluate.harness import without_syntax

# Each engine first answers `WARMING` other queries. NoriPeer.java has the same number.
WARMING, QUESTIONS, KEYWORD_QUERIES = 1500, 300, 500
# Whoosh's own matchers gain nothing from warming, and are slow.
STOCK_WARMING, STOCK_QUESTIONS = 20, 100
# Above this size the stock writer would need twenty minutes, and one pass of indexing is steady enough.
LARGE = 100_000
TITLES = 500_000


class Built(NamedTuple):
    seconds: float
    megabytes: float
    peak_megabytes: float


def build(folder: Path, source: Path, engine: str) -> Built:
    field = TEXT(MecabTokenizer()) if engine == "mecab" else KoreanText()
    list(field.process_text("정보 검색"))
    folder.mkdir()
    target = index.create_in(folder, Schema(id=ID(stored=True), body=field))
    start = time.perf_counter()
    with (
        BulkWriter(target) if engine == "bulk" else target.writer() as writer,
        source.open(encoding="utf-8") as lines,
    ):
        for number, line in enumerate(lines):
            writer.add_document(id=str(number), body=line[:-1])
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return Built(time.perf_counter() - start, megabytes(folder), int(peak[1]) / 1000)


def megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.iterdir()) / 1e6


def built_in_new_process(folder: Path, source: Path, engine: str) -> Built:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(build, folder, source, engine).result()


def milliseconds_a_query(folder: Path, parser: type, group: type, warming: list[str], queries: list[str]) -> float:
    """Each query is asked once, and each hit's id is read."""
    with index.open_dir(folder).searcher() as searcher:
        parse = parser("body", searcher.schema, group=group).parse
        for some in (warming, queries):
            start = time.perf_counter()
            for query in some:
                for hit in searcher.search(parse(query), limit=10):
                    hit["id"]
        return (time.perf_counter() - start) / len(queries) * 1000


def keyword_queries(lines: list[str]) -> list[str]:
    """One to three nouns of a paragraph, as MeCab-ko cuts them. Those for warming come first."""
    chance, wanted = random.Random(0), WARMING + KEYWORD_QUERIES
    nouns = (
        re.findall(r"^([가-힣]{2,})\tNN[GP]", mecab().parse(line), re.M) for line in chance.sample(lines, 2 * wanted)
    )
    queries = (" ".join(chance.sample(words, min(len(words), chance.randint(1, 3)))) for words in nouns if words)
    return list(islice(queries, wanted))


def write_lines(path: Path, lines: list[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return path


def compare(label: str, ours: float, mecab: float | None, nori: float | None) -> list[str]:
    """A ratio above 1 means that ours is faster or smaller."""
    return [
        label,
        f"{ours:.3g}",
        *("" if peer is None else f"{peer:.3g} ({peer / ours:.2f}x)" for peer in (mecab, nori)),
    ]


def measure(data: Path, lines: list[str], scratch: Path) -> Iterator[list[str]]:
    source, is_large = write_lines(scratch / "lines.txt", lines), len(lines) > LARGE
    questions = random.Random(0).sample(texts(data, "korquad", "queries"), WARMING + QUESTIONS)
    questions, keywords = list(map(without_syntax, questions)), keyword_queries(lines)
    passes = 3 if len(lines) < LARGE else 1

    ours = sorted(built_in_new_process(scratch / f"bulk{run}", source, "bulk") for run in range(passes))[passes // 2]
    peer = None if is_large else built_in_new_process(scratch / "mecab", source, "mecab")
    files = source, write_lines(scratch / "questions.txt", questions), write_lines(scratch / "keywords.txt", keywords)
    nori = list(
        map(float, subprocess.check_output(lucene_command("time", *map(str, [scratch / "nori", *files]))).split())
    )
    yield compare("Indexing on one core, s", ours.seconds, peer and peer.seconds, nori[0])
    for label, group, queries, nori_seconds in [
        ("Questions", OrGroup, questions, nori[1]),
        ("Keywords", AndGroup, keywords, nori[2]),
    ]:
        warming, timed = queries[:WARMING], queries[WARMING:]
        our_time = median(
            milliseconds_a_query(scratch / "bulk0", KoreanParser, group, warming, timed) for _ in range(3)
        )
        for_stock = warming[:STOCK_WARMING], timed[:STOCK_QUESTIONS] if group is OrGroup else timed
        peer_time = peer and milliseconds_a_query(scratch / "mecab", QueryParser, group, *for_stock)
        yield compare(f"{label}, ms each", our_time, peer_time, nori_seconds / len(timed) * 1000)
    yield compare("Index, MB", ours.megabytes, peer and peer.megabytes, megabytes(scratch / "nori"))
    yield compare("Peak memory while indexing, MB", ours.peak_megabytes, peer and peer.peak_megabytes, None)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    data = Path(sys.argv[1])
    for size in sys.argv[2:] or ["5000", "100000", "1000000", "titles"]:
        lines = titles(data, TITLES) if size == "titles" else paragraphs(data, int(size))
        with TemporaryDirectory() as scratch:
            rows = measure(data, [" ".join(line.split()) for line in lines], Path(scratch))
            print_table([size, "whoosh-ko", "MeCab-ko in Whoosh", "Nori in Lucene"], rows)
