"""Decides how an index analyses its text: as before, or with what this run asks for."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Literal, NamedTuple

from whoosh.fields import Schema

from ..analysis.components import CompoundFilter
from ..analysis.concept_model import ConceptModel
from ..indexing.field import KoreanText
from ..korean.loaded_model import bundled_fingerprint
from ..learning.learn import learn
from ..resources.korean_model import KoreanModel, ModelSource
from ..resources.user_dictionary import UserDictionary, UserDictionarySource
from ..support.progress import Progress, ignore_progress
from .schema import body_field, folder_schema

# Concepts are fitted on an even sample of a larger corpus.
_FITTED_CHARACTERS = 20_000_000
# The bundled space is fitted to a small corpus again when that has grown so many times.
_GROWTH, _SMALL_CORPUS = 10, 2000
Texts = Callable[[], Iterator[str]]


class IndexOptions(NamedTuple):
    """How an index folder analyses its text. Each field is the option of `whoosh-ko index` that has its name."""

    user_dictionary: UserDictionarySource | None = None
    model: ModelSource | None = None
    learn: bool = False
    concept_method: Literal["bundled", "lsa", "plsa"] | None = None
    concepts: bool = False
    rebuild: bool = False


class Analysis(NamedTuple):
    installed_model: str
    user_dictionary: UserDictionary | None
    model: KoreanModel | None
    concepts: ConceptModel | None

    @classmethod
    def of(cls, field: KoreanText) -> Analysis:
        [compounds] = (component for component in field.analyzer if isinstance(component, CompoundFilter))
        return cls(compounds.fingerprint, compounds.user_dictionary, compounds.model, field.concepts)

    @property
    def is_outdated(self) -> bool:
        return self.installed_model != bundled_fingerprint() or bool(self.concepts and self.concepts.is_outdated)

    def field(self) -> KoreanText:
        return body_field(self.user_dictionary, self.model, self.concepts)

    def schema(self) -> Schema:
        return folder_schema(self.user_dictionary, self.model, self.concepts)

    def reason_after(self, old: Analysis) -> str:
        changed = [name.replace("_", " ") for name, a, b in zip(self._fields, self, old, strict=True) if a != b]
        return f", with the new {' and '.join(changed)}" if changed else ""


def reanalysed(
    old: Analysis, options: IndexOptions, texts: Texts, count: int, progress: Progress
) -> tuple[Analysis, list[str]]:
    """The analysis to use, and what was done for it. `count` is the number of the texts."""
    dictionary = UserDictionary.of(options.user_dictionary) or old.user_dictionary
    new = Analysis(bundled_fingerprint(), dictionary, KoreanModel.of(options.model) or old.model, old.concepts)
    notes = []
    if options.learn and (options.rebuild or not (old.model and old.model.has_learned)):
        learned = learn(texts(), model=new.model, progress=progress)
        notes += learned.summary()
        new = new if learned.is_empty else new._replace(model=learned.model)
    elif options.learn:
        new = new._replace(model=old.model)
    old_method = old.concepts.method if old.concepts else None
    method = options.concept_method or old_method or ("bundled" if options.concepts else None)
    if method and (method != old_method or options.rebuild or _needs_fitting_again(old.concepts, count)):
        progress("Fitting concepts", 0, None)
        step = sum(map(len, texts())) // _FITTED_CHARACTERS + 1
        fit = partial(ConceptModel.fit, method=method) if method in ("lsa", "plsa") else ConceptModel.bundled
        concepts = fit(islice(texts(), 0, None, step), user_dictionary=dictionary, model=new.model)
        new = new._replace(concepts=concepts)
        own = concepts.content.fitted.space
        spaces = ["the bundled space"] * (method == "bundled") + ([f"{len(own.terms):,} words"] if own else [])
        notes.append(f"Fitted concepts on {' and '.join(spaces)}. Topics: {len(concepts.topics)}.")
    return new, notes


def _needs_fitting_again(concepts: ConceptModel | None, count: int) -> bool:
    if not (concepts and (base := concepts.content.fitted.base)):
        return False
    return concepts.is_outdated or (base.fitted_texts < _SMALL_CORPUS and count >= _GROWTH * max(base.fitted_texts, 10))


def make_field(texts: Sequence[str], options: IndexOptions) -> KoreanText:
    """The field that a new index folder of these texts would have, with its model learned and its concepts fitted."""
    analysis, _ = reanalysed(Analysis("", None, None, None), options, lambda: iter(texts), len(texts), ignore_progress)
    return analysis.field()
