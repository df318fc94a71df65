"""What a search box does with a query: each way of finding documents, in the order that users expect."""

import re
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import islice
from typing import Literal, NamedTuple

from whoosh.query import And, NullQuery, Query
from whoosh.searching import Hit, Searcher

from ..concepts.senses import MOST_CONTEXTS
from ..korean.text.jamo import standalone
from ..search.parser import KoreanParser
from ..search.patterns import expanded_terms, is_pattern
from ..search.queries import Explanation, KoreanQuery, excludes, positive_words
from ..search.related import Concepts
from ..search.restrictions import Restrictions
from ..support.errors import InputError
from .completion import completions
from .index_words import IndexWords
from .initials import CONSONANT, InitialsParser
from .keyboard import WORDS, switch_words
from .spelling import suggestions

_LOOSE_VOWEL = re.compile("[ㅏ-ㅣ]")
Match = Literal["all", "some", "related"]
Reading = Literal["typed", "initials", "keyboard"]
# Longer text is a question, which is searched only as typed.
LONGEST_REWRITTEN = 200
# Within these limits a query takes under a second on 50,000 paragraphs.
LONGEST_QUERY = 1000
MOST_PATTERNS = 10
MOST_PATTERN_TERMS = 20_000  # of several patterns together, or a tenth of the number of documents if that is more


class Found(NamedTuple):
    """One document of an answer.

    `hit` is Whoosh's. `match` says whether it has all of the query's words, some, or only a related meaning.
    Where a lone word's hits are grouped by sense, `sense` has the typical words of this hit's sense.
    """

    hit: Hit
    match: Match
    sense: tuple[str, ...] = ()


class Answer(NamedTuple):
    """A page of results.

    `total` counts the documents that have every word or, if none has, any word. `reading` says how the query was read,
    and `searched_for` is the query or, in the other keyboard mode, what its keys give there. `suggestion` is what may
    have been meant, if nothing had every word as it was typed.
    """

    found: list[Found]
    total: int
    has_more: bool
    reading: Reading
    searched_for: str
    suggestion: str | None


class _Way(NamedTuple):
    """One way to read what was typed."""

    reading: Reading
    text: str
    query: Query


class _Turn(NamedTuple):
    number: int  # of the hit within its sense
    rank: int
    sense: tuple[str, ...]


