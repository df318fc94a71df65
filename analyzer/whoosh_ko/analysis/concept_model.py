"""The concept model as users see it."""

import os
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from ..concepts import storage
from ..concepts.senses import Sense, find_senses
from ..concepts.space import ConceptSpace, unit
from ..concepts.storage import FittedConcepts, Topic
from ..resources.korean_model import KoreanModel, ModelSource
from ..resources.user_dictionary import UserDictionary, UserDictionarySource
from ..support.atomic_write import write_whole
from ..support.errors import InputError, MissingExtraError
from ..support.packed import Packed
from ..support.public import public
from .chain import KoreanChain
from .components import KoreanAnalyzer

Text = str | Sequence[str]
_CONTEXT_TERMS = 30


class _Content(NamedTuple):
    fitted: FittedConcepts
    chain: KoreanChain  # as it was when the model was fitted


@public
class ConceptModel(Packed[_Content]):
    """Places words and texts in a space where those about the same things lie close together.

    Wherever it takes a text, it also takes a list of terms, which goes past the analyzer.
    """

    @classmethod
    def fit(
        cls,
        texts: Iterable[Text],
        *,
        method: Literal["lsa", "plsa"] = "lsa",
        dimensions: int = 300,
        topics: int | None = None,
        weighting: Literal["contexts", "counts"] = "contexts",
        seed: int = 0,
        user_dictionary: UserDictionarySource | None = None,
        model: ModelSource | None = None,
    ) -> "ConceptModel":
        """Fits a model on texts, which needs the extra `concepts`.

        `dimensions` is LSA's. pLSA has one for each of its `topics`, whose default follows the corpus's size. Give the
        `user_dictionary` and `model` of the field that the concepts are for.
        """
        if isinstance(texts, str):
            raise TypeError("ConceptModel.fit takes a list of texts, not one text")
        if method not in ("lsa", "plsa") or weighting not in ("contexts", "counts"):
            raise ValueError('`method` is "lsa" or "plsa", and `weighting` is "contexts" or "counts"')
        if dimensions < 1 or not (topics is None or 1 <= topics <= 10_000):
            raise ValueError("`dimensions` must be positive, and `topics` between 1 and 10,000")
        with MissingExtraError.around_imports("concepts", "fitting concepts"):
            from ..concepts.fitting import fit
        options: dict[str, Any] = {
            "user_dictionary": UserDictionary.of(user_dictionary),
            "model": KoreanModel.of(model),
        }
        fitted = fit(
            _term_lists(KoreanChain(KoreanAnalyzer(**options)), texts), method, weighting, dimensions, topics, seed
        )
        return cls.from_bytes(
            storage.dump(fitted, {name: value.to_bytes() for name, value in options.items() if value})
        )

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "ConceptModel":
        """Reads a file that `save` wrote. A damaged one raises `InputError`."""
        model = cls.from_bytes(Path(path).read_bytes())
        try:
            _ = model.space
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        return model

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model to one file, whole or not at all."""
        write_whole(Path(path), self.to_bytes())

    @property
    def space(self) -> ConceptSpace:
        """Internal: the terms' vectors."""
        return self.content.fitted.space

    @property
    def method(self) -> Literal["lsa", "plsa"]:
        """The method that it was fitted with."""
        return "plsa" if self.log_likelihoods else "lsa"

    @property
    def topics(self) -> list[Topic]:
        """The topics, the largest first."""
        return sorted(self.content.fitted.topics, reverse=True)

    @property
    def singular_values(self) -> list[float]:
        """LSA's singular values, the largest first. A pLSA model has none."""
        return list(self.content.fitted.singular_values)

    @property
    def log_likelihoods(self) -> list[float]:
        """pLSA's log likelihood before each round of EM. An LSA model has none."""
        return list(self.content.fitted.log_likelihoods)

    def vector(self, text: Text) -> np.ndarray:
        """A unit vector, or zeros if the model knows none of the text's words."""
        return unit(self.space.total(self._terms(text)))

    def related_terms(self, text: Text, limit: int = 10) -> list[tuple[str, float]]:
        """The nearest other terms with their cosines. A rare term must be nearer to come first."""
        return list(islice(self.space.neighbours(self._terms(text)), limit))

    def senses(self, word: str, texts: Iterable[Text]) -> list[Sense]:
        """Groups the texts by the sense that the word has in them. `members` are places in `texts`."""
        own = {word, *self._terms(word)}
        totals = [self.space.total(_context(terms, own)) for terms in _term_lists(self.content.chain, texts)]
        return find_senses(self.space, word, np.array(totals)) if totals else []

    def without_terms(self, terms: Container[str], *, model: KoreanModel | None = None) -> "ConceptModel":
        """Internal: a copy with no trace of these terms' spelling. `model` replaces its copy of the learned model."""
        fitted, options = storage.load(self.to_bytes())
        topics = [topic.without_words(terms) for topic in fitted.topics]
        if model and "model" in options:
            options["model"] = model.to_bytes()
        return self.from_bytes(storage.dump(fitted._replace(space=fitted.space.without(terms), topics=topics), options))

    def _terms(self, text: Text) -> Sequence[str]:
        return self.content.chain.query_terms(text) if isinstance(text, str) else text

    def _decode(self) -> _Content:
        fitted, options = storage.load(self.to_bytes())
        user_dictionary = (
            UserDictionary.from_bytes(options["user_dictionary"]) if "user_dictionary" in options else None
        )
        model = KoreanModel.from_bytes(options["model"]) if "model" in options else None
        return _Content(fitted, KoreanChain(KoreanAnalyzer(user_dictionary=user_dictionary, model=model)))


def _term_lists(chain: KoreanChain, texts: Iterable[Any]) -> Iterator[Sequence[str]]:
    for kind, run in groupby(texts, type):
        if not issubclass(kind, str | list | tuple):
            raise TypeError(f"expected a text or a list of terms, not {kind.__name__}")
        analyse = chain.term_lists if issubclass(kind, str) else iter
        yield from analyse(run)


def _context(terms: Sequence[str], own: set[str]) -> list[str]:
    """The terms near the word, or all of them if it has been taken out already."""
    uses = [place for place, term in enumerate(terms) if term in own]
    near = {place for use in uses for place in range(use - _CONTEXT_TERMS, use + _CONTEXT_TERMS + 1)}
    return [term for place, term in enumerate(terms) if term not in own and (place in near or not uses)]
