"""Did you mean: the nearest queries that the index has words for."""

from collections.abc import Callable, Iterator
from itertools import islice
from math import log
from typing import NamedTuple

from ..korean.loaded_model import bundled_model
from ..korean.text import jamo
from ..korean.text.particles import tail_kind
from .index_words import IndexWords
from .keyboard import WORDS, with_replacements

_MOST_WORDS = 10
_SHORT_QUERY = 3
_LONG_NOUN = 3
_CHOICES_A_WORD = 5
_LONGEST_TAIL = 3
# A word in e times as many documents may be this much farther.
_COUNT_WEIGHT = 0.07
_TAIL_COST = 0.25
_KNOWN_WORD_COST = _JOINING_COST = 1


class Choice(NamedTuple):
    cost: float
    text: str


def suggestions(
    words: IndexWords, text: str, plain_text: str, limit: int, has_hits: Callable[[str], bool], *, needs_hits: bool
) -> list[str]:
    """Those with hits first. A word that has hits itself is changed only if that gives the query some.

    Only the words that `plain_text` has too are changed.
    """
    typed = list(islice(WORDS.finditer(plain_text), _MOST_WORDS))
    is_known = [words.has(match[0].lower()) for match in typed]
    if all(is_known) and has_hits(text):
        return []
    wrong = [number for number, match in enumerate(typed) if not is_known[number] and not has_hits(match[0])]
    # That no document has every word of a long question is no sign of a typo.
    doubted = wrong
    if not wrong and len(typed) <= _SHORT_QUERY:
        doubted = [number for number, match in enumerate(typed) if not _is_long_noun(match[0])]
        if not doubted:
            return []
    choices = {number: _choices(words, typed[number][0].lower(), limit) for number in doubted}
    wrong = [number for number in wrong if choices[number]]

    def rewritten(changes: dict[int, str]) -> str:
        return with_replacements(text, {typed[number]: word for number, word in changes.items()})

    best = {number: choices[number][0].text for number in wrong}
    found = []
    for number, own in choices.items():
        # Where words are wrong, every query has their best choices, so only the difference from those counts.
        paid = own[0].cost if wrong and own else 0
        penalty = _KNOWN_WORD_COST if is_known[number] else 0
        found += [Choice(cost - paid + penalty, rewritten(best | {number: word})) for cost, word in own]
    # A typo may also lie across a space.
    if 1 < len(typed) <= _SHORT_QUERY and "".join(match[0] for match in typed) == (whole := "".join(text.split())):
        found += [Choice(cost + _JOINING_COST, word) for cost, word in _choices(words, whole.lower(), limit)]
    ranked = list(dict.fromkeys(query for _, query in sorted(found)))[: 3 * max(limit, _CHOICES_A_WORD)]
    return list(islice(filter(has_hits, ranked), limit)) or (ranked[:limit] if wrong and not needs_hits else [])


def _is_long_noun(word: str) -> bool:
    """A slip turns 결재 into 결제, but hardly ever makes a longer noun that the dictionary has."""
    return len(word) >= _LONG_NOUN and bundled_model().nouns.level(word) >= 0


def _choices(words: IndexWords, typed: str, limit: int) -> list[Choice]:
    """The best other words, each with the particle that was typed."""
    found = sorted(_near(words, typed))
    live = (Choice(cost, word + tail) for cost, word, tail in found if word + tail != typed and words.has(word))
    return list(islice(live, max(limit, _CHOICES_A_WORD)))


def _near(words: IndexWords, typed: str) -> Iterator[tuple[float, str, str]]:
    cuts = [cut for cut in range(max(len(typed) - _LONGEST_TAIL, 2), len(typed)) if tail_kind(typed[:cut], typed[cut:])]
    for cut in [len(typed), *cuts] if len(jamo.letters(typed)) > 3 else []:
        tail = typed[cut:]
        for distance, word in words.near(typed[:cut]):
            yield distance + (_TAIL_COST if tail else 0) - _COUNT_WEIGHT * log(words.count(word)), word, tail
