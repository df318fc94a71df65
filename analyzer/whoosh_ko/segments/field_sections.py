"""Writes one field's terms and postings. All of these sections but the guide have an entry for each term.

terms     the terms, in order
guide     every `TERMS_A_PAGE`th of them
counts    how many postings it has
steps     from one document's number to the next. With positions, each further use in a document is a step of 0.
details   its positions or, in another format, the size of each value
values    in another format, the values
weights   nothing if each is the field's boost times the uses
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from whoosh.formats import Format

from ..support.runs import edges_of
from .byte_strings import ByteStrings, StringsWriter, squeezed
from .number_lists import pack_lists
from .postings import Inverted, is_positions
from .segment_file import SegmentFileWriter

TERMS_A_PAGE = 64
WEIGHT = np.dtype("<f4")


class FieldFacts(NamedTuple):
    has_positions: bool
    boost: float


def section_name(field: str, part: str) -> str:
    """No field has a space in its name."""
    return f"{field} {part}"


def usual_weights(uses: np.ndarray, boost: float) -> np.ndarray:
    return (uses if boost == 1 else uses * boost).astype(WEIGHT)


def write_field(file: SegmentFileWriter, name: str, format: Format, chunks: Iterable[Inverted]) -> FieldFacts | None:
    """None if there are no postings."""
    facts = FieldFacts(is_positions(format), format.field_boost)
    parts = ("terms", "guide", "steps", "details", "values", "weights")
    terms, guide, steps, details, values, weights = (StringsWriter(file, section_name(name, part)) for part in parts)
    counts = []
    for chunk in chunks:
        guide.add(chunk.terms[-len(terms) % TERMS_A_PAGE :: TERMS_A_PAGE])
        terms.add(chunk.terms)
        counts.append(chunk.counts.astype(np.uint32))
        edges, item_edges = edges_of(chunk.counts), edges_of(chunk.details.sizes)
        own_steps = np.diff(chunk.documents, prepend=0)
        # Counted from -1, a term's first step is never 0.
        own_steps[edges[:-1]] = chunk.documents.take(edges[:-1]) + 1
        if facts.has_positions:
            all_steps = np.zeros(item_edges[-1], np.uint32)
            all_steps[item_edges[:-1]] = own_steps
            steps.add(pack_lists(all_steps, item_edges[edges]))
            details.add(pack_lists(chunk.details.items, item_edges[edges]))
        else:
            steps.add(pack_lists(own_steps, edges))
            if format.fixed_value_size() != 0:
                details.add(pack_lists(chunk.details.sizes, edges))
                by_term = ByteStrings(chunk.details.items.tobytes(), item_edges[edges]).tolist()
                values.add(list(map(squeezed, by_term)))
        weights.add(_unusual_weights(chunk, edges, facts))
    if not counts:
        return None
    for strings in (terms, guide, steps):
        strings.finish()
    for strings in (details, values, weights):
        if not strings.is_empty:
            strings.finish()
    file.add_numbers(section_name(name, "counts"), np.concatenate(counts))
    return facts


def _unusual_weights(chunk: Inverted, edges: np.ndarray, facts: FieldFacts) -> list[bytes]:
    uses = chunk.details.sizes if facts.has_positions else np.ones(len(chunk.weights))
    weights, found = chunk.weights.astype(WEIGHT), [b""] * len(chunk.terms)
    is_unusual = np.logical_or.reduceat(weights != usual_weights(uses, facts.boost), edges[:-1])
    for term in np.flatnonzero(is_unusual).tolist():
        found[term] = squeezed(weights[edges[term] : edges[term + 1]].tobytes())
    return found
