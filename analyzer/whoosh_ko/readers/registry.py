"""Reads a file of any supported kind into documents."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..support.decoding import decode
from ..support.errors import InputError, MissingExtraError
from . import ocr, office, pdf, plain, records, tables, web
from .columns import UNNAMED
from .document import Document
from .source import LARGEST_FILE, ReadOptions, Source

LONGEST_ID = 4096
_LARGEST_WHOLE = 256 << 20
_SURROGATES = re.compile("[\ud800-\udfff]")


class Format(NamedTuple):
    read: Callable[[Source], Iterator[Document]]
    largest: int = _LARGEST_WHOLE
    is_binary: bool = False


FORMATS = {
    ".txt": Format(plain.read_plain_text),
    ".md": Format(plain.read_markdown),
    ".markdown": Format(plain.read_markdown),
    ".html": Format(web.read_html),
    ".htm": Format(web.read_html),
    ".json": Format(records.read_json),
    ".jsonl": Format(records.read_json_lines, LARGEST_FILE),
    ".ndjson": Format(records.read_json_lines, LARGEST_FILE),
    ".csv": Format(tables.read_delimited, LARGEST_FILE),
    ".tsv": Format(tables.read_delimited, LARGEST_FILE),
    ".hocr": Format(ocr.read_hocr),
    ".xlsx": Format(tables.read_workbook, is_binary=True),
    ".pdf": Format(pdf.read_pdf, LARGEST_FILE, is_binary=True),
    ".docx": Format(office.read_docx, is_binary=True),
    ".hwp": Format(office.read_hancom, is_binary=True),
    ".hwpx": Format(office.read_hancom, is_binary=True),
}


def read_documents(path: str | os.PathLike[str], options: ReadOptions | None = None) -> Iterator[Document]:
    """Yields a file's documents: one for a text, and one for each row of a table or each record.

    Raises `InputError`, `MissingExtraError` or `OSError`, each naming the file, perhaps after some documents.
    """
    source = Source(Path(path), options or ReadOptions())
    if not (kind := FORMATS.get(source.path.suffix.lower())):
        raise unknown_kind(path)
    source.check_size(kind.largest)
    shown = _readable(str(source.path))
    try:
        for document in kind.read(source):
            if len(document.id) > LONGEST_ID:
                raise source.error(f"an id is longer than {LONGEST_ID} characters")
            identifier = f"{shown}#{document.id[1:]}" if document.id.startswith(UNNAMED) else document.id or shown
            title = document.title or ("" if document.id else file_title(shown))
            texts = _storable(identifier), _storable(title), _storable(document.text)
            yield Document(*texts, shown, document.headings, document.pages)
    except (InputError, MissingExtraError, PermissionError):
        raise
    except Exception as error:  # Each library passes on whatever its decoders raise.
        if isinstance(error, OSError) and error.errno:
            raise
        raise source.error(f"damaged or unreadable ({str(error)[:200] or type(error).__name__})") from None


def unknown_kind(path: str | os.PathLike[str]) -> InputError:
    return InputError(f"{path}: only these files can be read: {' '.join(FORMATS)}")


def file_title(path: str) -> str:
    return unicodedata.normalize("NFC", Path(path).stem)


def _readable(path: str) -> str:
    """Files unpacked from a Windows archive may have their names in CP949."""
    if _SURROGATES.search(path):
        with suppress(InputError):
            return str(Path(*(decode(os.fsencode(part), path) for part in Path(path).parts)))
    return _storable(path)


def _storable(text: str) -> str:
    """Half an emoji, as a cut-off JSON string has, cannot be written as UTF-8."""
    return text if text.isascii() else _SURROGATES.sub("\ufffd", text)
