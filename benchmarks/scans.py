"""Paragraphs and word search on real OCR. Needs Debian's tesseract-ocr-kor and the fonts that typesetting.py names.

python benchmarks/scans.py DATA
"""

import os
import random
import re
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np
from corpora import paragraphs
from peers import MecabTokenizer, kiwi
from ranking import analysed_whole
from report import median_seconds, print_table
from typesetting import Page, typeset
from whoosh.fields import TEXT
from whoosh.query import And

from whoosh_ko import KoreanParser, KoreanText
from whoosh_ko.demo.evaluate.harness import Engine
from whoosh_ko.readers.document import Document
from whoosh_ko.readers.registry import read_documents
from whoosh_ko.readers.scans.ocr_files import tsv_lines
from whoosh_ko.readers.scans.ocr_lines import Piece, as_line, rows_of
from whoosh_ko.readers.scans.paragraphs import paragraph_starts
from whoosh_ko.readers.source import Source
from whoosh_ko.store import searcher_over
from whoosh_ko.store.schema import BODY

PAGES = 40


class Scan:
    def __init__(self, page: Page, tsv: Path) -> None:
        self.page, self.tsv = page._replace(image=None), tsv
        self.pieces = tsv_lines(Source(tsv))
        self.rows = rows_of(list(self.pieces.values()))
        self.lines = list(map(as_line, self.rows))

    def boundaries(self, labelled: Iterable[tuple[Piece, object]]) -> tuple[set[int], set[int]]:
        """The found and the true ones, between the page's true lines. A line takes the label of most of its words."""
        boxes = np.array([line.box for line in self.page.lines])
        votes = defaultdict(Counter)
        for words, label in labelled:
            for _, *box, _ in words:
                lows, highs = np.maximum(boxes[:, :2], box[:2]), np.minimum(boxes[:, 2:], box[2:])
                if (overlaps := (highs - lows).clip(0).prod(axis=1)).any():
                    votes[overlaps.argmax()][label] += 1
        numbers = sorted(votes)
        found = changes(votes[number].most_common(1)[0][0] for number in numbers)
        return found, changes(self.page.lines[number].paragraph for number in numbers)

    def split_at(self, starts: Iterable[int]) -> tuple[set[int], set[int]]:
        return self.boundaries(zip(self.rows, np.isin(range(len(self.rows)), list(starts)).cumsum(), strict=True))


def scan(page: Page, base: Path) -> Scan:
    page.image.save(f"{base}.png", compress_level=1)
    command = ["tesseract", f"{base}.png", base, "-l", "kor", "--dpi", str(page.dpi), "tsv", "txt"]
    subprocess.run(command, check=True, capture_output=True, env=os.environ | {"OMP_THREAD_LIMIT": "1"})
    return Scan(page, base.with_suffix(".tsv"))


def changes(labels: Iterable[object]) -> set[int]:
    return {place for place, (before, label) in enumerate(pairwise(labels), 1) if label != before}


def height_jumps(scan: Scan, threshold: float) -> set[int]:
    heights = np.log([max(line.bottom - line.top, 1) for line in scan.lines])
    return set((np.flatnonzero(abs(np.diff(heights)) > threshold) + 1).tolist())


def f1(boundaries: Iterable[tuple[set[int], set[int]]]) -> float:
    pairs = list(boundaries)
    return 2 * sum(len(found & true) for found, true in pairs) / sum(len(found) + len(true) for found, true in pairs)


def search_recall(scans: list[Scan], texts: list[str], engine: Engine) -> float:
    """Each noun that Kiwi finds in a page's true text should find that page."""
    documents = [Document(str(number), "", text) for number, text in enumerate(texts)]
    with searcher_over(documents, engine.field) as searcher:
        parse = engine.make_parse(searcher.schema)
        return fmean(
            number in searcher.docs_for_query(parse(noun))
            for number, scan in enumerate(scans)
            for noun in {word.form for word in kiwi().tokenize("\n".join(scan.page.paragraphs)) if word.tag[:2] == "NN"}
            if re.fullmatch("[가-힣]{2,}", noun)
        )


def report(scans: list[Scan]) -> None:
    ours = Engine("", KoreanText(), lambda schema: KoreanParser(BODY, schema).parse)
    mecab = Engine("", TEXT(MecabTokenizer()), partial(analysed_whole, group=And))
    repaired = [next(read_documents(scan.tsv)).text for scan in scans]
    words = ["\n".join(" ".join(w.text for w in line) for line in s.pieces.values()) for s in scans]
    plain = [scan.tsv.with_suffix(".txt").read_text("utf-8") for scan in scans]
    lines = [line for scan in scans for line in scan.lines]
    many = (lines * (10_000 // len(lines) + 1))[:10_000]
    thresholds = np.arange(0.02, 0.3, 0.02)
    figures = {
        "Boundary F1: whoosh-ko": f1(scan.split_at(paragraph_starts(scan.lines, is_ocr=True)) for scan in scans),
        "Boundary F1: Tesseract's paragraphs": f1(
            scan.boundaries((piece, key[:3]) for key, piece in scan.pieces.items()) for scan in scans
        ),
        "Boundary F1: the best fixed height threshold": max(
            f1(scan.split_at(height_jumps(scan, threshold)) for scan in scans) for threshold in thresholds
        ),
        "Word recall: whoosh-ko": search_recall(scans, repaired, ours),
        "Word recall: MeCab-ko on the TSV's words": search_recall(scans, words, mecab),
        "Word recall: MeCab-ko on Tesseract's plain text": search_recall(scans, plain, mecab),
        **median_seconds({"Grouping 10,000 lines, s": lambda: list(paragraph_starts(many, is_ocr=True))}),
    }
    print_table(["", f"{len(scans)} pages"], ([name, f"{value:.3f}"] for name, value in figures.items()))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    texts = (text for text in paragraphs(Path(sys.argv[1]), 3000) if len(text) < 450)
    chance = random.Random(0)
    with TemporaryDirectory() as folder:
        report([scan(typeset(texts, chance), Path(folder, str(number))) for number in range(PAGES)])
