"""Parser plugins that keep ordinary Korean sentences from being read as query syntax."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

from whoosh.qparser import QueryParser, plugins, syntax
from whoosh.qparser.taggers import RegexTagger
from whoosh.query import Query

Filters = list[tuple[Callable[[QueryParser, syntax.GroupNode], syntax.GroupNode], int]]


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
        acting = syntax.Operator, syntax.FieldnameNode, plugins.BoostPlugin.BoostNode
        if not any(isinstance(node, acting) for node in group):
            for place, node in enumerate(group):
                if type(node) in brackets:
                    group[place] = syntax.WordNode(brackets[type(node)]).set_range(
                        node.startchar, node.endchar
                    )
        return group

    def _join(self, parser: QueryParser, group: syntax.GroupNode) -> syntax.GroupNode:
        items: list[list[syntax.SyntaxNode]] = []
        spaces: list[syntax.SyntaxNode | None] = []
        space = None
        for node in group:
            if node.is_ws():
                space = node
            elif items and space is None and _are_joinable(items[-1][-1], node):
                items[-1].append(node)
            else:
                items.append([node])
                spaces.append(space)
                space = None

        joined = group.empty_copy()
        run: list[syntax.SyntaxNode] = []
        for place, (item, space) in enumerate(zip(items, spaces, strict=True)):
            is_word = type(item[0]) is syntax.WordNode
            before, after = (
                items[place - 1][0] if place else None,
                next(iter(items[place + 1 : place + 2]), [None])[0],
            )
            is_bound = isinstance(before, syntax.Operator) or isinstance(after, _BINDS_WORD_BEFORE)
            if run and space and not is_bound and _are_joinable(run[-1], item[0]):
                run += [space, *item]
                continue
            if run:
                joined.append(RunNode(run, is_bound=False))
            run = item if is_word and not is_bound else []
            joined.extend([space] if space else [])
            if not run:
                joined.append(RunNode(item, is_bound=True) if is_word else self._other(parser, item[0]))
        joined.extend([RunNode(run, is_bound=False)] if run else [])
        return joined

    def _other(self, parser: QueryParser, node: syntax.SyntaxNode) -> syntax.SyntaxNode:
        return self._join(parser, node) if isinstance(node, syntax.GroupNode) else node


_BINDS_WORD_BEFORE = syntax.InfixOperator, plugins.BoostPlugin.BoostNode


def _are_joinable(one: syntax.SyntaxNode, other: syntax.SyntaxNode) -> bool:
    return type(one) is type(other) is syntax.WordNode and one.fieldname == other.fieldname


class PhrasePlugin(plugins.PhrasePlugin):
    class PhraseTagger(RegexTagger):
        def create(self, parser: QueryParser, match: re.Match[str]) -> syntax.SyntaxNode:
            return PhraseNode(match["text"], match.start("text"), int((match["slop"] or "1")[:9]))


class WildcardPlugin(plugins.WildcardPlugin):
    """`?` is a wildcard only inside a word, and not after an ending that asks: 자?거, but 되나요?환불은."""

    expr = (
        r"(?P<text>\*|(?<=[\w?*])(?<![가-힣][까요니나냐가야지어래데죠고줘해돼은는다게])(?<!\?)\?+(?=[\w*]))"
    )


class FieldsPlugin(plugins.FieldsPlugin):
    """Only a searchable field's name is a prefix, so that 12:30 and 주의: stay text."""

    class FieldnameTagger(plugins.FieldsPlugin.FieldnameTagger):
        def create(self, parser: QueryParser, match: re.Match[str]) -> syntax.SyntaxNode | None:
            name = match["text"]
            return (
                super().create(parser, match)
                if name in parser.schema and parser.schema[name].indexed
                else None
            )

    def __init__(self) -> None:
        super().__init__(r"(?<!\w)(?P<text>\w+):")


class MultifieldPlugin(plugins.MultifieldPlugin):
    """Leaves words and phrases to the parser, which lets each word match in any of the fields."""

    def do_multifield(self, parser: QueryParser, group: syntax.GroupNode) -> syntax.GroupNode:
        for place, node in enumerate(group):
            if isinstance(node, syntax.GroupNode):
                self.do_multifield(parser, node)
            elif not isinstance(node, RunNode | PhraseNode):
                group[place] = super().do_multifield(parser, syntax.OrGroup([node]))[0]
        return group
