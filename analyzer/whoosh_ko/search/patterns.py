"""The terms that a prefix, a wildcard or a range stands for, found much faster than Whoosh finds them."""

import fnmatch
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import LRUCache
from whoosh.query import Prefix, Query, TermRange, Wildcard
from whoosh.reading import IndexReader, SegmentReader

from ..indexing.field import KoreanText
from ..internals.segment_reader import TermList, has_blocks, read_terms
from ..korean.grams import FIRST_WORD_TERM

PATTERN_TYPES = (Prefix, Wildcard, TermRange)
_SPECIAL = re.compile(r"[*?]|\[.*")
# A search reads each pattern several times, and its highlights do again.
_KEPT_LISTS = 64
_lists: WeakKeyDictionary[SegmentReader, LRUCache[str, TermList]] = WeakKeyDictionary()
_whole_fields: WeakKeyDictionary[SegmentReader, dict[str, "_Candidates"]] = WeakKeyDictionary()


class _Candidates(NamedTuple):
    listed: TermList
    texts: list[str]
    lengths: np.ndarray

    @classmethod
    def of(cls, listed: TermList) -> "_Candidates":
        texts = [term.decode(errors="replace") for term in listed.terms]
        return cls(listed, texts, np.fromiter(map(len, texts), np.int32, len(texts)))


def is_pattern(query: Query) -> bool:
    return type(query) in PATTERN_TYPES


def can_expand(query: Query, reader: IndexReader) -> bool:
    return is_pattern(query) and has_blocks(reader) and query.fieldname in reader.schema


def literal_pieces(query: Query) -> list[str]:
    """What every term of a prefix or wildcard holds, in order. The first piece starts it, and may be empty."""
    if isinstance(query, TermRange):
        return [""]
    return [query.text] if isinstance(query, Prefix) else _SPECIAL.split(query.text)


def term_test(query: Query) -> Callable[[str], object]:
    """Tells whether a word is one that the pattern stands for, without looking through an index."""
    if isinstance(query, Prefix):
        return lambda term: term.startswith(query.text)
    if isinstance(query, Wildcard):
        return re.compile(fnmatch.translate(query.text)).match

    def is_in_range(term: str) -> bool:
        is_late_enough = query.start is None or term > query.start or (term == query.start and not query.startexcl)
        return is_late_enough and (query.end is None or term < query.end or (term == query.end and not query.endexcl))

    return is_in_range


def expand(query: Query, reader: SegmentReader) -> TermList:
    known = _lists.setdefault(reader, LRUCache(_KEPT_LISTS))
    key = repr(query)
    if key not in known:
        known[key] = _in_range(query, reader) if isinstance(query, TermRange) else _like(query, reader)
    return known[key]


def expanded_terms(query: Query, reader: IndexReader) -> Iterator[bytes]:
    """Over all segments, so a term may come more than once."""
    for segment, _ in reader.leaf_readers():
        if can_expand(query, segment):
            yield from expand(query, segment).terms
        elif segment.doc_count_all():
            yield from (term for _, term in query.existing_terms(segment, expand=True))


def _in_range(query: TermRange, reader: SegmentReader) -> TermList:
    field = reader.schema[query.fieldname]
    try:
        start, end = (None if bound is None else field.to_bytes(bound) for bound in (query.start, query.end))
    except ValueError:
        return read_terms(reader, query.fieldname, b"", b"")
    first = max(start or b"", _first_term(reader, query.fieldname))
    terms, infos = read_terms(reader, query.fieldname, first, None if end is None else end + b"\0")
    low = bisect_right(terms, start) if query.startexcl and start is not None else 0
    high = bisect_left(terms, end) if query.endexcl and end is not None else len(terms)
    return TermList(terms[low:high], infos[low:high])


def _like(query: Prefix | Wildcard, reader: SegmentReader) -> TermList:
    pieces = literal_pieces(query)
    if prefix := pieces[0].encode():
        # No text in UTF-8 has this byte, so it sorts after every term with the prefix.
        listed = read_terms(reader, query.fieldname, prefix, prefix + b"\xff")
        if isinstance(query, Prefix):
            return listed
        candidates = _Candidates.of(listed)
    else:
        candidates = _all_terms(reader, query.fieldname)
        if isinstance(query, Prefix):
            return candidates.listed
    # These two tests are many times faster than the pattern's, and rule most terms out.
    long_enough = np.flatnonzero(candidates.lengths >= len(query.text.partition("[")[0].replace("*", "")))
    longest, fits, texts = max(pieces, key=len), term_test(query), candidates.texts
    kept = [number for number in long_enough.tolist() if longest in texts[number] and fits(texts[number])]
    return TermList([candidates.listed.terms[number] for number in kept], candidates.listed.infos[kept])


def _all_terms(reader: SegmentReader, name: str) -> _Candidates:
    known = _whole_fields.setdefault(reader, {})
    if name not in known:
        known[name] = _Candidates.of(read_terms(reader, name, _first_term(reader, name)))
    return known[name]


def _first_term(reader: SegmentReader, name: str) -> bytes:
    """Grams and concept terms are out of reach."""
    return FIRST_WORD_TERM.encode() if isinstance(reader.schema[name], KoreanText) else b""
