"""What each word of a query may stand for, and how much each term counts."""

from collections.abc import Iterator
from dataclasses import replace

from . import tags
from .model import bundled_model
from .nouns import COMMON_LEVEL
from .words import Words

# A term that a query has n times counts n to this power: long questions repeat their subject.
REPEAT_POWER = 0.3

# A word counts 1, and these are relative to that.
_LIGHT_WEIGHT = 0.25
# Verbs that work as particles (에 대한), and the words that ask.
_LIGHT_WORDS = {
    *["대하다", "위하다", "의하다", "따르다", "관하다", "않다", "수", "등", "이", "저", "게", "씨"],
    *["무엇", "뭐", "누구", "누", "어디", "언제", "몇", "얼마", "어느", "어떤", "무슨", "어떻다", "왜"],
}
_COMPOUND_WEIGHT = 0.2
_STEM_WEIGHT = 0.7
_NUMBER_PAIR_WEIGHT = 0.8
_NOUN_GRAM_WEIGHT = 0.6
_GRAM_WEIGHT = 0.35
# A lemma that context leaves this close to the best, in log odds, is searched for too.
_CLOSE_LEMMA = 2.5
_KNOWN_LEVEL = 3
_GRAMMATICAL_TAGS = (tags.VERB, tags.AUXILIARY, tags.MODIFIER, tags.BOUND_NOUN, tags.NUMERAL)


def readings(words: Words, word: int) -> list[str]:
    """The word's term, then the others that it may stand for."""
    term = words.terms[word]
    if words.tags[word] == tags.USER_WORD:
        return [*words.alternatives.get(words.firsts[word], [term])]
    if words.tags[word] not in (tags.VERB, tags.AUXILIARY):
        return [term]
    verbs = bundled_model().verbs
    lemmas = verbs.lemmas(words.surface(word))
    scores = verbs.weigh(lemmas, words.cues(word)) if len(lemmas) > 1 else lemmas
    least = max(scores.values()) - _CLOSE_LEMMA
    return [
        term,
        *(lemma for lemma in lemmas if lemma != term and (scores == lemmas or scores[lemma] > least)),
    ]


def prefer_lone_noun(words: Words) -> Words:
    """Someone who types only 죽, 사기 or 수도 means the noun, not 죽다, 사다 or 수 with a particle."""
    typed = words.letters.text[1:-1]
    if len(words.terms) != 1 or words.tags[0] not in (tags.NOUN, *_GRAMMATICAL_TAGS) or words.terms[0] == typed:
        return words
    if "가" <= typed <= "힣" if len(typed) == 1 else bundled_model().nouns.level(typed) >= COMMON_LEVEL:
        return replace(words, terms=[typed], tags=[tags.NOUN], firsts=[1], afters=[len(typed) + 1], stacked=[])
    return words


def split_unknown_nouns(words: Words) -> Words:
    """Puts back a typed space whose removal made no known word: 사과 배 감 is three fruits."""
    written = words.letters.written_spaces
    for word in reversed(range(len(words.terms))):
        if words.tags[word] == tags.NOUN:
            cuts = (*(written[words.firsts[word] + 1 : words.afters[word]].nonzero()[0] + 1).tolist(),)
            if cuts and bundled_model().nouns.level(words.terms[word]) < _KNOWN_LEVEL:
                words.split(word, cuts)
    return words


def weighted_words(words: Words) -> Iterator[tuple[str, float]]:
    for word, (term, tag) in enumerate(zip(words.terms, words.tags, strict=True)):
        is_light = tag == tags.AUXILIARY or (term in _LIGHT_WORDS and tag in _GRAMMATICAL_TAGS)
        choices = readings(words, word)
        yield from ((choice, (_LIGHT_WEIGHT if is_light else 1) / len(choices)) for choice in choices)


def weighted_stacked(words: Words) -> Iterator[tuple[str, float]]:
    for first, minus_after, word, term in sorted(words.stacked):
        if words.tags[word] in (tags.NUMBER, tags.FOREIGN):
            yield term, _NUMBER_PAIR_WEIGHT
        elif -minus_after - first < words.afters[word] - words.firsts[word]:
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
    is_hangul = ["가" <= letter <= "힣" for letter in text]
    for letter in range(1, len(text) - 1):
        if is_hangul[letter] and is_hangul[letter + 1]:
            yield text[letter : letter + 2], _NOUN_GRAM_WEIGHT if letter in inside_nouns else _GRAM_WEIGHT
        elif is_hangul[letter] and len(text) == 3:
            yield text[letter], _GRAM_WEIGHT
