"""The concept model as users see it."""

import os
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from ..concepts import encoders, storage
from ..concepts.adapting import adapt
from ..concepts.bundled import bundled_space, space_fingerprint
from ..concepts.joined import Absent, Part, Space
from ..concepts.senses import Sense, find_senses, terms_around, text_around
from ..concepts.space import ConceptSpace, unit
from ..concepts.storage import Base, FittedConcepts, Topic
from ..korean.text.normalize import normalize
from ..resources.korean_model import KoreanModel, ModelSource
from ..resources.user_dictionary import UserDictionary, UserDictionarySource
from ..support.atomic_write import write_whole
from ..support.errors import InputError, MissingExtraError
from ..support.packed import Packed
from ..support.public import public
from .chain import KoreanChain
from .components import KoreanAnalyzer

Text = str | Sequence[str]


class _Content(NamedTuple):
    fitted: FittedConcepts
    chain: KoreanChain  # as it was when the model was fitted
    encoder: encoders.Encoder | None


@public
class ConceptModel(Packed[_Content]):
    """Places words and texts in a space where those about the same things lie close together.

    Wherever it takes a text, it also takes a list of terms, which goes past the analyzer.
    """

    @classmethod
    def bundled(
        cls,
        texts: Iterable[Text] = (),
        *,
        user_dictionary: UserDictionarySource | None = None,
        model: ModelSource | None = None,
    ) -> ConceptModel:
        """The space that comes with the package. It needs no fitting and no extra, and an index only names it.

        With the `texts` of your corpus it has their topics, which makes a search for related documents quicker. If they
        are many and the extra `concepts` is installed, LSA of them joins it. The other options are those of `fit`.
        """
        return cls._fitted_on(texts, adapt, user_dictionary, model)

    @classmethod
    def from_encoder(cls, encode: Callable[[list[str]], Any]) -> ConceptModel:
        """Wraps a function from a list of texts to their vectors, such as `SentenceTransformer.encode`.

        An index cannot hold the function. Call this with it in every process, before that searches or writes.
        """
        probe = encoders.register(encode)
        base = Base("encoder", "", len(probe), probe=probe.tolist())
        return cls.from_bytes(storage.dump(FittedConcepts(None, [], [], [], base), {}))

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
    ) -> ConceptModel:
        """Fits a model on texts, which needs the extra `concepts`.

        `dimensions` is LSA's. pLSA has one for each of its `topics`, whose default follows the corpus's size. Give the
        `user_dictionary` and `model` of the field that the concepts are for.
        """
        if method not in ("lsa", "plsa") or weighting not in ("contexts", "counts"):
            raise ValueError('`method` is "lsa" or "plsa", and `weighting` is "contexts" or "counts"')
        if dimensions < 1 or not (topics is None or 1 <= topics <= 10_000):
            raise ValueError("`dimensions` must be positive, and `topics` between 1 and 10,000")
        with MissingExtraError.around_imports("concepts", "fitting concepts"):
            from ..concepts.fitting import fit
        return cls._fitted_on(
            texts, lambda lists: fit(lists, method, weighting, dimensions, topics, seed), user_dictionary, model
        )

    @classmethod
    def _fitted_on(
        cls,
        texts: Iterable[Text],
        fit: Callable[[Iterator[Sequence[str]]], FittedConcepts],
        user_dictionary: UserDictionarySource | None,
        model: ModelSource | None,
    ) -> ConceptModel:
        if isinstance(texts, str):
            raise TypeError("a concept model takes a list of texts, not one text")
        options: dict[str, Any] = {
            "user_dictionary": UserDictionary.of(user_dictionary),
            "model": KoreanModel.of(model),
        }
        fitted = fit(_term_lists(KoreanChain(KoreanAnalyzer(**options)), texts))
        return cls.from_bytes(storage.dump(fitted, {name: one.to_bytes() for name, one in options.items() if one}))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> ConceptModel:
        """Reads a file that `save` wrote. A damaged one raises `InputError`."""
        model = cls.from_bytes(Path(path).read_bytes())
        try:
            _ = model.content
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        return model

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model to one file, whole or not at all."""
        write_whole(Path(path), self.to_bytes())

    @property
    def space(self) -> Space:
        """Internal: what gives texts their vectors."""
        fitted, _, encoder = self.content
        own, base = [fitted.space] if fitted.space else [], fitted.base
        if base is None:
            return Space(own, own[0].centres)
        first: Part = encoder or (Absent(base.dimensions) if self.is_outdated else bundled_space())
        if fitted.joined_centres is not None:
            return Space([first, *own], fitted.joined_centres)
        # Without a corpus, the bundled space has topics of its own. An encoder has none.
        general = first.centres if isinstance(first, ConceptSpace) else np.zeros((1, base.dimensions), np.float32)
        return Space([first, *own], np.pad(general, [(0, 0), (0, own[0].dimensions)]) if own else general)

    @property
    def method(self) -> Literal["bundled", "encoder", "lsa", "plsa"]:
        """What it was made from."""
        base = self.content.fitted.base
        return base.kind if base else "plsa" if self.log_likelihoods else "lsa"

    @property
    def is_outdated(self) -> bool:
        """Whether it names the bundled space of another release. Then it adds nothing to a search until `rebuild`."""
        base = self.content.fitted.base
        return base is not None and base.kind == "bundled" and base.fingerprint != space_fingerprint()

    @property
    def own_terms(self) -> set[str]:
        """Internal: the words of its corpus that it holds."""
        fitted = self.content.fitted
        return {
            *(fitted.space.terms if fitted.space else ()),
            *(word for one in fitted.topics for word, _ in one.words),
        }

    @property
    def topics(self) -> list[Topic]:
        """The topics of the texts that it was given, the largest first."""
        return sorted(self.content.fitted.topics, reverse=True)

    @property
    def singular_values(self) -> list[float]:
        """LSA's singular values, the largest first. Other models have none."""
        return list(self.content.fitted.singular_values)

    @property
    def log_likelihoods(self) -> list[float]:
        """pLSA's log likelihood before each round of EM. Other models have none."""
        return list(self.content.fitted.log_likelihoods)

    def vector(self, text: Text) -> np.ndarray:
        """A unit vector, or zeros if the model knows none of the text's words."""
        return unit(self.space.totals([text if isinstance(text, str) else " ".join(text)], [self._terms(text)])[0])

    def related_terms(self, text: Text, limit: int = 10) -> list[tuple[str, float]]:
        """The nearest other terms with their cosines. A rare term must be nearer to come first."""
        return list(islice(self.neighbours(self._terms(text)), limit))

    def neighbours(self, terms: Sequence[str]) -> Iterator[tuple[str, float]]:
        """Internal: they come from the corpus where the bundled space lacks a word."""
        own, is_all = self.content.fitted.space, self.content.fitted.base is None
        if own and (is_all or any(term in own.rows and term not in bundled_space().rows for term in terms)):
            return own.neighbours(terms)
        return bundled_space().neighbours(terms)

    def senses(self, word: str, texts: Iterable[Text]) -> list[Sense]:
        """Groups the texts by the sense that the word has in them. `members` are places in `texts`."""
        letters = "".join(normalize(word)[0].split())
        own = {letters, *self._terms(word)}
        near = (text_around(letters, text) if isinstance(text, str) else text for text in texts)
        contexts = [terms_around(own, terms) for terms in _term_lists(self.content.chain, near)]
        return find_senses(letters, contexts, self.content.fitted.space) if contexts else []

    def renewed(self) -> ConceptModel:
        """Internal: a copy on the installed bundled space."""
        fitted, options = storage.load(self.to_bytes())
        base = Base("bundled", space_fingerprint(), bundled_space().dimensions)
        return self.from_bytes(storage.dump(fitted._replace(base=base, joined_centres=None), options))

    def without_terms(self, terms: Container[str], *, model: KoreanModel | None = None) -> ConceptModel:
        """Internal: a copy with no trace of these terms' spelling. `model` replaces its copy of the learned model."""
        fitted, options = storage.load(self.to_bytes())
        topics = [topic.without_words(terms) for topic in fitted.topics]
        if model and "model" in options:
            options["model"] = model.to_bytes()
        space = fitted.space and fitted.space.without(terms)
        return self.from_bytes(storage.dump(fitted._replace(space=space, topics=topics), options))

    def _terms(self, text: Text) -> Sequence[str]:
        return self.content.chain.query_terms(text) if isinstance(text, str) else text

    def _decode(self) -> _Content:
        fitted, options = storage.load(self.to_bytes())
        user_dictionary = (
            UserDictionary.from_bytes(options["user_dictionary"]) if "user_dictionary" in options else None
        )
        model = KoreanModel.from_bytes(options["model"]) if "model" in options else None
        probe = fitted.base.probe if fitted.base else ()
        encoder = encoders.Encoder(np.array(probe, np.float32)) if probe else None
        return _Content(fitted, KoreanChain(KoreanAnalyzer(user_dictionary=user_dictionary, model=model)), encoder)


def _term_lists(chain: KoreanChain, texts: Iterable[Any]) -> Iterator[Sequence[str]]:
    for kind, run in groupby(texts, type):
        if not issubclass(kind, str | list | tuple):
            raise TypeError(f"expected a text or a list of terms, not {kind.__name__}")
        analyse = chain.term_lists if issubclass(kind, str) else iter
        yield from analyse(run)
