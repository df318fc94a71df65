"""Finds the nouns and compounds that a model's lexicon lacks."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import accumulate
from math import log
from typing import NamedTuple

from ..korean.lexicon.nouns import COMMON_LEVEL, SHORTEST_PART, cover_with_nouns
from ..korean.loaded_model import LoadedModel
from ..korean.text.cuts import pieces_at
from ..korean.text.particles import CASES, tail_kind
from ..korean.text.tags import NOUN
from .lookalikes import Piece, is_grammar, pieces_of
from .word_counts import WordCounts

FEWEST_USES = 4
_LONGEST_WORD = 12
_UNTAGGED_TRUST = 0.6
_MOST_ENTRIES = 15_000  # of each kind


class NewWord(NamedTuple):
    """A learned noun or compound, with how often the text has it."""

    parts: tuple[str, ...]
    uses: int

    @property
    def word(self) -> str:
        """Its parts, joined."""
        return "".join(self.parts)


class Evidence(NamedTuple):
    uses: int  # at the start of a spaced word
    tails: Counter[str]  # the kinds of particle after it, with "" for none
    entropy: float  # of the syllable after it. A word's end is where the next becomes hard to guess.

    @property
    def as_noun(self) -> int:
        return self.tails.total()


class _Noun(NamedTuple):
    score: float
    uses: int
    pieces: list[Piece]  # where the tagger does not keep it whole


class Prefixes:
    def __init__(self, spaced: Counter[str]) -> None:
        self._counts, self._sorted = spaced, sorted(spaced)
        self._totals = list(accumulate(map(spaced.__getitem__, self._sorted), initial=0))

    def uses(self, word: str) -> int:
        first, after = self._span(word)
        return self._totals[after] - self._totals[first]

    def cohesion(self, start: str, word: str) -> float:
        """The chance of the word, given its start. It is low where a particle has been taken in."""
        return self.uses(word) / max(self.uses(start), 1)

    def evidence(self, word: str) -> Evidence:
        tails: Counter[str] = Counter()
        nexts: Counter[str] = Counter()
        for spaced in self._sorted[slice(*self._span(word))]:
            tail, count = spaced[len(word) :], self._counts[spaced]
            nexts[tail[:1]] += count
            kind = tail_kind(word, tail) if tail else ""
            if kind is not None:
                tails[kind] += count
        uses = nexts.total()
        return Evidence(uses, tails, -sum(count / uses * log(count / uses) for count in nexts.values()))

    def before_particles(self) -> Counter[str]:
        found: Counter[str] = Counter()
        for spaced, count in self._counts.items():
            for cut in range(max(SHORTEST_PART, len(spaced) - 3), min(len(spaced), _LONGEST_WORD + 1)):
                if tail_kind(spaced[:cut], spaced[cut:]):
                    found[spaced[:cut]] += count
        return found

    def _span(self, word: str) -> tuple[int, int]:
        return bisect_left(self._sorted, word), bisect_left(self._sorted, f"{word}\uffff")


def mine(counts: WordCounts, model: LoadedModel) -> tuple[list[NewWord], list[NewWord]]:
    """Nouns and compounds, each with the best attested first."""
    nouns = _nouns(counts, model)

    def level(word: str) -> int:
        return COMMON_LEVEL if word in nouns else model.nouns.level(word)

    pairs = counts.joined + counts.apart
    found = {entry.word: entry for entry in _compounds(counts, pairs, level)}
    wholes = []
    for word in sorted(nouns, key=lambda word: (-nouns[word].score, word)):
        uses, pieces = nouns[word].uses, nouns[word].pieces
        parts = _parts(word, pieces, counts, pairs, level)
        if len(parts) > 1:
            found[word] = NewWord(parts, max(uses, found[word].uses if word in found else 0))
        elif _is_simple(word, uses, counts):
            found.pop(word, None)
            wholes.append(NewWord(parts, uses))
    compounds = (entry for entry in found.values() if model.nouns.level(entry.word) < 0)
    return wholes[:_MOST_ENTRIES], sorted(compounds, key=lambda entry: (-entry.uses, entry))[:_MOST_ENTRIES]


def borne_out(words: list[NewWord], counts: WordCounts) -> list[NewWord]:
    """Drops the words that other text has often, but hardly ever as a noun."""
    prefixes = Prefixes(counts.spaced)
    checked = ((entry, prefixes.evidence(entry.word)) for entry in words)
    return [
        entry
        for entry, seen in checked
        if seen.uses < 2 * FEWEST_USES or max(seen.as_noun, counts.nouns[entry.word]) >= seen.uses / 10
    ]


def _nouns(counts: WordCounts, model: LoadedModel) -> dict[str, _Noun]:
    prefixes = Prefixes(counts.spaced)
    candidates = {word for word, count in prefixes.before_particles().items() if count >= 3}
    candidates.update(word for word, count in counts.nouns.items() if count >= FEWEST_USES)
    found = {}
    for word in candidates:
        if len(word) > _LONGEST_WORD or model.nouns.level(word) >= 0 or word.endswith("들"):
            continue
        evidence, tagged = prefixes.evidence(word), counts.nouns[word]
        kinds = evidence.tails.keys() - {""}
        uses, purity = max(evidence.as_noun, tagged), evidence.as_noun / max(evidence.uses, 1)
        if uses < FEWEST_USES or (len(kinds) < 2 and _ends_in_particle(word, prefixes, model)):
            continue
        score = log(uses) * (0.1 + min(evidence.entropy, 2)) * (0.1 + purity) * (0.1 + min(len(kinds), 4))
        if tagged >= max(FEWEST_USES, evidence.as_noun / 2):
            # It may be a piece that the tagger cuts from a longer word: 메시 from 메시지, or 샬링 from 마샬링.
            is_piece = (tagged < evidence.uses / 5 and len(kinds) < 3) or (
                not evidence.uses and len(word) == SHORTEST_PART
            )
            if not is_piece:
                found[word] = _Noun(score, uses, [])
        elif purity >= 0.7 and evidence.entropy > 1 and len(kinds & CASES) >= 2 and "object" in kinds:
            pieces = pieces_of(word, model)
            if not is_grammar(word, pieces, model) and (
                "subject" in kinds or not _ends_in_particle(word, prefixes, model)
            ):
                found[word] = _Noun(score * _UNTAGGED_TRUST, uses, pieces)
    return found


def _ends_in_particle(word: str, prefixes: Prefixes, model: LoadedModel) -> bool:
    """Whether it is a shorter word with a particle or ending, rather than a name that only looks so."""
    for cut in range(max(len(word) - 3, SHORTEST_PART), len(word)):
        stem, tail = word[:cut], word[cut:]
        is_tail = tail_kind(stem, tail) or tail in ("하", "되", "했", "였")
        if is_tail and prefixes.cohesion(stem, word) < (0.6 if model.nouns.level(stem) >= 0 else 0.4):
            return True
    return False


def _parts(
    word: str, pieces: list[Piece], counts: WordCounts, pairs: Counter[str], level: Callable[[str], int]
) -> tuple[str, ...]:
    """Whatever found the word before it was learned must still find it, so known nouns in it become its parts."""
    places = range(SHORTEST_PART, len(word) - SHORTEST_PART + 1)
    seen, cut = max(((pairs[f"{word[:cut]} {word[cut:]}"], cut) for cut in places), default=(0, 0))
    if seen > counts.nouns[word] and min(level(word[:cut]), level(word[cut:])) > 0:
        return word[:cut], word[cut:]
    nouns = [piece.text for piece in pieces if piece.tag == NOUN]
    if "".join(nouns) == word and max(map(level, nouns)) >= COMMON_LEVEL:
        return tuple(nouns)
    return tuple(pieces_at(word, cover_with_nouns(word, level)))


def _is_simple(word: str, uses: int, counts: WordCounts) -> bool:
    """A long string that the tagger never keeps whole is more likely a phrase than a word."""
    return len(word) <= 6 or counts.nouns[word] >= uses / 4


def _compounds(counts: WordCounts, pairs: Counter[str], level: Callable[[str], int]) -> Iterator[NewWord]:
    total = counts.nouns.total() + 1
    for pair, uses in pairs.items():
        if uses < FEWEST_USES:
            continue
        first, second = pair.split(" ")
        if min(level(first), level(second)) < 0 or first == second:
            continue
        # Normalised pointwise mutual information: 0 by chance, and 1 for two nouns that are never apart.
        association = log(uses * total / (counts.nouns[first] * counts.nouns[second])) / log(total / uses)
        joined, apart = counts.joined[pair], counts.apart[pair]
        least = 0.1 if joined >= 0.7 * uses else 0.3 if min(joined, apart) >= 2 else 0.5
        if association >= least:
            yield NewWord((first, second), uses)
