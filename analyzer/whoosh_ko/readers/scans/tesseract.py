"""Reads images with the Tesseract program."""

import io
import os
import re
import subprocess
from bisect import insort
from collections.abc import Iterable, Iterator
from typing import Any

from ...korean.text.hangul import ONE_SYLLABLE
from ...support.errors import MissingExtraError
from ..blocks import Paragraph, from_blocks
from ..document import Document
from ..source import Source
from .ocr_files import Lines, ocr_paragraphs, tsv_lines
from .ocr_lines import OcrWord

DOTS_AN_INCH = 300
# An A2 sheet at that resolution. A larger image is scaled down.
MOST_PIXELS = 36_000_000
SECONDS_A_PAGE = 300
# Mode 4 keeps the boxed text of forms, which the default mode takes for pictures. We find the columns ourselves.
PAGE_MODE = 4
# Of Tesseract's confidence, which goes up to 100.
_SURE_ENGLISH, _SURE_KOREAN = 80, 85
_ENGLISH_WORD = re.compile(r"[A-Za-z]{2}")
_INSTALL = "install Tesseract with its Korean and English data, and put it on PATH"


def read_image(source: Source) -> Iterator[Document]:
    with source.needs_documents_extra():
        from PIL import Image, ImageSequence
    with source.open() as file, Image.open(file) as image:
        # A fax has a frame for each page. In other formats, the frames are an animation.
        frames = ImageSequence.Iterator(image) if image.format == "TIFF" else [image]
        yield from_blocks(recognised(source, enumerate(map(_as_on_paper, frames), 1)))


def recognised(source: Source, pages: Iterable[tuple[int, Any]]) -> list[Paragraph]:
    """Takes each page's number and its Pillow image."""
    lines: Lines = {}
    for number, image in pages:
        own = _with_english(*(_run_tesseract(source, image, language) for language in ("kor", "eng")))
        lines |= {(number, *key[1:]): words for key, words in own.items()}
    return ocr_paragraphs(lines)


def _with_english(korean: Lines, english: Lines) -> Lines:
    """The Korean model reads Latin letters as digits. Given both languages at once, Tesseract reads 공사를 as SAS."""
    sure = (word for words in english.values() for word in words if word.confidence >= _SURE_ENGLISH)
    for word in (word for word in sure if _ENGLISH_WORD.search(word.text)):
        under = {key: [one for one in words if _overlap(one, word)] for key, words in korean.items()}
        covered = [one for words in under.values() for one in words]
        if covered and not any(one.confidence >= _SURE_KOREAN and ONE_SYLLABLE.search(one.text) for one in covered):
            for key, words in under.items():
                korean[key] = [one for one in korean[key] if one not in words]
            insort(korean[max(under, key=lambda key: len(under[key]))], word, key=lambda one: one.left)
        elif not covered:
            korean[0, -1, 0, int(word.top), int(word.left)] = [word]
    return {key: words for key, words in korean.items() if words}


def _overlap(one: OcrWord, other: OcrWord) -> bool:
    """Whether the middle of either lies in the other."""
    return any(
        a.left <= (b.left + b.right) / 2 <= a.right and a.top <= (b.top + b.bottom) / 2 <= a.bottom
        for a, b in ((one, other), (other, one))
    )


def _as_on_paper(image: Any) -> Any:
    """Upright as the camera has noted it, and white where it is transparent."""
    from PIL import Image, ImageOps

    upright = ImageOps.exif_transpose(image).convert("LA")
    paper = Image.new("L", upright.size, "white")
    paper.paste(upright, mask=upright)
    return paper.reduce(int((paper.width * paper.height / MOST_PIXELS) ** 0.5) + 1)


def _run_tesseract(source: Source, image: Any, language: str) -> Lines:
    # Never the user's own bytes: Tesseract takes what is no image for a list of files and addresses to read.
    bitmap = io.BytesIO()
    image.convert("L").save(bitmap, "PPM")
    command = ["tesseract", "-", "-", "-l", language, "--psm", str(PAGE_MODE), "-c", "tessedit_create_tsv=1"]
    one_thread = os.environ | {"OMP_THREAD_LIMIT": "1"}
    try:
        run = subprocess.run(
            command, input=bitmap.getvalue(), capture_output=True, env=one_thread, timeout=SECONDS_A_PAGE
        )
    except FileNotFoundError:
        raise MissingExtraError(f"{source.path}: --ocr needs the program `tesseract`; {_INSTALL}") from None
    except subprocess.TimeoutExpired:
        raise source.error(f"OCR took over {SECONDS_A_PAGE} seconds for a page") from None
    if b"Failed loading language" in run.stderr:
        raise MissingExtraError(f"{source.path}: Tesseract lacks a language; {_INSTALL}")
    if run.returncode:
        raise source.error(f"Tesseract failed ({run.stderr.decode(errors='replace').strip()[-200:]})")
    return tsv_lines(Source(source.path, content=run.stdout))
