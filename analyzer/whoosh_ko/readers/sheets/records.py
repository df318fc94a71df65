"""JSON and JSON Lines: a document for each record."""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from ..support.errors import InputError
from .columns import Columns, MissingColumn, folded
from .document import Document
from .source import ReadOptions, Source

DEEPEST_NESTING = 100
# Numbers stay as they are written.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str)
_TOO_DEEP = f"nested more than {DEEPEST_NESTING} deep"


def read_json_lines(source: Source) -> Iterator[Document]:
    for number, raw_line in enumerate(source.lines(), 1):
        if line := raw_line.lstrip("\ufeff").strip():
            try:
                record = _DECODER.decode(line)
            except (json.JSONDecodeError, RecursionError) as error:
                raise _not_json(source, error, number) from None
            if not isinstance(record, dict):
                raise source.error("expected a JSON object", f"line {number}")
            yield _document(source, record, "line", number)


def read_json(source: Source) -> Iterator[Document]:
    text = source.text()
    try:
        value = _DECODER.decode(text)
    except (json.JSONDecodeError, RecursionError) as error:
        # JSON Lines often has this file name too.
        if getattr(error, "msg", "") == "Extra data" or not text.strip():
            yield from read_json_lines(source)
            return
        raise _not_json(source, error, 1) from None
    for number, record in enumerate(_records(value), 1):
        yield _document(source, record if isinstance(record, dict) else {"text": record}, "record", number)


def _not_json(source: Source, error: json.JSONDecodeError | RecursionError, first_line: int) -> InputError:
    if isinstance(error, RecursionError):
        return source.error(_TOO_DEEP, f"line {first_line}")
    return source.error(f"not valid JSON ({error.msg})", f"line {first_line + error.lineno - 1}")


def _records(value: Any) -> list[Any]:
    """An export often wraps its list of records, as in {"count": 2, "data": [...]}."""
    inner = value
    while isinstance(inner, dict) and not _columns(tuple(inner), ReadOptions()).are_recognised:
        parts = [part for part in inner.values() if isinstance(part, list | dict) and part]
        has_prose = any(isinstance(part, str) and part.count(" ") > 2 for part in inner.values())
        inner = parts[0] if len(parts) == 1 and not has_prose else None
    is_records = isinstance(inner, list) and (inner is value or all(isinstance(part, dict) for part in inner))
    return inner if is_records else [value]


@lru_cache(maxsize=256)
def _columns(names: tuple[str, ...], options: ReadOptions) -> Columns:
    is_standard = not options.text_columns and "text" in map(folded, names)
    return Columns(names, options._replace(text_columns=("text",)) if is_standard else options)


def _document(source: Source, record: dict[str, Any], unit: str, number: int) -> Document:
    try:
        values = [value if isinstance(value, str) else "\n".join(_strings(value, 1)) for value in record.values()]
        return _columns(tuple(record), source.options).document(values, str(number))
    except MissingColumn as error:
        raise source.error(f"has no key `{error}`", f"{unit} {number}") from None
    except RecursionError:
        raise source.error(_TOO_DEEP, f"{unit} {number}") from None


def _strings(value: Any, depth: int) -> Iterator[str]:
    if depth > DEEPEST_NESTING:
        raise RecursionError
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings(part, depth + 1)
