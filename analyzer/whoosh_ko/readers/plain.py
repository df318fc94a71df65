"""Text and SubRip subtitles."""

import re
from collections.abc import Iterator

from .document import Document
from .source import Source

_CUE = re.compile(r"^(?:[^\S\n]*\d+[^\S\n]*\n)?[^\S\n]*\d+:\d+:\d+\S* *--> *\d.*\n?", re.M)
_STYLE = re.compile(r"</?(?:[biu]|font)\b[^<>\n]*>|\{\\[^{}\n]*\}", re.I)


def read_plain_text(source: Source) -> Iterator[Document]:
    yield Document("", "", "".join(source.lines()))


def read_subrip(source: Source) -> Iterator[Document]:
    """A paragraph for each caption, without its number, its times and its styles."""
    yield Document("", "", _STYLE.sub("", _CUE.sub("", "".join(source.lines()))).strip())
