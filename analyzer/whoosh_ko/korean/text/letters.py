"""A stretch of text as its letters without the spaces, and where the spaces were."""

import re
from bisect import bisect_left
from itertools import compress
from typing import Final

import numpy as np

from . import scripts
from .hangul import SYLLABLE
from .normalize import normalize

# A single line break before Hangul may lie inside a wrapped word. Any other ends the word.
_HARD_BREAK: Final = re.compile(rf"\n(?! *{SYLLABLE})")
# Punctuation that ends a clause (했다.3월), or belongs to a word: 3.14, 15,000, C++ and C#.
_TELLING_SIGN: Final = re.compile(
    rf"(?<={SYLLABLE})[.,]\w|(?<=\d)(?:\.\d|,\d\d\d(?!\d))"
    r"|(?:(?<=[a-z])\+|(?<=[a-z]\+))\+(?![a-z+])|(?<=\b[a-z])#(?![a-z])",
    re.ASCII,
)
# Hangul right after a host is a particle; after a slash it is part of the path.
_ADDRESS: Final = re.compile(
    r"(?:(?:https?|ftp|file)://|www\.)[!-~]*(?:(?<=[/=#_%+-])[^\s\0]+)?|(?<![\w.+-])[\w.+-]+@[a-z0-9.-]+"
)
# Numbers that are made once, not for each letter that is read.
_USUAL_PLACES: Final = list(range(1 << 13))


class Context:
    """What the network has read in some letters."""

    def __init__(self, symbols: np.ndarray, ngram_rows: np.ndarray, outputs: np.ndarray) -> None:
        self.symbols, self.ngram_rows = symbols, ngram_rows
        self.outputs = outputs  # a row a letter: the score for a space before it, then the tagger's features


class Letters:
    """The first and last letter are EDGEs. Gap i lies before letter i, and one more gap follows the last."""

    def __init__(self, text: str, letter_scripts: bytes, written_spaces: bytes, places: list[int], offset: int) -> None:
        self.text = text
        self.scripts = letter_scripts
        self.written_spaces = self.spaces = written_spaces  # for each gap, 1 or 0
        self.line_starts: list[int] = []  # of every line but the first
        self.addresses: list[tuple[int, int]] = []  # the first letter of each URL or e-mail address, and the next
        self.context: Context | None = None
        self._places = places  # in the normalised text, with an EDGE before it
        self._offset = offset
        # By place, the start and end in the original. They are empty where normalising moved nothing.
        self._old_starts: list[int] = []
        self._old_ends: list[int] = []

    def start_of(self, letter: int) -> int:
        """Its offset in the original text."""
        place = self._places[letter]
        return self._offset + (self._old_starts[place] if self._old_starts else place - 1)

    def end_of(self, letter: int) -> int:
        place = self._places[letter]
        return self._offset + (self._old_ends[place] if self._old_ends else place)

    def letter_from(self, offset: int) -> int:
        """The first letter that starts at this offset of the original text, or after it."""
        place = offset - self._offset
        return bisect_left(self._places, bisect_left(self._old_starts, place) if self._old_starts else place + 1)

    @property
    def is_spaced_as_written(self) -> bool:
        return self.spaces == self.written_spaces

    @property
    def spaced_text(self) -> str:
        pieces, first = [], 0
        for gap in range(1, len(self.spaces)):
            if self.spaces[gap]:
                pieces.append(self.text[first:gap])
                first = gap
        return " ".join(pieces).replace("\0", " ")

    def forget_spaces(self) -> None:
        """Drops the spaces beside Hangul, which are a matter of taste."""
        spaces = bytearray(self.spaces)
        for gap in range(1, len(self.text)):
            before, after = self.scripts[gap - 1], self.scripts[gap]
            if scripts.HANGUL in (before, after) and scripts.EDGE not in (before, after):
                spaces[gap] = 0
        self.spaces = bytes(spaces)
        self.line_starts = []


def read_letters(original: str, offset: int = 0) -> Letters:
    """Normalises `original`, which lies at `offset` in its document."""
    normal, old_starts, old_ends = normalize(original)
    text = "\0" + normal + "\0"
    has_lines = "\n" in text
    letters = _without_spaces(_HARD_BREAK.sub("\0", text) if has_lines else text, offset)
    places = letters._places
    if old_starts:
        letters._old_starts, letters._old_ends = [0, *old_starts, len(original)], [0, *old_ends, len(original)]
    if has_lines:
        letters.line_starts = sorted({bisect_left(places, match.start()) for match in re.finditer("\n", text)})
    if "@" in text or "://" in text or "www." in text:
        for match in _ADDRESS.finditer(text):
            letters.addresses.append((bisect_left(places, match.start()), bisect_left(places, match.end())))
    return letters


def _without_spaces(text: str, offset: int) -> Letters:
    is_letter, letter_scripts, spaces = bytearray(len(text)), bytearray(len(text)), bytearray(len(text) + 1)
    count, before = 0, scripts.EDGE
    for place in range(len(text)):
        script = scripts.SCRIPT_BYTES[ord(text[place])]
        if script == scripts.SPACE:
            spaces[count] = 1
        else:
            if script == scripts.EDGE:
                spaces[count] = spaces[count + 1] = 1
            elif script == scripts.PUNCTUATION and _is_telling_sign(text, place):
                script = scripts.CLAUSE_END if before == scripts.HANGUL else before
            is_letter[place], letter_scripts[count] = 1, script
            count += 1
        before = script
    places = list(compress(_USUAL_PLACES if len(text) <= len(_USUAL_PLACES) else range(len(text)), is_letter))
    kept = text.replace(" ", "")
    if len(kept) > count:
        kept = "".join(compress(text, is_letter))
    return Letters(kept, bytes(letter_scripts[:count]), bytes(spaces[: count + 1]), places, offset)


def _is_telling_sign(text: str, place: int) -> bool:
    sign = text[place]
    may_tell = text[place + 1] != " " if sign in (".", ",") else sign in ("+", "#")
    return may_tell and _TELLING_SIGN.match(text, place) is not None
