"""How much each term of a query counts. A word counts 1."""

from collections.abc import Iterator

from .loaded_model import LoadedModel
from .query_words import readings
from .text import tags
from .text.hangul import is_syllable
from .text.words import Words, reading_order

# A term that a query has n times counts n to this power: long questions repeat their subject.
REPEAT_POWER = 0.3

_LIGHT_WEIGHT = 0.25
_COMPOUND_WEIGHT = 0.2
_STEM_WEIGHT = 0.7
_NUMBER_PAIR_WEIGHT = 0.8
_NOUN_GRAM_WEIGHT = 0.6
_GRAM_WEIGHT = 0.35

_GRAMMATICAL_TAGS = (tags.VERB, tags.AUXILIARY, tags.MODIFIER, tags.BOUND_NOUN, tags.NUMERAL)
# Words that work as grammar (에 대한), and the words that ask.
_LIGHT_WORDS = {
    *["대하다", "위하다", "의하다", "따르다", "관하다", "않다", "수", "등", "이", "저", "게", "씨"],
    *["무엇", "뭐", "누구", "누", "어디", "언제", "몇", "얼마", "어느", "어떤", "무슨", "어떻다", "왜"],
}


def weighted_words(words: Words, model: LoadedModel) -> Iterator[tuple[str, float]]:
    for word, (term, tag) in enumerate(zip(words.terms, words.tags, strict=True)):
        is_light = tag == tags.AUXILIARY or (term in _LIGHT_WORDS and tag in _GRAMMATICAL_TAGS)
        choices = readings(words, word, model)
        yield from ((choice, (_LIGHT_WEIGHT if is_light else 1) / len(choices)) for choice in choices)


def weighted_stacked(words: Words) -> Iterator[tuple[str, float]]:
    for first, after, word, term in sorted(words.stacked, key=reading_order):
        if words.tags[word] in (tags.NUMBER, tags.FOREIGN):
            yield term, _NUMBER_PAIR_WEIGHT
        elif after - first < words.afters[word] - words.firsts[word]:
            yield term, _STEM_WEIGHT
        else:
            yield term, _COMPOUND_WEIGHT


def weighted_grams(words: Words) -> Iterator[tuple[str, float]]:
    """Each pair of syllables, and each one that stands alone."""
    text = words.sounds
    inside_nouns = {
        letter
        for tag, first, after in zip(words.tags, words.firsts, words.afters, strict=True)
        if tag not in _GRAMMATICAL_TAGS
        for letter in range(first, after - 1)
    }
    is_hangul = list(map(is_syllable, text))
    for letter in range(1, len(text) - 1):
        if is_hangul[letter] and is_hangul[letter + 1]:
            yield text[letter : letter + 2], _NOUN_GRAM_WEIGHT if letter in inside_nouns else _GRAM_WEIGHT
        elif is_hangul[letter] and len(text) == 3:
            yield text[letter], _GRAM_WEIGHT
