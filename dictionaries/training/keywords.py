"""Makes up lists of nouns, which searchers type but running text does not show."""

import random
from collections.abc import Mapping, Sequence

from whoosh_ko.korean.text import tags

from .labels import LabelledLine

_SHARE_OF_LINES = 0.25
_LEAST_COUNT = 5


def keyword_lines(lines: Sequence[LabelledLine], noun_counts: Mapping[str, int], seed: int) -> list[LabelledLine]:
    """A few nouns from each of many lines, and known nouns alone and in chance pairs."""
    chance = random.Random(seed)
    # A noun comes more often the commoner it is, but far less than in proportion.
    stock = [noun for noun, count in noun_counts.items() for _ in range(int((count / _LEAST_COUNT) ** 0.4))]
    lists = [[noun] for noun in stock] + [chance.sample(stock, 2) for _ in stock[1:]]
    for line in chance.sample(lines, int(len(lines) * _SHARE_OF_LINES)):
        nouns = [line.text[start:end] for start, end, tag in line.words() if tag == tags.NOUN]
        lists.append(chance.sample(nouns, min(len(nouns), chance.choice([1, 2, 2, 3, 3, 4]))))
    return [_as_line(nouns) for nouns in lists if nouns]


def _as_line(nouns: list[str]) -> LabelledLine:
    labels = (bytes([tags.NOUN]).ljust(len(noun), bytes([tags.INSIDE])) for noun in nouns)
    return LabelledLine(" ".join(nouns), bytes([tags.DROPPED]).join(labels), [])
