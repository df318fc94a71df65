"""What `learn` gains and costs.

python benchmarks/learning.py DATA BASES [spacing] [words] [ranking] [speed]

BASES keeps a model built without each domain. One that is missing is built, which needs the `train` extra.
"""

import lzma
import random
import shutil
import subprocess
import sys
import time
from collections import Counter, deque
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import marisa_trie
from analysis import spacing_f1
from corpora import paragraphs
from ranking import MOST_QUERIES, SETS
from report import median_seconds, print_table
from soynlp.noun import LRNounExtractor_v2

from whoosh_ko import KoreanAnalyzer, KoreanModel, KoreanText, learn, space
from whoosh_ko.analysis.chain import KoreanChain
from whoosh_ko.demo.evaluate.datasets import noisy, read_dataset
from whoosh_ko.demo.evaluate.harness import evaluate, korean_engine
from whoosh_ko.korean.text.tags import NOUN

Rows = Iterator[list[str]]
DOMAINS = {
    "court": ["constitutional-court"],
    "programming": [
        *["python-docs", "dotnet-docs", "powerbi-docs", "tensorflow-docs"],
        *["react-docs", "kubernetes-docs", "rust-book", "hf-course"],
    ],
    "novels": ["koconovel"],
}
REMOVED_NOUNS = 500


def documents(data: Path, domain: str) -> list[str]:
    texts = (lzma.decompress((data / f"train/{name}.txt.xz").read_bytes()).decode() for name in DOMAINS[domain])
    found = [document for text in texts for document in text.split("\n\n")]
    random.Random(0).shuffle(found)
    return found


def base_model(data: Path, bases: Path, domain: str) -> Path:
    if not (bases / domain / "fingerprint.txt").exists():
        with TemporaryDirectory() as corpus:
            for file in data.glob("train/*.txt.xz"):
                if file.name.removesuffix(".txt.xz") not in DOMAINS[domain]:
                    Path(corpus, file.name).symlink_to(file.resolve())
            module = "whoosh_ko.dictionaries.training"
            subprocess.run(
                [sys.executable, "-m", module, corpus, bases / domain, "--cache", bases / "cache"], check=True
            )
    return bases / domain


def unspaced_f1(lines: list[str], model: KoreanModel) -> float:
    return fmean(spacing_f1(line, space(line.replace(" ", ""), model=model)) for line in lines)


