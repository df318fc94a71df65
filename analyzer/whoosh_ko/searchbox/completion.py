"""Completes what is being typed."""

import re
from collections.abc import Iterator
from itertools import islice

from ..korean.text import jamo
from ..korean.text.normalize import normalize
from .index_words import IndexWords
from .initials import CONSONANT, patterns
from .keyboard import switch_keyboard

_MOST_JOINED = 4
_WORD_STARTS = re.compile(r"""(?<![^\s"(])[^\s"(]""")


def completions(words: IndexWords, text: str, limit: int) -> list[str]:
    """Whole texts. The last few words may be the start of one compound, as 정보 검 is of 정보검색."""
    text = jamo.standalone(text)
    starts = [match.start() for match in _WORD_STARTS.finditer(text)][-_MOST_JOINED:]
    if text[-1:].isspace():
        starts = starts[-1:]
    for read in (_as_typed, _as_initials, _as_other_mode):
        found: dict[str, None] = {}
        for start in starts:
            last_words = words.live(read(words, "".join(text[start:].split())))
            found.update(dict.fromkeys(text[:start] + word for word in islice(last_words, limit)))
        if found:
            return list(found)[:limit]
    return []


def _as_typed(words: IndexWords, typed: str) -> Iterator[str]:
    folded = normalize(typed)[0]
    return (word for word, _ in words.starting_with(folded)) if folded else iter(())


def _as_initials(words: IndexWords, typed: str) -> Iterator[str]:
    for pattern in patterns(typed) if CONSONANT.search(typed) else ():
        yield from (word for word, _ in words.with_initials(pattern))


def _as_other_mode(words: IndexWords, typed: str) -> Iterator[str]:
    return _as_typed(words, switch_keyboard(typed))
