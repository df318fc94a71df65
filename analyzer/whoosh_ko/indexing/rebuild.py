"""Analyses an index's stored text again, after its model or dictionary has changed."""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np
from whoosh.fields import FieldType, Schema
from whoosh.index import Index
from whoosh.reading import SegmentReader

from ..analysis.chain import KoreanChain
from ..internals.schemas import all_fields, is_derived
from ..segments.merged_postings import LEFT_OUT
from ..segments.merging import Share, merge_shares, new_numbers, spelling_share
from ..support.errors import InputError
from .bulk_writer import BulkWriter
from .field import KoreanText
from .indexed_values import IndexedValues


def rebuild(ix: Index, schema: Schema | None = None, **writer_options: Any) -> None:
    """Analyses the stored values again, and carries over all that was indexed but not stored, in one commit.

    Without `schema`, the fields stay as they are and take the installed model. `writer_options` are `BulkWriter`'s.
    """
    with BulkWriter(ix, **writer_options) as writer, writer.reader() as reader:
        old, new = writer.schema, _with_own_analyzers(writer.schema if schema is None else schema)
        segments = [segment for segment, _ in reader.leaf_readers() if segment.doc_count()]
        for name in old.names(reader.indexed_field_names()):
            if name not in new and not is_derived(old, name):
                raise InputError(f"the new schema has no field {name!r}; to drop it, use `ix.remove_field` first")
        for field in all_fields(new):
            if chain := KoreanChain.of(field.analyzer):
                chain.set_outdated(False)
            if isinstance(field, KoreanText):
                field.renew_concepts()
        writer.start_over(new)
        carried = {name for segment in segments for name in _SegmentRebuild(segment, writer).run()}
        for name in carried:
            before, chain = KoreanChain.of(old[name].analyzer), KoreanChain.of(new[name].analyzer)
            if before and chain and (before.is_outdated or before != chain):
                chain.set_outdated(True)


class _SegmentRebuild:
    """Each old segment becomes exactly one new one, because a group of nested documents must not be divided."""

    def __init__(self, segment: SegmentReader, writer: BulkWriter) -> None:
        self._segment, self._writer = segment, writer
        self._old, self._new = segment.schema, writer.schema
        self._live = np.fromiter(segment.all_doc_ids(), np.intp)
        names = [name for name in self._old.names(segment.indexed_field_names()) if not is_derived(self._old, name)]
        # By field, the documents whose terms no stored value gives. They stay as they are.
        self._carried = {name: np.zeros(segment.doc_count_all(), bool) for name in names}
        self._indexed: dict[str, IndexedValues] = {}
        self._stored_names: set[str] = set()

    def run(self) -> set[str]:
        """Returns the fields in which something was carried over."""
        for name, is_carried in self._carried.items():
            if not self._old[name].stored:
                is_carried[self._live] = name in self._segment.indexed_field_names() or self._segment.has_column(name)
        first_piece = len(self._writer.adopted)
        for number in self._live.tolist():
            self._writer.add_document(**self._values_to_analyse(number))
        self._writer.flush()
        carried = {name for name, is_carried in self._carried.items() if is_carried.any()}
        for name in sorted(carried):
            _check_can_carry(name, self._old[name], self._new[name])
        if carried or len(self._writer.adopted) > first_piece + 1:
            self._merge(first_piece, carried)
        return carried

    def _values_to_analyse(self, number: int) -> dict[str, Any]:
        stored = self._segment.stored_fields(number)
        self._stored_names.update(stored)
        values = {name: value for name, value in stored.items() if name not in self._carried}
        for name, is_carried in self._carried.items():
            if is_carried[number]:
                continue
            if not self._old[name].indexed or name not in self._segment.indexed_field_names():
                values[name] = stored.get(name)
            elif name not in stored:
                is_carried[number] = self._values_of(name).has_postings(number)
            elif (boost := self._values_of(name).boost_of(number, stored[name])) is None:
                is_carried[number] = True
            else:
                values |= {name: stored[name], f"_{name}_boost": boost}
        return values

    def _values_of(self, name: str) -> IndexedValues:
        if name not in self._indexed:
            self._indexed[name] = IndexedValues(self._segment, name)
        return self._indexed[name]

    def _merge(self, first_piece: int, carried: set[str]) -> None:
        writer = self._writer
        with writer.taking_out(writer.adopted[first_piece:]) as pieces:
            used = {name for piece in pieces for name in piece.indexed_field_names()}
            shares = {name: self._shares(name, pieces) for name in self._new.names(used | carried | self._stored_names)}
            for name in carried:
                if self._old[name].separate_spelling() and self._new[name].separate_spelling():
                    spelling_name = self._new[name].spelling_fieldname(name)
                    shares.setdefault(spelling_name, []).append(spelling_share(self._segment))
            merge_shares([self._segment], shares, writer.destination, writer.adopt)

    def _shares(self, name: str, pieces: list[SegmentReader]) -> list[Share]:
        shares, start = [], 0
        for piece in pieces:
            shares.append(Share(piece, np.arange(start, start + piece.doc_count_all())))
            start += piece.doc_count_all()
        if name in self._carried and self._carried[name].any():
            numbers = np.where(self._carried[name], new_numbers(self._segment), LEFT_OUT)
            shares.append(Share(self._segment, numbers, self._new_column_value(name)))
        return shares

    def _new_column_value(self, name: str) -> Callable[[int], Any] | None:
        """None if the old column still holds."""
        old, new = self._old[name], self._new[name]
        concepts = getattr(new, "concepts", None)

        def from_terms(number: int) -> Any:
            weights = self._values_of(name).weights(number)
            lightest = min(weights.values(), default=0) or 1
            return new.to_column_value(
                [term.decode() for term in weights for _ in range(round(weights[term] / lightest))]
            )

        def from_stored_value(number: int) -> Any:
            value = self._segment.stored_fields(number).get(name)
            return None if value is None else new.to_column_value(value)

        if concepts and concepts != old.concepts:
            return from_terms
        return None if type(old.column_type) is type(new.column_type) else from_stored_value


def _check_can_carry(name: str, old: FieldType, new: FieldType) -> None:
    def kind(field: FieldType) -> tuple[object, ...]:
        layout = type(field), type(field.format), type(field.vector), KoreanChain.of(field.analyzer) is None
        return *layout, *(getattr(field, option, None) for option in ("numtype", "bits", "decimal_places", "signed"))

    needs_values = new.column_type and not (old.column_type or old.stored or getattr(new, "concepts", None))
    if kind(old) != kind(new) or needs_values:
        raise InputError(
            f"the field {name!r} has text that is not stored, so it cannot become another kind of field; "
            "keep its kind, or add the documents again from their source"
        )


def _with_own_analyzers(schema: Schema) -> Schema:
    """A copy in which no two fields share an analyzer, since one of them may stay outdated."""
    copied = copy.deepcopy(schema)
    for field in all_fields(copied):
        if KoreanChain.of(field.analyzer):
            field.analyzer = copy.deepcopy(field.analyzer)
    return copied
