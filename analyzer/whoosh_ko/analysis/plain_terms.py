"""A text's terms and words as plain lists, for other libraries."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from ..korean.text import tags
from ..korean.text.words import Term, Words
from ..resources.korean_model import KoreanModel, ModelSource
from ..resources.user_dictionary import UserDictionary, UserDictionarySource
from .chain import KoreanChain
from .components import KoreanAnalyzer

WordClass = Literal["noun", "verb", "auxiliary", "modifier", "bound noun", "number", "foreign"]
_CLASSES: dict[int, WordClass] = {
    **dict.fromkeys([tags.NOUN, tags.HANJA_NOUN, tags.USER_WORD], "noun"),
    **dict.fromkeys([tags.NUMBER, tags.NUMERAL], "number"),
    tags.VERB: "verb",
    tags.AUXILIARY: "auxiliary",
    tags.MODIFIER: "modifier",
    tags.BOUND_NOUN: "bound noun",
    tags.FOREIGN: "foreign",
}


class Word(NamedTuple):
    """A word's term and class. `text[start:end]` is the word as it was written. Adjectives are of the class verb."""

    term: str
    word_class: WordClass
    start: int
    end: int


def terms(
    text: str,
    *,
    nouns_only: bool = False,
    user_dictionary: UserDictionarySource | None = None,
    model: ModelSource | None = None,
) -> list[str]:
    """The text's words, compounds and stems, in order. With `nouns_only`, its nouns and its words in other scripts.

    >>> terms("정보검색을 배웠다")
    ['정보검색', '정보', '검색', '배우다']
    """
    return terms_of_each([text], nouns_only=nouns_only, user_dictionary=user_dictionary, model=model)[0]


def terms_of_each(
    texts: Iterable[str],
    *,
    nouns_only: bool = False,
    user_dictionary: UserDictionarySource | None = None,
    model: ModelSource | None = None,
) -> list[list[str]]:
    """`terms` for each text. It is several times faster on short ones."""
    if isinstance(texts, str):
        raise TypeError("`terms_of_each` takes a list of texts; for one text, use `terms`")
    return list(_chain(user_dictionary, model).term_lists(texts, _nouns if nouns_only else None))


def words(
    text: str, *, user_dictionary: UserDictionarySource | None = None, model: ModelSource | None = None
) -> list[Word]:
    """The text's words, without particles and endings. A compound gives its parts."""
    return [
        Word(term, _CLASSES[tag], block.letters.start_of(first), block.letters.end_of(after - 1))
        for block in _chain(user_dictionary, model).blocks(text)
        for term, tag, first, after in zip(block.terms, block.tags, block.firsts, block.afters, strict=True)
    ]


def _nouns(block: Words) -> list[Term]:
    # 맛없다 is stacked on its noun.
    predicates = {key for notation in block.notations for key in notation.keys + notation.pieces if key.endswith("다")}
    is_noun = [_CLASSES[tag] in ("noun", "foreign") for tag in block.tags]
    return [term for term in block.terms_with(block.stacked) if is_noun[term.word] and term.text not in predicates]


def _chain(user_dictionary: UserDictionarySource | None, model: ModelSource | None) -> KoreanChain:
    return _chain_with(UserDictionary.of(user_dictionary), KoreanModel.of(model))


@lru_cache(maxsize=8)
def _chain_with(user_dictionary: UserDictionary | None, model: KoreanModel | None) -> KoreanChain:
    return KoreanChain(KoreanAnalyzer(user_dictionary=user_dictionary, model=model))
