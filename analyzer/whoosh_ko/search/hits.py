"""Filters, sorts and groups a query's hits as arrays. Whoosh's collectors take a step in Python for each hit."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from whoosh.query import Query
from whoosh.searching import Results, ResultsPage, Searcher
from whoosh.sorting import Facets, FacetType, FieldFacet, MultiFacet, QueryFacet, ScoreFacet

from ..internals.stock_segments import READING
from .document_sets import NO_DOCUMENTS, as_set, first_in_order, without
from .executor import Executor
from .field_values import MISSING, values_of
from .highlighting import KoreanHighlighter
from .matcher import ArrayMatcher
from .term_scores import postings_of

# As in Whoosh: a query, the results of another search, or the numbers of some documents.
type Documents = Query | Results | ResultsPage | Iterable[int]


class Scope:
    """The documents that a search may see. Unlike in Whoosh, an empty filter leaves none."""

    def __init__(self, searcher: Searcher, filter: Documents | None = None, mask: Documents | None = None) -> None:
        self.searcher, self.postings = searcher, postings_of(searcher)
        self.documents = None if filter is None else self._numbers(filter)
        if mask is not None:
            self.documents = without(self.documents, self._numbers(mask), self.postings.size)

    def matching(self, query: Query) -> np.ndarray:
        return Executor(self.postings).hits(query, self.documents)

    def _numbers(self, documents: Documents) -> np.ndarray:
        if isinstance(documents, Query):
            return Executor(self.postings).hits(documents)
        if isinstance(documents, str | bytes | dict):
            raise TypeError(f"a filter or mask is a query, results or document numbers, not {type(documents).__name__}")
        results = documents.results if isinstance(documents, ResultsPage) else documents
        numbers = as_set(np.fromiter(results.docs() if isinstance(results, Results) else results, np.intp))
        return numbers[(numbers >= 0) & (numbers < self.postings.size)]


class Hits:
    """All documents of a scope that match a query. It is also the collector of the results that it makes."""

    def __init__(self, scope: Scope, query: Query) -> None:
        self._searcher, self._query = scope.searcher, query
        self._executor = Executor(scope.postings)
        self.documents = self._executor.hits(query, scope.documents)
        self._listed: np.ndarray | None = None  # the places of the hits that `collapse` has left
        self._values, self._unlisted_values = NO_DOCUMENTS, NO_DOCUMENTS

    def collapse(self, fieldname: str, most: int) -> None:
        """Lists only the best few hits with each value of the field, unless all hits have the same."""
        values = values_of(self._executor.postings, fieldname).keys(self.documents)
        if not len(values) or values.min() == values.max():
            return
        places = np.flatnonzero(values != MISSING)
        places = places.take(np.lexsort((-self.scores.take(places), values.take(places))))
        ordered = values.take(places)
        is_listed = np.ones(len(values), bool)
        is_listed[places[most:][ordered[most:] == ordered[:-most]]] = False
        self._listed, self._values, self._unlisted_values = np.flatnonzero(is_listed), values, values[~is_listed]

    def listed_count(self) -> int:
        return self.count() - len(self._unlisted_values)

    def collapsed_with(self, document: int) -> int:
        """How many hits with this one's value are not listed."""
        if not len(self._unlisted_values):
            return 0
        return int(np.count_nonzero(self._unlisted_values == self._values[self.documents.searchsorted(document)]))

    def count(self) -> int:
        return len(self.documents)

    def computes_count(self) -> bool:
        return True

    def all_ids(self) -> Iterator[int]:
        return iter(self.documents.tolist())

    @cached_property
    def scores(self) -> np.ndarray:
        scores = self._executor.scores(self._query, self.documents) if self.count() else np.empty(0)
        if not (weighting := self._searcher.weighting).use_final:
            return scores
        pairs = zip(self.documents.tolist(), scores.tolist(), strict=True)
        return np.array([weighting.final(self._searcher, *pair) for pair in pairs], float)

    def best(self, limit: int, sortedby: Any = None, reverse: bool = False) -> Results:
        """The options are Whoosh's. Here a hit keeps its score, which breaks ties, and a missing value comes last."""
        facets = _flattened(MultiFacet.from_sortedby(sortedby)) if sortedby else []
        keys = [self._keys(facet, reverse) for facet in facets]
        keys.append(self.scores if reverse and not keys else -self.scores)
        if self._listed is None:
            order = first_in_order(keys, limit)
        else:
            order = self._listed.take(first_in_order([key.take(self._listed) for key in keys], limit))
        top = list(zip(self.scores.take(order).tolist(), self.documents.take(order).tolist(), strict=True))
        results = Results(self._searcher, self._query, top, highlighter=KoreanHighlighter())
        results.collector = self
        return results

    def groups(self, groupedby: Any) -> dict[str, dict[Any, int]]:
        """For each facet, the number of hits with each value, the commonest first."""
        facets = Facets.from_groupedby(groupedby).items() if groupedby else ()
        return {name: dict(Counter(self._counts(facet)).most_common()) for name, facet in facets}

    def _keys(self, facet: FacetType, reverse: bool) -> np.ndarray:
        if type(facet) is ScoreFacet:
            return self.scores if reverse else -self.scores
        if type(facet) is FieldFacet:
            keys = values_of(self._executor.postings, facet.fieldname).keys(self.documents)
            reverse = reverse != facet.reverse
        else:
            values: list[Any] = [keys[0] if keys else None for keys in self._categorized(facet, by_name=False)]
            rank_of = {value: rank for rank, value in enumerate(sorted({one for one in values if one is not None}))}
            keys = np.array([rank_of.get(value, MISSING) for value in values], np.int64)
        return np.where(keys == MISSING, MISSING, np.minimum(~keys, MISSING - 1)) if reverse else keys

    def _counts(self, facet: FacetType) -> dict[Any, int]:
        if type(facet) is FieldFacet:
            return values_of(self._executor.postings, facet.fieldname).counts(self.documents)
        if not isinstance(facet, QueryFacet):
            return Counter(
                name for names in self._categorized(facet, by_name=True) for name in names if name is not None
            )
        counts, rest = {}, self.documents
        for name, query in facet.querydict.items():
            own = self._executor.matching(query, self.documents if getattr(facet, "allow_overlap", False) else rest)
            counts[name], rest = len(own), without(rest, own, self._executor.size)
        if (other := getattr(facet, "other", None)) is not None:
            counts[other] = len(rest)
        return {name: count for name, count in counts.items() if count}

    def _categorized(self, facet: FacetType, *, by_name: bool) -> list[list[Any]]:
        """Whoosh's own way, a hit at a time."""
        found = []
        with READING:
            categorizer = facet.categorizer(self._searcher)
            for leaf, offset in self._searcher.leaf_searchers():
                own = slice(*self.documents.searchsorted([offset, offset + leaf.doc_count_all()]))
                matcher = ArrayMatcher(self.documents[own] - offset, self.scores[own].copy)
                categorizer.set_searcher(leaf, offset)
                while matcher.is_active():
                    has_several = by_name and categorizer.allow_overlap
                    keys = (
                        categorizer.keys_for(matcher, matcher.id())
                        if has_several
                        else [categorizer.key_for(matcher, matcher.id())]
                    )
                    found.append(list(map(categorizer.key_to_name, keys) if by_name else keys))
                    matcher.next()
        return found


def _flattened(facet: FacetType) -> list[FacetType]:
    return [leaf for part in facet.facets for leaf in _flattened(part)] if type(facet) is MultiFacet else [facet]
