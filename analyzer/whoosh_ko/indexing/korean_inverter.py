"""Analyses many `KoreanText` values at once, and inverts their terms with one sort.

Each use of a term is one 64-bit key: the term above, and below it an address, which is the use's position plus the
address at which its document begins. Words and grams have their own addresses.
"""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from whoosh.fields import FieldType

from ..analysis.chain import KoreanChain, share_terms
from ..korean.blocks import SEPARATOR, pack_edges, packs
from ..korean.grams import LETTER_STEP, find_grams, gram_terms, word_edges
from ..korean.text.words import Words
from ..segments.packed_positions import PackedPositions
from ..segments.postings import CHUNK, Details, Inverted
from ..support.runs import edges_of, run_starts
from ..support.term_numbers import Vocabulary
from .concept_column import places_of
from .field import KoreanText, field_length
from .field_inverter import Analysed, Values

_ADDRESS_BITS = 35
_ADDRESS_MASK = (1 << _ADDRESS_BITS) - 1


def is_batchable(field: FieldType) -> bool:
    return (
        type(field) is KoreanText and type(field.format) is PackedPositions and KoreanChain(field.analyzer).is_all_ours
    )


class _Uses:
    def __init__(self) -> None:
        self.keys = array("q")
        self.first_addresses = array("q")  # by value
        self.next_address = 0

    def add(self, terms: np.ndarray, addresses: np.ndarray) -> None:
        self.keys.frombytes((terms.astype(np.int64) << _ADDRESS_BITS | addresses).tobytes())


