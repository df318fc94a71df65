"""Whoosh's query language, with Korean words analysed together."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from whoosh import query as queries
from whoosh.fields import FieldType, Schema
from whoosh.qparser import QueryParser, plugins, syntax
from whoosh.query import NullQuery, Query
from whoosh.query.qcore import error_query

from ..analysis.chain import KoreanChain
from ..indexing.field import KoreanText
from ..korean.grams import FIRST_WORD_TERM
from ..support.errors import InputError
from . import syntax as korean
from .queries import KoreanQuery
from .query_builder import ANY_TERM, EVERY_WORD, QueryBuilder
from .reranking import Field
from .word_runs import PhraseNode, PlainRun, RunNode, RunsPlugin

LONGEST_QUERY = 10_000
DEEPEST_NESTING = 50


class _TooDeep(Exception):
    pass


class _FieldGroups(NamedTuple):
    """The fields of a query, by their Korean analyzer. `others` have none."""

    kinds: list[tuple[str, FieldType, float]]  # kept, so that their ids cannot come to mean others
    chains: list[tuple[KoreanChain, list[Field]]]
    others: list[Field]


class KoreanParser(QueryParser):
    """Parses queries for one field or a list of them. Every word must match, unless `group=OrGroup` is given.

    `fieldboosts` multiplies the scores of each named field. With `variants=False`, 케이크 no longer finds 케익 or cake.
    The other options are those of Whoosh's `QueryParser`.
    """

    def __init__(
        self,
        fieldname: str | Sequence[str],
        schema: Schema,
        *,
        fieldboosts: Mapping[str, float] | None = None,
        variants: bool = True,
        **options: Any,
    ) -> None:
        self.fieldnames = [fieldname] if isinstance(fieldname, str) else list(fieldname)
        self.fieldboosts, self.variants = dict(fieldboosts or {}), variants
        for name in self.fieldnames:
            if name not in schema or not schema[name].indexed:
                raise ValueError(f"the schema has no searchable field {name!r}")
        if not self.fieldnames:
            raise ValueError("KoreanParser needs at least one field")
        super().__init__(self.fieldnames[0], schema, **options)
        self.add_plugins([RunsPlugin(), korean.ComparisonPlugin()])
        if len(self.fieldnames) > 1:
            self.add_plugin(korean.MultifieldPlugin(self.fieldnames, self.fieldboosts))
        self._own_plugins = list(self.plugins) if options.get("plugins") is None else None
        self._groups: dict[object, _FieldGroups] = {}

    def default_set(self) -> list[plugins.Plugin]:
        """Internal: Whoosh's plugins, with ours in the place of four of them."""
        ours = {
            plugins.FieldsPlugin: korean.FieldsPlugin,
            plugins.OperatorsPlugin: korean.OperatorsPlugin,
            plugins.PhrasePlugin: korean.PhrasePlugin,
            plugins.WildcardPlugin: korean.WildcardPlugin,
        }
        return [ours[type(plugin)]() if type(plugin) in ours else plugin for plugin in super().default_set()]

    def parse(self, text: str, normalize: bool = True, debug: bool = False) -> Query:
        """Parses any text, and does not raise on broken syntax, which it reads as words.

        Past a limit it returns a query that matches nothing, with the cause in its `error` attribute.
        """
        if len(text) > LONGEST_QUERY:
            return error_query(f"the query is longer than {LONGEST_QUERY:,} characters")
        text = text.encode(errors="replace").decode()  # Half a surrogate pair cannot be a term.
        try:
            # A plugin that was added or removed may give any text a meaning.
            is_plain = self.plugins == self._own_plugins and not debug and PlainRun.fits(text)
            query = self.build(PlainRun(text) if is_plain else self.process(text, debug=debug))
        except _TooDeep, RecursionError:
            return error_query(f"the query is nested more than {DEEPEST_NESTING} deep")
        except InputError:
            raise
        except Exception:
            # Whoosh's plugins fail on broken syntax with errors of any type. It was probably not meant as syntax.
            return self.parse_text(text)
        return NullQuery if query is None else KoreanQuery(query)

    def parse_text(self, text: str) -> Query:
        """As `parse`, but no character and no word is syntax. Use it for pasted titles and generated queries."""
        if len(text) > LONGEST_QUERY:
            return self.parse(text)
        query = self.run_query(PlainRun(text.encode(errors="replace").decode())) if text.strip() else None
        return NullQuery if query is None else KoreanQuery(query)

    def build(self, node: syntax.SyntaxNode, depth: int = 0) -> Query | None:
        """Internal: builds groups without Whoosh's `normalize`, which turns `*:* NOT a` into `*:*`."""
        if depth > DEEPEST_NESTING:
            raise _TooDeep
        if isinstance(node, syntax.MarkerNode | syntax.Operator):
            return None
        if not isinstance(node, syntax.GroupNode):
            return _leaf(node.query(self))
        if isinstance(node, syntax.OrGroup) and any(isinstance(child, korean.ExcludedGroup) for child in node):
            return self.build(korean.with_exclusions_binding(node), depth)
        parts = [self.build(child, depth + 1) for child in node]
        present = [part for part in parts if part is not None]
        if isinstance(node, syntax.AndNotGroup) and parts[0] is None:
            return queries.Not(present[0]) if present else None
        if not present or (len(present) == 1 and node.boost == 1 and not isinstance(node, syntax.Wrapper)):
            return present[0] if present else None
        group = copy.copy(node)
        group.nodes = list(map(_Built, present))
        return group.query(self)

    def run_query(self, node: RunNode) -> Query | None:
        """Internal: the query for some neighbouring words."""
        builders, others = self._builders(node.fieldname)
        needs_all = node.is_bound or not issubclass(self.group.qclass, queries.Or)
        ways = [
            builder.words(node.text, node.startchar, EVERY_WORD if needs_all else self._under_or())
            for builder in builders
        ]
        if self.termclass is not queries.Term:
            # Such as FuzzyTerm. It finds more than our reading does, in Whoosh's way.
            others = others + [field for builder in builders for field in builder.fields]
        if others or len(builders) > 1:
            # Fields that are analysed differently can share a query only word by word.
            words = [self._word_in_any_field(word, builders, others) for word in node.typed_words()]
            ways.append(_group(queries.And if needs_all else queries.Or, words))
        return _group(queries.DisjunctionMax, ways, node.boost)

    def _under_or(self) -> str:
        """What a document needs of a run's words under `OrGroup`."""
        return ANY_TERM

    def is_korean(self, fieldname: str | None) -> bool:
        """Internal: whether the field, or any default field, has Korean analysis."""
        return (fieldname is None or fieldname in self.schema) and bool(self._builders(fieldname)[0])

    def _word_in_any_field(
        self, word: syntax.WordNode, builders: list[QueryBuilder], others: list[Field]
    ) -> Query | None:
        ways = [builder.words(word.text, word.startchar, EVERY_WORD) for builder in builders]
        return _group(queries.Or, ways + [self._stock(word, field) for field in others])

    def phrase_query(self, node: PhraseNode) -> Query | None:
        """Internal: the query for a phrase."""
        builders, others = self._builders(node.fieldname)
        ways = [builder.phrase(node.text, node.textstartchar, node.slop) for builder in builders]
        for field in others:
            stock = plugins.PhrasePlugin.PhraseNode(node.text, node.textstartchar, node.slop)
            stock = stock if field.has_positions else syntax.WordNode(node.text)
            ways.append(self._stock(stock.set_range(node.startchar, node.endchar), field))
        return _group(queries.Or, ways, node.boost)

    def _stock(self, node: syntax.TextNode, field: Field) -> Query | None:
        node.fieldname, node.boost = field.name, field.boost
        return _leaf(node.query(self))

    def _builders(self, fieldname: str | None) -> tuple[list[QueryBuilder], list[Field]]:
        """A builder for each Korean analyzer among the fields, and the fields that have none."""
        names = [fieldname] if fieldname else self.fieldnames
        kinds = [(name, self.schema[name], 1.0 if fieldname else self.fieldboosts.get(name, 1.0)) for name in names]
        # Whoosh calls fields equal whatever their analyzers are.
        key = tuple((name, id(kind), boost) for name, kind, boost in kinds)
        groups = self._groups.get(key) or self._groups.setdefault(key, _grouped(kinds))
        return [QueryBuilder(chain, fields, self.variants) for chain, fields in groups.chains], groups.others


