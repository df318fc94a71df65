"""The token stream that our components pass along: blocks of columns, made into tokens only at the end."""

from collections.abc import Iterable, Iterator

from whoosh.analysis import Token

from .korean.letters import Letters
from .korean.terms import Term, lay_out
from .korean.words import Words, written_words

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
            tokens = _as_tokens(self.term_blocks(), self.token)
            self._tokens = _with_originals(tokens) if getattr(self.token, "keeporiginal", False) else tokens
        return self._tokens

    def __next__(self) -> Token:
        return next(iter(self))

    def term_blocks(self) -> Iterator[list[Term]]:
        return _term_blocks(self.blocks, self.token, self._first_position)


def _term_blocks(blocks: Iterable[Block], token: Token, position: int) -> Iterator[list[Term]]:
    for words in map(as_words, blocks):
        stacked = words.stacked
        if token.mode == "query":
            # The stock parser requires every token, and reads a phrase (`chars`) as a token a position.
            stacked = [] if token.chars else [term for term in stacked if term.is_required]
        yield lay_out(words, stacked, position)
        position += len(words.terms)


def _as_tokens(term_blocks: Iterable[list[Term]], token: Token) -> Iterator[Token]:
    for terms in term_blocks:
        for token.text, token.pos, token.startchar, token.endchar in terms:
            token.boost = 1.0
            token.stopped = False
            yield token


def _with_originals(tokens: Iterable[Token]) -> Iterator[Token]:
    for token in tokens:
        token.original = token.source[
            token.startchar - token.source_start : token.endchar - token.source_start
        ]
        yield token
