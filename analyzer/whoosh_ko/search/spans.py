"""Where a query's words stand in a document, for Whoosh's span queries."""

from typing import NamedTuple

import numpy as np
from whoosh.query import Query
from whoosh.query.spans import Span

from .term_scores import PLACE_BITS, IndexPostings, places_among

# A hit that only holds the letters has no word to name, and Whoosh fails on a hit without a span.
_NOWHERE = 1 << PLACE_BITS


class WordList(NamedTuple):
    """What one part of a query asks for in one field."""

    fieldname: str
    in_a_row: list[str]
    others: list[bytes]


def word_lists(query: Query, postings: IndexPostings) -> list[WordList]:
    lists = []
    for leaf in query.leaves():
        terms = leaf.existing_terms(postings.searcher.reader(), expand=True)
        for name in {name for name, _ in terms if postings.field(name).kind.supports("positions")}:
            in_a_row = leaf.words_in(name) if hasattr(leaf, "words_in") else getattr(leaf, "words", [])
            lists.append(WordList(name, in_a_row, [term for field, term in terms if field == name]))
    return lists


def positions_of(postings: IndexPostings, fieldname: str, term: str | bytes, document: int) -> np.ndarray:
    return places_among(postings.places(fieldname, term), np.array([document])) % (1 << PLACE_BITS)


def spans_in(postings: IndexPostings, lists: list[WordList], document: int) -> list[Span]:
    """Words that stand in a row make one span. Where they never do, each has its own."""

    def positions(name: str, term: str | bytes) -> set[int]:
        return set(positions_of(postings, name, term, document).tolist())

    spans = set()
    for name, in_a_row, others in lists:
        rows = [{place - step for place in positions(name, word)} for step, word in enumerate(in_a_row)]
        if starts := rows and set.intersection(*rows):
            spans |= {(start, start + len(rows) - 1) for start in starts}
        else:
            spans |= {(place, place) for term in others for place in positions(name, term)}
    return [Span(*span) for span in sorted(spans)] or [Span(_NOWHERE)]
