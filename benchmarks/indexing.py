"""Indexing and query speed, beside MeCab-ko in Whoosh and Nori in Lucene.

python benchmarks/indexing.py DATA [PARAGRAPHS...]
"""

import json
import random
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from corpora import paragraphs, texts
from peers import MecabTokenizer, lucene_command, mecab
from report import print_table
from whoosh import index
from whoosh.fields import ID, TEXT, Schema
from whoosh.qparser import AndGroup, OrGroup, QueryParser

from whoosh_ko import BulkWriter, KoreanParser, KoreanText
from whoosh_ko.demo.evaluate.harness import without_syntax

QUESTIONS, KEYWORD_QUERIES = 100, 500
# Above this size the stock writer would need half an hour for `KoreanText`, and one pass is steady enough.
LARGE = 100_000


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


def milliseconds_a_query(folder: Path, parser: type, group: type, queries: list[str]) -> float:
    """Each query is asked once, of a searcher that has just been opened."""
    with index.open_dir(folder).searcher() as searcher:
        parse = parser("body", searcher.schema, group=group).parse
        parse("정보 검색")
        start = time.perf_counter()
        for query in queries:
            searcher.search(parse(query), limit=10)
        return (time.perf_counter() - start) / len(queries) * 1000


def keyword_queries(lines: list[str]) -> list[str]:
    """One to three nouns of a paragraph, as MeCab-ko cuts them."""
    chance = random.Random(0)
    nouns = (
        re.findall(r"^([가-힣]{2,})\tNN[GP]", mecab().parse(line), re.M)
        for line in chance.sample(lines, KEYWORD_QUERIES)
    )
    return [" ".join(chance.sample(words, min(len(words), chance.randint(1, 3)))) for words in nouns if words]


def command_seconds(*arguments: object) -> float:
    start = time.perf_counter()
    subprocess.run([Path(sys.executable).with_name("whoosh-ko"), *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - start


def write_lines(path: Path, lines: list[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return path


def compare(label: str, ours: float, theirs: float, nori: float | None = None) -> list[str]:
    return [
        label,
        f"{ours:.3g}",
        f"{theirs:.3g}",
        f"{theirs / ours:.1f}x",
        "" if nori is None else f"{nori:.3g}",
    ]


def measure(data: Path, count: int, scratch: Path) -> Iterator[list[str]]:
    lines = [" ".join(line.split()) for line in paragraphs(data, count)]
    source = write_lines(scratch / "paragraphs.txt", lines)
    questions = list(map(without_syntax, random.Random(0).sample(texts(data, "korquad", "queries"), QUESTIONS)))
    keywords = keyword_queries(lines)
    passes = 1 if count > LARGE else 3

    def typical(work: Callable[[int], float]) -> float:
        return median(map(work, range(passes)))

    ours = sorted(built_in_new_process(scratch / f"bulk{run}", source, "bulk") for run in range(passes))[passes // 2]
    peer = built_in_new_process(scratch / "mecab", source, "mecab")
    files = (
        source,
        write_lines(scratch / "questions.txt", questions),
        write_lines(scratch / "keywords.txt", keywords),
    )
    nori = list(
        map(
            float,
            subprocess.check_output(lucene_command("time", *map(str, [scratch / "nori", *files]))).split(),
        )
    )
    yield compare("Indexing on one core, s", ours.seconds, peer.seconds, nori[0])
    if count <= LARGE:
        stock = built_in_new_process(scratch / "stock", source, "stock")
        yield compare("The same, against the stock writer with `KoreanText`", ours.seconds, stock.seconds)
    for label, group, queries, seconds in [
        ("Questions", OrGroup, questions, nori[1]),
        ("Keywords", AndGroup, keywords, nori[2]),
    ]:
        our_time = typical(
            lambda _, group=group, queries=queries: milliseconds_a_query(
                scratch / "bulk0", KoreanParser, group, queries
            )
        )
        peer_time = milliseconds_a_query(scratch / "mecab", QueryParser, group, queries)
        yield compare(f"{label}, ms each", our_time, peer_time, seconds / len(queries) * 1000)
    sizes = (
        f"{ours.megabytes:.0f}",
        f"{peer.megabytes:.0f}",
        f"{ours.megabytes / peer.megabytes:.1f}x the size",
    )
    yield ["Index, MB", *sizes, f"{megabytes(scratch / 'nori'):.0f}"]
    yield ["Peak memory, MB", f"{ours.peak_megabytes:.0f}", f"{peer.peak_megabytes:.0f}", "", ""]

    records = [json.dumps({"id": number, "text": line}, ensure_ascii=False) for number, line in enumerate(lines)]
    corpus = write_lines(scratch / "corpus.jsonl", records)
    one, two = (
        typical(lambda run, jobs=jobs: command_seconds("index", scratch / f"jobs{jobs}-{run}", corpus, "--jobs", jobs))
        for jobs in (1, 2)
    )
    yield compare("`index --jobs 2`, against `--jobs 1`, s", two, one)
    searching = median(command_seconds("search", scratch / "jobs2-0", question) for question in questions[:5])
    yield ["`whoosh-ko search`, whole process, s", f"{searching:.2f}", "", "", ""]


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for count in map(int, sys.argv[2:] or [5_000, 50_000, 500_000]):
        with TemporaryDirectory() as scratch:
            header = [f"{count:,} paragraphs", "whoosh-ko", "MeCab-ko in Whoosh", "Ratio", "Nori in Lucene"]
            print_table(header, measure(Path(sys.argv[1]), count, Path(scratch)))
