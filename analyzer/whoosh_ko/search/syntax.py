"""Parser plugins that keep ordinary Korean sentences from being read as query syntax."""

import re
from collections.abc import Callable, Iterator
from itertools import dropwhile, groupby, takewhile
from typing import Any

from whoosh.qparser import QueryParser, plugins, syntax
from whoosh.qparser.taggers import RegexTagger
from whoosh.query import Query

from ..korean.text.hangul import SYLLABLE

Filters = list[tuple[Callable[[QueryParser, syntax.GroupNode], syntax.GroupNode], int]]
_LAST_SYLLABLES_OF_QUESTIONS = "까요니나냐가야지어래데죠고줘해돼은는다게"
_PATTERNS = plugins.WildcardPlugin.WildcardNode, plugins.FuzzyTermPlugin.FuzzinessNode

# A question mark at the very end is never a wildcard.
_SYNTAX = re.compile(r"""[:^*'"()\[\]{}]|\?(?!\s*$)|AND|OR|NOT|REQUIRE""")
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
        acting = syntax.Operator, syntax.FieldnameNode, plugins.BoostPlugin.BoostNode
        # A bracket would become part of a wildcard's text.
        if not any(isinstance(node, acting + _PATTERNS) for node in group):
            for place, node in enumerate(group):
                if type(node) in brackets:
                    group[place] = syntax.WordNode(brackets[type(node)]).set_range(node.startchar, node.endchar)
        return group

    def _join(self, parser: QueryParser, group: syntax.GroupNode) -> syntax.GroupNode:
        nodes = [self._join(parser, node) if isinstance(node, syntax.GroupNode) else node for node in group]
        bound = _bound_words(nodes)
        joined = group.empty_copy()
        start = 0
        while start < len(nodes):
            first, end = nodes[start], start + 1
            if _is_word(first):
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
    for place, node in enumerate(nodes):
        binds_before = isinstance(node, syntax.InfixOperator | plugins.BoostPlugin.BoostNode)
        before, after = range(place - 1, -1, -1), range(place + 1, len(nodes))
        for side in (before if binds_before else (), after if isinstance(node, syntax.Operator) else ()):
            beyond_space = dropwhile(lambda other: nodes[other].is_ws(), side)
            bound.update(takewhile(lambda other: _is_word(nodes[other]), beyond_space))
    return bound


class PhrasePlugin(plugins.PhrasePlugin):
    class PhraseTagger(RegexTagger):
        def create(self, parser: QueryParser, match: re.Match[str]) -> syntax.SyntaxNode:
            return PhraseNode(match["text"], match.start("text"), int((match["slop"] or "1")[:9]))

    def taggers(self, parser: QueryParser) -> list[tuple[RegexTagger, int]]:
        return [(self.PhraseTagger(self.expr), 0)]


class WildcardPlugin(plugins.WildcardPlugin):
    """`?` is a wildcard only inside a word, and not after an ending that asks: 자?거, but 되나요?환불은.

    `*` between a word and a digit means "times": 100ml*10입.
    """

    expr = (
        rf"(?P<text>(?<!\w)\*|\*(?!\d)|(?<=[\w?*])(?<!{SYLLABLE}[{_LAST_SYLLABLES_OF_QUESTIONS}])(?<!\?)\?+(?=[\w*]))"
    )


class FieldsPlugin(plugins.FieldsPlugin):
    """Only a searchable field's name is a prefix, so that 12:30 and 주의: stay text."""

    class FieldnameTagger(plugins.FieldsPlugin.FieldnameTagger):
        def create(self, parser: QueryParser, match: re.Match[str]) -> syntax.SyntaxNode | None:
            name = match["text"]
            return super().create(parser, match) if name in parser.schema and parser.schema[name].indexed else None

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
