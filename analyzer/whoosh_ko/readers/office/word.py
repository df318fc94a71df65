"""Word's docx, and Hancom's hwp and hwpx."""

import warnings
from collections.abc import Iterator
from typing import Any

from ..support.errors import MissingExtraError
from .document import Document, Paragraph, from_paragraphs
from .source import Source

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# A text box is written twice, once for older versions of Word.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_MARKS = {f"{_W}tab": " ", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_SIDE_PARTS = ("footnotes", "endnotes", "header", "footer")
_NO_TEXT = "has no text, perhaps only images; read it with OCR"


def read_docx(source: Source) -> Iterator[Document]:
    with MissingExtraError.around_imports("documents", f"{source.path}: reading it"):
        import docx
        from docx.oxml.parser import parse_xml
    source.check_archive()
    document = docx.Document(str(source.path))
    styles = {style.style_id for style in document.styles if (style.name or "").startswith(("Heading", "Title"))}
    links = (link for link in document.part.rels.values() if link.reltype.endswith(_SIDE_PARTS))
    roots = [document.element, *(parse_xml(link.target_part.blob) for link in links if not link.is_external)]
    whole = from_paragraphs(_paragraph(element, styles) for root in roots for element in _paragraphs(root))
    if not whole.text and document.part.package and len(document.part.package.image_parts):
        raise source.error(_NO_TEXT)
    yield whole


def _paragraphs(root: Any) -> Iterator[Any]:
    """Those in tables, text boxes and content controls too, which python-docx does not list."""
    return (element for element in root.iter(f"{_W}p") if next(element.iterancestors(_FALLBACK), None) is None)


def _paragraph(element: Any, heading_styles: set[str]) -> Paragraph:
    own = (part for part in element.iter(f"{_W}t", *_MARKS) if next(part.iterancestors(f"{_W}p")) is element)
    style = element.find(f"{_W}pPr/{_W}pStyle")
    is_heading = style is not None and style.get(f"{_W}val") in heading_styles
    return Paragraph("".join(_MARKS.get(part.tag) or part.text or "" for part in own), is_heading)


def read_hancom(source: Source) -> Iterator[Document]:
    with MissingExtraError.around_imports("documents", f"{source.path}: reading it"):
        from hwpx import HwpxDocument
    if source.starts_with(b"HWP Document File V"):
        raise source.error("HWP 3 or older; save it again in a later format")
    if not source.starts_with(b"\xd0\xcf"):
        source.check_archive()
        if b"encryption-data" in source.member("META-INF/manifest.xml"):
            raise source.error("encrypted with a password")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of what it could not save again
        text = HwpxDocument.open(source.path).text.plain(notes=True)
    if not text.strip():
        raise source.error(_NO_TEXT)
    yield from_paragraphs(map(Paragraph, text.split("\n")))
