"""Reaches into an analyzer that starts with our components, for the field type and the parser."""

from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from typing import Any

from whoosh.analysis import Analyzer, CompositeAnalyzer, Token

from .analysis import KoreanTokenizer, ModelFilter
from .korean.words import Words
from .stream import Block, BlockStream, as_letters, as_words


class KoreanChain:
    """Our tokenizer, our filters right after it, and whatever follows them."""

    def __init__(self, analyzer: Analyzer) -> None:
        self._tokenizer, *filters = _components(analyzer)
        self._ours = list(takewhile(lambda component: isinstance(component, ModelFilter), filters))
        self._others = filters[len(self._ours) :]

    @classmethod
    def of(cls, analyzer: Analyzer | None) -> "KoreanChain | None":
        first, *_ = _components(analyzer)
        return cls(analyzer) if isinstance(first, KoreanTokenizer) else None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, KoreanChain) and (self._ours, self._others) == (other._ours, other._others)

    @property
    def is_all_ours(self) -> bool:
        return not self._others

    def blocks(self, text: str, start: int = 0, *, ignore_spaces: bool = False) -> Iterator[Words]:
        stream: BlockStream = self._tokenizer(text, start_char=start)
        if ignore_spaces:
            stream.blocks = map(_without_spaces, stream.blocks)
        return map(as_words, _filtered(stream, self._ours).blocks)

    def tokens(self, text: str, watch: Callable[[Words], Words], **options: Any) -> Iterator[Token]:
        """The analyzer's tokens. `watch` sees each block of words before the stock filters do."""
        stream = _filtered(self._tokenizer(text, **options), self._ours)
        stream.blocks = map(watch, map(as_words, stream.blocks))
        return iter(_filtered(stream, self._others))

    def refine(self, term: str) -> list[str]:
        """What the stock filters make of one term of a query."""
        if not self._others:
            return [term]
        token = Token(positions=True, mode="query", text=term, pos=0, startchar=0, endchar=len(term))
        return [token.text for token in _filtered(iter([token]), self._others) if not token.stopped]


def _components(analyzer: Analyzer | None) -> list[Any]:
    return analyzer.items if isinstance(analyzer, CompositeAnalyzer) else [analyzer]


def _filtered(tokens: Any, filters: Iterable[Any]) -> Any:
    for apply in filters:
        tokens = apply(tokens)
    return tokens


def _without_spaces(block: Block) -> Block:
    as_letters(block).forget_spaces()
    return block
