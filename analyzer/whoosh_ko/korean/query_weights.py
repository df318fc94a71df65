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
_LIGHT_GRAM_WEIGHT: Final = 0.05

_GRAMMATICAL_TAGS: Final = (tags.VERB, tags.AUXILIARY, tags.MODIFIER, tags.BOUND_NOUN, tags.NUMERAL)
# Words that work as grammar (에 대한), and the words that ask.
_LIGHT_WORDS: Final = {
    *["대하다", "위하다", "의하다", "따르다", "관하다", "않다", "수", "등", "이", "저", "게", "씨"],
    *["무엇", "뭐", "누구", "누", "어디", "언제", "몇", "얼마", "어느", "어떤", "무슨", "어떻다", "왜"],
    *["어떻게", "궁금하다", "혹시", "좀"],
}
# They are light in a request: 알려 주세요, 알고 싶어요.
_TELLING_VERBS: Final = {"알리다", "알다", "가르치다", "말하다", "말", "설명", "안내", "찾다", "보이다"}
_ASKING_AUXILIARIES: Final = {"주다", "싶다"}


def is_light(words: Words, word: int) -> bool:
    """Whether it only asks or joins, and says nothing of the subject."""
    tag, term = words.tags[word], words.terms[word]
    if tag == tags.AUXILIARY or term == "궁금" or (tag in _GRAMMATICAL_TAGS and term in _LIGHT_WORDS):
        return True
    return term in _TELLING_VERBS and word + 1 < len(words.terms) and words.terms[word + 1] in _ASKING_AUXILIARIES


def weighted_words(words: Words, model: LoadedModel) -> list[tuple[str, float]]:
    weighted = []
    for word in range(len(words.terms)):
        choices = readings(words, word, model)
        for choice in choices:
            weighted.append((choice, (_LIGHT_WEIGHT if is_light(words, word) else 1.0) / len(choices)))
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
    # By their first letter. A pair that touches no telling word is grammar.
    weights = [_LIGHT_GRAM_WEIGHT] * len(text)
    for word, tag in enumerate(words.tags):
        if not is_light(words, word):
            first, last = words.firsts[word], words.afters[word] - 1
            weights[first - 1] = weights[last] = _GRAM_WEIGHT
            for letter in range(first, last):
                weights[letter] = _GRAM_WEIGHT if tag in _GRAMMATICAL_TAGS else _NOUN_GRAM_WEIGHT
    return [
        (text[letter : letter + 2], weights[letter])
        for letter in range(1, len(text) - 1)
        if is_syllable(text[letter]) and is_syllable(text[letter + 1])
    ]
