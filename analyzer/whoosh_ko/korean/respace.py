"""Rewrites a text with its spaces corrected."""

import re
from collections.abc import Iterator

from . import scripts
from .blocks import read_blocks
from .model import bundled_model

_QUOTED = re.compile(r"""(?<![A-Za-z])(['"])(.{1,200}?)\1(?![A-Za-z])""")
_CURLY = {"'": "‘{}’", '"': "“{}”"}


def space(text: str) -> str:
    """Inserts missing spaces and removes wrong ones. Nothing else changes, line breaks included.

    >>> space("먹는데이가아파요")
    '먹는데 이가 아파요'
    """
    return "".join(line if line.isascii() else "".join(_respaced(line)) for line in text.splitlines(keepends=True))


def _curl_quotes(line: str) -> str:
    """The model sees too little of the line to tell an opening quote from a closing one."""
    return _QUOTED.sub(lambda quoted: _CURLY[quoted[1]].format(_curl_quotes(quoted[2])), line)


def _respaced(line: str) -> Iterator[str]:
    copied, ends_in_hangul = 0, -1
    for letters in read_blocks(_curl_quotes(line)):
        written = letters.written_spaces
        bundled_model().spacer.correct(letters)
        # A line too long for one block is cut at a sure space.
        if letters.starts[1] == ends_in_hangul and letters.scripts[1] == scripts.HANGUL:
            written[1] = False
        ends_in_hangul = letters.ends[-2] if letters.scripts[-2] == scripts.HANGUL else -1
        for gap in (written != letters.spaces).nonzero()[0].tolist():
            start = letters.starts[gap]
            end_before = letters.ends[gap - 1] if gap > 1 else start
            if end_before <= start:
                yield line[copied:end_before]
                between = line[end_before:start]
                yield f"{between} " if letters.spaces[gap] else "".join(between.split())
                copied = start
    yield line[copied:]
