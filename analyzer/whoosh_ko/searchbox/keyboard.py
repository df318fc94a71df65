"""What the same keys give in the keyboard's other mode."""

import re
from collections.abc import Callable, Iterable, Mapping

from ..korean.text import hangul, jamo

_OPERATORS = "AND|OR|NOT|ANDNOT|ANDMAYBE|REQUIRE|TO"
# Not an operator or a field's name.
WORDS = re.compile(rf"(?<![A-Za-z])(?!(?:{_OPERATORS})\b|\w+:)[A-Za-z]+|[{hangul.RANGE}ㄱ-ㅣ]+")


def switch_keyboard(text: str, *, unless: Callable[[str], bool] = lambda _: False) -> str:
    """Switches each word that `unless` does not spare.

    >>> switch_keyboard("wjdqhrjator ㅔㅛ쇄ㅜ")
    '정보검색 python'
    """
    text = jamo.standalone(text)
    return switch_words(text, (word for word in WORDS.finditer(text) if not unless(word[0])))


def switch_words(text: str, words: Iterable[re.Match[str]]) -> str:
    return with_replacements(text, {word: _switched(word[0]) for word in words})


def with_replacements(text: str, replacements: Mapping[re.Match[str], str]) -> str:
    for word in sorted(replacements, key=re.Match.start, reverse=True):
        text = text[: word.start()] + replacements[word] + text[word.end() :]
    return text


def _switched(word: str) -> str:
    if not word.isascii():
        return jamo.typed_in_latin(word).lower()
    # Caps Lock does not shift Korean letters, but Shift still does.
    has_caps_lock = sum(map(str.isupper, word)) > max(len(word) / 2, 1)
    return jamo.typed_in_korean(word.swapcase() if has_caps_lock else word)
