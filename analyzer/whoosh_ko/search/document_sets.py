"""Sets of documents as sorted arrays of their numbers. `size` is the number of documents in the index.

A small set is looked up, in a time that follows its own size. A large one is marked in a table of all documents.
"""

from typing import Final

import numpy as np

NO_DOCUMENTS: Final = np.empty(0, np.intp)
# From one document in this many, the table is the faster way.
_SPARSEST_TABLE: Final = 48


def is_dense(count: int, size: int) -> bool:
    return count * _SPARSEST_TABLE > size


def are_in(documents: np.ndarray, others: np.ndarray, size: int) -> np.ndarray:
    if not len(others):
        return np.zeros(len(documents), bool)
    if is_dense(len(documents), size):
        return _marked([others], size).take(documents)
    return others.take(others.searchsorted(documents), mode="clip") == documents


def common(documents: np.ndarray, among: np.ndarray | None, size: int) -> np.ndarray:
    """Here and elsewhere, None stands for all documents."""
    if among is None or not len(documents):
        return documents
    fewer, more = (documents, among) if len(documents) < len(among) else (among, documents)
    return fewer[are_in(fewer, more, size)]


def without(among: np.ndarray | None, documents: np.ndarray, size: int) -> np.ndarray:
    if among is None:
        return (~_marked([documents], size)).nonzero()[0]
    return among[~are_in(among, documents, size)] if len(documents) else among


def union(sets: list[np.ndarray], size: int) -> np.ndarray:
    present = [documents for documents in sets if len(documents)]
    if len(present) < 2:
        return present[0] if present else NO_DOCUMENTS
    if is_dense(sum([len(documents) for documents in present]), size):
        return _marked(present, size).nonzero()[0]
    return as_set(np.concatenate(present))


def as_set(documents: np.ndarray) -> np.ndarray:
    """It sorts them in place."""
    documents.sort()
    return distinct(documents)


def distinct(documents: np.ndarray) -> np.ndarray:
    """For numbers that are sorted."""
    if len(documents) < 2:
        return documents
    is_new = np.empty(len(documents), bool)
    is_new[0] = True
    np.not_equal(documents[1:], documents[:-1], is_new[1:])
    return documents[is_new]


def first_in_order(keys: list[np.ndarray], limit: int) -> np.ndarray:
    """The places of the `limit` least keys, in order. Each later array of keys breaks ties, and then the place does."""
    if len(keys[0]) <= limit:
        return np.lexsort(tuple(keys[::-1]))
    places = (keys[0] <= np.partition(keys[0], limit - 1)[limit - 1]).nonzero()[0]
    order: np.ndarray = np.lexsort(tuple([key.take(places) for key in keys[::-1]]))
    return places.take(order[:limit])


def _marked(sets: list[np.ndarray], size: int) -> np.ndarray:
    table = np.zeros(size, bool)
    for documents in sets:
        table[documents] = True
    return table
