"""Lays words and their stacked terms out in the order in which Whoosh needs them."""

from collections.abc import Iterable
from itertools import count

from .words import Stacked, Words

# A term, its position, and its start and end in the original text.
Term = tuple[str, int, int, int]


def lay_out(words: Words, stacked: Iterable[Stacked], first_position: int) -> list[Term]:
    """By ascending start, and the longest first: any other order splits highlights."""
    starts, ends, afters = words.letters.starts.tolist(), words.letters.ends.tolist(), words.afters
    terms = [
        (term, position, starts[first], ends[after - 1])
        for term, position, first, after in zip(words.terms, count(first_position), words.firsts, afters)
    ]
    for word, first, back, term in sorted(
        {(w, first, -after, t) for w, t, first, after, _ in stacked}, reverse=True
    ):
        terms.insert(
            word + (-back <= afters[word]), (term, first_position + word, starts[first], ends[-back - 1])
        )
    return terms
