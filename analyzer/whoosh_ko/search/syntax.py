"""Our changes to Whoosh's query language, in which an ordinary Korean sentence is never syntax."""

import re
from typing import Any

from whoosh.fields import DATETIME, NUMERIC
from whoosh.qparser import QueryParser, plugins, syntax
from whoosh.qparser.taggers import RegexTagger
from whoosh.query import AndNot, Query

from ..korean.text.hangul import SYLLABLE
from .word_runs import PhraseNode, RunNode

_LAST_SYLLABLES_OF_QUESTIONS = "까요니나냐가야지어래데죠고줘해돼은는다게"
_FIELD_AT_THE_END = re.compile(r"(?<!\w)(\w+):$")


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
            return super().create(parser, match) if _is_field(parser, match["text"]) else None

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


def _is_field(parser: QueryParser, name: str) -> bool:
    """Aliases and pseudo-fields count."""
    if name in parser.schema and parser.schema[name].indexed:
        return True
    return any(name in getattr(plugin, table, ()) for plugin in parser.plugins for table in ("reverse", "xform_map"))


class ExcludedGroup(syntax.NotGroup):
    """What a minus stands before."""


class OperatorsPlugin(plugins.OperatorsPlugin):
    """A minus excludes where it starts a word. Those of -5도, 1 - 2 and -HOT- are text."""

    def __init__(self) -> None:
        minus = r"""(?<![^\s(])-(?=["(]|[^\W\d_])(?!\S*-(?!\w))"""
        super().__init__([(self.OpTagger(minus, ExcludedGroup, syntax.PrefixOperator, memo="minus"), 0)])

    def taggers(self, parser: QueryParser) -> list[tuple[RegexTagger, int]]:
        has_own_minus = any(isinstance(plugin, plugins.PlusMinusPlugin) for plugin in parser.plugins)
        return self.ops[1:] if has_own_minus else self.ops


def with_exclusions_binding(group: syntax.OrGroup) -> syntax.GroupNode:
    """Where any word may match, a minus still holds for every hit."""
    wanted = group.empty_copy()
    wanted.extend(node for node in group if not isinstance(node, ExcludedGroup))
    excluded = [part for node in group if isinstance(node, ExcludedGroup) for part in node]
    return syntax.AndNotGroup([wanted, syntax.OrGroup(excluded)])


class ComparisonNode(syntax.RangeNode):
    start: str | None
    end: str | None

    def query(self, parser: Any) -> Query:
        field = parser.schema[self.fieldname]
        if isinstance(field, NUMERIC):
            self.start, self.end = (bound and bound.replace(",", "") for bound in (self.start, self.end))
        query = super().query(parser)
        # Whoosh takes in the whole of a date's day, month or year, even where a range excludes its end.
        if isinstance(field, DATETIME) and (self.startexcl or self.endexcl):
            return AndNot(query, field.parse_query(self.fieldname, self.start or self.end))
        return query


class ComparisonPlugin(plugins.Plugin):
    """`price:<2000`. Without a field before it, such a sign is text."""

    class ComparisonTagger(RegexTagger):
        def create(self, parser: QueryParser, match: re.Match[str]) -> syntax.SyntaxNode | None:
            field = _FIELD_AT_THE_END.search(match.string, max(match.start() - 100, 0), match.start())
            if not field or not _is_field(parser, field[1]):
                return None
            value, excludes = match["quoted"] or match["value"], "=" not in match["sign"]
            if "<" in match["sign"]:
                return ComparisonNode(None, value, False, excludes)
            return ComparisonNode(value, None, excludes, False)

    def taggers(self, parser: QueryParser) -> list[tuple[RegexTagger, int]]:
        pattern = r"(?<=\w:)(?P<sign>[<>]=?)(?:'(?P<quoted>[^']+)'|(?P<value>[^\s()^<>]+)(?![^\s()^]))"
        return [(self.ComparisonTagger(pattern), -1)]
