"""The words and compounds of one field, looked up in the term dictionaries as they lie on disk."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from whoosh.searching import Searcher

from ..korean.grams import FIRST_WORD_TERM
from ..korean.text import hangul, jamo
from ..search.term_scores import postings_of
from ..segments.byte_strings import ByteStrings
from ..segments.field import SegmentField, TermList
from ..segments.reading import held_terms
from .distance import near_words

_FIRST_WORD = FIRST_WORD_TERM.encode()
_FIRST_ROUND = 16
# A syllable sorts just before those that one more stroke makes of it: 고 before 곡 and 과, and 갈 before 갉.
_AFTER_A_VOWEL, _AFTER_A_FINAL = 4 * (len(hangul.FINALS) + 1), 8


class Counted(NamedTuple):
    word: str
    documents: int  # deleted ones too


class _Start(NamedTuple):
    """Some letters, and then one of these code points."""

    letters: str
    codes: range


class IndexWords:
    def __init__(self, searcher: Searcher, fieldname: str) -> None:
        self._searcher, self._fieldname = searcher, fieldname

    def count(self, word: str) -> int:
        return sum(field.count(word.encode()) for field in self._fields)

    def has(self, word: str) -> bool:
        return bool(held_terms(self._searcher.reader(), self._fieldname, [word]))

    def starting_with(self, typed: str) -> Iterator[Counted]:
        """The commonest first. The last syllable may be half typed."""
        strokes = jamo.strokes(typed)
        starts = set(_starts_while_typing(jamo.composed(strokes)))
        lists = [listed for start in starts for listed in self._starting(start)]
        return (one for one in _commonest(lists) if jamo.strokes(one.word).startswith(strokes))

    def with_initials(self, pattern: str, *, is_whole: bool = False) -> Iterator[Counted]:
        """The commonest first, of the words that start with what the pattern stands for, or are that."""
        lists = self._starting(_Start("", hangul.meant_by(pattern[0])))
        return _commonest([_fitting(listed, pattern, is_whole) for listed in lists])

    def near(self, word: str) -> list[tuple[float, str]]:
        """The words that it may be a typo of, each after its distance."""
        return list(near_words(word, self._all_words))

    def live(self, words: Iterable[str]) -> Iterator[str]:
        """A segment goes on listing the words of deleted documents."""
        if not self._searcher.reader().has_deletions():
            return iter(words)
        return filter(self.has, words)

    def prepare(self) -> None:
        _ = self._all_words

    def for_searcher(self, searcher: Searcher) -> "IndexWords":
        """Shares what suggestions need with another searcher of the same commit."""
        twin = IndexWords(searcher, self._fieldname)
        twin._all_words = self._all_words
        return twin

    @cached_property
    def _fields(self) -> list[SegmentField]:
        return [field for field, _ in postings_of(self._searcher).field(self._fieldname).parts]

    @cached_property
    def _all_words(self) -> list[ByteStrings]:
        return [field.terms(_FIRST_WORD).terms for field in self._fields]

    def _starting(self, start: _Start) -> list[TermList]:
        first, last = (f"{start.letters}{chr(start.codes[end])}".encode(errors="replace") for end in (0, -1))
        for field in self._fields:
            field.keep_terms_from(_FIRST_WORD)
        # No text in UTF-8 has this byte, so it sorts after every term that starts so.
        return [field.terms(max(first, _FIRST_WORD), last + b"\xff") for field in self._fields]


def _starts_while_typing(text: str) -> list[_Start]:
    """They take in a few more words than the strokes allow."""
    before, last = text[:-1], text[-1]
    if not hangul.is_syllable(last):
        return [_Start(before, hangul.meant_by(last)), _Start(before, range(ord(last), ord(last) + 1))]
    parts = hangul.parts_of(last)
    reach = _AFTER_A_FINAL if parts.final else _AFTER_A_VOWEL
    starts = [_Start(before, range(ord(last), min(ord(last) + reach, hangul.CODES.stop)))]
    if parts.final:
        # Its last consonant may start the next syllable.
        strokes = jamo.strokes(parts.final)
        starts.append(_Start(before + parts._replace(final=strokes[:-1]).syllable(), hangul.meant_by(strokes[-1])))
    return starts


def _fitting(listed: TermList, pattern: str, is_whole: bool) -> TermList:
    size, sizes = len(pattern.encode(errors="replace")), listed.terms.sizes()
    numbers = np.flatnonzero(sizes == size if is_whole else sizes >= size)
    data, offset = np.frombuffer(listed.terms.data, np.uint8), 0
    for codes in map(hangul.meant_by, pattern):
        # In UTF-8, letters sort as their bytes do.
        low, high = (chr(codes[end]).encode(errors="replace") for end in (0, -1))
        starts, letters = listed.terms.edges.take(numbers) + offset, np.zeros(len(numbers), np.int64)
        for byte in range(len(low)):
            letters = letters << 8 | data.take(starts + byte)
        numbers = numbers[(letters >= int.from_bytes(low, "big")) & (letters <= int.from_bytes(high, "big"))]
        offset += len(low)
    return listed.take(numbers)


def _commonest(lists: list[TermList]) -> Iterator[Counted]:
    """Each round takes more of each list's commonest terms, and gives those that no other term can outdo."""
    lists = [listed for listed in lists if len(listed.counts)]
    given: set[bytes] = set()
    most = _FIRST_ROUND
    while True:
        floors = [np.partition(one.counts, -most)[-most].item() if len(one.counts) > most else 0 for one in lists]
        tops = [one.take(np.flatnonzero(one.counts > floor)) for one, floor in zip(lists, floors, strict=True)]
        totals: Counter[bytes] = Counter()
        for top in tops:
            totals.update(dict(zip(top.terms.tolist(), top.counts.tolist(), strict=True)))
        for listed, top, floor in zip(lists, tops, floors, strict=True):
            for term in totals.keys() - top.terms.tolist() if floor else ():
                number = listed.terms.count_before(term)
                if number < len(listed.counts) and listed.terms.get(number) == term:
                    totals[term] += listed.counts.item(number)
        for term, total in sorted(totals.items(), key=lambda pair: (-pair[1], pair[0])):
            if total > sum(floors) and term not in given:
                given.add(term)
                yield Counted(term.decode(), total)
        if not any(floors):
            return
        most *= 8
