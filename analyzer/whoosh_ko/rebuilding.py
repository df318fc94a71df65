"""Analyses an index's stored text again, after its model or dictionary has changed."""

import copy
from typing import Any

from whoosh.analysis.analyzers import CompositeAnalyzer
from whoosh.fields import Schema
from whoosh.index import Index

from .analysis import ModelFilter
from .bulk.writer import BulkWriter
from .errors import InputError


def rebuild(ix: Index, schema: Schema | None = None, **writer_options: Any) -> None:
    """Indexes every document again in one commit.

    Without `schema`, the fields stay as they are and take the installed model. `writer_options` are `BulkWriter`'s.
    """
    with BulkWriter(ix, **writer_options) as writer, writer.reader() as reader:
        new = copy.deepcopy(writer.schema) if schema is None else schema
        _check_nothing_is_lost(writer.schema, new, [*reader.indexed_field_names()])
        for field in new if schema is None else ():
            for component in field.analyzer.items if isinstance(field.analyzer, CompositeAnalyzer) else ():
                if isinstance(component, ModelFilter):
                    component.take_installed_model()
        writer.start_over(new)
        for stored in reader.all_stored_fields():
            writer.add_document(**{name: value for name, value in stored.items() if name in new})


def _check_nothing_is_lost(old: Schema, new: Schema, indexed: list[str]) -> None:
    # Such as spell_body.
    derived = {prefix + name for name, field in old.items() for prefix, _ in field.subfields() if prefix}
    for name in sorted({*old.names(), *indexed} - derived):
        if name in old and name not in new:
            raise InputError(f"the new schema has no field {name!r}; to drop it, use `ix.remove_field` first")
        if name in old and not old[name].stored:
            raise InputError(f"the field {name!r} is not stored, so it can only be indexed again from its source")
