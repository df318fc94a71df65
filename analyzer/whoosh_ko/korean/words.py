"""Cuts letters into words, and reduces words to their content."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from . import scripts, tags
from .letters import Letters
from .model import Model
from .numbers import LONGEST_AMOUNT, read_amount
from .verbs import CUE_WEIGHTS

# Whoosh cannot store a term of any length.
LONGEST_TERM = 255


class Stacked(NamedTuple):
    """A term that shares the position of a word."""

    word: int
    term: str
    first: int
    after: int
    # A query that holds this term finds nothing without it.
    is_required: bool = False


@dataclass
class Words:
    """Word i is `terms[i]`, made from letters `firsts[i]` up to `afters[i]`."""

    letters: Letters
    terms: list[str]
    tags: list[int]
    firsts: list[int]
    afters: list[int]
    # The letters' text, with Hanja read as Hangul.
    sounds: str
    stacked: list[Stacked] = field(default_factory=list)

    def surface(self, word: int) -> str:
        return self.letters.text[self.firsts[word] : self.afters[word]]

    def follows(self, word: int) -> bool:
        """Whether this word exists and nothing but a space divides it from the one before."""
        return 0 < word < len(self.terms) and self.firsts[word] == self.afters[word - 1]

    def merge(self, first: int, after: int, term: str, tag: int) -> None:
        self.terms[first:after] = [term]
        self.tags[first:after] = [tag]
        del self.firsts[first + 1 : after], self.afters[first : after - 1]

    def split(self, word: int, cuts: tuple[int, ...]) -> None:
        term, first = self.terms[word], self.firsts[word]
        self.terms[word : word + 1] = [term[a:b] for a, b in zip((0, *cuts), (*cuts, None), strict=True)]
        self.tags[word:word] = [self.tags[word]] * len(cuts)
        self.firsts[word + 1 : word + 1] = self.afters[word:word] = [first + cut for cut in cuts]


def _tag_table() -> np.ndarray:
    """The final tag, by the previous letter's script, this one's, the space between and the predicted tag."""
    table = np.empty((scripts.SCRIPT_COUNT, scripts.SCRIPT_COUNT, 2, tags.PREDICTED_TAGS), np.uint8)
    table[:] = tags.DROPPED
    table[:, scripts.HANGUL] = np.arange(tags.PREDICTED_TAGS)
    table[:, scripts.HANGUL, :, tags.INSIDE] = tags.NOUN
    table[scripts.HANGUL, scripts.HANGUL, 0, tags.INSIDE] = tags.INSIDE
    for script, tag in [
        (scripts.HANJA, tags.HANJA_NOUN),
        (scripts.JAMO, tags.FOREIGN),
        (scripts.LETTER, tags.FOREIGN),
        (scripts.DIGIT, tags.NUMBER),
    ]:
        table[:, script] = tag
        table[script, script, 0] = tags.INSIDE
    table[scripts.LETTER, scripts.DIGIT, 0] = table[scripts.DIGIT, scripts.LETTER, 0] = tags.INSIDE
    return table.reshape(-1, tags.PREDICTED_TAGS)


_FINAL_TAGS = _tag_table()
_CONTACT_DIGITS = np.array([2 * scripts.SCRIPT_COUNT, 2], np.uint8)


def written_words(letters: Letters, predicted_tags: np.ndarray | int = tags.INSIDE) -> Words:
    """Cuts at spaces, punctuation and changes of script, and wherever a predicted tag starts a word."""
    contacts = np.correlate(letters.scripts[:-1], _CONTACT_DIGITS) + letters.spaces[1:-2]
    letter_tags = np.full(len(letters.text), tags.DROPPED, np.uint8)
    letter_tags[1:-1] = _FINAL_TAGS[contacts, predicted_tags]
    edges = letter_tags.nonzero()[0]
    edge_tags = letter_tags.take(edges)
    kept = (edge_tags != tags.DROPPED).nonzero()[0]
    firsts, afters = edges.take(kept).tolist(), edges[1:].take(kept).tolist()
    text = letters.text
    terms = [text[first:after] for first, after in zip(firsts, afters, strict=True)]
    if len(text) > LONGEST_TERM < max(map(len, terms), default=0):
        terms = [term[:LONGEST_TERM] for term in terms]
    return Words(letters, terms, edge_tags.take(kept).tolist(), firsts, afters, text)


def content_words(letters: Letters, model: Model) -> Words:
    """Drops particles and endings, gives verbs their lemma, reads Hanja and spells amounts in digits."""
    context = letters.context or model.network.read(letters.symbols)
    words = written_words(letters, model.network.tag(context, letters.spaces))
    terms, lemmas_of = words.terms, model.verbs.lemmas
    for word, tag in enumerate(words.tags):
        if tag == tags.NOUN:
            continue
        if tag == tags.VERB or tag == tags.AUXILIARY:
            lemmas = lemmas_of(terms[word])
            if len(lemmas) == 1:
                [terms[word]] = lemmas
            else:
                scores = model.verbs.weigh(lemmas, terms[max(word - len(CUE_WEIGHTS), 0) : word])
                terms[word] = max(scores, key=scores.__getitem__)
        elif tag == tags.NUMBER or tag == tags.NUMERAL:
            _spell_amount(words, word)
        elif tag == tags.HANJA_NOUN:
            reading = terms[word] = model.hanja.read(terms[word])
            first = words.firsts[word]
            words.sounds = words.sounds[:first] + reading + words.sounds[first + len(reading) :]
    return words


def _spell_amount(words: Words, word: int) -> None:
    after = word + 1
    while after - word < LONGEST_AMOUNT and words.follows(after) and words.tags[after] in _AMOUNT_TAGS:
        after += 1
    if after == word + 1 and words.tags[word] == tags.NUMBER:
        words.terms[word] = words.terms[word].replace(",", "")
        return
    next_word = [words.terms[after]] if words.follows(after) else []
    digits, count = read_amount(words.terms[word:after] + next_word, after - word)
    # Without a counter after it, 오만 or 이 is more often another word.
    if count > 1 or (count and words.tags[word] == tags.NUMERAL and next_word):
        words.merge(word, word + count, digits, tags.NUMBER)
    else:
        words.terms[word] = words.terms[word].replace(",", "")


_AMOUNT_TAGS = (tags.NUMBER, tags.NUMERAL)
