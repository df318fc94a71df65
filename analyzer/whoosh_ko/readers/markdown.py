"""Markdown, as it is shown."""

import html
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from .blocks import Paragraph, from_blocks
from .document import Document
from .source import Source
from .web import BLOCK_TAGS, WebPage

_TITLE_KEY = re.compile(r"^title: *(.*)", re.M)
_HTML_TAGS = BLOCK_TAGS - {"title"} | {
    *["a", "b", "br", "center", "code", "del", "em", "font", "i", "img", "kbd", "mark", "picture", "s", "small"],
    *["source", "span", "strong", "sub", "sup", "tbody", "tfoot", "thead", "u"],
}
_TAG_START = re.compile(r"<(/?)(\w+)")
# CommonMark sees no emphasis in **"인용"**은, where a particle follows a sign.
_STRAY_EMPHASIS = re.compile(r"\*\*(?=\S)([^*\n]+)(?<=\S)\*\*")


def read_markdown(source: Source) -> Iterator[Document]:
    """The title is that of the front matter, or else a top heading that opens the text."""
    parser = _markdown_parser()
    tokens = parser.parse("".join(source.lines()))
    front_matter = tokens.pop(0).content if tokens and tokens[0].type == "front_matter" else ""
    blocks = WebPage(parser.renderer.render(tokens, parser.options, {})).blocks
    title = key[1].strip(" '\"") if (key := _TITLE_KEY.search(front_matter)) else ""
    if not title and blocks and tokens[0].tag == "h1" and isinstance(blocks[0], Paragraph) and blocks[0].is_heading:
        title = blocks[0].text
    links = (str(part.attrs["href"]) for token in tokens for part in token.children or () if part.type == "link_open")
    unseen = "\n".join(filter(None, [front_matter, *dict.fromkeys(links)]))
    yield from_blocks(blocks, title)._replace(context=unseen)


@cache
def _markdown_parser() -> Any:
    from markdown_it import MarkdownIt  # Slow to import, and a search never needs it.
    from mdit_py_plugins.front_matter import front_matter_plugin

    parser: Any = MarkdownIt("js-default", {"html": True, "breaks": True}).use(front_matter_plugin)
    parser.normalizeLink = str
    parser.renderer.rules |= {"text": _text, "image": _text, "html_inline": _markup, "html_block": _markup}
    return parser


def _text(tokens: Any, place: int, *_: object) -> str:
    """Of an image, its description."""
    return html.escape(_STRAY_EMPHASIS.sub(r"\1", tokens[place].content))


def _markup(tokens: Any, place: int, *_: object) -> str:
    """What only looks like a tag, as in List<String>, stays text."""
    return _TAG_START.sub(
        lambda tag: tag[0] if tag[2].lower() in _HTML_TAGS else html.escape(tag[0]), tokens[place].content
    )
