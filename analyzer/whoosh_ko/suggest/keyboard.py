"""What the same keys give in the keyboard's other mode."""

import re
from collections.abc import Callable

from ..korean import jamo

# Not an operator or a field's name.
WORDS = re.compile(r"(?<![A-Za-z])(?!(?:AND|OR|NOT|ANDNOT|ANDMAYBE|REQUIRE|TO)\b|\w+:)[A-Za-z]+|[가-힣ㄱ-ㅣ]+")


def switch_keyboard(text: str, *, unless: Callable[[str], bool] = lambda _: False) -> str:
    """Switches each word that `unless` does not spare.

    >>> switch_keyboard("wjdqhrjator ㅔㅛ쇄ㅜ")
    '정보검색 python'
    """
    return WORDS.sub(lambda word: word[0] if unless(word[0]) else _switched(word[0]), jamo.standalone(text))


def _switched(word: str) -> str:
    if not word.isascii():
        return jamo.typed_in_latin(word).lower()
    # Caps Lock does not shift Korean letters, but Shift still does.
    has_caps_lock = sum(map(str.isupper, word)) > max(len(word) / 2, 1)
    return jamo.typed_in_korean(word.swapcase() if has_caps_lock else word)
