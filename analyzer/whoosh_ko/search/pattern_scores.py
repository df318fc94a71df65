"""Matches and scores all the terms of a prefix, a wildcard or a range at once."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from whoosh.query import Query

from ..segments.field import SegmentField, TermList
from ..segments.postings import chunks_of
from .document_sets import NO_DOCUMENTS, as_set, is_dense
from .patterns import expand
from .term_scores import NOTHING, IndexField, IndexPostings, Scored

# A pattern that stands for more terms than this in a segment gives every hit the same score.
MOST_SCORED_TERMS = 10_000


class Listed(NamedTuple):
    """Some terms of one segment."""

    field: SegmentField
    offset: int  # the number of the segment's first document
    terms: TermList


def pattern_terms(query: Query, field: IndexField) -> list[Listed]:
    lists = [Listed(part, offset, expand(query, part, field.kind)) for part, offset in field.parts]
    return [listed for listed in lists if len(listed.terms.counts)]


def holders_of_any(lists: list[Listed], size: int) -> np.ndarray:
    if not is_dense(sum(listed.terms.counts.sum().item() for listed in lists), size):
        pieces = (listed.field.weighted(listed.terms).documents + listed.offset for listed in lists)
        return as_set(np.concatenate([NO_DOCUMENTS, *pieces]))
    is_held = np.zeros(size, bool)
    for field, offset, terms in lists:
        own, candidates = is_held[offset:], field.length_bytes.nonzero()[0]
        # The commonest terms come first, and often leave no document to look for.
        order = (-terms.counts).argsort()
        for chunk in chunks_of(terms.counts.take(order)):
            own[field.weighted(terms.take(np.sort(order[chunk]))).documents] = True
            if len(candidates) and own.take(candidates).all():
                break
    return is_held.nonzero()[0]


def score_pattern(query: Query, postings: IndexPostings) -> Scored:
    """Without the query's boost."""
    field = postings.field(query.fieldname)
    lists = pattern_terms(query, field)
    if not lists:
        return NOTHING
    if max(len(listed.terms.counts) for listed in lists) > MOST_SCORED_TERMS:
        holders = holders_of_any(lists, postings.size)
        return Scored(holders, np.ones(len(holders)))
    counts: Counter[bytes] = Counter()
    for listed in lists:
        counts.update(dict(zip(listed.terms.terms.tolist(), listed.terms.counts.tolist(), strict=True)))
    documents, scores = [], []
    for listed in lists:
        own = listed.field.weighted(listed.terms)
        idfs = np.array([postings.idf(counts[term]) for term in listed.terms.terms.tolist()])
        documents.append(own.documents + listed.offset)
        own_scores = postings.bm25(field, documents[-1], own.weights)
        scores.append(own_scores * idfs.repeat(own.counts) if field.kind.scorable else own_scores)
    return _summed(np.concatenate(documents), np.concatenate(scores), postings.size)


def _summed(documents: np.ndarray, scores: np.ndarray, size: int) -> Scored:
    """For documents in any order, which may repeat."""
    if is_dense(len(documents), size):
        holders = np.bincount(documents).nonzero()[0]
        return Scored(holders, np.bincount(documents, scores).take(holders))
    holders = as_set(documents.copy())
    return Scored(holders, np.bincount(holders.searchsorted(documents), scores))
