"""A django-haystack backend: `"ENGINE": "whoosh_ko.haystack.KoreanEngine"`."""

import re
from contextlib import suppress
from typing import Any

from haystack.backends import BaseEngine
from haystack.backends.whoosh_backend import WhooshHtmlFormatter, WhooshSearchBackend, WhooshSearchQuery
from haystack.constants import DJANGO_CT, DJANGO_ID
from haystack.exceptions import SearchBackendError
from haystack.inputs import Clean
from haystack.utils import get_model_ct
from whoosh.analysis import StemFilter
from whoosh.fields import TEXT, Schema
from whoosh.qparser import FuzzyTermPlugin
from whoosh.query import And, NullQuery

from .analysis.chain import KoreanChain
from .analysis.components import KoreanAnalyzer
from .indexing.field import KoreanText
from .search.highlighting import KoreanHighlighter
from .search.parser import KoreanParser
from .search.restrictions import HIDDEN, Restrictions
from .searchbox.answers import KoreanSearch
from .support.errors import InputError

_STRUCTURE = re.compile(rf"{HIDDEN}+|[()]|\b(?:AND|OR)\b")
_SYNTAX = re.compile(rf"{_STRUCTURE.pattern}|[*']|[~^][\d./]*")


class KoreanBackend(WhooshSearchBackend):
    """Takes the connection options USER_DICTIONARY and MODEL beside Haystack's own."""

    index: Any

    def __init__(self, connection_alias: str, **connection_options: Any) -> None:
        super().__init__(connection_alias, **connection_options)
        self._analysis = {name: connection_options.get(name.upper()) for name in ("user_dictionary", "model")}
        self._is_stale = False

    def build_schema(self, fields: dict[str, Any]) -> tuple[str, Schema]:
        content_name, stock = super().build_schema(fields)
        # Haystack's own backend stems English. The stemmer's cache is not safe between threads.
        default = KoreanAnalyzer(**self._analysis) | StemFilter(cachesize=None)
        ours = {
            field.index_fieldname: KoreanText(
                field.analyzer or default, stored=True, field_boost=field.boost, sortable=True
            )
            for field in fields.values()
            if type(stock[field.index_fieldname]) is TEXT and not hasattr(field, "facet_for")
            if field.analyzer is None or KoreanChain.of(field.analyzer)
        }
        kept = {name: field for name, field in stock.items() if not name.startswith("spell_")}
        return content_name, Schema(**kept | ours)

    def setup(self) -> None:
        super().setup()
        self.parser = KoreanParser(self.content_field_name, self.schema)
        self.parser.add_plugin(FuzzyTermPlugin)
        # Haystack opens an index with today's schema, which would hide that it was built with another.
        built = self.storage.open_index()
        old = built.schema
        names = self.schema.names() if built.doc_count() else []
        chains = [(_analysis(self.schema[name]), _analysis(old[name])) for name in names if name in old]
        self._is_stale = any(ours and ours != theirs for ours, theirs in chains)
        if self._is_stale:
            self.index = built
        is_outdated = any(theirs and theirs.is_outdated for _, theirs in chains)
        for ours, _ in chains:
            if ours:
                ours.set_outdated(is_outdated)

    def update(self, index: Any, iterable: Any, commit: bool = True) -> None:
        self._check()
        super().update(index, iterable, commit)

    def search(self, query_string: str, **options: Any) -> dict[str, Any]:
        self._check()
        # Whoosh would go through every term to find every document.
        found = super().search("*:*" if query_string == "*" else query_string, **options)
        if self.include_spelling:
            found["spelling_suggestion"] = self._suggestion(str(query_string), options)
        return found

    def more_like_this(self, model_instance: Any, *arguments: Any, **options: Any) -> dict[str, Any]:
        self._check()
        return super().more_like_this(model_instance, *arguments, **options)

    def create_spelling_suggestion(self, query_string: str) -> None:
        """Haystack calls this without the query's filters, so `search` makes the suggestion."""

    def _suggestion(self, query_string: str, options: dict[str, Any]) -> str | None:
        """The words that were typed, corrected to words of the records that the filters leave."""
        plain_text = Restrictions([self.content_field_name], self.schema).plain_text(query_string)
        typed = options.get("spelling_query") or " ".join(_SYNTAX.sub(" ", plain_text).split())
        # What is left of the query without those words are its filters.
        restriction = " ".join(query_string[slice(*part.span())] for part in _STRUCTURE.finditer(plain_text))
        models = map(get_model_ct, options["models"]) if options.get("models") else self.build_models_list()
        narrowing = [restriction, " OR ".join(f"{DJANGO_CT}:{model}" for model in models)]
        filters = map(self.parser.parse, [*narrowing, *map(str, options.get("narrow_queries") or ())])
        allowed = And([query for query in filters if query is not NullQuery])
        with self.index.searcher() as searcher, suppress(InputError):
            box = KoreanSearch(searcher, self.content_field_name)
            return next(iter(box.suggest(str(typed), 1, filter=allowed)), None)
        return None

    def _process_results(self, raw_page: Any, highlight: bool = False, **options: Any) -> dict[str, Any]:
        processed = super()._process_results(raw_page, **options)
        if highlight:
            name, highlighter = self.content_field_name, KoreanHighlighter(formatter=WhooshHtmlFormatter("em"))
            hits = {(hit[DJANGO_CT], hit[DJANGO_ID]): hit for hit in raw_page}
            for result in processed["results"]:
                hit = hits[f"{result.app_label}.{result.model_name}", result.pk]
                result.highlighted = {name: [highlighter.highlight_hit(hit, name, hit.get(name, ""))]}
        return processed

    def _check(self) -> None:
        if not self.setup_complete or self._is_stale:
            self.setup()
        if self._is_stale:
            raise SearchBackendError(
                "this index was built with another backend, learned model or user dictionary; "
                "run `manage.py rebuild_index`"
            )


def _analysis(field: Any) -> KoreanChain | None:
    return KoreanChain.of(field.analyzer) if isinstance(field, KoreanText) else None


class KoreanSearchQuery(WhooshSearchQuery):
    def build_query_fragment(self, field: str, filter_type: str, value: Any) -> str:
        fragment: str = super().build_query_fragment(field, filter_type, value)
        # Haystack puts AND between the words, which would keep them from being analysed together.
        return (
            fragment.replace(" AND ", " ") if filter_type == "content" and isinstance(value, str | Clean) else fragment
        )


class KoreanEngine(BaseEngine):
    backend = KoreanBackend
    query = KoreanSearchQuery
