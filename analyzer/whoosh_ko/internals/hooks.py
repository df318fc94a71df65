"""Hooks that Whoosh lacks. Each wraps one of its methods, which goes on as before for every other field and query."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from whoosh.collectors import Collector
from whoosh.fields import FieldType
from whoosh.reading import IndexReader, SegmentReader
from whoosh.searching import SearchContext, Searcher
from whoosh.spelling import Corrector


def let_queries_see_their_collector() -> None:
    """As the attribute `collector` of their context."""
    search = Searcher.search_with_collector

    @wraps(search)
    def search_with_collector(
        self: Searcher, q: Any, collector: Collector, context: SearchContext | None = None
    ) -> Any:
        context = context.set() if context else self.context()
        context.collector = collector
        return search(self, q, collector, context)

    Searcher.search_with_collector = search_with_collector


def hide_terms_before(first_term: Callable[[FieldType], bytes]) -> None:
    """From every list of one field's terms. Merging reads `all_terms`, which keeps them."""

    def hiding(list_from: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(list_from)
        def list_visible(self: SegmentReader, fieldname: str, prefix: Any) -> Any:
            if fieldname in self.schema and (first := first_term(self.schema[fieldname])):
                prefix = max(self.schema[fieldname].to_bytes(prefix), first)
            return list_from(self, fieldname, prefix)

        return list_visible

    SegmentReader.terms_from = hiding(SegmentReader.terms_from)
    SegmentReader.iter_from = hiding(SegmentReader.iter_from)


def offer_corrector(make: Callable[[IndexReader, str], Corrector | None]) -> None:
    stock = IndexReader.corrector

    @wraps(stock)
    def corrector(self: IndexReader, fieldname: str) -> Corrector:
        return make(self, fieldname) or stock(self, fieldname)

    IndexReader.corrector = corrector
