"""Searches an index by meaning."""

from collections.abc import Callable, Sequence
from itertools import islice

import numpy as np
from whoosh.qparser import OrGroup
from whoosh.query import NullQuery, Query
from whoosh.searching import Results, Searcher

from ..analysis.chain import KoreanChain
from ..concepts.senses import Sense, find_senses
from ..concepts.space import ConceptSpace, unit
from ..concepts.storage import Topic
from ..indexing.concept_column import DocumentVectors
from ..korean.text.normalize import normalize
from ..segments.reading import held_terms
from .executor import Executor
from .parser import KoreanParser
from .queries import ArrayQuery, KoreanQuery, positive_words
from .restrictions import Restrictions
from .term_scores import postings_of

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

    def matching(self, executor: Executor, among: np.ndarray | None) -> np.ndarray:
        places = DocumentVectors.of(executor.postings.searcher, self.fieldname)
        concepts = places.concepts if among is None else places.concepts.take(among)
        order = (-self._space.centres @ self._vector).argsort()
        sizes = np.bincount(concepts, minlength=len(order)).take(order)
        is_near = np.zeros(len(order) + 1, bool)
        is_near[order[: sizes.cumsum().searchsorted(_CANDIDATES) + 1]] = True
        documents = np.flatnonzero(is_near.take(concepts)) if among is None else among[is_near.take(concepts)]
        is_close = places.cosines(documents, self._vector) >= LEAST_CLOSENESS
        return documents[is_close & (documents != self._without)]

    def scores(self, executor: Executor, matches: np.ndarray) -> np.ndarray:
        cosines = DocumentVectors.of(executor.postings.searcher, self.fieldname).cosines(matches, self._vector)
        return cosines.astype(np.float64) * self.boost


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
        loosened = Restrictions([self.fieldname], schema).loosened(text.replace('"', " "))
        near = loosened.restricted(self.near_query(loosened.any_word))
        words = " ".join(run.source.text for run in positive_words(loosened.any_word))
        any_term = KoreanParser(self.fieldname, schema, group=OrGroup).parse_text(words)
        return self.searcher.search(near - any_term, limit=limit, **options)

    def near_query(self, query: Query) -> Query:
        """Internal: `near` for the words that a parsed query asks for."""
        totals = [words.meaning[self.fieldname] for words in positive_words(query) if self.fieldname in words.meaning]
        return self._near(unit(np.sum(totals, axis=0))) if totals else KoreanQuery(NullQuery)

    def more_like(self, docnum: int, limit: int | None = 10, **options: object) -> Results:
        """The documents nearest to this one."""
        if not 0 <= docnum < self.searcher.doc_count_all():
            raise IndexError(f"the index has no document {docnum}")
        [vector] = DocumentVectors.of(self.searcher, self.fieldname).vectors(np.array([docnum]))
        return self.searcher.search(self._near(vector, docnum), limit=limit, **options)

    def senses(self, word: str, docnums: Sequence[int] | None = None) -> list[Sense]:
        """Groups the word's hits, or `docnums`, by its sense in them. `members` are document numbers."""
        if docnums is None:
            query = KoreanParser(self.fieldname, self.searcher.schema).parse(word)
            docnums = [hit.docnum for hit in self.searcher.search(query, limit=None)]
        return self.senses_named(word, docnums, self._is_in_index)

    def senses_named(self, word: str, docnums: Sequence[int], may_show: Callable[[str], bool]) -> list[Sense]:
        """Internal: `senses`, named only by the terms that may be shown."""
        space = self.model.space
        documents, places = np.unique(np.array(docnums, np.intp), return_inverse=True)
        totals = DocumentVectors.of(self.searcher, self.fieldname).totals(documents)
        # Every hit has the word itself, which says nothing of its sense.
        for term in dict.fromkeys(self._chain.query_terms(word)):
            if (row := space.rows.get(term)) is not None:
                counts = postings_of(self.searcher).frequencies(self.fieldname, term, documents)
                totals[counts > 0] -= np.outer(space.amounts(row, counts[counts > 0]), space.codes[row])
        senses = find_senses(space, "".join(normalize(word)[0].split()), totals[places], may_show)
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
