"""A stretch of text as arrays: its letters without the spaces, and where the spaces were."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from . import scripts
from .hangul import SYLLABLE
from .normalize import normalize

# A single line break before Hangul may lie inside a wrapped word. Any other ends the word.
_HARD_BREAK = re.compile(rf"\n(?! *{SYLLABLE})")
_LINE_BREAK = re.compile("\n")
# Punctuation that ends a clause (했다.3월), or belongs to a word: 3.14, 15,000, C++ and C#.
_TELLING_PUNCTUATION = re.compile(
    rf"[.,+#](?:(?<={SYLLABLE}[.,])(?=\w)|(?<=\d\.)(?=\d)|(?<=\d,)(?=\d\d\d(?!\d))"
    r"|(?<=[a-z]\+)\+(?![a-z+])|(?<=\b[a-z]#)(?![a-z]))",
    re.ASCII,
)
# Hangul right after a host is a particle; after a slash it is part of the path.
_ADDRESS = re.compile(
    r"(?:(?:https?|ftp|file)://|www\.)[!-~]*(?:(?<=[/=#_%+-])[^\s\0]+)?|(?<![\w.+-])[\w.+-]+@[a-z0-9.-]+"
)
_IS_SPACED = scripts.pair_table(False).view(bool)
_IS_SPACED[:, [scripts.EDGE, scripts.SPACE]] = _IS_SPACED[scripts.EDGE] = True
_IS_LETTER = np.arange(scripts.SCRIPT_COUNT) != scripts.SPACE


class Context(NamedTuple):
    """What the network has read in some letters."""

    ngram_rows: np.ndarray
    outputs: np.ndarray  # a row a letter: the score for a space before it, then the tagger's features


@dataclass(slots=True)
class Letters:
    """The first and last letter are EDGEs. Gap i lies before letter i, and one more gap follows the last."""

    text: str
    symbols: np.ndarray
    scripts: np.ndarray
    written_spaces: np.ndarray
    spaces: np.ndarray
    starts: np.ndarray  # in the original text
    ends: np.ndarray
    line_starts: list[int]  # of every line but the first
    addresses: list[list[int]]  # the first letter of each URL or e-mail address, and the letter after it
    context: Context | None = None

    @property
    def is_spaced_as_written(self) -> bool:
        return self.spaces.tobytes() == self.written_spaces.tobytes()

    @property
    def spaced_text(self) -> str:
        codes = np.insert(scripts.code_points(self.text), self.spaces[:-1].nonzero()[0], ord(" "))
        return str(codes.data, "utf-32", "replace").replace("\0", " ")

    def forget_spaces(self) -> None:
        """Drops the spaces beside Hangul, which are a matter of taste."""
        is_hangul = self.scripts == scripts.HANGUL
        is_edge = self.scripts == scripts.EDGE
        self.spaces = self.spaces.copy()
        self.spaces[1:-1] &= is_edge[1:] | is_edge[:-1] | ~(is_hangul[1:] | is_hangul[:-1])
        self.line_starts = []


def read_letters(original: str, offset: int = 0) -> Letters:
    """Normalises `original`, which lies at `offset` in its document."""
    normal, old_starts, old_ends = normalize(original)
    text = f"\0\0{normal}\0\0"
    breaks = [match.start() - 1 for match in _LINE_BREAK.finditer(text)] if "\n" in text else []
    codes = scripts.code_points(_HARD_BREAK.sub("\0", text) if breaks else text)
    script = scripts.SCRIPT_OF.take(codes, mode="clip")
    for match in _TELLING_PUNCTUATION.finditer(text):
        before = script[match.start() - 1]
        script[match.start() : match.end()] = scripts.CLAUSE_END if before == scripts.HANGUL else before
    # The outer two EDGEs only supply the first and the last gap.
    gaps = _IS_LETTER.take(script[1:]).nonzero()[0]
    places = gaps[:-1]
    codes = codes[1:].take(places)
    if old_starts:
        starts = np.array([0, *old_starts, len(original)]).take(places) + offset
        ends = np.array([0, *old_ends, len(original)]).take(places) + offset
    else:
        starts, ends = places + (offset - 1), places + offset if offset else places
    spaces = scripts.of_pairs(_IS_SPACED, script).take(gaps)
    addresses = _find_addresses(normal)
    return Letters(
        str(codes.data, "utf-32", "replace"),
        scripts.SYMBOL_OF.take(codes, mode="clip"),
        script[1:].take(places),
        spaces,
        spaces,
        starts,
        ends,
        sorted(set(places.searchsorted(breaks).tolist())) if breaks else [],
        places.searchsorted(addresses, "right").tolist() if addresses else [],
    )


def _find_addresses(text: str) -> list[tuple[int, int]]:
    if "://" not in text and "@" not in text and "www." not in text:
        return []
    return [match.span() for match in _ADDRESS.finditer(text)]
