"""The words and compounds of some fields, looked up in the term dictionaries as they lie on disk."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from whoosh.query import Term

from ..korean.grams import FIRST_WORD_TERM
from ..korean.text import hangul, jamo
from ..search.hits import Scope
from ..search.pattern_scores import Listed
from ..segments.byte_strings import ByteStrings
from ..segments.field import TermList
from ..support.runs import edges_of
from .distance import near_words

_FIRST_WORD = FIRST_WORD_TERM.encode()
_FIRST_ROUND = 16
_COMMON_TERMS = 128
# A syllable sorts just before those that one more stroke makes of it: 고 before 곡 and 과, and 갈 before 갉.
_AFTER_A_VOWEL, _AFTER_A_FINAL = 4 * (len(hangul.FINALS) + 1), 8


class Counted(NamedTuple):
    word: str
    documents: int


class _Start(NamedTuple):
    """Some letters, and then one of these code points."""

    letters: str
    codes: range


class IndexWords:
    """Those that a document of the scope has, or one of `among`, which lie in the scope."""

    def __init__(self, scope: Scope, fieldnames: Sequence[str]) -> None:
        self.scope = scope
        fields = map(scope.postings.field, fieldnames)
        self.fields = [field for field in fields if field.kind is not None and not field.kind.self_parsing()]
        self._parts = [part for field in self.fields for part in field.parts]

    def count(self, word: str) -> int:
        """Of the whole index's documents, deleted ones too."""
        return sum(field.holder_count(word) for field in self.fields)

    def has(self, word: str) -> bool:
        if self.scope.documents is None and not len(self.scope.postings.deleted()):
            return self.count(word) > 0
        return any(len(self.scope.matching(Term(field.name, word))) for field in self.fields)

    def starting_with(self, typed: str, among: np.ndarray | None = None) -> Iterator[Counted]:
        """The commonest first. The last syllable may be half typed."""
        strokes = jamo.strokes(typed)
        lists = [
            listed for start in set(_starts_while_typing(jamo.composed(strokes))) for listed in self._starting(start)
        ]
        return (one for one in self._held(lists, among) if jamo.strokes(one.word).startswith(strokes))

    def with_initials(
        self, pattern: str, among: np.ndarray | None = None, *, is_whole: bool = False
    ) -> Iterator[Counted]:
        """The commonest first, of the words that start with what the pattern stands for, or are that."""
        lists = self._starting(_Start("", hangul.meant_by(pattern[0])))
        return self._held([one._replace(terms=_fitting(one.terms, pattern, is_whole)) for one in lists], among)

    def near(self, word: str) -> list[tuple[float, str]]:
        """The words of the whole index that it may be a typo of, each after its distance."""
        return list(near_words(word, self.read_all()))

    def read_all(self) -> list[ByteStrings]:
        for field in self.fields:
            if field.words is None:
                field.words = [part.terms(_FIRST_WORD).terms for part, _ in field.parts]
        return [words for field in self.fields for words in field.words or ()]

    def _starting(self, start: _Start) -> list[Listed]:
        first, last = (f"{start.letters}{chr(start.codes[end])}".encode(errors="replace") for end in (0, -1))
        for part, _ in self._parts:
            part.keep_terms_from(_FIRST_WORD)
        # No text in UTF-8 has this byte, so it sorts after every term that starts so.
        return [
            Listed(part, offset, part.terms(max(first, _FIRST_WORD), last + b"\xff")) for part, offset in self._parts
        ]

    def _held(self, lists: list[Listed], among: np.ndarray | None) -> Iterator[Counted]:
        among = self.scope.documents if among is None else among
        if among is None:
            is_all_live = not len(self.scope.postings.deleted())
            yield from (one for one in _commonest([one.terms for one in lists]) if is_all_live or self.has(one.word))
            return
        is_among = np.zeros(self.scope.postings.size, bool)
        is_among[among] = True
        is_among[self.scope.postings.deleted()] = False
        # The many rare words are read only if the caller wants more than the common ones give.
        orders = [(-one.terms.counts).argsort(kind="stable") for one in lists]
        given = set()
        for tier in (slice(_COMMON_TERMS), slice(_COMMON_TERMS, None)):
            counted = [
                self._counted_among(one, np.sort(order[tier]), is_among)
                for one, order in zip(lists, orders, strict=True)
            ]
            for one in _commonest(counted):
                if one.word not in given:
                    given.add(one.word)
                    yield one

    def _counted_among(self, listed: Listed, numbers: np.ndarray, is_among: np.ndarray) -> TermList:
        terms = listed.terms.take(numbers)
        # Keystroke after keystroke asks for the same few lists, those of all the words with one first consonant.
        key = listed.field, hashlib.sha256(terms.terms.data + terms.terms.edges.tobytes()).digest()
        documents = self.scope.postings.cached(key, lambda: listed.field.weighted(terms).documents.astype(np.int32))
        counts = np.diff(edges_of(is_among[listed.offset :].take(documents)).take(edges_of(terms.counts)))
        return terms._replace(counts=counts).take(np.flatnonzero(counts))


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
