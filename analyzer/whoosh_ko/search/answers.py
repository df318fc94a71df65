"""What a search box does with a query: each way of finding documents, in the order that users expect."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from whoosh.qparser import OrGroup
from whoosh.query import Query
from whoosh.searching import Hit, Searcher

from ..concepts.search import Concepts
from ..concepts.senses import MOST_CONTEXTS
from ..errors import InputError
from .parser import KoreanParser
from .queries import excludes, positive_words

Match = Literal["all", "some", "related"]


class Found(NamedTuple):
    hit: Hit
    match: Match  # how many of the query's words it has
    sense: tuple[str, ...] = ()  # the typical words of the sense in which it uses a lone query word


class Answer(NamedTuple):
    found: list[Found]
    total: int  # of the documents that have every word or, if none has, any word
    has_more: bool


class KoreanSearch:
    """Answers the queries of a search box on one `KoreanText` field. Keep it as long as its searcher."""

    def __init__(self, searcher: Searcher, fieldname: str) -> None:
        self.searcher, self.fieldname = searcher, fieldname
        self._every_word = KoreanParser(fieldname, searcher.schema)
        self._any_word = KoreanParser(fieldname, searcher.schema, group=OrGroup)
        has_concepts = getattr(searcher.schema[fieldname], "concepts", None)
        self.concepts = Concepts(searcher, fieldname) if has_concepts else None

    def search(self, text: str, limit: int = 10, offset: int = 0) -> Answer:
        """`limit` documents after the first `offset`. A query past the parser's limits raises `InputError`."""
        if limit < 1 or offset < 0:
            raise ValueError("`limit` must be positive, and `offset` not negative")
        query = self._every_word.parse(text)
        if query.error:
            raise InputError(str(query.error))
        wanted = offset + limit + 1
        found, total = self._with_every_word(text, query, wanted)
        for match, wider in self._wider_queries(text, query, bool(total)) if len(found) < wanted else ():
            results = self.searcher.search(wider, limit=wanted - len(found))
            found += [Found(hit, match) for hit in results]
            total = total or (len(results) if match == "some" else 0)
            if len(found) == wanted:
                break
        page = found[offset : offset + limit]
        senses = [*dict.fromkeys(one.sense for one in page)]
        return Answer(sorted(page, key=lambda one: senses.index(one.sense)), total, len(found) >= wanted)

    def _with_every_word(self, text: str, query: Query, wanted: int) -> tuple[list[Found], int]:
        runs = [*positive_words(query)]
        is_one_word = len(runs) == 1 and len(runs[0].words) == 1 and len(text.split()) == 1
        if not (self.concepts and is_one_word):
            results = self.searcher.search(query, limit=wanted)
            return [Found(hit, "all") for hit in results], len(results)
        results = self.searcher.search(query, limit=max(wanted, MOST_CONTEXTS))
        ranks = {docnum: rank for rank, (_, docnum) in enumerate(results.top_n[:MOST_CONTEXTS])}
        senses = self.concepts.senses(text, [*ranks])
        if len(senses) < 2:
            return [Found(hit, "all") for hit in results[:wanted]], len(results)
        # The senses take turns, so that a rare one is on the first page.
        turns = [
            (turn, ranks[docnum], (*sense.words,)) for sense in senses for turn, docnum in enumerate(sense.members)
        ]
        grouped = [Found(results[rank], "all", words) for _, rank, words in sorted(turns)[:wanted]]
        return grouped + [Found(hit, "all") for hit in results[MOST_CONTEXTS:wanted]], len(results)

    def _wider_queries(self, text: str, every_word: Query, has_hits: bool) -> Iterator[tuple[Match, Query]]:
        # Under OR, `a NOT b` would find whatever lacks b.
        if excludes(every_word) or not any(positive_words(every_word)) or (has_hits and not self.concepts):
            return
        any_word = self._any_word.parse(text)
        if not has_hits:
            yield "some", any_word
        if self.concepts and '"' not in text:
            near = self.concepts.near_query(every_word)
            if has_hits:
                yield "some", (near & any_word) - every_word
            yield "related", near - any_word - every_word
