"""Completion, suggestions, the page under load, and nightly runs of `index`.

python benchmarks/search_box.py DATA [typing] [page] [broad] [updates]
"""

import json
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from urllib.parse import SplitResult, urlencode, urlsplit

import numpy as np
from corpora import paragraphs
from report import print_table
from whoosh.fields import TEXT
from whoosh.spelling import ReaderCorrector

from whoosh_ko import KoreanAnalyzer, KoreanSearch
from whoosh_ko.demo.page.app import create_app
from whoosh_ko.korean.loaded_model import bundled_model
from whoosh_ko.korean.text import hangul, jamo
from whoosh_ko.readers.document import Document
from whoosh_ko.store import searcher_over
from whoosh_ko.store.folder import open_searcher
from whoosh_ko.store.schema import BODY

Rows = Iterator[list[str]]
COMMAND = [sys.executable, "-c", "from whoosh_ko.demo.cli import main; main()"]
PARAGRAPHS, FILES, NOUNS, CLIENTS, SECONDS = 100_000, 10_000, 1000, 8, 30
# A fast typist's time between two keys.
PAUSE = 0.2
CALLS = ("search", "complete")
BROAD_QUERIES = [
    *["*", "3 * 5", "?*", "*다", "[가 TO 힣]", "id:*", "NOT x", '"수 등"~999', "정보 검색"],
    " OR ".join(f"{syllable}*" for syllable in "가이사정수다기지대인"),
    " OR ".join("*" + "?" * length for length in range(10, 20)),
    *["ㅈㅂㄱㅅ", "ㅇㅈㅅㄱ OR ㅈㅇㄱㅅ", " ".join(a + b for a in "ㅇㅈㅅㄱ" for b in "ㅇㅈㅅㄱㅂ")],
]


