"""Reads the measuring data."""

import lzma
import random
from itertools import cycle, islice
from pathlib import Path

from whoosh_ko.readers.registry import read_documents


def texts(data: Path, name: str, kind: str = "corpus") -> list[str]:
    return [document.text for document in read_documents(data / "retrieval" / name / f"{kind}.jsonl")]


def paragraphs(data: Path, count: int) -> list[str]:
    """Lines of 100 or more characters in seeded order, repeated if there are too few."""
    files = (lzma.decompress(path.read_bytes()).decode() for path in sorted(data.glob("train/*.txt.xz")))
    lines = [line for text in files for line in text.split("\n") if len(line) >= 100]
    random.Random(0).shuffle(lines)
    return list(islice(cycle(lines), count))


def titles(data: Path, count: int) -> list[str]:
    """All titles in seeded order, repeated if there are too few."""
    files = [lzma.decompress(path.read_bytes()).decode() for path in sorted(data.glob("titles/train/*.txt.xz"))]
    files += [path.read_text("utf-8") for path in sorted(data.glob("titles/measure/*.txt"))]
    lines = [line for text in files for line in text.split("\n") if line.strip()]
    random.Random(0).shuffle(lines)
    return list(islice(cycle(lines), count))
