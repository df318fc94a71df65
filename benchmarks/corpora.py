"""Reads the measuring data, and spoils its spacing on request."""

import json
import random
import re
from pathlib import Path

_GAP = re.compile("(?<=[가-힣])( ?)(?=[가-힣])")


def noisy(text: str, chance: random.Random) -> str:
    return _GAP.sub(lambda gap: " " if chance.random() < (0.5 if gap[1] else 0.15) else "", text)


def records(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def texts(data: Path, name: str, kind: str = "corpus") -> list[str]:
    return [record["text"] for record in records(data / "retrieval" / name / f"{kind}.jsonl")]
