"""Labelled text as arrays of letters, and the varied copies of it that the network trains on."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from whoosh_ko.korean.text import hangul, scripts, tags
from whoosh_ko.support.runs import latest_where

from .labels import UNKNOWN_TAG, LabelledLine

# In place of a percentage, for made-up text that should teach tags but not spacing.
SPACING_UNKNOWN = 255
_LETTERS_A_ROUND = 1_000_000
_QUERY_LINES = 0.15
_CARELESS_QUERY_LINES = 0.04
_LINES_WITH_NEW_NOUNS = 0.2
_LONGEST_NEW_NOUN = 6


class LabelledLetters(NamedTuple):
    symbols: np.ndarray
    spaces: np.ndarray  # before each letter
    tags: np.ndarray
    dropped_percent: np.ndarray  # how many of its spaces the line's writer seems to leave out

    def select(self, chosen: np.ndarray | slice) -> LabelledLetters:
        return LabelledLetters(*(column[chosen] for column in self))


def as_letters(
    lines: Sequence[LabelledLine], cuts_of: Callable[[str], Sequence[int]], well_spaced: bool
) -> LabelledLetters:
    """Every line ends with an EDGE. Compounds are labelled as their parts."""
    codes = scripts.code_points("".join(f"{line.text}\0" for line in lines))
    labels = np.frombuffer(bytes([UNKNOWN_TAG]).join([*(line.tags for line in lines), b""]), np.uint8).copy()
    offset = 0
    for line in lines:
        for start, end, tag in line.words():
            if tag == tags.NOUN and end - start > 3:
                for cut in cuts_of(line.text[start:end]):
                    labels[offset + start + cut] = tags.NOUN
        offset += len(line.text) + 1
    script = scripts.SCRIPT_OF.take(codes, mode="clip")
    labels[script != scripts.HANGUL] = UNKNOWN_TAG
    is_break = (script == scripts.SPACE) | (script == scripts.EDGE)
    spaces = np.roll(is_break, 1) | is_break
    symbols = scripts.SYMBOL_OF.take(codes, mode="clip")
    percents = np.array([0 if well_spaced else _dropped_percent(line.text) for line in lines], np.uint8)
    dropped = percents.repeat([len(line.text) + 1 for line in lines])
    return LabelledLetters(symbols, spaces, labels, dropped).select(script != scripts.SPACE)


def _dropped_percent(text: str) -> int:
    """A guess from the line's longest word."""
    longest = max(map(len, hangul.SYLLABLES.findall(text)), default=0)
    return min(max(3, 12 * (longest - 5)), 95)