class KoreanSearch:
    """Answers the queries of a search box on one `KoreanText` field. Keep it as long as its searcher.

    `variants` is as for `KoreanParser`.
    """

    def __init__(self, searcher: Searcher, fieldname: str, *, variants: bool = True) -> None:
        self.searcher, self.fieldname = searcher, fieldname
        self._every_word = KoreanParser(fieldname, searcher.schema, variants=variants)
        self._restrictions = Restrictions(fieldname, searcher.schema, variants=variants)
        has_concepts = getattr(searcher.schema[fieldname], "concepts", None)
        self.concepts = Concepts(searcher, fieldname) if has_concepts else None

    def search(self, text: str, limit: int = 10, offset: int = 0) -> Answer:
        """`limit` documents after the first `offset`. A query past a limit raises `InputError`."""
        if limit < 1 or offset < 0:
            raise ValueError("`limit` must be positive, and `offset` not negative")
        query = self._parse(text)
        wanted = offset + limit + 1
        way, suggestion = _Way("typed", text, query), None
        found, total = self._with_every_word(way, wanted)
        if not total and len(text) <= LONGEST_REWRITTEN:
            for other in self._other_readings(text):
                found, total = self._with_every_word(other, wanted)
                if total:
                    way = other
                    break
            suggestion = self._suggestion(text, way)
        if len(found) < wanted:
            for match, wider in self._wider_queries(way.text, way.query, has_hits=bool(total)):
                results = self.searcher.search(wider, limit=wanted - len(found))
                found += [Found(hit, match) for hit in results]
                if match == "some" and not total:
                    total = len(results)
                if len(found) == wanted:
                    break
        page = found[offset : offset + limit]
        senses = list(dict.fromkeys(one.sense for one in page))
        page.sort(key=lambda one: senses.index(one.sense))
        return Answer(page, total, len(found) >= wanted, way.reading, way.text, suggestion)

    def complete(self, text: str, limit: int = 10) -> list[str]:
        """The commonest ways to finish the text, whose last syllable may be half typed."""
        return completions(self._words, text, limit) if len(text) <= LONGEST_REWRITTEN else []

    def suggest(self, text: str, limit: int = 5, *, filter: Query | None = None) -> list[str]:
        """What may have been meant, the likeliest first. With `filter`, only what has hits among its documents."""
        if len(text := standalone(text)) > LONGEST_REWRITTEN:
            return []
        self._parse(text)
        plain_text = self._restrictions.plain_text(text)
        has_hits = partial(self._has_hits, filter=filter)
        # A word without hits might come from a document that the searcher must not see.
        needs_hits = filter is not None or plain_text != text
        return suggestions(self._words, text, plain_text, limit, has_hits, needs_hits=needs_hits)

    def initials(self, text: str) -> Query:
        """A query in which a lone consonant stands for any syllable that starts with it."""
        if len(text := standalone(text)) > LONGEST_REWRITTEN:
            return NullQuery
        return InitialsParser(self.searcher, self.fieldname, self._words).parse(text)

    def explain(self, text: str) -> Explanation:
        """How the parser reads the words that the query asks for."""
        readings = [run.reading for run in positive_words(self._every_word.parse(text))]
        return Explanation(
            [piece for reading in readings for piece in reading.spaced],
            [word for reading in readings for word in reading.words],
            [compound for reading in readings for compound in reading.compounds],
        )

    def prepare(self) -> None:
        """Reads the index's words now, so that the first completion or suggestion need not."""
        self._words.prepare()

    def for_searcher(self, searcher: Searcher) -> "KoreanSearch":
        """Makes a box for another thread, on another searcher of the same commit. The two share the index's words."""
        twin = KoreanSearch(searcher, self.fieldname, variants=self._every_word.variants)
        twin._words = self._words.for_searcher(searcher)
        return twin

    @cached_property
    def _words(self) -> IndexWords:
        return IndexWords(self.searcher, self.fieldname)

    def _parse(self, text: str) -> Query:
        if len(text) > LONGEST_QUERY:
            raise InputError(f"the query is longer than {LONGEST_QUERY:,} characters")
        query = self._every_word.parse(text)
        if query.error:
            raise InputError(str(query.error))
        self._check_patterns([leaf for leaf in query.leaves() if is_pattern(leaf)])
        return query

    def _check_patterns(self, patterns: list[Query]) -> None:
        if len(patterns) > MOST_PATTERNS:
            raise InputError(f"the query has more than {MOST_PATTERNS} wildcards and ranges")
        if len(patterns) < 2:
            return
        room = most = max(MOST_PATTERN_TERMS, self.searcher.doc_count_all() // 10)
        for pattern in patterns:
            room -= len(set(islice(expanded_terms(pattern, self.searcher.reader()), 10 * most)))
            if room < 0:
                raise InputError(f"the query's wildcards and ranges stand for more than {most:,} words")

    def _has_hits(self, text: str, filter: Query | None = None) -> bool:
        query = self._every_word.parse(text)
        return any(True for _ in (query if filter is None else KoreanQuery(And([filter, query]))).docs(self.searcher))

    def _suggestion(self, typed: str, way: _Way) -> str | None:
        if way.reading == "keyboard":
            return way.text
        if way.reading == "typed":
            likeliest = self.suggest(typed, 1)
        elif self._restrictions.is_restricted(typed):
            likeliest = list(filter(self._has_hits, self.complete(typed, 1)))
        else:
            likeliest = self.complete(typed, 1)
        return next((meant for meant in likeliest if meant != typed), None)

    def _other_readings(self, typed: str) -> Iterator[_Way]:
        text = standalone(typed)
        plain_text = self._restrictions.plain_text(text)
        if CONSONANT.search(plain_text):
            yield _Way("initials", typed, self.initials(text))
        # An excluded word that has hits is meant as it is.
        words = WORDS.finditer(self._restrictions.plain_text(text, with_exclusions=True))
        has_hits = {word: self._has_hits(word[0]) for word in words}
        unknown = [word for word in has_hits if not has_hits[word]]
        plain = [word for word in has_hits if not has_hits[word] or plain_text[word.start()] == word[0][0]]
        for switched in dict.fromkeys([switch_words(text, unknown), switch_words(text, plain)]):
            # Latin words that make no syllables were not typed in the wrong mode.
            if switched != text and not _LOOSE_VOWEL.search(switched):
                yield _Way("keyboard", switched, self._every_word.parse(switched))

    def _with_every_word(self, way: _Way, wanted: int) -> tuple[list[Found], int]:
        """The best hits, and how many there are in all."""
        text, query = way.text, way.query
        if not (self.concepts and _word_count(query) == len(text.split()) == 1):
            results = self.searcher.search(query, limit=wanted)
            return [Found(hit, "all") for hit in results], len(results)
        results = self.searcher.search(query, limit=max(wanted, MOST_CONTEXTS))
        ranks = {docnum: rank for rank, (_, docnum) in enumerate(results.top_n[:MOST_CONTEXTS])}
        senses = self.concepts.senses(text, list(ranks))
        if len(senses) < 2:
            return [Found(hit, "all") for hit in results[:wanted]], len(results)
        # The senses take turns, so that a rare one is on the first page.
        turns = sorted(
            _Turn(turn, ranks[docnum], tuple(sense.words))
            for sense in senses
            for turn, docnum in enumerate(sense.members)
        )
        grouped = [Found(results[turn.rank], "all", turn.sense) for turn in turns[:wanted]]
        return grouped + [Found(hit, "all") for hit in results[MOST_CONTEXTS:wanted]], len(results)

    def _wider_queries(self, text: str, every_word: Query, *, has_hits: bool) -> Iterator[tuple[Match, Query]]:
        if excludes(every_word) or not any(positive_words(every_word)) or (has_hits and not self.concepts):
            return
        loosened = self._restrictions.loosened(text)
        any_word = loosened.any_word
        if any_word is NullQuery:
            return
        if not has_hits:
            yield "some", loosened.restricted(any_word)
        if self.concepts and '"' not in text:
            near = loosened.restricted(self.concepts.near_query(any_word))
            if has_hits and _word_count(any_word) > 1:
                yield "some", (near & any_word) - every_word
            yield "related", near - any_word - every_word


def _word_count(query: Query) -> int:
    return sum(len(run.words) for run in positive_words(query))
