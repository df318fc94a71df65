"""Cuts letters into words."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count, product
from typing import NamedTuple

import numpy as np

from . import scripts, tags
from .cuts import pieces_at
from .letters import Letters

# Whoosh cannot store a term of any length.
LONGEST_TERM = 255


class Term(NamedTuple):
    first: int  # letter
    after: int  # the letter after its last
    word: int  # whose position it has
    text: str


class Notation(NamedTuple):
    """Letters that mean the same however they are written, as 2024. 3. 5. and 2024년 3월 5일 do."""

    first: int
    after: int
    keys: list[str]  # what a query asks for, in the place of its words
    pieces: list[str]  # what else finds it


def reading_order(term: tuple[int, int, int, str]) -> tuple[int, int, int, str]:
    """By start, and the longest first. Any other order splits highlights."""
    first, after, word, text = term
    return first, -after, word, text


@dataclass(slots=True)
class Words:
    """Word i is `terms[i]`, made from letters `firsts[i]` up to `afters[i]`."""

    letters: Letters
    terms: list[str]
    tags: list[int]
    firsts: list[int]
    afters: list[int]
    # The letters' text, with Hanja read as Hangul.
    sounds: str
    # Terms that share a word's position.
    stacked: list[Term] = field(default_factory=list)
    # Those of them that a query may require: stems, which come with their word, and numbers with their counter.
    required: list[Term] = field(default_factory=list)
    # By first letter, what a user dictionary turns a word into where that is more than one term.
    alternatives: dict[int, tuple[str, ...]] = field(default_factory=dict)
    notations: list[Notation] = field(default_factory=list)
    # The first letter and the text of each written word in a line that is no sentence, once they are looked for.
    title_runs: list[tuple[int, str]] | None = None

    def term_at(self, first: int, after: int, text: str) -> Term:
        """A term to stack on the word that holds letter `first`, or else on the nearest one."""
        return Term(first, after, min(bisect_right(self.afters, first), len(self.terms) - 1), text)

    def surface(self, word: int) -> str:
        return self.letters.text[self.firsts[word] : self.afters[word]]

    def terms_with(self, stacked: list[Term]) -> Iterable[tuple[int, int, int, str]]:
        """The fields of a `Term` for each word and each of these stacked terms, in reading order."""
        # Making a `Term` of every word would slow the whole analysis by a tenth.
        terms = zip(self.firsts, self.afters, count(), self.terms)
        return sorted([*terms, *stacked], key=reading_order) if stacked else terms

    def follows(self, word: int) -> bool:
        """Whether this word exists and nothing but a space divides it from the one before."""
        return 0 < word < len(self.terms) and self.firsts[word] == self.afters[word - 1]

    def terms_before(self, word: int, most: int) -> list[str]:
        """The few terms before a word, within its paragraph."""
        earliest = max(word - most, 0)
        paragraph_start = self.sounds.rfind("\0", self.firsts[earliest], self.firsts[word])
        return self.terms[bisect_left(self.firsts, paragraph_start, earliest, word) : word]

    def merge(self, first: int, after: int, term: str, tag: int) -> None:
        self.terms[first:after] = [term]
        self.tags[first:after] = [tag]
        del self.firsts[first + 1 : after], self.afters[first : after - 1]

    def remove(self, word: int) -> None:
        del self.terms[word], self.tags[word], self.firsts[word], self.afters[word]

    def split(self, word: int, cuts: tuple[int, ...]) -> None:
        term, first = self.terms[word], self.firsts[word]
        self.terms[word : word + 1] = pieces_at(term, cuts)
        self.tags[word:word] = [self.tags[word]] * len(cuts)
        self.firsts[word + 1 : word + 1] = self.afters[word:word] = [first + cut for cut in cuts]


def _final_tag(before: int, script: int, is_spaced: bool, predicted: int) -> int:
    runs_on = not is_spaced and (before == script or {before, script} == {scripts.LETTER, scripts.DIGIT})
    if script == scripts.HANGUL:
        return tags.NOUN if predicted == tags.INSIDE and not runs_on else predicted
    if script in tags.TAG_OF_SCRIPT:
        return tags.INSIDE if runs_on else tags.TAG_OF_SCRIPT[script]
    return tags.DROPPED


_CASES = (range(scripts.SCRIPT_COUNT), range(scripts.SCRIPT_COUNT), (False, True), range(tags.PREDICTED_TAGS))
_FINAL_TAGS = np.array([_final_tag(*case) for case in product(*_CASES)], np.uint8).reshape(-1, tags.PREDICTED_TAGS)
_CONTACTS = scripts.pair_table(0)
_CONTACTS[:, : scripts.SCRIPT_COUNT] = 2 * np.arange(scripts.SCRIPT_COUNT**2).reshape(scripts.SCRIPT_COUNT, -1).T
_IS_KEPT = np.arange(256) != tags.DROPPED


def written_words(letters: Letters, predicted_tags: np.ndarray | int = tags.INSIDE) -> Words:
    """Cuts at spaces, punctuation and changes of script, and wherever a predicted tag starts a word."""
    contacts = scripts.of_pairs(_CONTACTS, letters.scripts)[:-1] + letters.spaces[1:-2]
    letter_tags = np.frombuffer(b"\1%b\1" % _FINAL_TAGS[contacts, predicted_tags].data, np.uint8)
    edges = letter_tags.nonzero()[0]
    edge_tags = letter_tags[edges]
    kept = _IS_KEPT.take(edge_tags).nonzero()[0]
    firsts, afters = edges[kept].tolist(), edges[1:][kept].tolist()
    text = letters.text
    terms = [text[first:after] for first, after in zip(firsts, afters, strict=True)]
    if bytes(LONGEST_TERM) in letter_tags.tobytes():
        terms = [term[:LONGEST_TERM] for term in terms]
    return Words(letters, terms, edge_tags[kept].tolist(), firsts, afters, text)
