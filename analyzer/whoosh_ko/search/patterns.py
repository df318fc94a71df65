"""The terms that a prefix, a wildcard or a range stands for, found much faster than Whoosh finds them."""

import fnmatch
import re
from collections.abc import Callable, Iterator

import numpy as np
from whoosh.fields import FieldType
from whoosh.query import Prefix, Query, TermRange, Wildcard
from whoosh.reading import IndexReader

from ..indexing.field import KoreanText
from ..korean.grams import FIRST_WORD_TERM
from ..segments.field import NO_TERMS, SegmentField, TermList
from ..segments.reading import field_of, segments_of

PATTERN_TYPES = (Prefix, Wildcard, TermRange)
_SPECIAL = re.compile(r"[*?]|\[.*")


def is_pattern(query: Query) -> bool:
    return type(query) in PATTERN_TYPES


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


def first_term(kind: FieldType) -> bytes:
    """Grams and concept terms sort before it, and so are out of reach."""
    return FIRST_WORD_TERM.encode() if isinstance(kind, KoreanText) else b""


def expand(query: Query, field: SegmentField, kind: FieldType) -> TermList:
    first = first_term(kind)
    return _in_range(query, field, kind, first) if isinstance(query, TermRange) else _like(query, field, first)


def expanded_terms(query: Query, reader: IndexReader) -> Iterator[bytes]:
    """Over all segments, so a term may come more than once."""
    for segment, _ in segments_of(reader):
        if field := field_of(segment, query.fieldname):
            yield from expand(query, field, segment.schema[query.fieldname]).terms.tolist()


def _in_range(query: TermRange, field: SegmentField, kind: FieldType, first: bytes) -> TermList:
    try:
        start, end = (None if bound is None else kind.to_bytes(bound) for bound in (query.start, query.end))
    except ValueError:
        return NO_TERMS
    # A zero byte more makes the very next term.
    if start is not None:
        first = max(first, start + b"\0" if query.startexcl else start)
    return field.terms(first, end if end is None or query.endexcl else end + b"\0")


def _like(query: Prefix | Wildcard, field: SegmentField, first: bytes) -> TermList:
    pieces = literal_pieces(query)
    prefix = pieces[0].encode()
    # No text in UTF-8 has this byte, so it sorts after every term with the prefix.
    listed = field.terms(prefix, prefix + b"\xff") if prefix else field.terms(first)
    if isinstance(query, Prefix):
        return listed
    # These two tests take all terms at once, and rule most of them out.
    is_candidate = listed.terms.sizes() >= len(query.text.partition("[")[0].replace("*", "").encode())
    if longest := max(pieces[1:], key=len, default=""):
        is_candidate &= listed.terms.may_hold(longest.encode())
    candidates, fits = listed.take(np.flatnonzero(is_candidate)), term_test(query)
    return candidates.take(
        np.flatnonzero([bool(fits(term.decode(errors="replace"))) for term in candidates.terms.tolist()])
    )