def _grouped(kinds: list[tuple[str, FieldType, float]]) -> _FieldGroups:
    groups = _FieldGroups(kinds, [], [])
    for name, kind, boost in kinds:
        is_ours, has_positions = isinstance(kind, KoreanText), bool(kind.format and kind.supports("positions"))
        field = Field(name, boost, is_ours, has_positions, kind.concepts if is_ours else None)
        chain = KoreanChain.of(kind.analyzer)
        if not chain:
            groups.others.append(field)
        elif same := [fields for one, fields in groups.chains if one == chain and one.is_outdated == chain.is_outdated]:
            same[0].append(field)
        else:
            groups.chains.append((chain, [field]))
    return groups


class _Built(syntax.SyntaxNode):
    startchar = endchar = None

    def __init__(self, query: Query) -> None:
        self._query = query

    def query(self, parser: QueryParser) -> Query:
        return self._query


def _leaf(query: Query | None) -> Query | None:
    if isinstance(query, queries.TermRange) and not query.start:
        query.start = FIRST_WORD_TERM
    return None if query is None or (query := query.normalize()) is NullQuery else query


def _group(kind: type, parts: list[Query | None], boost: float = 1.0) -> Query | None:
    present = [part for part in parts if part is not None and part is not NullQuery]
    if len(present) > 1:
        return kind(present, boost=boost)
    return KoreanQuery(present[0], boost) if present and boost != 1 else next(iter(present), None)
