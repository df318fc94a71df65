"""Text and Markdown."""

import re
from collections.abc import Iterator

from .document import Document
from .source import Source

_FRONT_MATTER = re.compile(r"\s*---\n(?:\w[\w-]*:.*\n(?:(?!---\n)[ \t-].*\n)*)+---\n")
_TITLE_KEY = re.compile(r"^title: *(.*)", re.M)
_FENCE_OR_HEADING = re.compile(r"^ {0,3}(?:(```|~~~)|(#{1,6})[ \t]+(\S.*))", re.M)


def read_text(source: Source) -> Iterator[Document]:
    yield Document("", "", "".join(source.lines()))


def read_markdown(source: Source) -> Iterator[Document]:
    text = "".join(source.lines())
    front = _FRONT_MATTER.match(text)
    start = front.end() if front else 0
    key = _TITLE_KEY.search(text, 0, start)
    title = key[1].strip(" '\"") if key else ""
    headings: list[tuple[int, int]] = []
    fence = None
    for match in _FENCE_OR_HEADING.finditer(text, start):
        if match[1] and fence in (None, match[1]):
            fence = None if fence else match[1]
        elif match[2] and not fence:
            heading = match[3].rstrip().removesuffix(f" {match[2]}")
            if not headings and match[2] == "#" and not text[start : match.start()].strip():
                title = title or heading
            headings.append((match.start(3), match.start(3) + len(heading)))
    yield Document("", title, text, "", tuple(headings))
