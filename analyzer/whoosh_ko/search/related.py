"""Searches an index by meaning."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice

import numpy as np
from whoosh.qparser import OrGroup
from whoosh.query import NullQuery, Query
from whoosh.searching import Results, Searcher

from ..analysis.chain import KoreanChain
from ..concepts.senses import Sense
from ..concepts.storage import Topic
from ..indexing.indexed_values import terms_of_documents
from ..internals.stock_segments import READING
from ..segments.reading import held_terms
from .nearness import Near, similar_to
from .parser import KoreanParser
from .queries import KoreanQuery, positive_words
from .restrictions import Restrictions
from .term_scores import postings_of

# A long document's subject is taken from this much of it.
_LONGEST_COMPARED = 50_000
# A small index has few terms, and below this cosine they are unrelated.
_LEAST_RELATED = 0.2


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
        return self._near(self.model.space.gist(text, self._chain.query_terms(text)))

    def related(self, text: str, limit: int | None = 10, **options: object) -> Results:
        """The nearest documents that share no word with the text. `options` are those of `Searcher.search`."""
        loosened = self._restrictions.loosened(text.replace('"', " "))
        near = loosened.restricted(self.near_query(loosened.any_word))
        words = " ".join(run.source.text for run in positive_words(loosened.any_word))
        return self.searcher.search(near - self._any_term.parse_text(words), limit=limit, **options)

    def near_query(self, query: Query) -> Query:
        """Internal: `near` for the words that a parsed query asks for."""
        runs = [words.hints for words in positive_words(query) if self.fieldname in words.source.fieldnames]
        if not runs:
            return KoreanQuery(NullQuery)
        words = [word for hints in runs for word in hints.words]
        return self._near(self.model.space.gist(" ".join(hints.text for hints in runs), words))

    def more_like(self, docnum: int, limit: int | None = 10, **options: object) -> Results:
        """At most 100 documents on the subject of this one. If the field is stored, its rare words count most."""
        if not 0 <= docnum < self.searcher.doc_count_all():
            raise IndexError(f"the index has no document {docnum}")
        text = self._stored(docnum)
        terms = next(self._chain.term_lists([text[:_LONGEST_COMPARED]])) if isinstance(text, str) else ()
        similar = similar_to(postings_of(self.searcher), self.fieldname, self.model.space, docnum, terms)
        return self.searcher.search(similar, limit=limit, **options)

    def senses(self, word: str, docnums: Sequence[int] | None = None) -> list[Sense]:
        """Groups the word's hits, or `docnums`, by its sense in them. `members` are document numbers."""
        if docnums is None:
            query = KoreanParser(self.fieldname, self.searcher.schema).parse(word)
            docnums = [hit.docnum for hit in self.searcher.search(query, limit=None)]
        if self.searcher.schema[self.fieldname].stored:
            texts = (text if isinstance(text := self._stored(docnum), str | list) else "" for docnum in docnums)
            senses = self.model.senses(word, texts)
        else:
            senses = self.model.senses(word, terms_of_documents(self.searcher.reader(), self.fieldname, docnums))
        return [sense._replace(members=[docnums[place] for place in sense.members]) for sense in senses]

    def related_terms(self, text: str, limit: int = 10) -> list[tuple[str, float]]:
        """`ConceptModel.related_terms`, among the terms that the index's documents have, and only close ones."""
        terms, own = self._chain.query_terms(text), self.model.own_terms
        neighbours = self.model.neighbours([term for term in terms if term not in own or self._is_in_index(term)])
        held = (pair for pair in neighbours if pair[1] >= _LEAST_RELATED and self._is_in_index(pair[0]))
        return list(islice(held, limit))

    def topics(self) -> list[Topic]:
        """The model's topics, with only the words that the index's documents have."""
        words = {word for topic in self.model.topics for word, _ in topic.words}
        absent = words - held_terms(self.searcher.reader(), self.fieldname, words)
        topics = (topic.without_words(absent) for topic in self.model.topics)
        return [topic for topic in topics if topic.words]

    @cached_property
    def _restrictions(self) -> Restrictions:
        return Restrictions([self.fieldname], self.searcher.schema)

    @cached_property
    def _any_term(self) -> KoreanParser:
        return KoreanParser(self.fieldname, self.searcher.schema, group=OrGroup)

    def _is_in_index(self, term: str) -> bool:
        """The model also knows the words of documents that have been deleted since it was fitted."""
        return bool(held_terms(self.searcher.reader(), self.fieldname, [term]))

    def _stored(self, docnum: int) -> object:
        with READING:
            return self.searcher.stored_fields(docnum).get(self.fieldname)

    def _near(self, vector: np.ndarray) -> Query:
        return Near(self.fieldname, self.model.space, vector)
