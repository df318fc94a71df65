"""Reduces words to their content."""

from typing import Final

from .lexicon.verbs import MOST_CUES, Verbs
from .loaded_model import LoadedModel
from .text import tags
from .text.letters import Letters
from .text.numbers import LONGEST_AMOUNT, read_amount
from .text.words import Words, written_words

# None of these is also a noun that someone would look for, as 수, 등 and 이 are.
STOP_WORDS: Final = frozenset(["것", "거", "그", "및", "또", "또는", "그리고", "그러나", "있다", "하다", "되다"])
_AMOUNT_TAGS: Final = (tags.NUMBER, tags.NUMERAL)


def tagged_words(letters: Letters, model: LoadedModel) -> Words:
    """The words as they are written, without particles and endings."""
    network = model.network
    return written_words(letters, network.tag(letters.context or network.read(letters.text), letters.spaces))


def content_words(letters: Letters, model: LoadedModel) -> Words:
    """Drops particles and endings, gives verbs their lemma, reads Hanja and spells amounts in digits."""
    words, verbs = tagged_words(letters, model), model.verbs
    stop_words = []
    word = 0
    # An amount merges the words that spell it, so the lists shrink on the way.
    while word < len(words.tags):
        tag = words.tags[word]
        if tag == tags.HANJA_NOUN:
            _read_hanja(words, word, model)
        elif tag != tags.NOUN:
            if tag in tags.VERB_TAGS:
                words.terms[word] = _lemma(words, word, verbs)
            elif tag in _AMOUNT_TAGS:
                _spell_amount(words, word)
            if words.terms[word] in STOP_WORDS:
                stop_words.append(word)
        word += 1
    # Until now they were cues to the lemmas of the verbs after them.
    for word in reversed(stop_words):
        words.remove(word)
    return words


def _lemma(words: Words, word: int, verbs: Verbs) -> str:
    lemmas = verbs.lemmas(words.terms[word])
    if len(lemmas.names) == 1:
        return lemmas.names[0]
    scores = verbs.weigh(lemmas, words.terms_before(word, MOST_CUES))
    return lemmas.names[scores.index(max(scores))]


def _read_hanja(words: Words, word: int, model: LoadedModel) -> None:
    reading = words.terms[word] = model.read_hanja(words.terms[word])
    first = words.firsts[word]
    words.sounds = words.sounds[:first] + reading + words.sounds[first + len(reading) :]


def _spell_amount(words: Words, word: int) -> None:
    after = word + 1
    while after - word < LONGEST_AMOUNT and words.follows(after) and words.tags[after] in _AMOUNT_TAGS:
        after += 1
    if after == word + 1 and words.tags[word] == tags.NUMBER:
        words.terms[word] = words.terms[word].replace(",", "")
        return
    next_word = [words.terms[after]] if words.follows(after) else []
    digits, used = read_amount(words.terms[word:after] + next_word, after - word)
    # Without a counter after it, 오만 or 이 is more often another word.
    if used > 1 or (used and words.tags[word] == tags.NUMERAL and next_word):
        words.merge(word, word + used, digits, tags.NUMBER)
    else:
        words.terms[word] = words.terms[word].replace(",", "")
