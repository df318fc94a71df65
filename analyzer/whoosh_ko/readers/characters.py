"""Replaces the characters that cannot be stored or shown, each by one other."""

import re

from .document import Document, Row

# Half an emoji, as a cut-off JSON string has, then the symbol fonts' private range and Hancom's own.
_UNFIT = re.compile("[\ud800-\udfff\uf000-\uf0ff\U000f0000-\U000f0fff]")
_HANCOM_SIGNS = {0xF0854: "『", 0xF0855: "』", **{0xF02B1 + step: chr(ord("①") + step) for step in range(9)}}


def storable(document: Document) -> Document:
    row = document.row
    if row:
        cells = tuple((_fit(name), _fit(value)) for name, value in row.cells)
        row = Row(_fit(row.sheet), row.number, _fit(row.caption), cells)
    identifier = document.id.encode(errors="replace").decode() if _UNFIT.search(document.id) else document.id
    return document._replace(
        id=identifier, title=_fit(document.title), text=_fit(document.text), context=_fit(document.context), row=row
    )


def _fit(text: str) -> str:
    return text if text.isascii() else _UNFIT.sub(_replacement, text)


def _replacement(match: re.Match[str]) -> str:
    """Nearly all private characters are bullets."""
    code = ord(match[0])
    return "\ufffd" if code <= 0xDFFF else _HANCOM_SIGNS.get(code, "•")
