"""Joins a query's neighbouring words into runs, which are analysed together."""

import re
from collections.abc import Callable, Iterator
from itertools import dropwhile, groupby, takewhile
from typing import Any

from whoosh.qparser import QueryParser, plugins, syntax
from whoosh.query import Query

Filters = list[tuple[Callable[[QueryParser, syntax.GroupNode], syntax.GroupNode], int]]
# Any other node may act on a group, or take a bracket into its own text as a wildcard does.
_INERT = syntax.Whitespace, syntax.RangeNode, plugins.PhrasePlugin.PhraseNode, plugins.EveryPlugin.EveryNode
_SIGNS = plugins.PlusMinusPlugin.Plus, plugins.PlusMinusPlugin.Minus

# A question mark at the very end is never a wildcard.
_SYNTAX = re.compile(r"""[:^*'"()\[\]{}]|\?(?!\s*$)|(?<!\S)-\S|AND|OR|NOT|REQUIRE""")
_OTHER_SPACE = re.compile(r"[^\S ]")


class RunNode(syntax.WordNode):
    """Neighbouring words, or one word that an operator or boost binds."""

    def __init__(self, nodes: list[syntax.SyntaxNode], *, is_bound: bool) -> None:
        super().__init__("".join(map(_written, nodes)))
        self._nodes = nodes
        self.fieldname, self.is_bound = nodes[0].fieldname, is_bound
        self.set_range(nodes[0].startchar, nodes[-1].endchar)

    def typed_words(self) -> Iterator[syntax.WordNode]:
        for is_space, group in groupby(self._nodes, lambda node: node.is_ws()):
            if not is_space:
                nodes = list(group)
                yield syntax.WordNode("".join(node.text for node in nodes)).set_range(
                    nodes[0].startchar, nodes[-1].endchar
                )

    def query(self, parser: Any) -> Query | None:
        return parser.run_query(self)


class PlainRun(RunNode):
    """What our own plugins would make of a text without any syntax. Most queries have none."""

    def __init__(self, text: str) -> None:
        start = len(text) - len(text.lstrip())
        words = syntax.WordNode(_OTHER_SPACE.sub(" ", text.strip())).set_range(start, len(text.rstrip()))
        super().__init__([words], is_bound=False)

    @staticmethod
    def fits(text: str) -> bool:
        return bool(text.strip()) and not _SYNTAX.search(text)

    def typed_words(self) -> Iterator[syntax.WordNode]:
        for word in re.finditer(r"\S+", self.text):
            yield syntax.WordNode(word[0]).set_range(self.startchar + word.start(), self.startchar + word.end())


class PhraseNode(plugins.PhrasePlugin.PhraseNode):
    def query(self, parser: Any) -> Query | None:
        return parser.phrase_query(self)


def _written(node: syntax.SyntaxNode) -> str:
    """Text of the length that the node has in the query, which keeps offsets right."""
    length = node.endchar - node.startchar
    text: str = " " * length if node.is_ws() else node.text
    return f"'{text}'" if len(text) + 2 == length else text


class RunsPlugin(plugins.Plugin):
    """Joins neighbouring words, so that they are analysed together."""

    def filters(self, parser: QueryParser) -> Filters:
        # Before groups are formed; and after fields are set but before they are multiplied.
        return [(self._unbracket, -1), (self._join, 105)]

    def _unbracket(self, parser: QueryParser, group: syntax.GroupNode) -> syntax.GroupNode:
        """Where nothing acts on a group, brackets are punctuation: 경제(經濟)가."""
        brackets = {plugins.GroupPlugin.OpenBracket: "(", plugins.GroupPlugin.CloseBracket: ")"}
        if all(isinstance(node, (*brackets, *_INERT)) or _is_word(node) for node in group):
            for place, node in enumerate(group):
                if type(node) in brackets:
                    group[place] = syntax.WordNode(brackets[type(node)]).set_range(node.startchar, node.endchar)
        return group

    def _join(self, parser: Any, group: syntax.GroupNode, are_arguments: bool = False) -> syntax.GroupNode:
        nodes = [
            self._join(parser, node, place > 0 and isinstance(group[place - 1], plugins.FunctionPlugin.FunctionNode))
            if isinstance(node, syntax.GroupNode)
            else node
            for place, node in enumerate(group)
        ]
        bound = set(range(len(nodes))) if are_arguments else _bound_words(nodes)
        joined = group.empty_copy()
        start = 0
        while start < len(nodes):
            first, end = nodes[start], start + 1
            # Another field's words stay as they are, for the plugins that know that field.
            if _is_word(first) and (first.fieldname is None or parser.is_korean(first.fieldname)):
                for place in range(start + 1, len(nodes)):
                    node = nodes[place]
                    if _is_word(node) and node.fieldname == first.fieldname and (place in bound) == (start in bound):
                        end = place + 1
                    elif start in bound or not node.is_ws():
                        break
                first = RunNode(nodes[start:end], is_bound=start in bound)
            joined.append(first)
            start = end
        return joined


def _is_word(node: syntax.SyntaxNode) -> bool:
    return type(node) is syntax.WordNode


def _bound_words(nodes: list[syntax.SyntaxNode]) -> set[int]:
    """The places of the words that an operator or a boost acts on. `NOT 정보 검색` excludes only 정보."""
    bound: set[int] = set()
    is_in_sequence = False
    for place, node in enumerate(nodes):
        is_in_sequence ^= isinstance(node, plugins.SequencePlugin.QuoteNode)
        if is_in_sequence:
            bound.add(place)
        binds_before = isinstance(node, syntax.InfixOperator | plugins.BoostPlugin.BoostNode)
        before, after = range(place - 1, -1, -1), range(place + 1, len(nodes))
        for side in (before if binds_before else (), after if isinstance(node, (syntax.Operator, *_SIGNS)) else ()):
            beyond_space = dropwhile(lambda other: nodes[other].is_ws(), side)
            bound.update(takewhile(lambda other: _is_word(nodes[other]), beyond_space))
    return bound
