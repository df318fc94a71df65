"""How much each term of a query counts. A word counts 1."""

from typing import Final

from .loaded_model import LoadedModel
from .query_words import readings
from .text import tags
from .text.hangul import is_syllable
from .text.words import Term, Words

# A term that a query has n times counts n to this power: long questions repeat their subject.
REPEAT_POWER: Final = 0.3

_LIGHT_WEIGHT: Final = 0.25
_COMPOUND_WEIGHT: Final = 0.2
_STEM_WEIGHT: Final = 0.7
_NUMBER_PAIR_WEIGHT: Final = 0.8
_NOUN_GRAM_WEIGHT: Final = 0.6
_GRAM_WEIGHT: Final = 0.35

_GRAMMATICAL_TAGS: Final = (tags.VERB, tags.AUXILIARY, tags.MODIFIER, tags.BOUND_NOUN, tags.NUMERAL)
# Words that work as grammar (에 대한), and the words that ask.
_LIGHT_WORDS: Final = {
    *["대하다", "위하다", "의하다", "따르다", "관하다", "않다", "수", "등", "이", "저", "게", "씨"],
    *["무엇", "뭐", "누구", "누", "어디", "언제", "몇", "얼마", "어느", "어떤", "무슨", "어떻다", "왜"],
}


def weighted_words(words: Words, model: LoadedModel) -> list[tuple[str, float]]:
    weighted = []
    for word, tag in enumerate(words.tags):
        is_light = tag == tags.AUXILIARY or (tag in _GRAMMATICAL_TAGS and words.terms[word] in _LIGHT_WORDS)
        choices = readings(words, word, model)
        for choice in choices:
            weighted.append((choice, (_LIGHT_WEIGHT if is_light else 1.0) / len(choices)))
    return weighted


def weighted_stacked(words: Words) -> list[tuple[str, float]]:
    return [(term.text, _stacked_weight(words, term)) for term in sorted(words.stacked)]


def _stacked_weight(words: Words, term: Term) -> float:
    if words.tags[term.word] in (tags.NUMBER, tags.FOREIGN):
        return _NUMBER_PAIR_WEIGHT
    is_stem = term.after - term.first < words.afters[term.word] - words.firsts[term.word]
    return _STEM_WEIGHT if is_stem else _COMPOUND_WEIGHT


def weighted_grams(words: Words) -> list[tuple[str, float]]:
    """Each pair of syllables, and each one that stands alone."""
    text = words.sounds
    if len(text) == 3:
        return [(text[1], _GRAM_WEIGHT)] if is_syllable(text[1]) else []
    is_inside_noun = bytearray(len(text))
    for word, tag in enumerate(words.tags):
        if tag not in _GRAMMATICAL_TAGS:
            for letter in range(words.firsts[word], words.afters[word] - 1):
                is_inside_noun[letter] = True
    return [
        (text[letter : letter + 2], _NOUN_GRAM_WEIGHT if is_inside_noun[letter] else _GRAM_WEIGHT)
        for letter in range(1, len(text) - 1)
        if is_syllable(text[letter]) and is_syllable(text[letter + 1])
    ]
