"""Lets our filters follow a stock component, by gathering its plain tokens back into blocks."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, islice, pairwise

from whoosh.analysis import Token

from ..korean.text import tags
from ..korean.text.letters import read_letters
from ..korean.text.words import Words
from .block_stream import Block, BlockStream, as_words

_TOKENS_A_BLOCK = 1024


def transform_plain(tokens: Iterable[Token], change: Callable[[Block], Block]) -> Iterator[Token]:
    copies = (token.copy() for token in tokens)
    position = None
    while batch := list(islice(copies, _TOKENS_A_BLOCK)):
        if not getattr(batch[0], "tokenize", True):
            yield from batch
            continue
        if position is None:
            position = getattr(batch[0], "pos", 0)
        pieces = [batch[0].text, *(_between(before, token) + token.text for before, token in pairwise(batch))]
        ends = list(accumulate(map(len, pieces)))
        starts = [end - len(token.text) for end, token in zip(ends, batch, strict=True)]
        words = as_words(change(_as_words("".join(pieces), starts, ends, batch)))
        for token in BlockStream([words], Token(chars=batch[0].chars, mode=batch[0].mode), position):
            first = bisect_right(starts, token.startchar) - 1
            last = bisect_right(starts, token.endchar - 1) - 1
            result = batch[first].copy()
            result.text, result.pos = token.text, token.pos
            if hasattr(result, "startchar"):
                result.startchar = _offset(batch[first], token.startchar - starts[first], batch[first].startchar)
                result.endchar = _offset(batch[last], token.endchar - starts[last], batch[last].endchar)
            yield result
        position += len(words.terms)


def _between(before: Token, token: Token) -> str:
    """What divides two tokens. Only our tokenizer says; with another, a space is assumed."""
    if not hasattr(token, "source"):
        return " "
    between: str = token.source[before.endchar - token.source_start : token.startchar - token.source_start]
    is_break = token.startchar < before.endchar or any(map(str.isalnum, between))
    return "\0" if is_break else between


def _as_words(text: str, starts: list[int], ends: list[int], batch: list[Token]) -> Words:
    letters = read_letters(text)
    words = Words(letters)
    for token, start, end in zip(batch, starts, ends, strict=True):
        first, after = (min(max(letters.letter_from(offset), 1), len(letters.text) - 1) for offset in (start, end))
        if first < after:
            is_as_read = token.text == letters.text[first:after]
            tag = tags.tag_of_word(letters.scripts[first]) if is_as_read else tags.MODIFIER
            words.add(token.text, tag, first, after)
    return words


def _offset(token: Token, place: int, otherwise: int) -> int:
    """A place in a token's text maps to the original only if the token has kept its length."""
    start: int = token.startchar
    return start + place if token.endchar - start == len(token.text) else otherwise
