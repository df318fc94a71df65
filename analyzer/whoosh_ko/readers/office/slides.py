"""PowerPoint's pptx: a page for each slide."""

from collections.abc import Iterator
from typing import Any, ClassVar

from ..blocks import Block, Cell, Paragraph, Table, cell_extent, from_blocks
from ..document import Document
from ..source import Source
from .walking import ONLY_PICTURES, Walker, attribute

_TITLES = ("title", "ctrTitle")


def read_pptx(source: Source) -> Iterator[Document]:
    with source.needs_documents_extra():
        import pptx
    source.check_archive()
    with source.open() as file:
        slides = list(pptx.Presentation(file).slides)
    whole = from_blocks(block for number, slide in enumerate(slides, 1) for block in _blocks(slide, number))
    if not whole.text and any(slide.element.find(".//{*}pic") is not None for slide in slides):
        raise source.error(ONLY_PICTURES)
    yield whole


def _blocks(slide: Any, number: int) -> list[Block]:
    """The title comes first, and the diagrams and the speaker's notes last."""
    from pptx.oxml import parse_xml

    links = (link for link in slide.part.rels.values() if link.reltype.endswith("diagramData"))
    roots = [slide.element, *(parse_xml(link.target_part.blob) for link in links if not link.is_external)]
    if slide.has_notes_slide:
        roots.append(slide.notes_slide.element)
    blocks = [block for root in roots for block in _Slide(number).blocks(root)]
    return sorted(blocks, key=lambda block: not (isinstance(block, Paragraph) and block.is_heading))


class _Slide(Walker):
    marks: ClassVar = {"br": "\n"}
    # A field is the slide's number or the date.
    skipped: ClassVar = {"Fallback", "fld", "pPr"}

    def __init__(self, number: int) -> None:
        self._number = number

    def paragraph(self, element: Any, text: str) -> Paragraph:
        shape = element.getparent().getparent()
        return Paragraph(text, attribute(shape, "nvSpPr/nvPr/ph", "type") in _TITLES, self._number)

    def cell(self, element: Any, blocks: list[Block]) -> Cell | None:
        if {element.get("hMerge"), element.get("vMerge")} & {"1", "true"}:
            return None
        return Cell(blocks, cell_extent(element.get("gridSpan")), cell_extent(element.get("rowSpan")))

    def table(self, rows: list[list[Cell]]) -> Table:
        return Table(rows, self._number)
