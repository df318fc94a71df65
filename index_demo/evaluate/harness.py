"""Indexes a test collection, asks its queries and measures the rankings."""

import re
import time
from collections.abc import Callable
from statistics import fmean
from typing import NamedTuple

from whoosh.fields import TEXT, FieldType, Schema
from whoosh.qparser import OrGroup, QueryParser
from whoosh.query import Query

from whoosh_ko import KoreanParser, KoreanText
from whoosh_ko.store import BODY, searcher_over

from .datasets import Dataset
from .metrics import CUT_OFF, Metrics, measure

_QUERY_SYNTAX = re.compile(r"""[?*"'()\[\]{}:^~]|\b(?:AND|OR|NOT|ANDNOT|ANDMAYBE|REQUIRE)\b""")


class Engine(NamedTuple):
    name: str
    field: FieldType
    make_parse: Callable[[Schema], Callable[[str], Query]]


class QueryResult(NamedTuple):
    query: str
    ranking: list[str]
    metrics: Metrics


class Run(NamedTuple):
    outcomes: list[QueryResult]
    queries_a_second: float

    @property
    def means(self) -> Metrics:
        return Metrics(*map(fmean, zip(*(outcome.metrics for outcome in self.outcomes), strict=True)))


def korean_engine(field: KoreanText | None = None) -> Engine:
    field = field or KoreanText()
    return Engine("whoosh-ko", field, lambda schema: KoreanParser(BODY, schema, group=OrGroup).parse)


def stock_engine() -> Engine:
    return Engine("stock Whoosh", TEXT(), lambda schema: QueryParser(BODY, schema, group=OrGroup).parse)


def without_syntax(question: str) -> str:
    """A test collection's queries are plain text. Operators become lower case, and symbols plain punctuation."""
    return _QUERY_SYNTAX.sub(lambda match: match[0].lower() if match[0].isalpha() else "·", question)


def evaluate(engine: Engine, dataset: Dataset) -> Run:
    with searcher_over(dataset.documents, engine.field) as searcher:
        parse = engine.make_parse(searcher.schema)
        start = time.perf_counter()
        rankings = {
            name: [hit["id"] for hit in searcher.search(parse(without_syntax(text)), limit=CUT_OFF)]
            for name, text in dataset.queries.items()
        }
        seconds = time.perf_counter() - start
    outcomes = [
        QueryResult(name, ranking, measure(ranking, dataset.grades[name])) for name, ranking in rankings.items()
    ]
    return Run(outcomes, len(outcomes) / seconds)
