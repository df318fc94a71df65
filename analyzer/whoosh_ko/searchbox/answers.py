"""What a search box does with a query: each way of finding documents, in the order that users expect."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, Literal, NamedTuple

from whoosh.query import NullQuery, Query
from whoosh.searching import Hit, Searcher

from ..concepts.senses import may_have_senses
from ..internals.stock_segments import READING
from ..search.hits import Documents, Hits, Scope
from ..search.parser import KoreanParser
from ..search.patterns import expanded_terms, is_pattern
from ..search.queries import Explanation, excludes, positive_words
from ..search.related import Concepts
from ..search.restrictions import Restrictions
from ..support.errors import InputError
from .completion import Completer
from .index_words import IndexWords
from .initials import words_meant
from .readings import LONGEST_REWRITTEN, Reading, Readings, Way

Match = Literal["all", "some", "related"]
# Nobody pages past this many hits with every word, so no others are looked for.
ENOUGH_HITS = 100
_GROUPED_HITS = 50
# Within these limits a query takes under a second on 100,000 paragraphs.
LONGEST_QUERY = 1000
MOST_PATTERNS = 10
MOST_PATTERN_TERMS = 20_000  # of several patterns together, or a tenth of the number of documents if that is more


class Found(NamedTuple):
    """One document of an answer.

    `hit` is Whoosh's, and `hit.highlights(fieldname)` marks the matches. `match` says whether it has all of the query's
    words, some, or only a related meaning. Where a lone word's hits are grouped by sense, `sense` has the typical
    words of this hit's sense. `collapsed` counts the hits that share its value of `collapse`, and are not listed.
    """

    hit: Hit
    match: Match
    sense: tuple[str, ...] = ()
    collapsed: int = 0


class Answer(NamedTuple):
    """A page of results.

    `total` counts the documents that have every word or, if none has, any word. `reading` says how the query was read,
    and `searched_for` is the query or, in the other keyboard mode, what its keys give there. `suggestion` is what may
    have been meant, if nothing had every word as it was typed. `counts` has the number of listed hits of each `match`.
    `groups` has, for each facet of `groupedby`, the number of the `total` hits with each value. `stood_for` has the
    words that 초성 were found as.
    """

    found: list[Found]
    total: int
    has_more: bool
    reading: Reading
    searched_for: str
    suggestion: str | None
    counts: dict[Match, int]
    groups: dict[str, dict[Any, int]]
    stood_for: list[str]


class KoreanSearch:
    """Answers the queries of a search box on one `KoreanText` field, or on a list of fields.

    Keep it as long as its searcher. Any number of threads may share it. `fieldboosts` and `variants` are as for
    `KoreanParser`. Wherever a method takes `filter` and `mask`, it shows nothing of the documents that they leave out.
    """

    def __init__(
        self,
        searcher: Searcher,
        fieldname: str | Sequence[str],
        *,
        fieldboosts: Mapping[str, float] | None = None,
        variants: bool = True,
    ) -> None:
        self._parser = KoreanParser(fieldname, searcher.schema, fieldboosts=fieldboosts, variants=variants)
        self.searcher, self.fieldnames, self.fieldname = searcher, self._parser.fieldnames, self._parser.fieldnames[0]
        self._restrictions = Restrictions(self.fieldnames, searcher.schema, fieldboosts=fieldboosts, variants=variants)
        with_concepts = [name for name in self.fieldnames if getattr(searcher.schema[name], "concepts", None)]
        self.concepts = Concepts(searcher, with_concepts[0]) if with_concepts else None

    def search(
        self,
        text: str,
        limit: int = 10,
        offset: int = 0,
        *,
        filter: Documents | None = None,
        mask: Documents | None = None,
        sortedby: Any = None,
        reverse: bool = False,
        groupedby: Any = None,
        collapse: str | None = None,
        collapse_limit: int = 1,
    ) -> Answer:
        """`limit` documents after the first `offset`. A query past a limit raises `InputError`.

        The other options take what they take in Whoosh's `Searcher.search`, but `collapse` is a field's name. If all
        hits have the same value there, none of them is collapsed.
        """
        if min(limit, collapse_limit) < 1 or offset < 0:
            raise ValueError("`limit` and `collapse_limit` must be positive, and `offset` not negative")
        words = self._words(filter, mask)
        way, suggestion = Way("typed", text, self._parse(text)), None
        kinds: dict[Match, Hits] = {"all": Hits(words.scope, way.query)}
        if not kinds["all"].count() and len(text) <= LONGEST_REWRITTEN:
            readings = Readings(words, self._parser, self._restrictions)
            for other in readings.others(text):
                if (hits := Hits(words.scope, other.query)).count():
                    way, kinds["all"] = other, hits
                    break
            suggestion = readings.suggestion(text, way)
        kinds |= {match: Hits(words.scope, query) for match, query in self._wider_queries(way, kinds["all"].count())}

        found: list[Found] = []
        for match, hits in kinds.items():
            if collapse:
                hits.collapse(collapse, collapse_limit)
            if (wanted := offset + limit - len(found)) > 0:
                senses = self._senses(way, hits) if match == "all" and not (sortedby or reverse) else {}
                found += [
                    Found(hit, match, senses.get(hit.docnum, ()), hits.collapsed_with(hit.docnum))
                    for hit in hits.best(wanted, sortedby, reverse)
                ]
        counts: dict[Match, int] = {"all": 0, "some": 0, "related": 0}
        counts |= {match: hits.listed_count() for match, hits in kinds.items()}
        counted = kinds["all"] if counts["all"] else kinds.get("some", kinds["all"])
        return Answer(
            found=_as_page(found[offset:]),
            total=counted.count(),
            has_more=sum(counts.values()) > offset + limit,
            reading=way.reading,
            searched_for=way.text,
            suggestion=suggestion,
            counts=counts,
            groups=counted.groups(groupedby),
            stood_for=words_meant(way.query, words.scope, counted.documents) if way.reading == "initials" else [],
        )

    def complete(
        self,
        text: str,
        limit: int = 10,
        *,
        filter: Documents | None = None,
        mask: Documents | None = None,
        values: str | None = None,
    ) -> list[str]:
        """The commonest ways to finish the text, whose last syllable may be half typed. Each has hits.

        With the name of a stored field as `values`, it gives whole values of that field, such as product names.
        """
        if len(text) > LONGEST_REWRITTEN:
            return []
        if values is None:
            return Completer(self._words(filter, mask), self._parser).texts(text, limit)
        parser = KoreanParser(values, self.searcher.schema, variants=self._parser.variants)
        if not self.searcher.schema[values].stored:
            raise ValueError(f"the field {values!r} is not stored, so it has no values to offer")
        return Completer(IndexWords(Scope(self.searcher, filter, mask), [values]), parser).values(text, limit)

    def suggest(
        self, text: str, limit: int = 5, *, filter: Documents | None = None, mask: Documents | None = None
    ) -> list[str]:
        """What may have been meant, the likeliest first."""
        if len(text) > LONGEST_REWRITTEN:
            return []
        self._parse(text)
        return Readings(self._words(filter, mask), self._parser, self._restrictions).suggestions(text, limit)

    def initials(self, text: str) -> Query:
        """A query in which a lone consonant stands for any syllable that starts with it."""
        return Readings(self._words(), self._parser, self._restrictions).initials(text)

    def explain(self, text: str) -> Explanation:
        """How the parser reads the words that the query asks for."""
        readings = [run.reading for run in positive_words(self._parser.parse(text))]
        return Explanation(
            [piece for reading in readings for piece in reading.spaced],
            [word for reading in readings for word in reading.words],
            [compound for reading in readings for compound in reading.compounds],
        )

    def prepare(self) -> None:
        """Reads the index's words now, so that the first completion or suggestion need not."""
        self._words().read_all()

    def _words(self, filter: Documents | None = None, mask: Documents | None = None) -> IndexWords:
        return IndexWords(Scope(self.searcher, filter, mask), self.fieldnames)

    def _parse(self, text: str) -> Query:
        if len(text) > LONGEST_QUERY:
            raise InputError(f"the query is longer than {LONGEST_QUERY:,} characters")
        query = self._parser.parse(text)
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

    def _senses(self, way: Way, hits: Hits) -> dict[int, tuple[str, ...]]:
        """By document, for the best hits. Nothing, unless the query is one word with several senses."""
        concepts, word = self.concepts, way.text.strip()
        if not (concepts and len(word.split()) == _word_count(way.query, concepts.fieldname) == 1):
            return {}
        # Without stored text, the contexts could only be had by reading the whole index.
        if not (word.isalpha() and may_have_senses(word.lower()) and self.searcher.schema[concepts.fieldname].stored):
            return {}
        senses = concepts.senses(word, [docnum for _, docnum in hits.best(_GROUPED_HITS).top_n])
        return {docnum: tuple(sense.words) for sense in senses for docnum in sense.members} if len(senses) > 1 else {}

    def _wider_queries(self, way: Way, hit_count: int) -> Iterator[tuple[Match, Query]]:
        every_word = way.query
        if hit_count >= (ENOUGH_HITS if self.concepts else 1) or excludes(every_word):
            return
        loosened = self._restrictions.loosened(way.text)
        any_word = loosened.any_word
        if any_word is NullQuery or not any(positive_words(every_word)):
            return
        if not hit_count:
            yield "some", loosened.restricted(any_word)
        if self.concepts and '"' not in way.text:
            near = loosened.restricted(self.concepts.near_query(any_word))
            if hit_count and _word_count(any_word, self.concepts.fieldname) > 1:
                yield "some", (near & any_word) - every_word
            yield "related", near - any_word - every_word


def _as_page(found: list[Found]) -> list[Found]:
    """The hits of a sense stand together, but only within their page."""
    with READING:
        for one in found:
            one.hit.fields()
    senses = list(dict.fromkeys(one.sense for one in found))
    return sorted(found, key=lambda one: senses.index(one.sense))


def _word_count(query: Query, fieldname: str) -> int:
    return sum(len(run.words_in(fieldname)) for run in positive_words(query))
