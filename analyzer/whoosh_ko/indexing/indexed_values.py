"""Tells whether a document's stored value is the one that was indexed. `_stored_body` can make them differ."""

from collections import Counter
from collections.abc import Sequence
from statistics import mode
from typing import Any
from zlib import crc32

import numpy as np
from whoosh.fields import FieldType
from whoosh.reading import IndexReader, SegmentReader

from ..analysis.chain import KoreanChain
from ..korean.grams import FIRST_WORD_TERM, is_pair, written_pairs
from ..korean.text import jamo
from ..korean.text.hangul import SYLLABLES
from ..korean.text.normalize import normalize
from ..segments.reading import all_postings, field_of, segments_of
from ..support.errors import ModelMismatchError
from .field import KoreanText


class IndexedValues:
    """What one field of one segment holds for each document."""

    def __init__(self, reader: SegmentReader, name: str) -> None:
        self._field = reader.schema[name]
        self._chain = KoreanChain.of(self._field.analyzer)
        size = reader.doc_count_all()
        # There are several times as many pairs as words, so only a checksum of them is kept.
        self._pair_sums = np.zeros(size)
        self._has_postings = np.zeros(size, bool)
        self._terms: list[bytes] = []
        term_numbers, documents, weights = [np.empty(0, np.int32)], [np.empty(0, np.int32)], [np.empty(0, np.float32)]
        for chunk in all_postings(field_of(reader, name)):
            self._has_postings[chunk.documents] = True
            checksums = np.array([crc32(term) if is_pair(term) else 0 for term in chunk.terms])
            np.add.at(self._pair_sums, chunk.documents, checksums.repeat(chunk.counts).astype(float))
            is_word = np.array([self._is_word(term) for term in chunk.terms]).repeat(chunk.counts)
            numbers = np.arange(len(chunk.terms), dtype=np.int32) + len(self._terms)
            term_numbers.append(numbers.repeat(chunk.counts)[is_word])
            documents.append(chunk.documents[is_word].astype(np.int32))
            weights.append(chunk.weights[is_word])
            self._terms += chunk.terms
        owners = np.concatenate(documents)
        order = owners.argsort()
        self._term_numbers, self._weights = np.concatenate(term_numbers)[order], np.concatenate(weights)[order]
        self._starts = owners[order].searchsorted(np.arange(size + 1))

    def has_postings(self, document: int) -> bool:
        return self._has_postings.item(document)

    def weights(self, document: int) -> dict[bytes, float]:
        """The document's terms, without grams and concepts."""
        own = slice(*self._starts[document : document + 2])
        terms = map(self._terms.__getitem__, self._term_numbers[own].tolist())
        return dict(zip(terms, self._weights[own].tolist(), strict=True))

    def boost_of(self, document: int, value: Any) -> float | None:
        """The boost with which the value was indexed for this document, or None if another value was."""
        indexed = self.weights(document)
        try:
            again = self._analysed(value)
        except ModelMismatchError:
            again = None
        except Exception:  # A stored value can be of any type, and each field fails on it in its own way.
            return None
        if not self._is_same_text(document, value, set(indexed), None if again is None else set(again)):
            return None
        ratios = [
            round(indexed[term] / weight, 4) for term, weight in (again or {}).items() if term in indexed and weight
        ]
        return mode(ratios) if ratios else 1.0

    def _is_word(self, term: bytes) -> bool:
        return self._chain is None or term >= FIRST_WORD_TERM.encode()

    def _analysed(self, value: Any) -> dict[bytes, float]:
        field: FieldType = self._field
        if self._chain and isinstance(value, str):
            counts = Counter(term.encode() for term in field.process_text(value, mode="index"))
            return {term: count * field.format.field_boost for term, count in counts.items() if self._is_word(term)}
        return {term: weight for term, _, weight, _ in field.index(value) if self._is_word(term)}

    def _is_same_text(self, document: int, value: Any, indexed: set[bytes], again: set[bytes] | None) -> bool:
        """`again` has the value's terms today, or is None if the field's model has gone."""
        if not (self._chain and isinstance(value, str)):
            return indexed == again
        has_pairs = isinstance(self._field, KoreanText)
        if has_pairs and sum(map(crc32, written_pairs(value))) != self._pair_sums[document]:
            return False
        if again is not None and (indexed == again or not self._chain.is_outdated):
            return indexed == again
        # Another model cut the same text differently, so each side need only be spelled by the other.
        old_text, new_text = b" ".join(indexed).decode(), "".join(normalize(value)[0].split())
        only_old = (term.decode() for term in indexed - (again or set()))
        only_new = (term.decode() for term in (again or set()) - indexed)
        doubts = [*((term, new_text) for term in only_old), *((term, old_text) for term in only_new)]
        return all(_is_spelled_in(text, term, are_syllables_checked=has_pairs) for term, text in doubts)


def _is_spelled_in(text: str, term: str, *, are_syllables_checked: bool) -> bool:
    if not SYLLABLES.fullmatch(term):
        return all(piece in text.replace(",", "") for piece in SYLLABLES.split(term))
    # A verb's forms share little more than the first consonant and vowel with its lemma.
    is_verb_in_text = term.endswith("다") and jamo.letters(term[0])[:2] in jamo.letters(text)
    return are_syllables_checked or term in text.replace(" ", "") or is_verb_in_text


def terms_of_documents(reader: IndexReader, name: str, documents: Sequence[int]) -> list[list[str]]:
    """For a field that is not stored. It reads all of the field's postings, and gives the terms in no order."""
    found: dict[int, list[str]] = {}
    for segment, offset in segments_of(reader):
        if own := [number for number in documents if 0 <= number - offset < segment.doc_count_all()]:
            values = IndexedValues(segment, name)
            found |= {number: [term.decode() for term in values.weights(number - offset)] for number in own}
    return [found.get(number, []) for number in documents]
