"""Reduces words to their content."""

from .lexicon.verbs import MOST_CUES
from .loaded_model import LoadedModel
from .text import tags
from .text.letters import Letters
from .text.numbers import LONGEST_AMOUNT, read_amount
from .text.words import Words, written_words

# None of these is also a noun that someone would look for, as 수, 등 and 이 are.
STOP_WORDS = frozenset(["것", "거", "그", "및", "또", "또는", "그리고", "그러나", "있다", "하다", "되다"])
_AMOUNT_TAGS = (tags.NUMBER, tags.NUMERAL)


def content_words(letters: Letters, model: LoadedModel) -> Words:
    """Drops particles and endings, gives verbs their lemma, reads Hanja and spells amounts in digits."""
    context = letters.context or model.network.read(letters.symbols)
    words = written_words(letters, model.network.tag(context, letters.symbols, letters.spaces))
    terms, lemmas_of = words.terms, model.verbs.lemmas
    stop_words = []
    for word, tag in enumerate(words.tags):
        if tag == tags.NOUN:
            continue
        if tag in tags.VERB_TAGS:
            lemmas = lemmas_of(terms[word])
            if len(lemmas) == 1:
                [terms[word]] = lemmas
            else:
                scores = model.verbs.weigh(lemmas, words.terms_before(word, MOST_CUES))
                terms[word] = max(scores, key=scores.__getitem__)
        elif tag in _AMOUNT_TAGS:
            _spell_amount(words, word)
        elif tag == tags.HANJA_NOUN:
            reading = terms[word] = model.read_hanja(terms[word])
            first = words.firsts[word]
            words.sounds = words.sounds[:first] + reading + words.sounds[first + len(reading) :]
            continue
        if terms[word] in STOP_WORDS:
            stop_words.append(word)
    for word in reversed(stop_words):
        del terms[word], words.tags[word], words.firsts[word], words.afters[word]
    return words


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
