"""Reads a text of any length in blocks, which bounds memory and keeps the arrays in the CPU's cache."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Any, Final

from .loaded_model import bundled_model
from .text.letters import Letters, read_letters

_BLOCK: Final = 4096
_CUTS: Final = [re.compile(f"(?s).*{end}") for end in (r"\n\r?\n", r"[.!?]\s", r"\n", r"\s")]
_MARGIN: Final = 40
# Between texts that are read as one: a line start, and enough EDGEs that the network sees nothing across it.
SEPARATOR: Final = "\0\0\0\0\0\n\0"


def packs(values: Iterable[Any]) -> Iterator[list[Any]]:
    """Groups neighbouring texts that fit one block. A long text, or a value of another type, stays alone."""
    pack: list[Any] = []
    room = 0
    for value in values:
        size = len(value) + len(SEPARATOR) if isinstance(value, str) else _BLOCK + 1
        if size > room:
            if pack:
                yield pack
            pack, room = [], _BLOCK
        pack.append(value)
        room -= size
    if pack:
        yield pack


def pack_edges(texts: Sequence[str]) -> list[int]:
    """Where each text's leading EDGE stands once they are joined."""
    return list(accumulate((len(text) + len(SEPARATOR) for text in texts[:-1]), initial=-1))


def block_spans(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    while len(text) - start > _BLOCK:
        end = _best_cut(text, start + _BLOCK // 2, start + _BLOCK)
        yield start, end
        start = end
    yield start, len(text)


def read_blocks(text: str, offset: int = 0) -> Iterator[Letters]:
    for start, end in block_spans(text):
        letters = read_letters(text[start:end], offset + start)
        if len(letters.text) > 2:
            yield letters


def _best_cut(text: str, earliest: int, latest: int) -> int:
    for last_break in _CUTS:
        if match := last_break.match(text, earliest, latest):
            return match.end()
    start = latest - 5 * _MARGIN
    letters = read_letters(text[start:latest], start)
    first, after = letters.letter_from(start + _MARGIN + 1), letters.letter_from(latest - _MARGIN)
    scores = bundled_model().network.read(letters.text).outputs[first:after, 0]
    return letters.start_of(first + int(scores.argmax())) if len(scores) else latest
