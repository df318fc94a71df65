"""Reaches into an analyzer that starts with our components, for the field type and the parser."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise, takewhile
from typing import Any

from whoosh.analysis import Token
from whoosh.analysis.analyzers import Analyzer, CompositeAnalyzer

from ..korean.blocks import SEPARATOR, pack_edges, packs
from ..korean.loaded_model import LoadedModel, bundled_fingerprint
from ..korean.query_words import prefer_lone_noun
from ..korean.text.words import Term, Words
from ..resources.korean_model import model_in
from .block_stream import Block, BlockStream, as_letters, as_words
from .components import CompoundFilter, KoreanTokenizer, ModelFilter
from .concept_filter import ConceptFilter


class KoreanChain:
    """Our tokenizer, our filters right after it, and whatever follows them."""

    def __init__(self, analyzer: Analyzer) -> None:
        self._tokenizer, *filters = _components(analyzer)
        self._ours = list(takewhile(lambda component: isinstance(component, ModelFilter), filters))
        self._others = filters[len(self._ours) :]
        self._dictionaries = [ours.user_dictionary for ours in self._ours if isinstance(ours, CompoundFilter)]
        self._stock = [component for component in self._others if not isinstance(component, ConceptFilter)]
        self.concepts: Any = next((other.model for other in self._others if isinstance(other, ConceptFilter)), None)

    @classmethod
    def of(cls, analyzer: Analyzer | None) -> KoreanChain | None:
        first, *filters = _components(analyzer)
        keeps_words = all(other.keep_words for other in filters if isinstance(other, ConceptFilter))
        return cls(analyzer) if isinstance(first, KoreanTokenizer) and keeps_words else None

    def __eq__(self, other: object) -> bool:
        """Whether both give the same terms today."""
        return isinstance(other, KoreanChain) and (self._ours, self._stock) == (other._ours, other._stock)

    @property
    def model(self) -> LoadedModel:
        return model_in(self._ours[-1].model if self._ours else None)

    @property
    def is_outdated(self) -> bool:
        """Whether the field may hold terms that this analyzer would not give today."""
        return any(component.is_outdated for component in self._ours)

    def set_outdated(self, is_outdated: bool) -> None:
        for component in self._ours:
            component.fingerprint = "outdated" if is_outdated else bundled_fingerprint()

    def set_concepts(self, model: Any) -> None:
        for component in self._others:
            if isinstance(component, ConceptFilter):
                component.model = model

    @property
    def is_all_ours(self) -> bool:
        return not self._stock and len(self._others) <= 1

    def blocks(self, text: str, start: int = 0, *, ignore_spaces: bool = False) -> Iterator[Words]:
        stream: BlockStream = self._tokenizer(text, start_char=start)
        if ignore_spaces:
            stream.blocks = map(_without_spaces, stream.blocks)
        return map(as_words, _filtered(stream, self._ours).blocks)

    def tokens(
        self, text: str, watch: Callable[[Words], Words], *, with_concepts: bool = True, **options: Any
    ) -> Iterator[Token]:
        """The analyzer's tokens. `watch` sees each block of words before the stock filters do."""
        stream = _filtered(self._tokenizer(text, **options), self._ours)
        stream.blocks = map(watch, map(as_words, stream.blocks))
        return iter(_filtered(stream, self._others if with_concepts else self._stock))

    def term_lists(
        self, texts: Iterable[str], chosen: Callable[[Words], list[Term]] | None = None
    ) -> Iterator[list[str]]:
        """Each text's terms, or the `chosen` ones. Short texts are analysed together, which is faster."""
        for pack in packs(texts):
            lists: list[list[str]] = [[] for _ in pack]
            for words in self.blocks(SEPARATOR.join(pack) if len(pack) > 1 else pack[0]):
                share_terms(words, pack_edges(pack), lists, chosen(words) if chosen else None)
            yield from map(self._refined, lists)

    def query_terms(self, text: str) -> list[str]:
        return self.terms_of(prefer_lone_noun(words, self.model) for words in self.blocks(text))

    def terms_of(self, blocks: Iterable[Words]) -> list[str]:
        return self._refined([term.text for words in blocks for term in words.terms_with(words.stacked)])

    def _refined(self, terms: list[str]) -> list[str]:
        return [refined for term in terms for refined in self.refine(term)] if self._stock else terms

    @property
    def own_variants(self) -> list[dict[str, tuple[str, ...]]]:
        """The other spellings of words that the model has learned, and those in the user's dictionaries."""
        lists = [dictionary.content.variants for dictionary in self._dictionaries if dictionary]
        return [own for own in (self.model.variants, *lists) if own]

    def refine(self, term: str) -> list[str]:
        """What the stock filters make of one term of a query."""
        if not self._stock:
            return [term]
        token = Token(positions=True, mode="query", text=term, pos=0, startchar=0, endchar=len(term))
        return [token.text for token in _filtered(iter([token]), self._stock) if not token.stopped]


def share_terms(words: Words, edges: list[int], lists: list[list[str]], placed: list[Term] | None = None) -> None:
    """Appends each term of a block to the list of the text that it comes from."""
    placed = words.terms_with(words.stacked) if placed is None else placed
    terms, firsts = [term.text for term in placed], [term.first for term in placed]
    cuts = [bisect_left(firsts, words.letters.letter_from(edge)) for edge in edges]
    for own, (start, end) in zip(lists, pairwise([*cuts, len(terms)]), strict=True):
        own += terms[start:end]


def _components(analyzer: Analyzer | None) -> list[Any]:
    return analyzer.items if isinstance(analyzer, CompositeAnalyzer) else [analyzer]


def _filtered(tokens: Any, filters: Iterable[Any]) -> Any:
    for apply in filters:
        tokens = apply(tokens)
    return tokens


def _without_spaces(block: Block) -> Block:
    as_letters(block).forget_spaces()
    return block
