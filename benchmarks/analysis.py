"""Spacing, nouns, speed and footprint, beside MeCab-ko and Kiwi.

python benchmarks/analysis.py DATA [spacing] [nouns] [speed] [calls] [scan] [footprint]
"""

import random
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate
from pathlib import Path
from statistics import mean, median

import ahocorasick
from corpora import texts
from peers import KiwiTokenizer, MecabTokenizer, kiwi
from report import median_seconds, print_table
from whoosh.fields import Schema

from whoosh_ko import KoreanAnalyzer, KoreanParser, KoreanText, space
from whoosh_ko.demo.evaluate.datasets import noisy
from whoosh_ko.demo.evaluate.harness import without_syntax
from whoosh_ko.dictionaries import BUNDLED_MODEL
from whoosh_ko.korean.loaded_model import bundled_model

Rows = Iterator[list[str]]
ANALYZERS = {"whoosh-ko": KoreanAnalyzer(), "MeCab-ko": MecabTokenizer(), "Kiwi": KiwiTokenizer()}


def spacing_f1(right: str, found: str) -> float:
    wanted, got = (set(accumulate(map(len, line.split()[:-1]))) for line in (right, found))
    return 2 * len(wanted & got) / (len(wanted) + len(got)) if wanted or got else 1.0


def spacing(data: Path) -> Rows:
    files = {path.stem: path.read_text("utf-8").splitlines()[:1000] for path in sorted(data.glob("spacing/*.txt"))}
    spoilers = {
        "spaces removed": lambda line, _: line.replace(" ", ""),
        "noisy": noisy,
        "well spaced": lambda x, _: x,
    }

    def scores(spacer: Callable[[str], str], spoil: Callable[[str, random.Random], str]) -> list[float]:
        chance = random.Random(0)
        return [mean(spacing_f1(line, spacer(spoil(line, chance))) for line in lines) for lines in files.values()]

    for kind, spoil in spoilers.items():
        ours = scores(space, spoil)
        modes = [False] if kind == "spaces removed" else [False, True]
        theirs = max((scores(partial(kiwi().space, reset_whitespace=mode), spoil) for mode in modes), key=mean)
        yield [f"Spacing F1, {kind}", f"{mean(ours):.4f}", "", f"{mean(theirs):.4f}"]
        if kind == "spaces removed":
            for name, our, their in zip(files, ours, theirs, strict=True):
                yield [f"- {name}", f"{our:.4f}", "", f"{their:.4f}"]


def gold_nouns(data: Path) -> Iterator[tuple[str, set[tuple[int, int]]]]:
    for sentence in (data / "morphology/klue-dp-dev.tsv").read_text("utf-8").strip().split("\n\n"):
        text, spans = "", set()
        for word, morphemes in (row.split("\t") for row in sentence.split("\n")):
            end = 0
            for form, _, tag in (morpheme.rpartition("/") for morpheme in morphemes.split("+")):
                if form and (start := word.find(form, end)) >= 0:
                    end = start + len(form)
                    if tag in ("NNG", "NNP"):
                        spans.add((len(text) + start, len(text) + end))
            text += f"{word} "
        yield text.rstrip(), spans


def nouns(data: Path) -> Rows:
    """We stack a compound on its parts, and a phrase query gives our unstacked terms. The peers stack parts on it."""
    figures = []
    for analyzer in ANALYZERS.values():
        found, unstacked, leading = [], [], []
        for text, gold in gold_nouns(data):
            indexed, asked = (
                [(t.pos, (t.startchar, t.endchar)) for t in analyzer(text, positions=True, chars=True, mode=mode)]
                for mode in ("index", "query")
            )
            found += [span in {span for _, span in indexed} for span in gold]
            unstacked += [span in gold for span in dict(reversed(asked)).values()]
            leading += [span in gold for span in dict(reversed(indexed)).values()]
        figures.append([f"{mean(shares):.3f}" for shares in (found, unstacked, leading)])
    labels = ["Noun recall", "Noun precision", "Noun precision of the first term at each position"]
    yield from map(list, zip(labels, *figures, strict=True))


def analyse_all(name: str, inputs: list[str], mode: str) -> None:
    for text in inputs:
        deque(ANALYZERS[name](text, positions=True, chars=True, mode=mode), maxlen=0)


def race(inputs: list[str], mode: str, passes: int = 5) -> list[float]:
    """Seconds for each analyzer. Kiwi is timed on a tenth of the input."""
    rivals = {name: partial(analyse_all, name, inputs, mode) for name in ("whoosh-ko", "MeCab-ko")}
    tenth = inputs[::10]
    [kiwi_seconds] = median_seconds({"Kiwi": partial(analyse_all, "Kiwi", tenth, mode)}, 3).values()
    return [
        *median_seconds(rivals, passes).values(),
        kiwi_seconds * sum(map(len, inputs)) / sum(map(len, tenth)),
    ]


