"""Cuts letters into words."""

from bisect import bisect_left, bisect_right
from typing import Final

from . import scripts, tags
from .cuts import pieces_at
from .letters import Letters

# Whoosh cannot store a term of any length.
LONGEST_TERM: Final = 255


class Term:
    """Terms sort by their start, and the longest first. Any other order splits highlights."""

    def __init__(self, first: int, after: int, word: int, text: str, boost: float = 1.0) -> None:
        self.first = first  # letter
        self.after = after  # the letter after its last
        self.word = word  # whose position it has
        self.text = text
        self.boost = boost

    def __lt__(self, other: Term) -> bool:
        if self.first != other.first:
            return self.first < other.first
        if self.after != other.after:
            return self.after > other.after
        return self.word < other.word if self.word != other.word else self.text < other.text


class Notation:
    """Letters that mean the same however they are written, as 2024. 3. 5. and 2024년 3월 5일 do."""

    def __init__(self, first: int, after: int, keys: list[str], pieces: list[str]) -> None:
        self.first, self.after = first, after
        self.keys = keys  # what a query asks for, in the place of its words
        self.pieces = pieces  # what else finds it


class Words:
    """Word i is `terms[i]`, made from letters `firsts[i]` up to `afters[i]`."""

    def __init__(self, letters: Letters) -> None:
        self.letters = letters
        self.terms: list[str] = []
        self.tags: list[int] = []
        self.firsts: list[int] = []
        self.afters: list[int] = []
        # The letters' text, with Hanja read as Hangul.
        self.sounds = letters.text
        # Terms that share a word's position.
        self.stacked: list[Term] = []
        # Those of them that a query may require: stems, which come with their word, and numbers with their counter.
        self.required: list[Term] = []
        # By first letter, what a user dictionary turns a word into where that is more than one term.
        self.alternatives: dict[int, tuple[str, ...]] = {}
        self.notations: list[Notation] = []
        # The first letter and the text of each written word in a line that is no sentence, once they are looked for.
        self.title_runs: list[tuple[int, str]] | None = None

    def emptied(self) -> Words:
        """The same letters, to be read as other words."""
        words = Words(self.letters)
        words.sounds, words.alternatives = self.sounds, self.alternatives
        return words

    def add(self, term: str, tag: int, first: int, after: int) -> None:
        self.terms.append(term)
        self.tags.append(tag)
        self.firsts.append(first)
        self.afters.append(after)

    def word_near(self, letter: int) -> int:
        """The word that holds the letter, or else the next one, or else the last."""
        return min(bisect_right(self.afters, letter), len(self.terms) - 1)

    def term_at(self, first: int, after: int, text: str) -> Term:
        return Term(first, after, self.word_near(first), text)

    def surface(self, word: int) -> str:
        return self.letters.text[self.firsts[word] : self.afters[word]]

    def terms_with(self, stacked: list[Term]) -> list[Term]:
        """A term for each word, and these stacked terms, in reading order."""
        terms = [Term(self.firsts[word], self.afters[word], word, text) for word, text in enumerate(self.terms)]
        if stacked:
            terms += stacked
            terms.sort()
        return terms

    def follows(self, word: int) -> bool:
        """Whether this word exists and nothing but a space divides it from the one before."""
        return 0 < word < len(self.terms) and self.firsts[word] == self.afters[word - 1]

    def terms_before(self, word: int, most: int) -> list[str]:
        """The few terms before a word, within its paragraph."""
        earliest = max(word - most, 0)
        paragraph_start = self.sounds.rfind("\0", self.firsts[earliest], self.firsts[word])
        if paragraph_start >= 0:
            earliest = bisect_left(self.firsts, paragraph_start, earliest, word)
        return self.terms[earliest:word]

    def merge(self, first: int, after: int, term: str, tag: int) -> None:
        self.terms[first:after] = [term]
        self.tags[first:after] = [tag]
        del self.firsts[first + 1 : after], self.afters[first : after - 1]

    def remove(self, word: int) -> None:
        del self.terms[word], self.tags[word], self.firsts[word], self.afters[word]

    def split(self, word: int, cuts: tuple[int, ...]) -> None:
        pieces, first = pieces_at(self.terms[word], cuts), self.firsts[word]
        self.terms[word] = pieces[0]
        for number, cut in enumerate(cuts, 1):
            self.terms.insert(word + number, pieces[number])
            self.tags.insert(word + number, self.tags[word])
            self.firsts.insert(word + number, first + cut)
            self.afters.insert(word + number - 1, first + cut)


def written_words(letters: Letters, predicted_tags: list[int] | None = None) -> Words:
    """Cuts at spaces, punctuation and changes of script, and wherever a predicted tag starts a word."""
    words, text, letter_scripts, spaces = Words(letters), letters.text, letters.scripts, letters.spaces
    first, word_tag, before = 0, tags.DROPPED, scripts.EDGE
    for letter in range(1, len(text)):
        script = letter_scripts[letter]
        if script == scripts.HANGUL:
            tag = tags.INSIDE if predicted_tags is None else predicted_tags[letter - 1]
            if tag == tags.INSIDE and (spaces[letter] or before != script):
                tag = tags.NOUN
        elif script in (scripts.EDGE, scripts.PUNCTUATION, scripts.CLAUSE_END):
            tag = tags.DROPPED
        else:
            tag = tags.INSIDE if not spaces[letter] and _runs_on(before, script) else tags.tag_of_word(script)
        if tag != tags.INSIDE:
            if word_tag != tags.DROPPED:
                words.add(text[first : min(letter, first + LONGEST_TERM)], word_tag, first, letter)
            first, word_tag = letter, tag
        before = script
    return words


def _runs_on(before: int, script: int) -> bool:
    return before == script or (before in (scripts.LETTER, scripts.DIGIT) and script in (scripts.LETTER, scripts.DIGIT))