def seconds_of(*arguments: object) -> float:
    start = time.perf_counter()
    subprocess.run([*COMMAND, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


@contextmanager
def large_index(data: Path, *options: str) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        source = Path(folder, "corpus.jsonl")
        source.write_text("".join(json.dumps({"text": text}) + "\n" for text in paragraphs(data, PARAGRAPHS)), "ascii")
        seconds_of("index", Path(folder, "index"), source, *options)
        yield Path(folder, "index")


def indexed_nouns(folder: Path, chance: random.Random) -> tuple[list[str], set[str]]:
    """A sample of the lexicon's nouns of three or more syllables that the index has, and all its terms."""
    with open_searcher(folder) as searcher:
        terms = set(searcher.field_terms(BODY))
    nouns = sorted(term for term in terms if len(term) >= 3 and bundled_model().nouns.level(term) >= 0)
    return chance.sample(nouns, NOUNS), terms


def with_typo(word: str, terms: set[str], chance: random.Random) -> str:
    """Changes one initial, vowel or final to any other. A result that the index has is no typo."""
    while True:
        place = chance.randrange(len(word))
        sizes = len(hangul.INITIALS), len(hangul.VOWELS), len(hangul.FINALS) + 1
        parts, changed = list(np.unravel_index(ord(word[place]) - ord("가"), sizes)), chance.randrange(3)
        parts[changed] = chance.randrange(sizes[changed])
        if (
            typo := word[:place] + chr(ord("가") + np.ravel_multi_index(parts, sizes)) + word[place + 1 :]
        ) not in terms:
            return typo


def timed(work: Callable[[str], object], texts: list[str]) -> tuple[list, str]:
    results, times = [], []
    for text in texts:
        start = time.perf_counter()
        results.append(work(text))
        times.append(1000 * (time.perf_counter() - start))
    return results, f"{fmean(times):.2f} ms, and {np.quantile(times, 0.99):.1f} ms at the 99th percentile"


def typing(data: Path) -> Rows:
    chance = random.Random(0)
    with large_index(data) as folder, open_searcher(folder) as searcher:
        nouns, terms = indexed_nouns(folder, chance)
        typos = [with_typo(noun, terms, chance) for noun in nouns]
        box, start = KoreanSearch(searcher, BODY), time.perf_counter()
        box.prepare()
        yield ["Reading the index's words, once", f"{time.perf_counter() - start:.2f} s"]
        keys = [jamo.typed_in_latin(noun) for noun in nouns]
        keystrokes = [jamo.typed_in_korean(word[:count]) for word in keys for count in range(1, len(word) + 1)]
        yield ["Completion at each keystroke", timed(box.complete, keystrokes)[1]]
        yield ["초성 search", timed(box.search, list(map(jamo.initials, nouns[:200])))[1]]
        yield ["Search in the wrong keyboard mode", timed(box.search, keys[:200])[1]]
        documents = [Document("", "", text) for text in paragraphs(data, PARAGRAPHS)]
        with searcher_over(documents, TEXT(KoreanAnalyzer()), limitmb=4096) as plain:
            # At its best and fastest: one segment, and one syllable's distance.
            rivals = {
                "whoosh-ko": box.suggest,
                "Whoosh's corrector": partial(
                    ReaderCorrector(plain.reader(), BODY, plain.schema[BODY]).suggest, maxdist=1
                ),
            }
            results = {name: timed(suggest, typos) for name, suggest in rivals.items()}
        for name, (found, speed) in results.items():
            share = fmean(words[:1] == [noun] for words, noun in zip(found, nouns, strict=True))
            yield [f"The first suggestion is right: {name}", f"{share:.3f}, in {speed}"]
        yield ["`whoosh-ko search` with a typo, whole process", f"{seconds_of('search', folder, typos[0]):.2f} s"]


def page(data: Path) -> Rows:
    with (
        large_index(data, "--concepts") as folder,
        subprocess.Popen([*COMMAND, "serve", folder, "--port", "0"], stdout=subprocess.PIPE, text=True) as server,
    ):
        address = urlsplit(server.stdout.readline().split()[2])
        nouns, _ = indexed_nouns(folder, random.Random(0))
        for pause in (0, PAUSE):
            with ThreadPoolExecutor(CLIENTS) as pool:
                answers = pool.map(partial(client, address, nouns, pause), range(CLIENTS))
                statuses, calls, waits = np.concatenate(list(answers)).T
            medians = (f"{name} {1000 * np.median(waits[calls == call]):.0f} ms" for call, name in enumerate(CALLS))
            figures = f"{len(waits):,} requests, {np.sum(statuses != 200)} errors, median waits: {', '.join(medians)}"
            yield [f"{CLIENTS} clients for {SECONDS} s, with concepts, pausing {pause} s", figures]
        server.terminate()


def client(address: SplitResult, nouns: list[str], pause: float, seed: int) -> list[tuple[int, int, float]]:
    """Each request's status, call and seconds."""
    chance, connection, answers = random.Random(f"{seed} {pause}"), HTTPConnection(address.hostname, address.port), []
    end = time.monotonic() + SECONDS
    while (start := time.monotonic()) < end:
        noun, call = chance.choice(nouns), chance.randrange(len(CALLS))
        text = chance.choice([noun, noun[:2], f"{noun} {chance.choice(nouns)}", jamo.initials(noun)])
        connection.request("GET", f"/api/{CALLS[call]}?{urlencode({'q': text})}")
        with connection.getresponse() as response:
            response.read()
        answers.append((response.status, call, time.monotonic() - start))
        time.sleep(chance.uniform(0, 2 * pause))
    return answers


def broad(data: Path) -> Rows:
    """The slowest kinds of query that the limits allow, each on a newly opened index, with its snippets."""
    texts = paragraphs(data, 110_000)
    queries = [*BROAD_QUERIES, " ".join(texts[-20:]).replace("*", "")[:1000]]

    def seconds_of_query(folder: Path, text: str) -> float:
        client = create_app(folder).test_client()
        start = time.perf_counter()
        client.get("/api/search", query_string={"q": text})
        return time.perf_counter() - start

    def figures(folder: Path) -> str:
        seconds = {text: seconds_of_query(folder, text) for text in queries}
        slowest = max(seconds, key=seconds.__getitem__)
        return f"median {np.median(list(seconds.values())):.2f} s, slowest {seconds[slowest]:.2f} s ({slowest[:20]})"

    with large_index(data) as folder:
        yield [f"Broad queries on {PARAGRAPHS:,} paragraphs", figures(folder)]
    with TemporaryDirectory() as scratch:
        Path(scratch, "long.txt").write_text("\n\n".join(texts), "utf-8")
        seconds_of("index", Path(scratch, "index"), Path(scratch, "long.txt"))
        yield ["The same on one document of 50 MB", figures(Path(scratch, "index"))]


def updates(data: Path) -> Rows:
    texts = paragraphs(data, 10 * FILES)
    for count in (FILES, 10 * FILES):
        with TemporaryDirectory() as scratch:
            files = [Path(scratch, "files", str(number // 100), f"{number}.txt") for number in range(count)]
            for file, text in zip(files, texts, strict=False):
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(text, "utf-8")
            run = "index", Path(scratch, "index"), Path(scratch, "files")
            first, unchanged = seconds_of(*run), seconds_of(*run)
            files[0].write_text(texts[1], "utf-8")
            figures = (
                f"first run {first:.1f} s, nothing changed {unchanged:.2f} s, one changed {seconds_of(*run):.2f} s"
            )
            yield [f"`index` on {count:,} files", figures]


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    parts = {part.__name__: part for part in (typing, page, broad, updates)}
    print_table(["", ""], (row for name in sys.argv[2:] or parts for row in parts[name](Path(sys.argv[1]))))
