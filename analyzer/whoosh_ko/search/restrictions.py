"""Tells a query's plain words, which a search box may loosen or respell, from what restricts its hits."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from whoosh.fields import Schema
from whoosh.qparser import OrGroup, plugins, syntax
from whoosh.query import And, NullQuery, Or, Query

from .parser import KoreanParser
from .queries import KoreanQuery
from .query_builder import SOME_WORDS

HIDDEN = "\0"
_EXCLUDING = syntax.NotGroup, syntax.AndNotGroup
_RESTRICTING = (
    *_EXCLUDING,
    syntax.RequireGroup,
    syntax.RangeNode,
    syntax.ErrorNode,
    plugins.PhrasePlugin.PhraseNode,
    plugins.EveryPlugin.EveryNode,
)


class Loosened(NamedTuple):
    any_word: Query  # of the plain words, each of them whole. It is NullQuery if there are none.
    restriction: Query | None

    def restricted(self, query: Query) -> Query:
        return query if self.restriction is None else KoreanQuery(And([self.restriction, query]))


class _SomeWordsParser(KoreanParser):
    def _under_or(self) -> str:
        return SOME_WORDS


class Restrictions:
    """For the queries of some default fields. `options` are `KoreanParser`'s."""

    def __init__(self, fieldnames: Sequence[str], schema: Schema, **options: Any) -> None:
        self._fieldnames = fieldnames
        self._every_word = KoreanParser(fieldnames, schema, **options)
        self._any_word = _SomeWordsParser(fieldnames, schema, group=OrGroup, **options)

    def loosened(self, text: str) -> Loosened:
        """A part that holds a field's name, a range, a phrase or an exclusion stays required, just as it is."""
        try:
            parts = list(_required_parts(self._every_word.process(text.encode(errors="replace").decode())))
            words = [self._any_word.build(part) for part in parts if not _restricts(part)]
            restrictions = [self._every_word.build(part) for part in parts if _restricts(part)]
        except Exception:  # The syntax is broken, so nothing says what it was meant to restrict.
            return Loosened(NullQuery if self.is_restricted(text) else self._any_word.parse(text), None)
        words, restrictions = ([part for part in some if part is not None] for some in (words, restrictions))
        return Loosened(KoreanQuery(Or(words)) if words else NullQuery, And(restrictions) if restrictions else None)

    def is_restricted(self, text: str) -> bool:
        return self.plain_text(text) != text

    def plain_text(self, text: str, *, with_exclusions: bool = False) -> str:
        """The text with `HIDDEN` for each character of a range, of another field's part and of an exclusion."""
        letters = list(text)
        nodes = list(self._every_word.tag(text))
        for place, node in enumerate(nodes):
            is_field = isinstance(node, syntax.FieldnameNode)
            is_exclusion = isinstance(node, syntax.Operator) and issubclass(node.grouptype, _EXCLUDING)
            if (is_field and node.fieldname not in self._fieldnames) or (is_exclusion and not with_exclusions):
                end = _end_of_operand(nodes, place + 1, len(text))
            elif is_field or isinstance(node, syntax.RangeNode):
                end = node.endchar
            else:
                continue
            letters[node.startchar : end] = HIDDEN * (end - node.startchar)
        return "".join(letters)


def _restricts(node: syntax.SyntaxNode) -> bool:
    if isinstance(node, _RESTRICTING):
        return True
    if isinstance(node, syntax.GroupNode):
        return any(map(_restricts, node))
    return node.has_fieldname and (node.fieldname is not None or getattr(node, "text", "") == "*")


def _required_parts(node: syntax.SyntaxNode, *, is_top: bool = True) -> Iterator[syntax.SyntaxNode]:
    if type(node) is syntax.AndGroup and (is_top or _restricts(node)):
        for child in node:
            yield from _required_parts(child, is_top=False)
    else:
        yield node


def _end_of_operand(nodes: list[syntax.SyntaxNode], first: int, length: int) -> int:
    """It ends at the first space after it that no bracket encloses."""
    depth, has_begun = 0, False
    for node in nodes[first:]:
        if isinstance(node, plugins.GroupPlugin.OpenBracket):
            depth += 1
        elif isinstance(node, plugins.GroupPlugin.CloseBracket):
            depth -= 1
        if depth < 0 or (node.is_ws() and has_begun and not depth):
            return node.startchar
        has_begun = has_begun or not node.is_ws()
    return length
