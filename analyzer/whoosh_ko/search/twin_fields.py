"""Whoosh's own parser on its own fields, with Korean words sent to a Korean twin of each field.

A framework that writes queries for Whoosh then gets Whoosh's answers, except where the text is Korean.
"""

import re
from collections.abc import Mapping
from typing import Any

from whoosh.fields import Schema
from whoosh.qparser import FuzzyTermPlugin, QueryParser, plugins, syntax
from whoosh.query import And, DisjunctionMax, Every, FuzzyTerm, Not, NullQuery, Prefix, Query, Term, Wildcard

from ..korean.text import hangul
from .parser import KoreanParser
from .queries import KoreanQuery
from .word_runs import Filters, RunNode, RunsPlugin

# Hangul and Hanja, composed or not.
KOREAN = re.compile(f"[{hangul.RANGE}ㄱ-ㅣ\u1100-\u11ff\u4e00-\u9fff\uf900-\ufaff]")


class _InField(KoreanQuery):
    """Whoosh simplifies a query by the fields of its parts, so until then this stands for a term of the plain field."""

    def __init__(self, query: Query, fieldname: str, boost: float) -> None:
        super().__init__(query, boost)
        self._fieldname = fieldname

    def field(self) -> str:
        return self._fieldname


class _TwinPlugin(RunsPlugin):
    def filters(self, parser: QueryParser) -> Filters:
        return [(self._join, 105), (self._mark_phrases, 106)]

    def _mark_phrases(self, parser: QueryParser, group: syntax.GroupNode) -> syntax.GroupNode:
        for place, node in enumerate(group):
            if isinstance(node, syntax.GroupNode):
                self._mark_phrases(parser, node)
            elif type(node) is plugins.PhrasePlugin.PhraseNode:
                group[place] = _PhraseNode(node.text, node.textstartchar, node.slop)
                vars(group[place]).update(vars(node))
        return group


class _PhraseNode(plugins.PhrasePlugin.PhraseNode):
    def query(self, parser: Any) -> Query | None:
        """With a field's name it asks for an exact value, unless Whoosh would drop one of its words."""
        name = self.fieldname or parser.fieldname
        if not parser.is_korean(name) or not (self.fieldname or KOREAN.search(self.text)):
            return super().query(parser)
        if self.fieldname and all(parser.keeps(name, word) for word in self.text.split() if KOREAN.search(word)):
            exact = super().query(parser).normalize()
            return exact if exact is NullQuery else _InField(exact, name, 1.0)
        return _InField(parser.korean[name].parse(f'"{self.text}"~{self.slop}'), name, self.boost)


class TwinParser(QueryParser):
    """`twins` has the name of each field's twin, which holds only the values with Korean in them."""

    def __init__(self, fieldname: str, schema: Schema, twins: Mapping[str, str]) -> None:
        super().__init__(fieldname, schema)
        self.add_plugins([FuzzyTermPlugin(), _TwinPlugin()])
        self._twins = twins
        self.korean = {name: KoreanParser(twin, schema) for name, twin in twins.items()}

    def parse(self, text: str, normalize: bool = True, debug: bool = False) -> Query:
        return KoreanQuery(self._widened(super().parse(text, normalize, debug)))

    def is_korean(self, fieldname: str | None) -> bool:
        return (fieldname or self.fieldname) in self._twins

    def keeps(self, name: str, word: str) -> bool:
        return any(True for _ in self.schema[name].process_text(word, mode="query"))

    def run_query(self, node: RunNode) -> Query | None:
        name, words = node.fieldname or self.fieldname, list(node.typed_words())
        if self.is_korean(name) and KOREAN.search(node.text):
            # An English stop word is dropped, as Whoosh drops it. A lone letter may be the C of 비타민 C.
            kept = [
                word.text
                for word in words
                if len(word.text) < 2 or not word.text.isalpha() or self.keeps(name, word.text)
            ]
            return _InField(self.korean[name].parse_text(" ".join(kept)), name, node.boost)
        for word in words:
            word.fieldname, word.boost = name, node.boost
        parts = [part for word in words if (part := word.query(self)) is not None]
        return And(parts) if parts else None

    def _widened(self, query: Query) -> Query:
        """A Latin word also matches where a particle is glued to it, and a pattern matches the analysed words."""
        if isinstance(query, _InField):
            return KoreanQuery(query.query, query.boost)
        if not query.is_leaf():
            return Not(self._widened(query.query), query.boost) if type(query) is Not else query.apply(self._widened)
        twin = self._twins.get(query.field())
        is_korean_pattern = type(query) in (Prefix, Wildcard) and KOREAN.search(query.text)
        if twin in (None, query.field()):
            return query
        if type(query) in (Term, Every, FuzzyTerm) or (is_korean_pattern and query.fieldname == self.fieldname):
            in_twin = query.copy()
            in_twin.fieldname = twin
            return DisjunctionMax([query, in_twin])
        return query
