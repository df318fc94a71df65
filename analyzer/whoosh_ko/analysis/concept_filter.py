"""The Whoosh filter that adds concept terms."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from whoosh.analysis import Filter, Token

from ..concepts.joined import Space
from ..support.public import public


class HasSpace(Protocol):
    """What the filter needs of a `ConceptModel`."""

    @property
    def space(self) -> Space: ...


@public
class ConceptFilter(Filter):
    """Adds a term for each of the concepts nearest to the whole text, stacked on its last word.

    Queries and highlights get none. With `keep_words=False`, for a field of their own, the concept terms replace
    the words, in queries too.
    """

    def __init__(self, model: HasSpace, *, keep_words: bool = True) -> None:
        if not hasattr(type(model), "space"):
            raise TypeError(f"ConceptFilter takes a ConceptModel, not {type(model).__name__}")
        if not (keep_words or model.space.centres.any()):
            raise ValueError("this model has no topics, so it has no terms to put in the place of words")
        self.model, self.keep_words = model, keep_words

    def __call__(self, tokens: Iterable[Token]) -> Iterator[Token]:
        terms, token = [], None
        for token in tokens:
            terms.append(token.text)
            if self.keep_words:
                yield token
        # Whoosh's highlighter is known by `removestops=False`.
        if token is None or not token.removestops or not getattr(token, "tokenize", True):
            return
        if token.mode == "query" and self.keep_words:
            return
        space = self.model.space
        for term in space.concept_terms(space.totals([""], [terms])[0]):
            token.text, token.boost, token.stopped = term, 1.0, False
            if token.chars:
                token.startchar = token.endchar
            yield token
