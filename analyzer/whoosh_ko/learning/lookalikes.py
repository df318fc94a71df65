"""Tells a new noun from grammar that takes particles too: 그녀를, 좋은영화가, 순수함을."""

from typing import NamedTuple

from ..korean.content_words import tagged_words
from ..korean.lexicon.nouns import COMMON_LEVEL
from ..korean.loaded_model import LoadedModel
from ..korean.text import tags
from ..korean.text.hangul import final_of
from ..korean.text.letters import read_letters

_FUNCTION_TAGS = (tags.MODIFIER, tags.BOUND_NOUN, tags.NUMERAL)


class Piece(NamedTuple):
    text: str
    tag: int


def pieces_of(word: str, model: LoadedModel) -> list[Piece]:
    """How the model reads the word as the object of a sentence. Particles and endings are left out."""
    letters = read_letters(f"{word}{'을' if final_of(word[-1]) else '를'} 보았다.")
    letters.forget_spaces()
    model.spacer.correct(letters)
    words = tagged_words(letters, model)
    spans = zip(words.firsts, words.afters, words.tags, strict=True)
    return [Piece(word[first - 1 : after - 1], tag) for first, after, tag in spans if first <= len(word)]


def is_known(piece: Piece, model: LoadedModel) -> bool:
    return piece.tag != tags.NOUN or len(piece.text) == 1 or model.nouns.level(piece.text) >= COMMON_LEVEL


def is_grammar(word: str, pieces: list[Piece], model: LoadedModel) -> bool:
    if not pieces:
        return True
    if not all(is_known(piece, model) for piece in pieces):
        return False
    last = pieces[-1]
    ends_in_noun = last.tag == tags.NOUN and word.endswith(last.text)
    if any(piece.tag in _FUNCTION_TAGS for piece in pieces):
        return True
    if ends_in_noun:
        return "".join(piece.text for piece in pieces if piece.tag == tags.NOUN) != word
    return last.tag == tags.NOUN or word.endswith(("기", "적", "님", "는지")) or final_of(word[-1]) == "ㅁ"