class _Batch:
    """The words and letters of several values, one after another."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.terms: list[int] = []
        self.first_words: list[int] = []  # by value
        self.stacked_terms: list[int] = []
        self.stacked_words: list[int] = []  # on which each of those stands
        self.texts: list[str] = []
        self.edges = bytearray()
        self.first_letters: list[int] = []  # by value

    def numbers(self, terms: Iterable[str]) -> list[int]:
        return list(map(self._vocabulary.__getitem__, terms))

    def start_value(self, word: int = 0, letter: int = 0) -> None:
        """At this place in the block that is added next."""
        self.first_words.append(len(self.terms) + word)
        self.first_letters.append(len(self.edges) + letter)

    def add(self, words: Words) -> None:
        first = len(self.terms)
        self.stacked_terms += self.numbers([term.text for term in words.stacked])
        self.stacked_words += [first + term.word for term in words.stacked]
        self.terms += self.numbers(words.terms)
        self.texts.append(words.letters.text)
        self.edges += word_edges(words)


class KoreanInverter:
    def __init__(self, field: KoreanText) -> None:
        self._field = field
        self._chain = KoreanChain(field.analyzer)
        self._vocabulary = Vocabulary()
        self._grams, self._words = _Uses(), _Uses()
        self._documents, self._boosts = array("q"), array("d")

    @property
    def memory(self) -> int:
        return self._vocabulary.memory + 9 * (len(self._grams.keys) + len(self._words.keys)) + 32 * len(self._documents)

    def add(self, values: Values) -> Analysed:
        self._documents.extend(values.documents)
        self._boosts.extend(values.boosts)
        batch = _Batch(self._vocabulary)
        column_values: list[bytes] = []
        for pack in packs(values.values):
            column_values += self._analyse(pack, batch) if isinstance(pack[0], str) else self._take(pack[0], batch)
        word_counts, gram_counts = self._add_words(batch), self._add_grams(batch)
        pairs = zip(word_counts.tolist(), gram_counts.tolist(), strict=True)
        return Analysed([field_length(words, has_terms=grams > 0) for words, grams in pairs], column_values)

    def _analyse(self, texts: list[str], batch: _Batch) -> list[bytes]:
        """Returns their column values, if the field has concepts."""
        edges, first_value = pack_edges(texts), len(batch.first_words)
        term_lists: list[list[str]] = [[] for _ in texts]
        batch.start_value()
        for words in self._chain.blocks(SEPARATOR.join(texts)):
            # Several texts always fit one block.
            for letter in map(words.letters.letter_from, edges[1:]):
                batch.start_value(bisect_left(words.firsts, letter), letter)
            batch.add(words)
            if self._chain.concepts:
                share_terms(words, edges, term_lists)
        if not self._chain.concepts:
            return []
        places = places_of(self._chain.concepts.space, texts, term_lists)
        for place, after in zip(places, [*batch.first_words[first_value + 1 :], len(batch.terms)], strict=True):
            batch.stacked_terms += batch.numbers(place.concept_terms)
            batch.stacked_words += [after - 1] * len(place.concept_terms)
        return [place.column_value for place in places]

    def _take(self, terms: Any, batch: _Batch) -> list[bytes]:
        """A list of terms goes past the analyzer, as in Whoosh."""
        if not isinstance(terms, list | tuple) or not all(isinstance(term, str) for term in terms):
            raise ValueError(f"{terms!r} is neither text nor a list of terms")
        batch.start_value()
        batch.terms += batch.numbers(terms)
        return [self._field.to_column_value(terms)] if self._chain.concepts else []

    def _add_words(self, batch: _Batch) -> np.ndarray:
        """Returns how many each value has, as `_add_grams` does."""
        start, terms = self._words.next_address, batch.terms + batch.stacked_terms
        addresses = np.concatenate([np.arange(len(batch.terms)), np.array(batch.stacked_words, np.int64)])
        self._words.add(np.array(terms, np.int64), addresses + start)
        self._words.first_addresses.extend([start + word for word in batch.first_words])
        self._words.next_address += len(batch.terms)
        return np.diff([*batch.first_words, len(batch.terms)])

    def _add_grams(self, batch: _Batch) -> np.ndarray:
        start = self._grams.next_address
        codes, positions = find_grams("".join(batch.texts), batch.edges)
        self._grams.add(codes, positions + start)
        self._grams.first_addresses.extend([start + letter * LETTER_STEP for letter in batch.first_letters])
        self._grams.next_address += len(batch.edges) * LETTER_STEP
        by_letter = np.bincount(positions // LETTER_STEP, minlength=len(batch.edges))
        return np.diff(edges_of(by_letter).take([*batch.first_letters, len(batch.edges)]))

    def inverted(self) -> Iterator[Inverted]:
        for codes, keys in _chunks(np.asarray(self._grams.keys)):
            yield self._postings(gram_terms(codes), keys, self._grams)
        terms, ranks = self._vocabulary.in_order()
        words = np.asarray(self._words.keys)
        for start in range(0, len(words), CHUNK):
            keys = words[start : start + CHUNK]
            keys[:] = ranks.take(keys >> _ADDRESS_BITS) << _ADDRESS_BITS | keys & _ADDRESS_MASK
        for codes, keys in _chunks(words):
            yield self._postings([term.encode() for term in terms[codes[0] : codes[-1] + 1]], keys, self._words)

    def _postings(self, terms: list[bytes], keys: np.ndarray, uses: _Uses) -> Inverted:
        first_addresses, addresses = np.asarray(uses.first_addresses), keys & _ADDRESS_MASK
        owners = first_addresses.searchsorted(addresses, "right") - 1
        positions = addresses - first_addresses.take(owners)
        starts = run_starts(keys - positions)
        sizes, owners = np.diff(starts, append=len(keys)), owners.take(starts)
        counts = np.diff(run_starts(keys.take(starts) >> _ADDRESS_BITS), append=len(starts))
        weights = (sizes * self._field.format.field_boost * np.asarray(self._boosts).take(owners)).astype(np.float32)
        return Inverted(terms, counts, np.asarray(self._documents).take(owners), weights, Details(sizes, positions))


def _chunks(keys: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Sorts in place, and gives the keys of some whole terms at a time, with those terms."""
    keys.sort()
    start = 0
    while start < len(keys):
        end = int(keys.searchsorted(keys[min(start + CHUNK, len(keys)) - 1] | _ADDRESS_MASK, "right"))
        terms = keys[start:end] >> _ADDRESS_BITS
        yield terms.take(run_starts(terms)), keys[start:end]
        start = end
