"""Prints the lines of `train/` that the benchmarks of concepts measure on, which the bundled space must not learn.

python benchmarks/held_out.py DATA > held-out.txt
"""

import lzma
import random
import sys
from pathlib import Path

REGULATIONS = 500


def documents(data: Path, name: str) -> list[list[str]]:
    text = lzma.decompress((data / f"train/{name}.txt.xz").read_bytes()).decode()
    return [document.splitlines() for document in text.split("\n\n")]


def regulations(data: Path) -> list[list[str]]:
    """Those that are cut in halves."""
    return random.Random(0).sample([lines for lines in documents(data, "admin-rules") if len(lines) >= 4], REGULATIONS)


def sense_examples(data: Path) -> list[list[str]]:
    """Each is a word, the number of its entry, and a sentence."""
    return [line.split("\t") for line in (data / "senses/homographs.tsv").read_text("utf-8").splitlines()[1:]]


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    lines = [
        *(sentence for *_, sentence in sense_examples(folder)),
        *(line for one in regulations(folder) for line in one),
    ]
    sys.stdout.buffer.write("\n".join(lines).encode())