class Sampler:
    """Draws lines at random, and makes some of them look like queries or hold rare nouns."""

    def __init__(self, sources: Sequence[tuple[LabelledLetters, float]], nouns: Sequence[str], seed: int) -> None:
        self._random = np.random.default_rng(seed)
        self._letters = LabelledLetters(*map(np.concatenate, zip(*(letters for letters, _ in sources), strict=True)))
        self._line_ends = np.flatnonzero(self._letters.symbols == scripts.EDGE) + 1
        self._line_lengths = np.diff(self._line_ends, prepend=0)
        source_ends = np.cumsum([len(letters.symbols) for letters, _ in sources])
        weights = np.array([weight for _, weight in sources])
        self._line_weights = weights[np.searchsorted(source_ends, self._line_ends)]
        finals = _final_kinds(np.array([ord(noun[-1]) for noun in nouns], int)).tolist()
        self._nouns = {
            (length, final): np.array([list(map(ord, noun)) for noun in group], np.uint16)
            for length in range(2, _LONGEST_NEW_NOUN + 1)
            for final in range(3)
            if (
                group := [noun for noun, own in zip(nouns, finals, strict=True) if len(noun) == length and own == final]
            )
        }

    @property
    def letters_an_epoch(self) -> int:
        return int(self._line_weights @ self._line_lengths)

    def epoch(self) -> Iterator[LabelledLetters]:
        copies = (self._line_weights + self._random.random(len(self._line_weights))).astype(int)
        lines = self._random.permutation(np.repeat(np.arange(len(copies)), copies))
        for some_lines in np.array_split(lines, self.letters_an_epoch // _LETTERS_A_ROUND + 1):
            lengths = self._line_lengths[some_lines]
            places = np.repeat(self._line_ends[some_lines] - lengths.cumsum(), lengths) + np.arange(lengths.sum())
            letters = self._letters.select(places)
            kind_of_line = np.repeat(self._random.random(len(lengths)), lengths)
            self._swap_nouns(letters, np.repeat(self._chance(len(lengths), _LINES_WITH_NEW_NOUNS), lengths))
            yield self._cut(letters, kind_of_line < _QUERY_LINES, kind_of_line < _CARELESS_QUERY_LINES)

    def written_spaces(self, letters: LabelledLetters) -> np.ndarray:
        """Spaces as the tagger may get them: a matter of taste between nouns, and now and then wrong."""
        word_tags = _word_tags(letters.tags)
        between_nouns = (letters.tags == tags.NOUN) & (np.roll(word_tags, 1) == tags.NOUN)
        before_word = letters.tags > tags.DROPPED
        flip_rate = np.where(between_nouns, 0.35, np.where(letters.spaces, 0.04, np.where(before_word, 0.1, 0.002)))
        at_edge = (letters.symbols == scripts.EDGE) | (np.roll(letters.symbols, 1) == scripts.EDGE)
        flipped: np.ndarray = letters.spaces ^ self._chance(len(flip_rate), flip_rate)
        return flipped | at_edge

    def _chance(self, count: int, probability: float | np.ndarray) -> np.ndarray:
        return self._random.random(count, np.float32) < probability

    def _swap_nouns(self, letters: LabelledLetters, allowed: np.ndarray) -> None:
        """Puts in dictionary nouns that take the same particles, so that unknown words are learned too."""
        starts = np.flatnonzero(letters.tags != tags.INSIDE)
        lengths = np.diff(starts, append=len(allowed))
        chosen = (letters.tags[starts] == tags.NOUN) & allowed[starts] & self._chance(len(starts), 0.35)
        starts, lengths = starts[chosen], lengths[chosen]
        finals = _final_kinds(letters.symbols[starts + lengths - 1].astype(int))
        for (length, final), nouns in self._nouns.items():
            places = starts[(lengths == length) & (finals == final)]
            letters.symbols[places[:, None] + np.arange(length)] = self._random.choice(nouns, len(places))

    def _cut(self, letters: LabelledLetters, is_query: np.ndarray, is_careless: np.ndarray) -> LabelledLetters:
        """Cuts query lines into a few words each, often without the last particle; runs other lines together."""
        count = len(is_query)
        is_edge = letters.symbols == scripts.EDGE
        # The stock parser hands over the pieces of a badly spaced query one at a time.
        cuts = is_edge | (is_query & self._chance(count, np.where(letters.spaces, 0.5, np.where(is_careless, 0.15, 0))))
        word = letters.spaces.cumsum()
        bare_words = word[cuts & letters.spaces & is_query & self._chance(count, 0.6)] - 1
        is_particle = (_word_tags(letters.tags) == tags.DROPPED) & ~letters.spaces
        is_content = (letters.tags != tags.DROPPED) & (letters.tags != UNKNOWN_TAG)
        last_content = np.maximum.reduceat(np.where(is_content, np.arange(count), 0), np.flatnonzero(letters.spaces))
        is_trailing = np.arange(count) > last_content[word - 1]
        is_last_stop = np.roll(is_edge, -1) & (letters.symbols == ord(".")) & self._chance(count, 0.25)
        kept = ~((is_particle & is_trailing & np.isin(word, bare_words)) | is_last_stop | is_edge)
        runs_on = is_edge & ~is_query & self._chance(count, 0.4)
        edges = np.where(cuts & ~runs_on, self._random.choice([1, 3, 4, 4], count), 0)
        letters.dropped_percent[is_careless] = SPACING_UNKNOWN
        copies = edges + kept
        result = letters.select(np.repeat(np.arange(count), copies))
        is_new_edge = np.ones(len(result.symbols), bool)
        is_new_edge[copies.cumsum()[kept] - 1] = False
        result.symbols[is_new_edge] = scripts.EDGE
        result.tags[is_new_edge] = UNKNOWN_TAG
        result.spaces[is_new_edge | np.roll(is_new_edge, 1)] = True
        return result


def _word_tags(letter_tags: np.ndarray) -> np.ndarray:
    """The tag of the word that each letter is in."""
    return letter_tags[latest_where(letter_tags != tags.INSIDE)]


def _final_kinds(codes: np.ndarray) -> np.ndarray:
    """What decides a particle's form: 0 for no final consonant, 2 for ㄹ, 1 for another."""
    finals = hangul.finals_of(codes)
    return np.select([finals == "", finals == "ㄹ"], [0, 2], 1)