def speed(data: Path) -> Rows:
    for name in ANALYZERS:
        analyse_all(name, texts(data, "klue-nli"), "index")
    for label, name, passes in [
        ("first pass", "korquad", 1),
        ("median", "korquad", 7),
        ("median", "koblex", 5),
    ]:
        documents = texts(data, name)
        seconds = race(documents, "index", passes)
        cells = [f"{sum(map(len, documents)) / time / 1e6:.2f}" for time in seconds]
        cells[0] += f" ({seconds[1] / seconds[0]:.1f}x MeCab-ko)"
        yield [f"Analysis of {name}, {label}, M characters/s", *cells]
    sets = ("korquad", "parakqc", "klue-nli", "klue-sts")
    queries = [query for name in sets for query in texts(data, name, "queries") if 5 <= len(query) <= 30]
    titles = [title for path in sorted(data.glob("titles/measure/*.txt")) for title in _sampled_lines(path, 1000)]
    titles = [title for title in titles if 5 <= len(title) <= 30]
    for label, inputs, mode in [("Queries", queries, "query"), ("Titles", titles, "index")]:
        seconds = race(inputs, mode)
        cells = [f"{time / len(inputs) * 1e6:.0f}" for time in seconds]
        cells[0] += f" ({seconds[1] / seconds[0]:.2f}x MeCab-ko)"
        yield [f"{label} of 5 to 30 characters, µs each", *cells]


def calls(data: Path) -> Rows:
    chance = random.Random(0)
    documents = texts(data, "korquad")
    keywords = [" ".join(chance.sample(text.split(), chance.randint(1, 3))) for text in documents]
    keywords = list(map(without_syntax, keywords))
    sentences = [query.replace(" ", "") for query in texts(data, "korquad", "queries")[:2000]]
    for label, call, inputs in [
        ("`KoreanParser.parse`, one to three words", KoreanParser("body", Schema(body=KoreanText())).parse, keywords),
        ("`space()` on a question", space, sentences),
        ("`space()` on a paragraph", space, documents),
    ]:
        [seconds] = median_seconds({label: partial(call_for_each, call, inputs)}).values()
        yield [f"{label}, µs", f"{seconds / len(inputs) * 1e6:.0f}", "", ""]


def call_for_each(call: Callable[[str], object], inputs: list[str]) -> None:
    deque(map(call, inputs), maxlen=0)


def _sampled_lines(path: Path, most: int) -> list[str]:
    lines = path.read_text("utf-8").splitlines()
    return random.Random(0).sample(lines, min(most, len(lines)))


def scan(data: Path) -> Rows:
    patterns = (BUNDLED_MODEL / "compounds.txt").read_text("utf-8").split()
    rival = ahocorasick.Automaton(ahocorasick.STORE_INTS)
    for pattern in patterns:
        rival.add_word(pattern)
    rival.make_automaton()
    ours = bundled_model().compounds
    documents = [text.replace(" ", "") for text in texts(data, "korquad")]
    our, their = median_seconds(
        {
            "ours": lambda: sum(len(ours.find_overlapping(text)) for text in documents),
            "theirs": lambda: sum(len(list(rival.iter(text))) for text in documents),
        },
        passes=9,
    ).values()
    megabytes = sum(len(text.encode()) for text in documents) / 1e6
    cell = f"{megabytes / our:.0f} ({their / our:.1f}x pyahocorasick's {megabytes / their:.0f})"
    yield [f"Compound scan, {len(patterns):,} patterns, MB/s", cell, "", ""]


_START_UP = """
import time
start = time.perf_counter()
{}
seconds = time.perf_counter() - start
for line in open({!r}, encoding="utf-8"):
    for _ in analyse(line): pass
print(seconds, *[line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")])
"""
_FIRST_TOKEN = [
    "import whoosh_ko; analyse = whoosh_ko.KoreanAnalyzer(); next(analyse('정보 검색'))",
    "import mecab_ko; analyse = mecab_ko.Tagger().parse; analyse('정보 검색')",
    "import kiwipiepy; analyse = kiwipiepy.Kiwi(num_workers=1).tokenize; analyse('정보 검색')",
]


def footprint(data: Path) -> Rows:
    def run(code: str) -> list[float]:
        program = _START_UP.format(code, str(data / "retrieval/korquad/corpus.jsonl"))
        return list(map(float, subprocess.check_output([sys.executable, "-c", program]).split()))

    results = [[run(code) for _ in range(3)] for code in _FIRST_TOKEN]
    yield ["Import to first token, s", *(f"{median(seconds for seconds, _ in runs):.2f}" for runs in results)]
    yield [
        "Peak memory over korquad, MB",
        *(f"{max(peak for _, peak in runs) / 1000:.0f}" for runs in results),
    ]
    with tempfile.TemporaryDirectory() as folder:
        project = str(Path(__file__).parent.parent)
        subprocess.run([sys.executable, "-m", "build", "-o", folder, project], check=True, capture_output=True)
        yield ["Wheel, MB", f"{next(Path(folder).glob('*.whl')).stat().st_size / 1e6:.1f}", "", ""]


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    parts = {part.__name__: part for part in (speed, calls, scan, spacing, nouns, footprint)}
    rows = (row for name in sys.argv[2:] or parts for row in parts[name](Path(sys.argv[1])))
    print_table(["Figure", *ANALYZERS], rows)
