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
_ASKING_WEIGHT: Final = 0.1
_COMPOUND_WEIGHT: Final = 0.2
_STEM_WEIGHT: Final = 0.7
_NUMBER_PAIR_WEIGHT: Final = 0.8
_NOUN_GRAM_WEIGHT: Final = 0.6
_GRAM_WEIGHT: Final = 0.35
_ASKING_GRAM_WEIGHT: Final = 0.03

_GRAMMATICAL_TAGS: Final = (tags.VERB, tags.AUXILIARY, tags.MODIFIER, tags.BOUND_NOUN, tags.NUMERAL)
# Words that work as grammar, as in 에 대한.
_LIGHT_WORDS: Final = {"대하다", "위하다", "의하다", "따르다", "관하다", "않다", "수", "등", "이", "저", "게", "씨"}
_ASKING_WORDS: Final = {
    *["무엇", "뭐", "누구", "누", "어디", "언제", "몇", "얼마", "어느", "어떤", "무슨", "어떻다", "어떻게", "왜"],
    *["궁금하다", "혹시", "좀"],
}
# Together they make a request: 알려 주세요, 알고 싶어요.
_TELLING_WORDS: Final = {"알리다", "알다", "가르치다", "말하다", "말", "설명", "안내"}
_WISHING_VERBS: Final = {"주다", "싶다"}


def is_light(words: Words, word: int) -> bool:
    """Whether it only asks or joins, and says nothing of the subject."""
    tag = words.tags[word]
    is_grammar = tag == tags.AUXILIARY or (tag in _GRAMMATICAL_TAGS and words.terms[word] in _LIGHT_WORDS)
    return is_grammar or _asks(words, word)


def _asks(words: Words, word: int) -> bool:
    terms = words.terms
    if terms[word] == "궁금" or (words.tags[word] in _GRAMMATICAL_TAGS and terms[word] in _ASKING_WORDS):
        return True
    if terms[word] in _WISHING_VERBS:
        return word > 0 and terms[word - 1] in _TELLING_WORDS
    return terms[word] in _TELLING_WORDS and word + 1 < len(terms) and terms[word + 1] in _WISHING_VERBS


def weighted_words(words: Words, model: LoadedModel) -> list[tuple[str, float]]:
    weighted = []
    for word in range(len(words.terms)):
        weight = _ASKING_WEIGHT if _asks(words, word) else _LIGHT_WEIGHT if is_light(words, word) else 1.0
        choices = readings(words, word, model)
        weighted += [(choice, weight / len(choices)) for choice in choices]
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
    # By their first letter.
    weights = [_GRAM_WEIGHT] * len(text)
    after_subject, has_asked = 0, False
    for word, tag in enumerate(words.tags):
        first, after = words.firsts[word], words.afters[word]
        has_asked = has_asked or _asks(words, word)
        if not is_light(words, word):
            after_subject, has_asked = after, False
        elif has_asked:
            # The whole stretch between two telling words asks, as 수 있는지 알려 주세요 does.
            end = words.firsts[word + 1] - 1 if word + 1 < len(words.tags) else len(text)
            for letter in range(after_subject, end):
                weights[letter] = _ASKING_GRAM_WEIGHT
            continue
        if tag not in _GRAMMATICAL_TAGS:
            for letter in range(first, after - 1):
                weights[letter] = _NOUN_GRAM_WEIGHT
    return [
        (text[letter : letter + 2], weights[letter])
        for letter in range(1, len(text) - 1)
        if is_syllable(text[letter]) and is_syllable(text[letter + 1])
    ]
