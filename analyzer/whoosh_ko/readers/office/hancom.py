"""Hancom's hwp and hwpx."""

import re
import warnings
from collections import Counter
from collections.abc import Iterator
from typing import Any, ClassVar

from ..blocks import Block, Cell, Paragraph, Table, cell_extent, from_blocks
from ..document import Document
from ..headings import HEADING_RATIO, paragraph_of, without_lists_of_headings
from ..source import OLE_MAGIC, Source
from .walking import ONLY_PICTURES, Walker, attribute, name_of

_HEADING_STYLE = re.compile(r"개요 ?[1-3]$|(?<!표 )(?<!표)제목")
_DEEPEST_OUTLINE_LEVEL = 2
_LEAST_SHARE_OF_BODY, _FEWEST_LETTERS_OF_BODY = 0.15, 150
# The file's header has its flags at this byte.
_FLAGS, _HAS_PASSWORD, _IS_FOR_DISTRIBUTION = 36, 2, 4
_NUMERAL = re.compile(r"[Ⅰ-Ⅻ]\.?|[IVX]{1,4}\.?|\d{1,2}\.?|제\s?\d+\s?[장절]")


def read_hancom(source: Source) -> Iterator[Document]:
    with source.needs_documents_extra():
        from hwpx import HwpxDocument
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of what it could not save again
        document = HwpxDocument.open(_readable_bytes(source))
    sections = [section.element for section in document.sections]
    walker = _Hancom([header.element for header in document.oxml.headers], sections)
    roots = [*sections, *(page.element for page in document.oxml.master_pages)]
    whole = from_blocks(without_lists_of_headings(block for root in roots for block in walker.blocks(root)))
    if not whole.text and any(section.find(".//{*}pic") is not None for section in sections):
        raise source.error(ONLY_PICTURES)
    yield whole


def _readable_bytes(source: Source) -> bytes:
    if source.starts_with(b"HWP Document File V"):
        raise source.error("HWP 3 or older; save it again in a later format")
    if source.starts_with(OLE_MAGIC):
        return _as_ordinary_hwp(source)
    source.check_archive()
    if b"encryption-data" in source.member("META-INF/manifest.xml"):
        raise source.error("encrypted with a password")
    return source.read_bytes()


def _as_ordinary_hwp(source: Source) -> bytes:
    """A distribution (배포용) file carries the key to its own sections, which it keeps under another name."""
    from hwpx.hwp5.cfb import CompoundFile, build_compound_file, read_all_streams

    data = source.read_bytes()
    compound = CompoundFile(data)
    header = bytearray(compound.read("FileHeader"))
    if header[_FLAGS] & _HAS_PASSWORD:
        raise source.error("encrypted with a password")
    if not header[_FLAGS] & _IS_FOR_DISTRIBUTION:
        return data
    with source.needs_documents_extra():
        # syhwp's own reader drops headers, styles and some of the text. Its version is pinned for this name.
        from syhwp._hwp5 import _open_distributed
    header[_FLAGS] ^= _IS_FOR_DISTRIBUTION
    streams = {"FileHeader": bytes(header)}
    for name, content in read_all_streams(compound):
        if name.startswith("ViewText/"):
            streams[name.replace("ViewText", "BodyText")] = _open_distributed(content)
        elif name == "DocInfo" or name.startswith("BinData/"):
            streams[name] = content
    return build_compound_file(streams.items())


class _Hancom(Walker):
    marks: ClassVar = {"tab": "\t", "lineBreak": "\n", "nbSpace": " ", "fwSpace": " ", "hyphen": "-"}
    # A field's own paragraphs are a memo, or a hint for filling it in.
    skipped: ClassVar = {"fieldBegin", "hiddenComment", "memogroup", "secPr", "linesegarray", "default"}

    def __init__(self, headers: list[Any], sections: list[Any]) -> None:
        def each(name: str) -> Iterator[Any]:
            return (element for header in headers for element in header.iter(f"{{*}}{name}"))

        self._sizes = {shape.get("id"): int(shape.get("height", 0)) for shape in each("charPr")}
        self._heading_styles = {one.get("id") for one in each("style") if _HEADING_STYLE.search(one.get("name", ""))}
        self._outline_shapes = {
            shape.get("id")
            for shape in each("paraPr")
            if attribute(shape, "heading", "type") == "OUTLINE"
            if int(attribute(shape, "heading", "level") or 0) <= _DEEPEST_OUTLINE_LEVEL
        }
        letters = self._letters_by_size(run for section in sections for run in section.iter("{*}run"))
        # Notes and tables may have more letters than the body, and smaller ones.
        plenty = max(_LEAST_SHARE_OF_BODY * letters.total(), _FEWEST_LETTERS_OF_BODY)
        self._body_size = max(_commonest(letters), *(size for size, count in letters.items() if count >= plenty), 0)

    def paragraph(self, element: Any, text: str) -> Paragraph:
        size = _commonest(self._letters_by_size(element.iterfind("{*}run")))
        is_listed = (
            element.get("styleIDRef") in self._heading_styles or element.get("paraPrIDRef") in self._outline_shapes
        )
        return paragraph_of(text, stands_out=is_listed or size >= HEADING_RATIO * self._body_size > 0)

    def cell(self, element: Any, blocks: list[Block]) -> Cell:
        return Cell(blocks, *(cell_extent(attribute(element, "cellSpan", name)) for name in ("colSpan", "rowSpan")))

    def table(self, rows: list[list[Cell]]) -> Table:
        """Government reports draw a heading as one row of boxes: its numeral, a gap and its words."""
        blocks = [block for row in rows for cell in row for block in cell.blocks]
        texts = [block.text for block in blocks if isinstance(block, Paragraph) and block.text]
        is_plain = all(isinstance(block, Paragraph) for block in blocks)
        if len(rows) == 1 and is_plain and len(texts) == 2 and _NUMERAL.fullmatch(texts[0]):
            heading = paragraph_of(" ".join(texts), stands_out=True)
            if heading.is_heading:
                return Table([[Cell([heading])]])
        # Beside other cells, large letters are a label.
        return Table([[_without_headings(cell) if len(row) > 1 else cell for cell in row] for row in rows])

    def inline(self, element: Any, inner: list[Block]) -> Iterator[str]:
        name = name_of(element)
        if name == "compose":  # letters in a circle or a box
            yield element.get("composeText", "")
        elif name == "dutmal":  # a word with small letters above it
            yield element.findtext("{*}mainText", "")
            inner.append(Paragraph(element.findtext("{*}subText", "")))
        else:
            yield from super().inline(element, inner)

    def _letters_by_size(self, runs: Iterator[Any]) -> Counter[int]:
        letters = Counter[int]()
        for run in runs:
            text = "".join(piece for part in run.iterfind("{*}t") for piece in part.itertext())
            letters[self._sizes.get(run.get("charPrIDRef"), 0)] += len(text.strip())
        return letters


def _without_headings(cell: Cell) -> Cell:
    return cell._replace(blocks=[Paragraph(one.text) if isinstance(one, Paragraph) else one for one in cell.blocks])


def _commonest(letters: Counter[int]) -> int:
    return max(sorted(letters), key=letters.__getitem__, default=0)
