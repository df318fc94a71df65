"""Merges streams of postings, some whole terms at a time."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain, compress

import numpy as np

from ..support.runs import edges_of, places_in
from .postings import Details, Inverted

LEFT_OUT = -1


def renumbered(chunk: Inverted, new_numbers: np.ndarray) -> Inverted:
    """Without the documents that are `LEFT_OUT`, or the terms that only they have."""
    documents = new_numbers.take(chunk.documents)
    is_kept = documents != LEFT_OUT
    if is_kept.all():
        return chunk._replace(documents=documents)
    counts = np.add.reduceat(is_kept, edges_of(chunk.counts)[:-1], dtype=np.intp)
    sizes, items = chunk.details
    details = Details(sizes[is_kept], items[is_kept.repeat(sizes)])
    terms = list(compress(chunk.terms, counts.tolist()))
    return Inverted(terms, counts[counts > 0], documents[is_kept], chunk.weights[is_kept], details)


def merged(streams: Sequence[Iterator[Inverted]]) -> Iterator[Inverted]:
    """Each stream has its terms in order. Every round takes the terms up to the earliest end of a chunk."""
    heads = {stream: chunk for stream in streams if (chunk := next(stream, None))}
    while heads:
        last_term = min(chunk.terms[-1] for chunk in heads.values())
        fronts = []
        for stream, chunk in list(heads.items()):
            front, rest = _cut(chunk, bisect_right(chunk.terms, last_term))
            if front.terms:
                fronts.append(front)
            if following := rest if rest.terms else next(stream, None):
                heads[stream] = following
            else:
                del heads[stream]
        yield _joined(fronts) if len(fronts) > 1 else fronts[0]


def _cut(chunk: Inverted, terms: int) -> tuple[Inverted, Inverted]:
    def part(of_terms: slice, of_postings: slice, of_items: slice) -> Inverted:
        postings = chunk.documents[of_postings], chunk.weights[of_postings]
        details = Details(chunk.details.sizes[of_postings], chunk.details.items[of_items])
        return Inverted(chunk.terms[of_terms], chunk.counts[of_terms], *postings, details)

    postings = int(chunk.counts[:terms].sum())
    cuts = terms, postings, int(chunk.details.sizes[:postings].sum())
    return part(*(slice(cut) for cut in cuts)), part(*(slice(cut, None) for cut in cuts))


def _joined(chunks: Sequence[Inverted]) -> Inverted:
    all_terms = list(chain.from_iterable(chunk.terms for chunk in chunks))
    rank_of = {term: rank for rank, term in enumerate(dict.fromkeys(sorted(all_terms)))}
    counts = np.concatenate([chunk.counts for chunk in chunks])
    ranks = np.fromiter(map(rank_of.__getitem__, all_terms), np.int64, len(all_terms)).repeat(counts)
    documents = np.concatenate([chunk.documents for chunk in chunks])
    # A stable sort merges the runs that are in order already.
    order = (ranks << 32 | documents).argsort(kind="stable")
    weights = np.concatenate([chunk.weights for chunk in chunks])
    sizes, items = map(np.concatenate, zip(*(chunk.details for chunk in chunks), strict=True))
    starts, sizes = edges_of(sizes).take(order), sizes.take(order)
    details = Details(sizes, items.take(places_in(starts, sizes)))
    return Inverted(list(rank_of), np.bincount(ranks), documents.take(order), weights.take(order), details)
