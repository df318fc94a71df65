"""Walks the XML of paragraphs and tables, which Word, PowerPoint and Hancom build alike."""

from collections.abc import Container, Iterator, Mapping
from typing import Any, ClassVar

from ..blocks import Block, Cell, Paragraph, Table

ONLY_PICTURES = "has only pictures, no text; save it as a PDF and index that with --ocr"


def name_of(element: Any) -> str:
    """Without the namespace, which differs between versions of a format."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attribute(element: Any, path: str, name: str) -> str | None:
    """Of the element at this path, if there is one. Namespaces are ignored."""
    found = element.find("/".join(f"{{*}}{step}" for step in path.split("/")))
    pairs = found.attrib.items() if found is not None else ()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), None)


class Walker:
    """Each format names its own elements. All call a paragraph `p`, its text `t` and a table `tbl`."""

    marks: ClassVar[Mapping[str, str]] = {}  # elements that stand for a character
    skipped: ClassVar[Container[str]] = ()

    def blocks(self, element: Any) -> Iterator[Block]:
        name = name_of(element)
        if name == "p":
            yield from self._paragraph_and_inner_blocks(element)
        elif name == "tbl":
            # A caption is a child of its table.
            yield from (block for caption in element.iterchildren("{*}caption") for block in self.blocks(caption))
            yield self.table([self._cells(row) for row in self._own(element, "tr")])
        elif name not in self.skipped:
            for child in element:
                yield from self.blocks(child)

    def paragraph(self, element: Any, text: str) -> Paragraph:
        raise NotImplementedError

    def cell(self, element: Any, blocks: list[Block]) -> Cell | None:
        """None for a cell that a merged one covers."""
        raise NotImplementedError

    def table(self, rows: list[list[Cell]]) -> Table:
        return Table(rows)

    def inline(self, element: Any, inner: list[Block]) -> Iterator[str]:
        """The text of a part of a paragraph. Text boxes, notes and tables that hang on it go to `inner`."""
        name = name_of(element)
        if name in ("p", "tbl"):
            inner += self.blocks(element)
        elif name in self.marks:
            yield self.marks[name]
        elif name not in self.skipped:
            yield (element.text or "") if name == "t" else ""
            for child in element:
                yield from self.inline(child, inner)
                yield (child.tail or "") if name == "t" else ""

    def _paragraph_and_inner_blocks(self, element: Any) -> list[Block]:
        inner: list[Block] = []
        text = "".join(piece for child in element for piece in self.inline(child, inner))
        return [self.paragraph(element, text), *inner]

    def _cells(self, row: Any) -> list[Cell]:
        cells = (self.cell(cell, list(self.blocks(cell))) for cell in self._own(row, "tc"))
        return [cell for cell in cells if cell is not None]

    def _own(self, element: Any, wanted: str) -> Iterator[Any]:
        """Rows and cells may be wrapped, as in a content control."""
        for child in element:
            if name_of(child) == wanted:
                yield child
            elif name_of(child) not in ("tbl", "p") and name_of(child) not in self.skipped:
                yield from self._own(child, wanted)
