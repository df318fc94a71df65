"""Text and Markdown."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

from .document import Document
from .source import Source

_TITLE_KEY = re.compile(r"^title: *(.*)", re.M)


def read_plain_text(source: Source) -> Iterator[Document]:
    yield Document("", "", "".join(source.lines()))


def read_markdown(source: Source) -> Iterator[Document]:
    """The title is that of the front matter, or else a top heading that opens the text."""
    lines = list(source.lines())
    text, line_starts = "".join(lines), list(accumulate(map(len, lines), initial=0))
    tokens = _markdown_parser().parse(text)
    title = ""
    if tokens and tokens[0].type == "front_matter":
        key = _TITLE_KEY.search(tokens.pop(0).content)
        title = key[1].strip(" '\"") if key else ""
    headings = []
    for token, inside in pairwise(tokens):
        if token.type == "heading_open" and token.level == 0 and inside.content:
            line = token.map[0]
            start = line_starts[line] + lines[line].index(inside.content, lines[line].index(token.markup) + 1)
            headings.append((start, start + len(inside.content)))
            if token is tokens[0] and token.tag == "h1":
                title = title or inside.content
    yield Document("", title, text, "", tuple(headings))


@cache
def _markdown_parser() -> Any:
    """It finds only what can hide or be a heading, which is several times faster than a full parse."""
    from markdown_it import MarkdownIt  # Slow to import, and a search never needs it.
    from mdit_py_plugins.front_matter import front_matter_plugin

    parser = MarkdownIt("zero").enable(["heading", "fence"]).use(front_matter_plugin)
    return parser.disable(["normalize", "inline", "text_join"])
