"""PDF: its text layer and its forms' values, and with OCR its scanned pages."""

from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from typing import Any

from ..blocks import Paragraph, from_blocks
from ..document import Document, LeftOut
from ..source import Source
from .paragraphs import Line, paged_paragraphs
from .pdf_lines import page_lines
from .tesseract import DOTS_AN_INCH, MOST_PIXELS, recognised

# A scanner may stamp a page with its number, the date or its own name.
_LONGEST_STAMP = 60
_LEAST_SHARE_OF_A_SCAN = 0.5
# Letters that were turned into outlines are as good as an image.
_FEWEST_OUTLINES = 200
_POINTS_AN_INCH = 72
_RUNS_SHOWN = 10


def read_pdf(source: Source) -> Iterator[Document | LeftOut]:
    with source.needs_documents_extra():
        import pypdfium2
    try:
        with source.open() as file, closing(pypdfium2.PdfDocument(file)) as pdf:
            yield from _parts(source, pdf)
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        cause = "encrypted with a password" if is_locked else "damaged, protected by DRM, or not a PDF"
        raise source.error(cause) from None


def _parts(source: Source, pdf: Any) -> Iterator[Document | LeftOut]:
    pdf.init_forms()
    pages, scanned = {}, []
    for number, page in enumerate(pdf, 1):
        with closing(page):
            pages[number] = page_lines(page)
            if _is_scanned(page, pages[number]):
                scanned.append(number)
    read: list[Paragraph] = []
    if scanned and source.options.ocr:
        read = recognised(source, ((number, _image(pdf, number)) for number in scanned))
        pages |= {paragraph.page or 0: [] for paragraph in read}
    elif scanned and not any(pages.values()):
        raise source.error(f"has only images, no text, on {_counted(scanned)}; index it with --ocr")
    elif scanned:
        yield source.left_out(f"has only images on {_counted(scanned)}; index it with --ocr")
    printed = paged_paragraphs(pages, is_ocr=False)
    yield from_blocks(sorted([*printed, *read], key=lambda paragraph: paragraph.page or 0))


def _is_scanned(page: Any, lines: list[Line]) -> bool:
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE, FPDF_PAGEOBJ_PATH

    if sum(len(line.text) for line in lines) > _LONGEST_STAMP:
        return False
    images = list(page.get_objects([FPDF_PAGEOBJ_IMAGE]))
    if not lines:
        return bool(images) or sum(1 for _ in page.get_objects([FPDF_PAGEOBJ_PATH])) >= _FEWEST_OUTLINES
    boxes = (image.get_bounds() for image in images)
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return area >= _LEAST_SHARE_OF_A_SCAN * page.get_width() * page.get_height()


def _image(pdf: Any, number: int) -> Any:
    with closing(pdf[number - 1]) as page:
        largest_scale = (MOST_PIXELS / max(page.get_width() * page.get_height(), 1)) ** 0.5
        return page.render(min(DOTS_AN_INCH / _POINTS_AN_INCH, largest_scale), grayscale=True).to_pil()


def _counted(pages: list[int]) -> str:
    """As in "4 pages (1-3, 7)"."""
    runs = [[page for _, page in run] for _, run in groupby(enumerate(pages), lambda pair: pair[1] - pair[0])]
    named = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_RUNS_SHOWN]]
    more = " and more" if len(runs) > _RUNS_SHOWN else ""
    return f"{len(pages):,} {'page' if len(pages) == 1 else 'pages'} ({', '.join(named)}{more})"
