"""What it costs to keep an index: small commits, merges, opening, and the command line on a large one.

python benchmarks/upkeep.py DATA [commits] [optimizing] [opening] [commands]
"""

import json
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

from corpora import paragraphs
from indexing import WARMING, keyword_queries, milliseconds_a_query
from report import print_table
from search_box import seconds_of
from whoosh import index
from whoosh.fields import ID, Schema
from whoosh.qparser import AndGroup
from whoosh.searching import Searcher

from whoosh_ko import BulkWriter, KoreanParser, KoreanText
from whoosh_ko.store import BODY, open_searcher

Rows = Iterator[list[str]]
PARAGRAPHS, UPDATES = 100_000, 300


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def built(folder: Path, lines: list[str], **options: float) -> index.Index:
    folder.mkdir()
    target = index.create_in(folder, Schema(id=ID(stored=True, unique=True), body=KoreanText(stored=True)))
    with BulkWriter(target, **options) as writer:
        for number, line in enumerate(lines):
            writer.add_document(id=str(number), body=line)
    return target


def commits(data: Path, scratch: Path) -> Rows:
    """Each commit replaces one document."""
    lines = paragraphs(data, PARAGRAPHS + UPDATES)
    built(scratch / "ours", lines[:PARAGRAPHS])
    shutil.copytree(scratch / "ours", scratch / "stock")
    for name, make_writer in [("ours", BulkWriter), ("stock", index.FileIndex.writer)]:
        target, times = index.open_dir(scratch / name), []
        for number, line in enumerate(lines[PARAGRAPHS:]):
            start = time.perf_counter()
            with make_writer(target) as writer:
                writer.update_document(id=str(number * 97), body=line)
            times.append(1000 * (time.perf_counter() - start))
        figures = f"mean {fmean(times):.1f}, median {median(times):.1f}, slowest {max(times):.0f}"
        yield [f"A commit of one document, {name}, ms", figures]
    queries = keyword_queries(lines)
    built(scratch / "anew", lines[UPDATES:])
    after, anew = (
        median(
            milliseconds_a_query(scratch / name, KoreanParser, AndGroup, queries[:WARMING], queries[WARMING:])
            for _ in range(3)
        )
        for name in ("ours", "anew")
    )
    yield [f"Keywords after {UPDATES} of them, against a new index", f"{after / anew:.2f}x the time"]


def optimizing(data: Path, scratch: Path) -> Rows:
    lines = paragraphs(data, PARAGRAPHS)
    indexing = seconds(lambda: built(scratch / "index", lines, limitmb=64))
    target = index.open_dir(scratch / "index")
    with target.reader() as reader:
        segments = len(reader.leaf_readers())
    merging = seconds(lambda: BulkWriter(target).commit(optimize=True))
    yield [f"Optimising {segments} segments", f"{merging:.1f} s, {merging / indexing:.2f} of indexing's time"]


def write_corpus(path: Path, lines: list[str]) -> Path:
    path.write_text("".join(json.dumps({"text": line}, ensure_ascii=False) + "\n" for line in lines), "utf-8")
    return path


def opening(data: Path, scratch: Path) -> Rows:
    lines = paragraphs(data, PARAGRAPHS)
    corpus, queries = write_corpus(scratch / "corpus.jsonl", lines), keyword_queries(lines)[-200:]
    for options in ([], ["--concepts"]):
        folder = scratch / f"index{len(options)}"
        seconds_of("index", folder, corpus, *options)
        target = index.open_dir(folder)
        for label, opened in [
            ("`ix.searcher()`", target.searcher),
            ("`open_searcher`", partial(open_searcher, folder)),
        ]:
            times = [1000 * seconds(partial(ask_once, opened, query)) for query in queries]
            yield [f"{label} and one keyword query{' with concepts' if options else ''}, ms", f"{median(times):.1f}"]


def ask_once(opened: Callable[[], Searcher], query: str) -> None:
    with opened() as searcher:
        for hit in searcher.search(KoreanParser(BODY, searcher.schema).parse(query)):
            hit["id"]


def commands(data: Path, scratch: Path) -> Rows:
    corpus = write_corpus(scratch / "corpus.jsonl", paragraphs(data, PARAGRAPHS))
    one, two = (seconds_of("index", scratch / f"jobs{jobs}", corpus, "--jobs", jobs) for jobs in (1, 2))
    yield ["`index --jobs 2` against `--jobs 1`", f"{one / two:.1f}x"]
    corpus = write_corpus(scratch / "corpus.jsonl", paragraphs(data, 10 * PARAGRAPHS))
    seconds_of("index", scratch / "large", corpus, "--jobs", 2)
    for label, query in [("a known word", "정보검색"), ("an unknown word", "정보껌섹")]:
        whole = median(seconds_of("search", scratch / "large", query) for _ in range(5))
        yield [f"`whoosh-ko search` on {10 * PARAGRAPHS:,} with {label}, s", f"{whole:.2f}"]


def rows_of(part: Callable[[Path, Path], Rows], data: Path) -> Rows:
    with TemporaryDirectory() as scratch:
        yield from part(data, Path(scratch))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    parts = {part.__name__: part for part in (commits, optimizing, opening, commands)}
    print_table(["", ""], (row for name in sys.argv[2:] or parts for row in rows_of(parts[name], Path(sys.argv[1]))))
