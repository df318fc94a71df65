"""The token stream that our components pass along: blocks of columns, made into tokens only at the end."""

from collections.abc import Iterable, Iterator

from whoosh.analysis import Token

from ..korean.inner_words import nouns_inside_titles
from ..korean.text.letters import Letters
from ..korean.text.words import Term, Words, written_words

Block = Letters | Words


def as_letters(block: Block) -> Letters:
    return block.letters if isinstance(block, Words) else block


def as_words(block: Block) -> Words:
    return block if isinstance(block, Words) else written_words(block)


class BlockStream:
    """An iterator of Whoosh tokens to stock components, and a source of blocks to ours."""

    def __init__(self, blocks: Iterable[Block], token: Token, first_position: int) -> None:
        self.blocks = blocks
        self.token = token
        self._first_position = first_position
        self._tokens: Iterator[Token] | None = None

    @property
    def is_unread(self) -> bool:
        return self._tokens is None

    def __iter__(self) -> Iterator[Token]:
        if self._tokens is None:
            tokens = _as_tokens(self.blocks, self.token, self._first_position)
            self._tokens = _with_originals(tokens) if getattr(self.token, "keeporiginal", False) else tokens
        return self._tokens

    def __next__(self) -> Token:
        return next(iter(self))


def _as_tokens(blocks: Iterable[Block], token: Token, first_position: int) -> Iterator[Token]:
    wants_inner = token.mode == "index" and not getattr(token, "has_grams", False)
    for block in blocks:
        words = as_words(block)
        stacked = _stacked(words, token)
        for term in words.terms_with(stacked + nouns_inside_titles(words) if wants_inner else stacked):
            token.text = term.text
            token.pos = first_position + term.word
            token.startchar = words.letters.start_of(term.first)
            token.endchar = words.letters.end_of(term.after - 1)
            token.boost = term.boost
            token.stopped = False
            yield token
        first_position += len(words.terms)


def _stacked(words: Words, token: Token) -> list[Term]:
    if token.mode != "query":
        return words.stacked
    # The stock parser requires every token, and reads a phrase (`chars`) as a token a position.
    return [] if token.chars else words.required


def _with_originals(tokens: Iterable[Token]) -> Iterator[Token]:
    for token in tokens:
        token.original = token.source[token.startchar - token.source_start : token.endchar - token.source_start]
        yield token
