"""The Whoosh components of the chain."""

from collections.abc import Iterable, Iterator
from typing import Any

from whoosh.analysis import Filter, Token, Tokenizer
from whoosh.analysis.analyzers import CompositeAnalyzer

from ..korean.blocks import read_blocks
from ..korean.compounds import find_compounds
from ..korean.content_words import content_words
from ..korean.loaded_model import bundled_fingerprint
from ..korean.notations import in_any_notation
from ..korean.query_words import prefer_known_noun
from ..korean.text.normalize import normalize
from ..korean.text.tags import FOREIGN, NUMBER
from ..korean.text.words import Words
from ..resources.korean_model import KoreanModel, ModelSource, model_in
from ..resources.user_dictionary import UserDictionary, UserDictionarySource
from ..support.public import public
from .block_stream import Block, BlockStream, as_letters, as_words
from .fast_token import FastToken
from .stock_tokens import transform_plain


@public
class KoreanTokenizer(Tokenizer):
    """Normalises text (NFC, width, case) and cuts it at spaces, punctuation and changes of script."""

    def __call__(
        self, value: str, start_pos: int = 0, start_char: int = 0, tokenize: bool = True, **options: Any
    ) -> Iterator[Token]:
        if not isinstance(value, str):
            raise TypeError(f"KoreanTokenizer takes a str, not {type(value).__name__}")
        token = FastToken(source=value, source_start=start_char, tokenize=tokenize, **options)
        if tokenize:
            return BlockStream(read_blocks(value, start_char), token, start_pos)
        # Prefix, wildcard, range and fuzzy queries want their text in one piece.
        token.text, token.original = normalize(value)[0], value
        token.pos, token.startchar, token.endchar = start_pos, start_char, start_char + len(value)
        return iter([token])


class ModelFilter(Filter):
    """An index keeps the filter but not the bundled model, so `fingerprint` says which model made its oldest terms."""

    def __init__(self, *, model: ModelSource | None = None) -> None:
        self.model = KoreanModel.of(model)
        self.fingerprint = bundled_fingerprint()

    @property
    def is_outdated(self) -> bool:
        """Whether the filter was made under another model than the installed one."""
        return self.fingerprint != bundled_fingerprint()

    def __eq__(self, other: object) -> bool:
        """Filters with the same settings give the same tokens today, whichever model they were made with."""
        return type(other) is type(self) and vars(self) | {"fingerprint": ""} == vars(other) | {"fingerprint": ""}

    def __call__(self, tokens: Iterable[Token]) -> Iterator[Token]:
        if isinstance(tokens, BlockStream) and tokens.is_unread:
            tokens.blocks = map(self._change, tokens.blocks)
            return tokens
        return transform_plain(tokens, self._change)

    def _change(self, block: Block) -> Block:
        raise NotImplementedError


@public
class SpacingFilter(ModelFilter):
    """Inserts missing spaces and removes wrong ones: 먹는데이가아파요 → 먹는데, 이가, 아파요."""

    def _change(self, block: Block) -> Block:
        letters = as_letters(block)
        model_in(self.model).spacer.correct(letters)
        return letters


@public
class ParticleFilter(ModelFilter):
    """Keeps content words: 학교에서는 → 학교, and 길을 걸었다 → 길, 걷다."""

    def _change(self, block: Block) -> Block:
        return content_words(as_letters(block), model_in(self.model))


@public
class CompoundFilter(ModelFilter):
    """Gives a compound the same terms in any spacing: 정보 검색 → 정보검색, 정보, 검색."""

    def __init__(
        self, user_dictionary: UserDictionarySource | None = None, *, model: ModelSource | None = None
    ) -> None:
        super().__init__(model=model)
        self.user_dictionary = UserDictionary.of(user_dictionary)

    def _change(self, block: Block) -> Block:
        words = as_words(block)
        find_compounds(words, model_in(self.model), self.user_dictionary.content if self.user_dictionary else None)
        if self.is_outdated:
            # Another model may have given a word other stems, so a query cannot require them.
            words.required = [term for term in words.required if words.tags[term.word] in (NUMBER, FOREIGN)]
            words.notations = []
        return words

    def __call__(self, tokens: Iterable[Token]) -> Iterator[Token]:
        changed = super().__call__(tokens)
        # The stock parser asks for offsets only in a phrase, which must keep its words.
        if isinstance(changed, BlockStream) and changed.token.mode == "query" and not changed.token.chars:
            changed.blocks = map(self._as_keyword, map(as_words, changed.blocks))
        return changed

    def _as_keyword(self, words: Words) -> Words:
        return words if self.is_outdated else in_any_notation(prefer_known_noun(words, model_in(self.model)))


def KoreanAnalyzer(
    *, user_dictionary: UserDictionarySource | None = None, model: ModelSource | None = None
) -> CompositeAnalyzer:
    """The whole chain, for `TEXT(analyzer=KoreanAnalyzer())`.

    `user_dictionary` is a path or a list of lines, and `model` a folder that `learn` wrote.
    """
    model = KoreanModel.of(model)
    filters = SpacingFilter(model=model), ParticleFilter(model=model), CompoundFilter(user_dictionary, model=model)
    return CompositeAnalyzer(KoreanTokenizer(), *filters)
