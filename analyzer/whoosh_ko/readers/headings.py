"""Tells headings by their form and by Korean numbering, since few writers use heading styles."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from ..korean.text import hangul
from .blocks import Block, Paragraph

# A heading's letters are this much larger than the body's.
HEADING_RATIO = 1.15
SENTENCE_END = re.compile(rf"[{hangul.RANGE})][.?!][\"'’”]?\s*$")
_LONGEST_HEADING = 100
_DIVISION = re.compile(r"(?:[Ⅰ-Ⅻ][.\s]|[IVX]{1,4}\.\s|제\s?\d+\s?[편장절관](?:의\s?\d+)?[.\s]|부\s*칙\b)")
_ARTICLE = re.compile(r"제\s?\d+\s?조(?:의\s?\d+)?\s?[(\[【][^\n)\]】]{1,60}[)\]】](?=[\s①]|$)")
# Reports write their body in large letters too, as items that end without a full stop.
_BULLETED_STATEMENT = re.compile(r"^[-*※•·○ㅇ◦①-⑳]|(?:[있없았었겠]음|[가-힣]됨|[는한된했있없]다|니다)$|^.{51}", re.S)
_MOST_HEADINGS_IN_A_ROW = 5
# A table of contents repeats the headings, each with its page.
_PAGE_AT_END = re.compile(r"(?:\t|[·.…-]{3})\s*\d+$")


def may_be_heading(text: str) -> bool:
    return len(text) <= _LONGEST_HEADING and sum(map(str.isalpha, text)) > 1 and not SENTENCE_END.search(text)


def paragraph_of(text: str, *, stands_out: bool = False) -> Paragraph:
    """It `stands_out` if it has larger letters or a place in the outline."""
    text = text.strip()
    if len(text) <= _LONGEST_HEADING and _PAGE_AT_END.search(text):
        return Paragraph(text)
    if article := _ARTICLE.match(text):
        return Paragraph(text, article.end() == len(text), run_in_heading=article.end())
    stands_out = stands_out and not _BULLETED_STATEMENT.search(text)
    return Paragraph(text, (stands_out or bool(_DIVISION.match(text))) and may_be_heading(text))


def without_lists_of_headings(blocks: Iterable[Block]) -> Iterator[Block]:
    """Many headings in a row are the labels of a drawing, or a table of contents. The first may be its title."""
    filled = (block for block in blocks if not isinstance(block, Paragraph) or block.text)
    for are_headings, some in groupby(filled, lambda block: isinstance(block, Paragraph) and block.is_heading):
        first, *others = some
        yield first
        for block in others:
            is_item = are_headings and len(others) >= _MOST_HEADINGS_IN_A_ROW
            yield block._replace(is_heading=False) if is_item and isinstance(block, Paragraph) else block
