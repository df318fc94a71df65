"""Rewrites a text with its spaces corrected."""

import re
from collections.abc import Sequence
from itertools import pairwise
from math import inf
from typing import Final

import numpy as np

from .blocks import read_blocks
from .loaded_model import bundled_model
from .spacing.spacer import Spacer
from .text import scripts
from .text.hangul import is_syllable
from .text.letters import read_letters

_QUOTED: Final = re.compile(r"""(?<![A-Za-z])(['"])(.{1,200}?)\1(?![A-Za-z])""")
_CURLY: Final = {"'": "‘{}’", '"': "“{}”"}
_CONTEXT: Final = 16
_SHARE_OF_SPACES: Final = 0.3  # among the gaps between two syllables
_SURE_SCORE: Final = 5.0


def corrected_spacing(text: str, spacer: Spacer) -> str:
    lines = text.splitlines(keepends=True)
    return "".join(line if line.isascii() else _respaced(line, spacer) for line in lines)


def _curl_quotes(line: str) -> str:
    """The model sees too little of the line to tell an opening quote from a closing one."""
    return _QUOTED.sub(_curled, line) if "'" in line or '"' in line else line


def _curled(quoted: re.Match[str]) -> str:
    return _CURLY[quoted[1]].format(_curl_quotes(quoted[2]))


def _respaced(line: str, spacer: Spacer) -> str:
    pieces = []
    copied, ends_in_hangul = 0, -1
    for letters in read_blocks(_curl_quotes(line)):
        spacer.correct(letters)
        written, spaces, last = bytearray(letters.written_spaces), letters.spaces, len(letters.text) - 2
        # A line too long for one block is cut at a sure space.
        if letters.start_of(1) == ends_in_hangul and letters.scripts[1] == scripts.HANGUL:
            written[1] = 0
        ends_in_hangul = letters.end_of(last) if letters.scripts[last] == scripts.HANGUL else -1
        for gap in range(len(spaces)):
            if written[gap] == spaces[gap]:
                continue
            start = letters.start_of(gap)
            end_before = letters.end_of(gap - 1) if gap > 1 else start
            if end_before > start:
                continue
            if spaces[gap]:
                pieces.append(line[copied:start])
                pieces.append(" ")
            else:
                pieces.append(line[copied:end_before])
                pieces.append("".join(line[end_before:start].split()))
            copied = start
    pieces.append(line[copied:])
    return "".join(pieces)


def join_lines(paragraphs: Sequence[Sequence[str]], *, respace: bool) -> list[str]:
    """Joins each paragraph's lines, mending words that a line end broke. `respace` corrects the other spaces too.

    The paragraphs are of one page, which either breaks its lines between words only, or anywhere.
    """
    junctions = [junction for lines in paragraphs for junction in pairwise(lines)]
    scores = np.array([_space_score(*junction) for junction in junctions])
    is_open = np.isfinite(scores)
    keeps_words = np.log(1e-3 + 1 / (1 + np.exp(-scores[is_open].clip(-30))) / _SHARE_OF_SPACES).sum() > 0
    least_score = -_SURE_SCORE if keeps_words else 0
    joints = (" " if score > least_score else "" for score in scores)
    texts = [lines[0].strip() + "".join(next(joints) + line.strip() for line in lines[1:]) for lines in paragraphs]
    return [corrected_spacing(text, bundled_model().spacer) for text in texts] if respace else texts


def _space_score(before: str, after: str) -> float:
    tail, head = ("".join(text.split()) for text in (before[-_CONTEXT:], after[:_CONTEXT]))
    if before[-1:].isspace() or not (tail and head):
        return inf
    if not (is_syllable(tail[-1]) and is_syllable(head[0])):
        is_hyphenated = tail[-1] == "-" and tail[-2:-1].isalpha()
        return -inf if is_hyphenated or tail[-1] == "(" or head[0] in ".,)" else inf
    letters = read_letters(tail + head)
    return bundled_model().network.read(letters.text).outputs.item(letters.letter_from(len(tail)), 0)
