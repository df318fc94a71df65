"""The kinds of file that can be read, by their extension."""

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..support.errors import InputError
from . import containers, markdown, plain, web
from .document import Part
from .office import hancom, slides, word
from .options import ReadOptions
from .scans import ocr_files, pdf, tesseract
from .sheets import delimited, records, workbooks
from .source import LARGEST_FILE, Source

_LARGEST_WHOLE = 256 << 20
IMAGES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".gif", ".webp")


class Format(NamedTuple):
    read: Callable[[Source], Iterator[Part]]
    largest: int = _LARGEST_WHOLE
    is_binary: bool = False
    uses_ocr: bool = False
    has_members: bool = False
    has_rows: bool = False


FORMATS = {
    ".txt": Format(plain.read_plain_text),
    ".md": Format(markdown.read_markdown),
    ".markdown": Format(markdown.read_markdown),
    ".html": Format(web.read_html),
    ".htm": Format(web.read_html),
    ".smi": Format(web.read_html),
    ".srt": Format(plain.read_subrip),
    ".json": Format(records.read_json, has_rows=True),
    ".jsonl": Format(records.read_json_lines, LARGEST_FILE, has_rows=True),
    ".ndjson": Format(records.read_json_lines, LARGEST_FILE, has_rows=True),
    ".csv": Format(delimited.read_delimited, LARGEST_FILE, has_rows=True),
    ".tsv": Format(delimited.read_delimited, LARGEST_FILE, has_rows=True),
    ".hocr": Format(ocr_files.read_hocr),
    ".xlsx": Format(workbooks.read_xlsx, is_binary=True, has_rows=True),
    ".xlsm": Format(workbooks.read_xlsx, is_binary=True, has_rows=True),
    ".xls": Format(workbooks.read_xls, is_binary=True, has_rows=True),
    ".pdf": Format(pdf.read_pdf, LARGEST_FILE, is_binary=True, uses_ocr=True),
    ".docx": Format(word.read_docx, is_binary=True),
    ".doc": Format(word.read_doc, is_binary=True),
    ".pptx": Format(slides.read_pptx, is_binary=True),
    ".hwp": Format(hancom.read_hancom, is_binary=True),
    ".hwpx": Format(hancom.read_hancom, is_binary=True),
    ".eml": Format(containers.read_mail, is_binary=True, uses_ocr=True, has_members=True),
    ".zip": Format(containers.read_zip, is_binary=True, uses_ocr=True, has_members=True),
    **dict.fromkeys(IMAGES, Format(tesseract.read_image, is_binary=True, uses_ocr=True)),
}


def suffix_of(path: str) -> str:
    """In lower case, with its dot. This is several times faster than pathlib."""
    _, dot, after = path.rpartition(".")
    return dot + after.lower() if dot and after.isalnum() and after.isascii() and len(after) <= 10 else ""


def format_of(path: str, options: ReadOptions) -> Format | None:
    """None for a file that is found by its name alone."""
    suffix = suffix_of(path)
    return FORMATS.get(suffix) if options.ocr or suffix not in IMAGES else None


def options_for(path: str, options: ReadOptions) -> ReadOptions:
    """Without those that cannot change what the file gives, so that it is not read again for them."""
    if not (options.ocr or options.exclude):
        return options
    kind = FORMATS.get(suffix_of(path))
    ocr = options.ocr if kind and kind.uses_ocr else None
    return options._replace(ocr=ocr, exclude=options.exclude if kind and kind.has_members else ())


def unknown_kind(path: str | os.PathLike[str]) -> InputError:
    return InputError(f"{path}: {unread_cause(str(path))}; only these files can be read: {' '.join(FORMATS)}")


def unread_cause(path: str) -> str:
    suffix = suffix_of(path)
    return "an image needs --ocr" if suffix in IMAGES else f"no reader takes {suffix or 'extensionless'} files"
