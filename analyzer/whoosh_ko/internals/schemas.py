"""What Whoosh's schemas, queries and weightings know, but do not tell."""

from whoosh.columns import NumericColumn
from whoosh.fields import FieldType, Schema
from whoosh.query import NumericRange, Query
from whoosh.reading import IndexReader
from whoosh.scoring import BM25F


def all_fields(schema: Schema) -> list[FieldType]:
    """Those for patterns of names too, which a schema does not list."""
    return [*schema, *(field for _, field in schema._dyn_fields.values())]


def is_derived(schema: Schema, name: str) -> bool:
    """Whether Whoosh fills the field from another one, as it does spell_body."""
    original = name.removeprefix("spell_")
    return original != name and original in schema and bool(schema[original].separate_spelling())


def numeric_terms(query: NumericRange, reader: IndexReader) -> list[Query]:
    """The terms and ranges of terms that a range of numbers stands for."""
    compiled = query._compile_query(reader)
    return list(getattr(compiled, "child", compiled).leaves())


def bm25_settings(weighting: BM25F, field: str) -> tuple[float, float]:
    """K1 and B."""
    return weighting.K1, weighting._field_B.get(field, weighting.B)


def number_type(column: NumericColumn) -> str:
    """As `struct` names it."""
    return f">{column._typecode}"
