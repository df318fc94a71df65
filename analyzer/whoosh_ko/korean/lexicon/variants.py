"""Other spellings of a word. They belong to the query, so a longer list needs no new index."""

from functools import lru_cache

from ..text.hangul import SYLLABLES
from ..text.sounds import close_key, spelled_out
from .bundled_lists import bundled_list
from .word_parts import is_dictionary_noun


@lru_cache(maxsize=1 << 14)
def variants_of(word: str) -> tuple[str, ...]:
    listed = _listed(word)
    if not listed and len(word) > 2 and SYLLABLES.fullmatch(word) and not is_dictionary_noun(word):
        # A spelling that no list has may still sound like a loanword.
        listed = [other for other in _listed(close_key(word)) if other != word]
    if acronym := spelled_out(word):
        listed.append(acronym)
    return tuple(dict.fromkeys(listed))


def _listed(key: str) -> list[str]:
    return b"".join(bundled_list("variants").get(key, ())).decode().split()
