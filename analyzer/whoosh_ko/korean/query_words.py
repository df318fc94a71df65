"""What the words of a query may stand for. A query has little context, so the tagger's first guess is not enough."""

import re
from math import inf
from typing import Final

from .lexicon.nouns import COMMON_LEVEL
from .lexicon.variants import variants_of
from .lexicon.verbs import MOST_CUES
from .lexicon.word_parts import is_dictionary_noun
from .loaded_model import LoadedModel
from .text import tags
from .text.hangul import SYLLABLE
from .text.normalize import normalize
from .text.particles import SOUND_BOUND_PARTICLES, is_tail, tail_kind
from .text.words import Words

# A lemma that context leaves this close to the best, in log odds, is searched for too.
_CLOSE_LEMMA: Final = 2.5
_KNOWN_LEVEL: Final = 3
_LONGEST_LONE_NOUN: Final = 12
_NAME_LENGTH: Final = 3
_SURNAMES: Final = "김이박최정강조윤장임한오서신권황안송전홍유류고문양손배백허남심노하곽성차주우구민"
_SHORT_WORD: Final = re.compile(f"{SYLLABLE}{{3,4}}")
_STOP_WORD_STARTS: Final = tuple("그또및것거있하한할함합해했되된될됨됩돼됐")


def readings(words: Words, word: int, model: LoadedModel) -> list[str]:
    """The word's term, then the others that it may stand for."""
    term = words.terms[word]
    if words.tags[word] == tags.USER_WORD:
        return list(words.alternatives.get(words.firsts[word], [term]))
    if words.tags[word] not in tags.VERB_TAGS:
        return [term]
    verbs = model.verbs
    lemmas = verbs.lemmas(words.surface(word))
    scores = verbs.weigh(lemmas, words.terms_before(word, MOST_CUES)) if len(lemmas.names) > 1 else lemmas.weights
    least = -inf if scores == lemmas.weights else max(scores) - _CLOSE_LEMMA
    return [term] + [lemma for number, lemma in enumerate(lemmas.names) if lemma != term and scores[number] > least]


def prefer_lone_noun(words: Words, model: LoadedModel) -> Words:
    """Someone who types only 죽, 사이다 or 최다은 means that noun, not a verb or a shorter noun with a particle."""
    typed = words.letters.text[1:-1]
    if len(words.terms) == 1 and len(typed) == 1 and words.tags[0] < tags.PREDICTED_TAGS:
        return _as_one_noun(words)
    known = prefer_known_noun(words, model)
    return _as_one_noun(words) if known is words and _is_name(words, model) else known


def prefer_known_noun(words: Words, model: LoadedModel) -> Words:
    """The part of `prefer_lone_noun` that is safe for a field that cannot find text as it was written."""
    typed = words.letters.text[1:-1]
    if (
        not 1 < len(typed) <= _LONGEST_LONE_NOUN
        or "".join(words.terms) == typed
        or any(tag >= tags.PREDICTED_TAGS for tag in words.tags)
    ):
        return words
    is_known = model.nouns.level(typed) >= COMMON_LEVEL or _is_listed_noun(typed)
    return _as_one_noun(words) if is_known else words


def _is_listed_noun(word: str) -> bool:
    """Two syllables are too often a verb form as well, unless they are a loanword."""
    spellings = variants_of(word)
    is_telling = len(word) > 2 or any(map(str.isascii, spellings))
    return is_telling and any(map(is_dictionary_noun, [word, *spellings]))


def _is_name(words: Words, model: LoadedModel) -> bool:
    """Whether a few syllables have the shape of a name, and the tagger's reading breaks grammar or rests on little."""
    typed = words.letters.text[1:-1]
    if not words.terms or not _SHORT_WORD.fullmatch(typed) or tags.USER_WORD in words.tags:
        return False
    if words.firsts[0] > 1:
        # No word starts with a particle.
        return not typed.startswith(_STOP_WORD_STARTS)
    if len(typed) != _NAME_LENGTH:
        return False
    if words.tags == [tags.NOUN] and words.terms == [typed[:-1]]:
        return typed[-1] in SOUND_BOUND_PARTICLES and not tail_kind(typed[:-1], typed[-1])
    if words.terms[0] != typed[0] or typed[0] not in _SURNAMES or is_tail(typed[0], typed[1:]):
        return False
    given_name = zip(words.terms[1:], words.tags[1:], strict=True)
    return all(tag == tags.NOUN and model.nouns.level(term) < COMMON_LEVEL for term, tag in given_name)


def _as_one_noun(words: Words) -> Words:
    typed = words.letters.text[1:-1]
    if words.terms == [typed]:
        return words
    noun = words.emptied()
    noun.add(typed, tags.NOUN, 1, len(typed) + 1)
    noun.notations = words.notations
    return noun


def split_unknown_nouns(words: Words, model: LoadedModel) -> Words:
    """Puts back a typed space whose removal made no known word: 사과 배 감 is three fruits."""
    written = words.letters.written_spaces
    for word in reversed(range(len(words.terms))):
        if words.tags[word] == tags.NOUN:
            first = words.firsts[word]
            cuts = tuple(gap - first for gap in range(first + 1, words.afters[word]) if written[gap])
            if cuts and model.nouns.level(words.terms[word]) < _KNOWN_LEVEL:
                words.split(word, cuts)
    return words


def is_noun_list(text: str, model: LoadedModel) -> bool:
    return all(model.nouns.level(word) >= COMMON_LEVEL for word in normalize(text)[0].split())


def keeps_nouns(unspaced: Words, nouns: list[Words]) -> bool:
    """Whether a list of nouns, read without its spaces, has none dropped or cut up, as in 여행가|방."""
    starts = {words.letters.start_of(first) for words in nouns for first in words.firsts}
    is_whole = "".join(unspaced.terms) == unspaced.letters.text[1:-1]
    return is_whole and all(unspaced.letters.start_of(first) in starts for first in unspaced.firsts)
