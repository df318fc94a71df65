"""Analyses many `KoreanText` values at once, and inverts their terms with one sort.

Each occurrence of a term is one 64-bit key: the term above, and below it an address, which is the
occurrence's position plus the address at which its document begins.
"""

from array import array
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from whoosh.fields import FieldType

from ..analysis.chain import KoreanChain, share_terms
from ..korean.blocks import SEPARATOR, pack_edges, packs
from ..korean.grams import LETTER_STEP, find_grams, gram_terms, word_edges
from ..korean.text.words import Words
from ..segments.packed_positions import PackedPositions
from ..segments.postings import CHUNK, Details, Inverted
from ..support.runs import run_starts
from ..support.term_numbers import Vocabulary
from .concept_column import place_of
from .field import KoreanText, field_length
from .field_inverter import Analysed, Values

_ADDRESS_BITS = 35
_ADDRESS_MASK = (1 << _ADDRESS_BITS) - 1


def is_batchable(field: FieldType) -> bool:
    return (
        type(field) is KoreanText and type(field.format) is PackedPositions and KoreanChain(field.analyzer).is_all_ours
    )


class KoreanInverter:
    def __init__(self, field: KoreanText) -> None:
        self._field = field
        self._chain = KoreanChain(field.analyzer)
        self._vocabulary = Vocabulary()
        self._grams, self._words = array("q"), array("q")
        self._first_addresses, self._documents, self._boosts = array("q"), array("I"), array("d")
        self._next_address = 0

    @property
    def memory(self) -> int:
        return self._vocabulary.memory + 9 * (len(self._grams) + len(self._words)) + 20 * len(self._documents)

    def add(self, values: Values) -> Analysed:
        self._documents.extend(values.documents)
        self._boosts.extend(values.boosts)
        analysed = Analysed([], [])
        for pack in packs(values.values):
            lengths, columns = self._analyse_texts(pack) if isinstance(pack[0], str) else self._take_terms(pack[0])
            analysed.lengths.extend(lengths)
            analysed.column_values.extend(columns)
        return analysed

    def _analyse_texts(self, texts: list[str]) -> Analysed:
        # Several texts always fit one block.
        edges = pack_edges(texts)
        term_lists: list[list[str]] = [[] for _ in texts]
        first_addresses = np.full(len(texts), self._next_address)
        lengths = np.zeros(len(texts), np.int64)
        has_terms = np.zeros(len(texts), bool)
        for words in self._chain.blocks(SEPARATOR.join(texts)):
            first_letters = np.array([words.letters.letter_from(edge) for edge in edges])
            first_addresses[1:] = self._next_address + first_letters[1:] * LETTER_STEP
            first_words = np.searchsorted(words.firsts, first_letters)
            counts = np.diff(first_words, append=len(words.terms))
            self._add_words(
                words, np.arange(len(words.terms)) + (first_addresses + lengths - first_words).repeat(counts)
            )
            lengths += counts
            codes, positions = find_grams(words.letters.text, word_edges(words))
            addresses = positions + self._next_address
            self._next_address += len(words.sounds) * LETTER_STEP
            _append(self._grams, codes, addresses)
            has_terms[first_addresses.searchsorted(addresses, "right") - 1] = True
            if self._chain.concepts:
                share_terms(words, edges, term_lists)
        self._first_addresses.extend(first_addresses.tolist())
        values = self._add_concepts(term_lists, first_addresses + lengths - 1)
        pairs = zip(lengths.tolist(), has_terms.tolist(), strict=True)
        return Analysed([field_length(count, has_terms=has_any) for count, has_any in pairs], values)

    def _add_concepts(self, term_lists: list[list[str]], last_addresses: np.ndarray) -> list[bytes]:
        if not self._chain.concepts:
            return []
        space = self._chain.concepts.space
        values, concepts = zip(*(place_of(space, terms) for terms in term_lists), strict=True)
        self._add_terms([term for own in concepts for term in own], last_addresses.repeat(list(map(len, concepts))))
        return list(values)

    def _add_words(self, words: Words, addresses: np.ndarray) -> None:
        terms = words.terms
        if words.stacked:
            terms = terms + [term.text for term in words.stacked]
            addresses = np.concatenate([addresses, addresses.take([term.word for term in words.stacked])])
        self._add_terms(terms, addresses)

    def _take_terms(self, terms: Any) -> Analysed:
        """A list of terms goes past the analyzer, as in Whoosh."""
        if not isinstance(terms, list | tuple) or not all(isinstance(term, str) for term in terms):
            raise ValueError(f"{terms!r} is neither text nor a list of terms")
        self._first_addresses.append(self._next_address)
        self._add_terms(terms, np.arange(len(terms)) + self._next_address)
        self._next_address += len(terms)
        return Analysed([len(terms)], [self._field.to_column_value(terms)] if self._chain.concepts else [])

    def _add_terms(self, terms: Sequence[str], addresses: np.ndarray) -> None:
        _append(
            self._words,
            np.fromiter(map(self._vocabulary.__getitem__, terms), np.int64, len(terms)),
            addresses,
        )

    def inverted(self) -> Iterator[Inverted]:
        first_addresses = np.asarray(self._first_addresses)
        documents, boosts = np.asarray(self._documents).astype(np.intp), np.asarray(self._boosts)
        for terms, keys in self._sorted_chunks():
            addresses = keys & _ADDRESS_MASK
            owners = first_addresses.searchsorted(addresses, "right") - 1
            positions = addresses - first_addresses.take(owners)
            starts = run_starts(keys - positions)
            uses, owners = np.diff(starts, append=len(keys)), owners.take(starts)
            counts = np.diff(run_starts(keys.take(starts) >> _ADDRESS_BITS), append=len(starts))
            weights = (uses * self._field.format.field_boost * boosts.take(owners)).astype(np.float32)
            yield Inverted(terms, counts, documents.take(owners), weights, Details(uses, positions))

    def _sorted_chunks(self) -> Iterator[tuple[list[bytes], np.ndarray]]:
        for codes, keys in _chunks(np.asarray(self._grams)):
            yield gram_terms(codes), keys
        terms, ranks = self._vocabulary.in_order()
        words = np.asarray(self._words)
        for start in range(0, len(words), CHUNK):
            keys = words[start : start + CHUNK]
            keys[:] = ranks.take(keys >> _ADDRESS_BITS) << _ADDRESS_BITS | keys & _ADDRESS_MASK
        for codes, keys in _chunks(words):
            yield [term.encode() for term in terms[codes[0] : codes[-1] + 1]], keys


def _append(keys: "array[int]", terms: np.ndarray, addresses: np.ndarray) -> None:
    keys.frombytes((terms.astype(np.int64) << _ADDRESS_BITS | addresses).tobytes())


def _chunks(keys: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Sorts in place, and gives the keys of some whole terms at a time, with those terms."""
    keys.sort()
    start = 0
    while start < len(keys):
        end = int(keys.searchsorted(keys[min(start + CHUNK, len(keys)) - 1] | _ADDRESS_MASK, "right"))
        terms = keys[start:end] >> _ADDRESS_BITS
        yield terms.take(run_starts(terms)), keys[start:end]
        start = end
