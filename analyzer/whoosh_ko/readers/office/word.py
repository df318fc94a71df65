"""Word's docx and doc."""

from collections.abc import Iterator
from typing import Any, ClassVar

from ..blocks import Block, Cell, Paragraph, cell_extent, from_blocks
from ..document import Document
from ..headings import paragraph_of
from ..source import LARGEST_FILE, OLE_MAGIC, ZIP_MAGIC, Source
from ..web import read_html
from .walking import ONLY_PICTURES, Walker, attribute, name_of

_SIDE_PARTS = ("footnotes", "endnotes", "header", "footer")
_NO_OUTLINE_LEVEL = (None, "9")


def read_docx(source: Source) -> Iterator[Document]:
    with source.needs_documents_extra():
        import docx
        from docx.oxml.parser import parse_xml
    source.check_archive()
    with source.open() as file:
        document = docx.Document(file)
    walker = _Word({style.style_id for style in document.styles if (style.name or "").startswith(("Heading", "Title"))})
    links = (link for link in document.part.rels.values() if link.reltype.endswith(_SIDE_PARTS))
    roots = [document.element, *(parse_xml(link.target_part.blob) for link in links if not link.is_external)]
    whole = from_blocks(block for root in roots for block in walker.blocks(root))
    if not whole.text and document.part.package and len(document.part.package.image_parts):
        raise source.error(ONLY_PICTURES)
    yield whole


def read_doc(source: Source) -> Iterator[Document]:
    """Web sites also hand out HTML under this name."""
    if source.starts_with(ZIP_MAGIC):
        yield from read_docx(source)
    elif source.starts_with(b"<"):
        yield from read_html(source)
    elif source.starts_with(OLE_MAGIC):
        yield from_blocks(map(paragraph_of, _binary_text(source).split("\n")))
    else:
        raise source.error("damaged, protected by DRM, or not a .doc file")


def _binary_text(source: Source) -> str:
    with source.needs_documents_extra():
        from legacy_doc import ExtractionOptions, extract_text
    limits = ExtractionOptions(LARGEST_FILE, LARGEST_FILE, max_chain_sectors=LARGEST_FILE // 512)
    return extract_text(source.read_bytes(), options=limits).text


class _Word(Walker):
    marks: ClassVar = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
    # A text box is written twice, once for older versions of Word. Moved text is also kept where it was.
    skipped: ClassVar = {"Fallback", "moveFrom", "del", "pPr", "rPr"}

    def __init__(self, heading_styles: set[str]) -> None:
        self._heading_styles = heading_styles

    def paragraph(self, element: Any, text: str) -> Paragraph:
        if attribute(element, "pPr/pStyle", "val") in self._heading_styles:
            return Paragraph(text, is_heading=True)
        return paragraph_of(text, stands_out=attribute(element, "pPr/outlineLvl", "val") not in _NO_OUTLINE_LEVEL)

    def cell(self, element: Any, blocks: list[Block]) -> Cell:
        return Cell(blocks, cell_extent(attribute(element, "tcPr/gridSpan", "val")))

    def inline(self, element: Any, inner: list[Block]) -> Iterator[str]:
        if name_of(element) == "rt":
            # The small letters above a word would break it, so they follow the paragraph.
            inner.append(Paragraph("".join(super().inline(element, inner))))
        else:
            yield from super().inline(element, inner)
