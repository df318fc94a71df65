"""What the words of a query may stand for. A query has little context, so the tagger's first guess is not enough."""

from dataclasses import replace

from .lexicon.nouns import COMMON_LEVEL
from .lexicon.verbs import MOST_CUES
from .loaded_model import LoadedModel
from .text import tags
from .text.normalize import normalize
from .text.words import Words

# A lemma that context leaves this close to the best, in log odds, is searched for too.
_CLOSE_LEMMA = 2.5
_KNOWN_LEVEL = 3


def readings(words: Words, word: int, model: LoadedModel) -> list[str]:
    """The word's term, then the others that it may stand for."""
    term = words.terms[word]
    if words.tags[word] == tags.USER_WORD:
        return list(words.alternatives.get(words.firsts[word], [term]))
    if words.tags[word] not in tags.VERB_TAGS:
        return [term]
    verbs = model.verbs
    lemmas = verbs.lemmas(words.surface(word))
    scores = verbs.weigh(lemmas, words.terms_before(word, MOST_CUES)) if len(lemmas) > 1 else lemmas
    least = max(scores.values()) - _CLOSE_LEMMA
    return [term, *(lemma for lemma in lemmas if lemma != term and (scores == lemmas or scores[lemma] > least))]


def prefer_lone_noun(words: Words, model: LoadedModel) -> Words:
    """Someone who types only 죽, 사기 or 수도 means the noun, not 죽다, 사다 or 수 with a particle."""
    typed = words.letters.text[1:-1]
    if len(words.terms) != 1 or words.tags[0] >= tags.PREDICTED_TAGS or words.terms[0] == typed:
        return words
    if len(typed) == 1 or model.nouns.level(typed) >= COMMON_LEVEL:
        return replace(words, terms=[typed], tags=[tags.NOUN], firsts=[1], afters=[len(typed) + 1], stacked=[])
    return words


def split_unknown_nouns(words: Words, model: LoadedModel) -> Words:
    """Puts back a typed space whose removal made no known word: 사과 배 감 is three fruits."""
    written = words.letters.written_spaces
    for word in reversed(range(len(words.terms))):
        if words.tags[word] == tags.NOUN:
            cuts = tuple((written[words.firsts[word] + 1 : words.afters[word]].nonzero()[0] + 1).tolist())
            if cuts and model.nouns.level(words.terms[word]) < _KNOWN_LEVEL:
                words.split(word, cuts)
    return words


def is_noun_list(text: str, model: LoadedModel) -> bool:
    return all(model.nouns.level(word) >= COMMON_LEVEL for word in normalize(text)[0].split())


def keeps_nouns(unspaced: Words, nouns: list[Words]) -> bool:
    """Whether a list of nouns, read without its spaces, has none dropped or cut up, as in 여행가|방."""
    starts = {words.letters.starts[first] for words in nouns for first in words.firsts}
    is_whole = "".join(unspaced.terms) == unspaced.letters.text[1:-1]
    return is_whole and all(unspaced.letters.starts[first] in starts for first in unspaced.firsts)
