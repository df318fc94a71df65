"""Searches an index by meaning."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from whoosh.query import NullQuery, Query
from whoosh.searching import Results, Searcher

from ..analysis.chain import KoreanChain
from ..concepts.senses import Sense, find_senses
from ..concepts.space import ConceptSpace, unit
from ..concepts.storage import Topic
from ..indexing.concept_column import DocumentVectors
from ..internals.segment_reader import held_terms
from ..korean.text.normalize import normalize
from .executor import Executor
from .parser import KoreanParser
from .queries import ArrayQuery, KoreanQuery, positive_words
from .restrictions import Restrictions
from .term_scores import SegmentPostings

# The least cosine of a related document.
LEAST_CLOSENESS = 0.3
# The documents of the nearest concepts are compared, until there are this many.
_CANDIDATES = 1500


class _Near(ArrayQuery):
    """The documents close to a vector, scored by their cosine."""

    def __init__(self, fieldname: str, space: ConceptSpace, vector: np.ndarray, without: int = -1) -> None:
        self.fieldname, self._space, self._vector, self._without = fieldname, space, vector, without

    def _identity(self) -> tuple[object, ...]:
        return self.fieldname, self._vector.tobytes(), self._without

    def __str__(self) -> str:
        return f"{self.fieldname}:<related>"

    def matching(self, executor: Executor, among: np.ndarray) -> np.ndarray:
        segment = executor.postings.searcher
        searcher = segment.get_parent()
        size = len(self._space.centres)
        counts = sum(DocumentVectors.of(leaf, self.fieldname).concept_sizes for leaf, _ in searcher.leaf_searchers())
        order = (-self._space.centres @ self._vector).argsort()
        is_near = np.zeros(size, bool)
        is_near[order[: np.take(counts, order).cumsum().searchsorted(_CANDIDATES) + 1]] = True
        places = DocumentVectors.of(segment, self.fieldname)
        documents = np.flatnonzero(is_near.take(places.concepts) & among)
        offset = next(offset for leaf, offset in searcher.leaf_searchers() if leaf is segment)
        matches = np.zeros(len(among), bool)
        is_close = places.cosines(documents, self._vector) >= LEAST_CLOSENESS
        matches[documents] = is_close & (documents + offset != self._without)
        return matches

    def add_scores(self, executor: Executor, matches: np.ndarray, boost: float, totals: np.ndarray) -> None:
        documents = matches.nonzero()[0]
        cosines = DocumentVectors.of(executor.postings.searcher, self.fieldname).cosines(documents, self._vector)
        totals[documents] += cosines * (boost * self.boost)


class _Segment(NamedTuple):
    searcher: Searcher
    chosen: np.ndarray  # which of the asked documents it has
    documents: np.ndarray


class Concepts:
    """Related documents and word senses, for a `KoreanText` field whose analyzer has a `ConceptFilter`."""

    def __init__(self, searcher: Searcher, fieldname: str) -> None:
        field = searcher.schema[fieldname]
        if getattr(field, "concepts", None) is None:
            raise ValueError(f"the field {fieldname!r} is not a KoreanText with concepts")
        self.searcher, self.fieldname, self.model = searcher, fieldname, field.concepts
        self._chain = KoreanChain(field.analyzer)

    def near(self, text: str) -> Query:
        """A query for the documents whose meaning is close to the text's, whatever their words."""
        return self._near(self.model.vector(self._chain.query_terms(text)))

    def related(self, text: str, limit: int | None = 10, **options: object) -> Results:
        """The nearest documents that share no word with the text. `options` are those of `Searcher.search`."""
        schema = self.searcher.schema
        loosened = Restrictions(self.fieldname, schema).loosened(text.replace('"', " "))
        near = loosened.restricted(self.near_query(loosened.any_word))
        return self.searcher.search(near - loosened.any_word, limit=limit, **options)

    def near_query(self, query: Query) -> Query:
        """Internal: `near` for the words that a parsed query asks for."""
        totals = [words.meaning[self.fieldname] for words in positive_words(query) if self.fieldname in words.meaning]
        return self._near(unit(np.sum(totals, axis=0))) if totals else KoreanQuery(NullQuery)

    def more_like(self, docnum: int, limit: int | None = 10, **options: object) -> Results:
        """The documents nearest to this one."""
        if not 0 <= docnum < self.searcher.doc_count_all():
            raise IndexError(f"the index has no document {docnum}")
        [segment] = (segment for segment in self._segments([docnum]) if len(segment.documents))
        [vector] = DocumentVectors.of(segment.searcher, self.fieldname).vectors(segment.documents)
        return self.searcher.search(self._near(vector, docnum), limit=limit, **options)

    def senses(self, word: str, docnums: Sequence[int] | None = None) -> list[Sense]:
        """Groups the word's hits, or `docnums`, by its sense in them. `members` are document numbers."""
        if docnums is None:
            query = KoreanParser(self.fieldname, self.searcher.schema).parse(word)
            docnums = [hit.docnum for hit in self.searcher.search(query, limit=None)]
        space = self.model.space
        totals = np.zeros((len(docnums), space.codes.shape[1]), np.float32)
        rows = {term: space.rows[term] for term in self._chain.query_terms(word) if term in space.rows}
        for searcher, chosen, documents in self._segments(docnums):
            places = DocumentVectors.of(searcher, self.fieldname)
            found = places.vectors(documents) * places.lengths[documents, None]
            # Every hit has the word itself, which says nothing of its sense.
            for term, row in rows.items():
                counts = SegmentPostings(searcher, searcher.context()).frequencies(self.fieldname, term, documents)
                found[counts > 0] -= np.outer(space.amounts(row, counts[counts > 0]), space.codes[row])
            totals[chosen] = found
        senses = find_senses(space, "".join(normalize(word)[0].split()), totals, self._is_in_index)
        return [sense._replace(members=[docnums[place] for place in sense.members]) for sense in senses]

    def related_terms(self, text: str, limit: int = 10) -> list[tuple[str, float]]:
        """`ConceptModel.related_terms`, among the terms that the index's documents have."""
        neighbours = self.model.space.neighbours(list(filter(self._is_in_index, self._chain.query_terms(text))))
        return list(islice((pair for pair in neighbours if self._is_in_index(pair[0])), limit))

    def topics(self) -> list[Topic]:
        """The model's topics, with only the words that the index's documents have."""
        words = {word for topic in self.model.topics for word, _ in topic.words}
        absent = words - held_terms(self.searcher.reader(), self.fieldname, words)
        topics = (topic.without_words(absent) for topic in self.model.topics)
        return [topic for topic in topics if topic.words]

    def _is_in_index(self, term: str) -> bool:
        """The model also knows the words of documents that have been deleted since it was fitted."""
        return bool(held_terms(self.searcher.reader(), self.fieldname, [term]))

    def _near(self, vector: np.ndarray, without: int = -1) -> Query:
        return _Near(self.fieldname, self.model.space, vector, without)

    def _segments(self, docnums: Sequence[int]) -> list[_Segment]:
        numbers = np.array(docnums, np.intp)
        return [
            _Segment(leaf, chosen, numbers[chosen] - offset)
            for leaf, offset in self.searcher.leaf_searchers()
            for chosen in [(numbers >= offset) & (numbers < offset + leaf.doc_count_all())]
        ]
