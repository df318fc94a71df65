"""Reads documents from .txt, .md and .jsonl files."""

import io
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from whoosh_ko import InputError
from whoosh_ko.decoding import decode

LARGEST_FILE = 1 << 30
LONGEST_ID = 4096
_SUFFIXES = (".txt", ".md", ".jsonl")
_PIECE = 4 << 20
_MARKDOWN_TITLE = re.compile(r"\s*# +(.+)").match
_SURROGATES = re.compile("[\ud800-\udfff]")


class Document(NamedTuple):
    id: str
    title: str
    text: str
    origin: str  # the file and line, for messages

    @property
    def size(self) -> int:
        """Roughly the bytes that it takes in its file."""
        return len(self.text.encode())


def find_files(sources: Iterable[Path]) -> list[Path]:
    """The files named, and the readable ones under each folder named. Hidden ones in a folder are left out."""
    files: dict[Path, Path] = {}
    for source in sources:
        if source.is_dir():
            found = [path for path in sorted(source.rglob("*")) if _is_readable(path, source)]
            if not found:
                raise InputError(f"{source}: this folder holds no .txt, .md or .jsonl file")
        elif not source.exists():
            raise InputError(f"{source}: no such file or folder")
        elif source.suffix.lower() not in _SUFFIXES:
            raise InputError(f"{source}: only .txt, .md and .jsonl files can be read")
        else:
            found = [source]
        files.update((path.resolve(), path) for path in found)
    return list(files.values())


def _is_readable(path: Path, folder: Path) -> bool:
    is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
    return path.suffix.lower() in _SUFFIXES and not is_hidden and path.is_file()


def read_documents(path: Path) -> Iterator[Document]:
    if path.suffix.lower() == ".jsonl":
        return (_document(record, origin) for origin, record in _records(path))
    text = read_text(path)
    heading = _MARKDOWN_TITLE(text) if path.suffix.lower() == ".md" else None
    title = heading[1].strip() if heading else unicodedata.normalize("NFC", path.stem)
    return iter([Document(_storable(str(path.resolve())), _storable(title), text, str(path))])


def with_unique_ids(documents: Iterable[Document]) -> Iterator[Document]:
    origins: dict[str, str] = {}
    for document in documents:
        if document.id in origins:
            raise InputError(f"{document.origin}: the id {document.id!r} is also used in {origins[document.id]}")
        origins[document.id] = document.origin
        yield document


def read_text(path: Path) -> str:
    return "".join(_decoded_pieces(path))


def _decoded_pieces(path: Path) -> Iterator[str]:
    """Whole lines, some megabytes at a time. UTF-16, which has NUL bytes, cannot be cut at a newline byte."""
    if path.stat().st_size > LARGEST_FILE:
        raise InputError(f"{path}: larger than the limit of {LARGEST_FILE >> 30} GiB; split it")
    with path.open("rb") as file:
        while piece := file.read(_PIECE):
            yield decode(piece + (file.read() if b"\0" in piece else file.readline()), str(path))


def _records(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    lines = (line for piece in _decoded_pieces(path) for line in io.StringIO(piece, newline=None))
    for number, raw_line in enumerate(lines, 1):
        line = raw_line.lstrip("\ufeff").strip()
        if not line:
            continue
        origin = f"{path}, line {number}"
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{origin}: not valid JSON ({getattr(error, 'msg', 'too large or deep')})") from None
        if not isinstance(record, dict):
            raise InputError(f"{origin}: expected a JSON object with `id` and `text`")
        yield origin, {key.strip().lower(): value for key, value in record.items()}


def _document(record: dict[str, Any], origin: str) -> Document:
    identifier = record["id"] if record.get("id") is not None else record.get("_id")
    if isinstance(identifier, bool) or not isinstance(identifier, str | int) or identifier == "":
        raise InputError(f"{origin}: needs an `id` or `_id` that is a string or a whole number")
    if len(str(identifier)) > LONGEST_ID:
        raise InputError(f"{origin}: the id is longer than {LONGEST_ID} characters")
    title, text = record.get("title"), record.get("text")
    if not isinstance(text, str):
        raise InputError(f"{origin}: needs a `text` that is a string")
    if isinstance(title, dict | list):
        raise InputError(f"{origin}: `title` must be a string")
    return Document(_storable(str(identifier)), _storable("" if title is None else str(title)), _storable(text), origin)


def _storable(text: str) -> str:
    """Half an emoji, as a cut-off JSON string has, cannot be written as UTF-8."""
    return _SURROGATES.sub("\ufffd", text)
