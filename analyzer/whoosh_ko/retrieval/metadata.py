"""Metadata as terms, and filters on it as queries. A term is a key, a kind, and a value that sorts as it should."""

import datetime
import hashlib
import struct
from collections.abc import Iterator, Mapping
from numbers import Real
from typing import Any

from whoosh.query import And, Every, Not, Or, Prefix, Query, Term, TermRange

from ..support.errors import InputError

FACTS = "facts"
Filter = Mapping[str, Any]
_LONGEST_TEXT = 200
_LARGEST_EXACT_FLOAT = 1 << 53
_DEEPEST_NESTING = 50
_END_OF_KEY = "\x1f"
_COLLECTIONS = list, tuple, set, frozenset


def metadata_terms(metadata: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    """A list gives each of its values, and a nested key is named `outer.inner`."""
    for key, value in metadata.items():
        for one in value if isinstance(value, _COLLECTIONS) else [value]:
            if isinstance(one, Mapping):
                yield from metadata_terms(one, f"{prefix}{key}.")
            elif one is not None:
                yield "".join(_kind_and_value(f"{prefix}{key}", one))


def as_query(filter: Filter, depth: int = 0) -> Query:
    """Every entry must hold."""
    if not isinstance(filter, Mapping):
        raise InputError(f"a filter is a dict, not {type(filter).__name__}")
    if depth > _DEEPEST_NESTING:
        raise InputError(f"the filter is nested more than {_DEEPEST_NESTING} deep")
    parts = [Every()]
    for key, value in filter.items():
        if key in ("$and", "$or"):
            own = [as_query(one, depth + 1) for one in value]
            parts.append(And([Every(), *own]) if key == "$and" else Or(own))
        elif key == "$not":
            parts.append(Not(as_query(value, depth + 1)))
        elif str(key).startswith("$"):
            raise InputError(f"a filter knows $and, $or and $not, but not {key}")
        else:
            conditions = (
                value if isinstance(value, Mapping) else {"$in" if isinstance(value, _COLLECTIONS) else "$eq": value}
            )
            parts += [_condition(str(key), operator, operand) for operator, operand in conditions.items()]
    return And(parts)


def _condition(key: str, operator: str, operand: Any) -> Query:
    if operator in ("$ne", "$nin"):
        return Not(_condition(key, "$eq" if operator == "$ne" else "$in", operand))
    if operator == "$exists" or (operator == "$eq" and operand is None):
        has_value = Prefix(FACTS, storable(key) + _END_OF_KEY)
        return has_value if operand else Not(has_value)
    if operator in ("$in", "$all"):
        if not isinstance(operand, _COLLECTIONS):
            raise InputError(f"{operator} of {key!r} takes a list")
        each = [_condition(key, "$eq", one) for one in operand]
        return Or(each) if operator == "$in" else And([Every(), *each])
    if operator not in ("$eq", "$gt", "$gte", "$lt", "$lte") or isinstance(operand, (*_COLLECTIONS, Mapping)):
        raise InputError(f"a filter cannot apply {operator} to {key!r} and {operand!r}")
    kind, value = _kind_and_value(key, operand)
    if operator == "$eq":
        return Term(FACTS, kind + value)
    if operator in ("$gt", "$gte"):
        return TermRange(FACTS, kind + value, f"{kind}\U0010ffff", startexcl=operator == "$gt")
    return TermRange(FACTS, kind, kind + value, endexcl=operator == "$lt")


def _kind_and_value(key: str, value: Any) -> tuple[str, str]:
    start = storable(key) + _END_OF_KEY
    if isinstance(value, bool):
        return f"{start}b", str(value)
    if isinstance(value, Real):
        # With its sign bit turned, and all bits of a negative one, a float sorts as its bytes do.
        bits = int.from_bytes(struct.pack(">d", float(value) + 0.0), "big")
        sortable = bits ^ ((1 << 64) - 1 if bits >> 63 else 1 << 63)
        is_rounded = isinstance(value, int) and abs(value) > _LARGEST_EXACT_FLOAT
        return f"{start}n", f"{sortable:016x}{value if is_rounded else ''}"
    text = storable(value.isoformat() if isinstance(value, datetime.date) else str(value))
    digest = hashlib.sha256(text.encode()).hexdigest() if len(text) > _LONGEST_TEXT else ""
    return f"{start}s", text[:_LONGEST_TEXT] + digest


def storable(text: str) -> str:
    return text.encode(errors="replace").decode()