def spacing(data: Path, bases: Path) -> Rows:
    general = [path.read_text("utf-8").splitlines()[:1000] for path in sorted(data.glob("spacing/*.txt"))]
    fewer = []
    for domain in DOMAINS:
        chance, texts = random.Random(0), documents(data, domain)
        unseen, seen = texts[: len(texts) // 5], texts[len(texts) // 5 :]
        lines = chance.sample([line for text in unseen for line in text.split("\n") if line.strip()], 1500)
        base = KoreanModel.load(base_model(data, bases, domain))
        models = base, learn([noisy(text, chance) for text in seen], model=base).model
        before, after = (1 - unspaced_f1(lines, model) for model in models)
        fewer.append(1 - after / before)
        yield [f"Spacing errors, {domain}", f"{before:.4f}", f"{after:.4f} ({fewer[-1]:.0%} fewer)"]
        f1s = (fmean(unspaced_f1(file, model) for file in general) for model in models)
        yield ["- F1 on the general spacing sets", *(f"{f1:.4f}" for f1 in f1s)]
    yield ["Spacing errors, mean", "", f"{fmean(fewer):.0%} fewer"]


def without_nouns(model: Path, texts: list[str], folder: Path) -> set[str]:
    """Copies the model without some nouns that its analyzer finds ten times or more."""
    blocks = (words for text in texts for words in KoreanChain(KoreanAnalyzer(model=model)).blocks(text))
    counts = Counter(term for words in blocks for term, tag in zip(words.terms, words.tags, strict=True) if tag == NOUN)
    shutil.copytree(model, folder)
    nouns = marisa_trie.BytesTrie().load(str(folder / "nouns.marisa"))
    common = sorted(term for term, count in counts.items() if count >= 10 and term in nouns)
    removed = set(random.Random(0).sample(common, REMOVED_NOUNS))
    marisa_trie.BytesTrie(item for item in nouns.items() if item[0] not in removed).save(str(folder / "nouns.marisa"))
    return removed


def words(data: Path, bases: Path) -> Rows:
    for domain in DOMAINS:
        chance, clean = random.Random(0), documents(data, domain)
        with TemporaryDirectory() as scratch:
            removed = without_nouns(base_model(data, bases, domain), clean, folder := Path(scratch, "model"))
            lexicon = KoreanModel.load(folder).content.nouns
            for kind, texts in (("well spaced", clean), ("noisy", [noisy(text, chance) for text in clean])):
                learned = learn(texts, model=folder)
                ours = {entry.word for entry in learned.words + learned.compounds}
                scores = LRNounExtractor_v2(verbose=False).train_extract("\n".join(texts).split("\n"))
                # soynlp has no lexicon, so it is spared the nouns that ours knows.
                ranked = sorted(scores, key=lambda word: -scores[word].frequency * scores[word].score)
                theirs = [word for word in ranked if lexicon.level(word) < 0][: len(ours)]
                shares = (f"{len(removed.intersection(found)) / len(removed):.3f}" for found in (theirs, ours))
                yield [f"Removed nouns found, {domain}, {kind}, {len(ours):,} entries (soynlp first)", *shares]


def ranking(data: Path, _bases: Path) -> Rows:
    pairs = []
    for name in SETS:
        dataset = read_dataset(data / "retrieval" / name).sampled(MOST_QUERIES)
        models = None, learn(document.whole_text for document in dataset.documents).model
        pairs.append([evaluate(korean_engine(KoreanText(model=model)), dataset).means.ndcg for model in models])
        yield [f"nDCG@10, {name}", *(f"{ndcg:.4f}" for ndcg in pairs[-1])]
    yield ["nDCG@10, mean", *(f"{fmean(column):.4f}" for column in zip(*pairs, strict=True))]


def speed(data: Path, _bases: Path) -> Rows:
    with TemporaryDirectory() as scratch:
        corpus = paragraphs(data, 222_000)
        source, folder = Path(scratch, "corpus.txt"), Path(scratch, "model")
        source.write_text("\n".join(corpus[2000:]), "utf-8")
        command = "from whoosh_ko.demo.cli import main; main(standalone_mode=False); "
        command += "print(open('/proc/self/status').read())"
        start = time.perf_counter()
        run = subprocess.run([sys.executable, "-c", command, "learn", source, "--out", folder], capture_output=True)
        seconds, peak = time.perf_counter() - start, int(run.stdout.split(b"VmHWM:")[1].split()[0]) / 1024
        size = sum(file.stat().st_size for file in folder.iterdir()) / 1e6
        yield [
            f"Learning {source.stat().st_size / 1e6:.0f} MB",
            "",
            f"{seconds:.0f} s, {peak:.0f} MB, writes {size:.1f} MB",
        ]
        analyzers = {"bundled": KoreanAnalyzer(), "learned": KoreanAnalyzer(model=folder)}
        rivals = {
            name: lambda analyzer=analyzer: [
                deque(analyzer(text, positions=True, chars=True), 0) for text in corpus[:2000]
            ]
            for name, analyzer in analyzers.items()
        }
        letters = sum(map(len, corpus[:2000])) / 1e6
        yield ["Analysis, M characters/s", *(f"{letters / time:.3f}" for time in median_seconds(rivals, 11).values())]


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    parts = {part.__name__: part for part in (spacing, words, ranking, speed)}
    rows = (row for name in sys.argv[3:] or parts for row in parts[name](Path(sys.argv[1]), Path(sys.argv[2])))
    print_table(["", "Before", "After"], rows)
