"""Counts nouns, and runs of neighbouring nouns, in labelled text."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from whoosh_ko.korean.text import tags

from .labels import LabelledLine

_LONGEST_RUN = 4
_PASSAGE_NOUNS = 100


@dataclass
class NounCounts:
    nouns: Counter[str] = field(default_factory=Counter)
    # Both are keyed by the nouns with a space between them.
    joined: Counter[str] = field(default_factory=Counter)
    apart: Counter[str] = field(default_factory=Counter)


def count_nouns(lines: Iterable[LabelledLine]) -> NounCounts:
    counts = NounCounts()
    for line in lines:
        run: list[tuple[int, str]] = []
        run_end = 0
        for start, end, tag in line.words():
            if tag != tags.NOUN:
                continue
            noun = line.text[start:end]
            counts.nouns[noun] += 1
            if line.text[run_end:start] not in ("", " "):
                run = []
            key = noun
            for earlier_start, earlier in reversed(run[1 - _LONGEST_RUN :]):
                key = f"{earlier} {key}"
                (counts.apart if " " in line.text[earlier_start:end] else counts.joined)[key] += 1
            run.append((start, noun))
            run_end = end
    return counts


def passages(lines: Iterable[LabelledLine]) -> Iterator[set[str]]:
    """The nouns of each paragraph-sized stretch of text."""
    nouns: set[str] = set()
    for line in lines:
        nouns.update(line.text[start:end] for start, end, tag in line.words() if tag == tags.NOUN)
        if len(nouns) >= _PASSAGE_NOUNS:
            yield nouns
            nouns = set()
    yield nouns
