"""A stretch of text as arrays: its letters without the spaces, and where the spaces were."""

import re
from dataclasses import dataclass

import numpy as np

from . import scripts
from .network import Context
from .normalize import normalize

# A single line break before Hangul may lie inside a wrapped word. Any other ends the word.
_HARD_BREAK = re.compile(r"\n(?! *[가-힣])")
_LINE_BREAK = re.compile("\n")
# Punctuation that belongs to a word: 3.14, 15,000, C++ and C#.
_INNER_PUNCTUATION = re.compile(
    r"[.,+#](?:(?<=\d\.)(?=\d)|(?<=\d,)(?=\d{3}(?!\d))|(?<=[a-z]\+)\+(?![a-z+])|(?<=\b[a-z]#)(?![a-z]))",
    re.ASCII,
)
# Hangul right after a host is a particle; after a slash it is part of the path.
_ADDRESS = re.compile(
    r"(?:(?:https?|ftp|file)://|www\.)[!-~]*(?:(?<=[/=#_%+-])[^\s\0]+)?|(?<![\w.+-])[\w.+-]+@[a-z0-9.-]+"
)
_ENDS_WORD = np.isin(np.arange(scripts.SCRIPT_COUNT), [scripts.EDGE, scripts.SPACE])


@dataclass
class Letters:
    """The first and last letter are EDGEs. Gap i lies before letter i, and one more gap follows the last."""

    text: str
    symbols: np.ndarray
    scripts: np.ndarray
    spaces: np.ndarray
    starts: np.ndarray  # in the original text
    ends: np.ndarray
    line_starts: list[int]
    addresses: list[list[int]]  # the first letter of each URL or e-mail address, and the letter after it
    context: Context | None = None


def read_letters(original: str, offset: int = 0) -> Letters:
    """Normalises `original`, which lies at `offset` in its document."""
    normal = normalize(original)
    text = f"\0{normal.text}\0"
    breaks = [match.start() for match in _LINE_BREAK.finditer(text)]
    codes = scripts.code_points(_HARD_BREAK.sub("\0", text) if breaks else text)
    script = scripts.SCRIPT_OF.take(codes, mode="clip")
    places = (script != scripts.SPACE).nonzero()[0]
    for match in _INNER_PUNCTUATION.finditer(text):
        script[match.start() : match.end()] = script[match.start() - 1]
    ends_word = _ENDS_WORD.take(script)
    spaces = np.ones(len(places) + 1, bool)
    spaces[1:-1] = (ends_word[1:] | ends_word[:-1]).take(places[1:] - 1)
    codes = codes.take(places)
    if normal.starts:
        starts = np.array([0, *normal.starts, len(original)]).take(places) + offset
        ends = np.array([0, *normal.ends, len(original)]).take(places) + offset
    else:
        starts, ends = places + (offset - 1), places + offset
    addresses = _find_addresses(text)
    return Letters(
        codes.tobytes().decode("utf-32-le", "surrogatepass"),
        scripts.SYMBOL_OF.take(codes, mode="clip"),
        script.take(places),
        spaces,
        starts,
        ends,
        sorted({0, *places.searchsorted(breaks).tolist()}) if breaks else [0],
        places.searchsorted(addresses).tolist() if addresses else [],
    )


def _find_addresses(text: str) -> list[tuple[int, int]]:
    if "://" not in text and "@" not in text and "www." not in text:
        return []
    return [match.span() for match in _ADDRESS.finditer(text)]
