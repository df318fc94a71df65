"""JSON and JSON Lines: a document for each record."""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from ...support.errors import InputError
from ..document import Document, LeftOut
from ..options import ReadOptions
from ..source import Source
from .columns import Columns, MissingColumn, folded

DEEPEST_NESTING = 100
# Numbers stay as they are written.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str)
_KEYS_SHOWN = 10
_TOO_DEEP = f"nested more than {DEEPEST_NESTING} deep"


def read_json_lines(source: Source) -> Iterator[Document | LeftOut]:
    return _documents(source, _lines(source), "line")


def _lines(source: Source) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, raw_line in enumerate(source.lines(), 1):
        if line := raw_line.lstrip("\ufeff").strip():
            try:
                record = _DECODER.decode(line)
            except (json.JSONDecodeError, RecursionError) as error:
                raise _not_json(source, error, number) from None
            if not isinstance(record, dict):
                raise source.error("expected a JSON object", f"line {number}")
            yield number, record


def read_json(source: Source) -> Iterator[Document | LeftOut]:
    text = source.text()
    try:
        value = _DECODER.decode(text)
    except (json.JSONDecodeError, RecursionError) as error:
        # JSON Lines often has this file name too.
        if getattr(error, "msg", "") == "Extra data" or not text.strip():
            yield from read_json_lines(source)
            return
        raise _not_json(source, error, 1) from None
    records = (record if isinstance(record, dict) else {"text": record} for record in _records(value))
    yield from _documents(source, enumerate(records, 1), "record")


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


def _documents(
    source: Source, records: Iterable[tuple[int, dict[str, Any]]], unit: str
) -> Iterator[Document | LeftOut]:
    left_out: dict[str, None] = {}
    for number, record in records:
        try:
            columns = _columns(tuple(record), source.options)
            values = [value if isinstance(value, str) else "\n".join(_strings(value, 1)) for value in record.values()]
        except MissingColumn as error:
            raise source.error(f"has no key `{error}`", f"{unit} {number}") from None
        except RecursionError:
            raise source.error(_TOO_DEEP, f"{unit} {number}") from None
        if len(left_out) < _KEYS_SHOWN:
            left_out |= dict.fromkeys(columns.left_out(values))
        # One with a main text is a document in its own right, and the others are rows of data.
        document = columns.document(values, str(number)) if columns.has_main_text else columns.row(values, number)
        inner = [key for place, value in enumerate(record.values()) if columns.is_used(place) for key in _keys(value)]
        keys = dict.fromkeys(inner if document.row else [*columns.further_names, *inner])
        yield document._replace(context="\t".join([document.context, *keys])) if keys else document
    if left_out and source.options.text_columns:
        yield LeftOut("", is_withheld=True)
    elif left_out:
        cause = f"only `text` is searched, not {', '.join(left_out)}; see --text-column"
        yield source.left_out(cause, is_withheld=True)


def _strings(value: Any, depth: int) -> Iterator[str]:
    if depth > DEEPEST_NESTING:
        raise RecursionError
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings(part, depth + 1)


def _keys(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
    if isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _keys(part)
