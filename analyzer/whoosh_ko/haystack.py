"""A django-haystack backend: `"ENGINE": "whoosh_ko.haystack.KoreanEngine"`.

Haystack's own fields stay as they are. Each text field gets a twin, in which its Korean values are indexed again.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from math import inf
from typing import Any

from django.conf import settings
from haystack.backends import BaseEngine
from haystack.backends.whoosh_backend import WhooshHtmlFormatter, WhooshSearchBackend, WhooshSearchQuery
from haystack.constants import DJANGO_CT, DJANGO_ID, ID
from haystack.exceptions import SearchBackendError, SkipDocument
from haystack.inputs import Clean
from haystack.utils import get_identifier, get_model_ct
from whoosh.analysis import StemFilter
from whoosh.fields import TEXT, Schema
from whoosh.query import And, AndNot, Every, Or, Query, Require, Term

from .analysis.chain import KoreanChain
from .analysis.components import KoreanAnalyzer
from .indexing.bulk_writer import BulkWriter
from .indexing.field import KoreanText
from .search.highlighting import KoreanHighlighter
from .search.queries import KoreanQuery
from .search.restrictions import HIDDEN, Restrictions
from .search.twin_fields import KOREAN, TwinParser
from .searchbox.answers import KoreanSearch
from .support.errors import InputError

_STRUCTURE = re.compile(rf"{HIDDEN}+|[()]|\b(?:AND|OR)\b")
_SYNTAX = re.compile(rf"{_STRUCTURE.pattern}|[*']|[~^][\d./]*")
# No field of a SearchIndex can have it, because Haystack reads two underscores as the start of a lookup.
_TWIN = "__ko"


class _Parsed(str):
    """Haystack's `search` takes text, and hands it to the parser unchanged."""

    query: Query


class _Parser(TwinParser):
    def parse(self, text: str, normalize: bool = True, debug: bool = False) -> Query:
        return text.query if isinstance(text, _Parsed) else super().parse(text, normalize, debug)


class KoreanBackend(WhooshSearchBackend):
    """Takes the connection options USER_DICTIONARY and MODEL beside Haystack's own."""

    index: Any
    schema: Schema

    def __init__(self, connection_alias: str, **connection_options: Any) -> None:
        super().__init__(connection_alias, **connection_options)
        self._analysis = {name: connection_options.get(name.upper()) for name in ("user_dictionary", "model")}
        self._is_stale = False
        self._twins: dict[str, str] = {}

    def build_schema(self, fields: dict[str, Any]) -> tuple[str, Schema]:
        content_name, schema = super().build_schema(fields)
        # Haystack's own backend stems English. The stemmer's cache is not safe between threads.
        default = KoreanAnalyzer(**self._analysis) | StemFilter(cachesize=None)
        for field in fields.values():
            is_text = type(schema[field.index_fieldname]) is TEXT and not hasattr(field, "facet_for")
            if is_text and (field.analyzer is None or KoreanChain.of(field.analyzer)):
                schema.add(
                    field.index_fieldname + _TWIN, KoreanText(field.analyzer or default, field_boost=field.boost)
                )
        return content_name, schema

    def setup(self) -> None:
        super().setup()
        # Haystack opens an index with today's schema, which would hide that it was built with another.
        built = self.storage.open_index()
        old = built.schema if built.doc_count() else Schema()
        self._twins = {name.removesuffix(_TWIN): name for name in self.schema.names() if name.endswith(_TWIN)}
        chains = []
        for name, twin in self._twins.items():
            ours = KoreanChain(self.schema[twin].analyzer)
            if name in old and isinstance(old[name], KoreanText):
                self._use_as_its_own_twin(name)
            if name in old:
                chains.append(
                    (ours, KoreanChain.of(old[self._twins[name]].analyzer) if self._twins[name] in old else None)
                )
        self._is_stale = any(ours != theirs for ours, theirs in chains)
        if self._is_stale:
            self.index = built
        is_outdated = any(theirs and theirs.is_outdated for _, theirs in chains)
        for ours, _ in chains:
            ours.set_outdated(is_outdated)
        self.parser = _Parser(self.content_field_name, self.schema, self._twins)

    def _use_as_its_own_twin(self, name: str) -> None:
        """In an index of release 0.1.0, the field itself is the Korean one."""
        twin = self.schema[self._twins[name]]
        for replaced in {name, self._twins[name], self.schema[name].spelling_fieldname(name)}:
            if replaced in self.schema:
                self.schema.remove(replaced)
        self.schema.add(
            name, KoreanText(twin.analyzer, stored=True, field_boost=twin.format.field_boost, sortable=True)
        )
        self._twins[name] = name

    def update(self, index: Any, iterable: Iterable[Any], commit: bool = True) -> None:
        self._check()
        documents = []
        for record in iterable:
            try:
                documents.append(self._document(index.full_prepare(record)))
            except SkipDocument:
                self.log.debug("Indexing for object `%s` skipped", record)
        self._write(documents)

    def _document(self, prepared: dict[str, Any]) -> dict[str, Any]:
        values = {name: self._from_python(value) for name, value in prepared.items() if name != "boost"}
        korean = (name for name in self._twins if isinstance(values.get(name), str) and KOREAN.search(values[name]))
        return values | {self._twins[name]: values[name] for name in korean}

    def _write(self, documents: list[dict[str, Any]]) -> None:
        try:
            if documents:
                with self._writer() as writer:
                    for document in documents:
                        writer.update_document(**document)
        except Exception:
            if not self.silently_fail:
                raise
            if len(documents) == 1:
                self.log.exception("Failed to index '%s'", documents[0].get(ID))
            else:
                # One bad record cancels a whole commit, and must not cost the others their place.
                self._write(documents[: len(documents) // 2])
                self._write(documents[len(documents) // 2 :])

    def remove(self, obj_or_string: Any, commit: bool = True) -> None:
        self._delete(ID, [get_identifier(obj_or_string)])

    def clear(self, models: Any = None, commit: bool = True) -> None:
        if models is None:
            super().clear(models, commit)
        else:
            self._delete(DJANGO_CT, list(map(get_model_ct, models)))

    def _delete(self, name: str, values: list[str]) -> None:
        if not self.setup_complete:
            self.setup()
        try:
            with self._writer() as writer:
                for value in values:
                    writer.delete_by_term(name, value)
        except Exception:
            if not self.silently_fail:
                raise
            self.log.exception("Failed to remove '%s' from the index", ", ".join(values))

    def optimize(self) -> None:
        self._check()
        self._writer().commit(optimize=True)

    def _writer(self) -> BulkWriter:
        """Like Haystack's own, it waits for as long as another process writes."""
        return BulkWriter(self.index, timeout=inf, delay=0.02)

    def search(self, query_string: str, **options: Any) -> dict[str, Any]:
        self._check()
        found = self._search(str(query_string), self.parser.parse(str(query_string)), **options)
        if self.include_spelling:
            found["spelling_suggestion"] = self._suggestion(str(query_string), options)
        return found

    def _search(self, text: str, query: Query, **options: Any) -> dict[str, Any]:
        """Haystack would narrow a search by listing every document that is allowed."""
        parsed = _Parsed(text)
        parsed.query = KoreanQuery(Require(query, self._allowed(options)))
        unnarrowed = {"models": None, "narrow_queries": None, "limit_to_registered_models": False}
        return super().search(parsed, **options | unnarrowed)

    def _allowed(self, options: dict[str, Any]) -> Query:
        is_limited = options.get("limit_to_registered_models")
        if is_limited is None:
            is_limited = getattr(settings, "HAYSTACK_LIMIT_TO_REGISTERED_MODELS", True)
        models = list(map(get_model_ct, options.get("models") or ())) or (
            self.build_models_list() if is_limited else []
        )
        parts = [self.parser.parse(str(text)) for text in options.get("narrow_queries") or ()]
        return And([*parts, Or([Term(DJANGO_CT, model) for model in models]) if models else Every()])

    def more_like_this(
        self, model_instance: Any, additional_query_string: Any = None, **options: Any
    ) -> dict[str, Any]:
        self._check()
        identifier, twin = get_identifier(model_instance), self._twins.get(self.content_field_name)
        with self.index.searcher() as searcher:
            text = (searcher.document(**{ID: identifier}) or {}).get(self.content_field_name, "")
            if not (twin and KOREAN.search(text)):
                return super().more_like_this(model_instance, additional_query_string, **options)
            terms = searcher.key_terms_from_text(twin, text, normalize=True)
        if additional_query_string not in (None, "", "*"):
            options["narrow_queries"] = [additional_query_string]
        query = AndNot(Or([Term(twin, term, weight) for term, weight in terms]), Term(ID, identifier))
        return self._search(identifier, query, **options)

    def create_spelling_suggestion(self, query_string: str) -> None:
        """Haystack calls this without the query's filters, so `search` makes the suggestion."""

    def _suggestion(self, query_string: str, options: dict[str, Any]) -> str | None:
        """The words that were typed, corrected to words of the records that the filters leave."""
        name: str = self.content_field_name
        plain_text = Restrictions([name], self.schema).plain_text(query_string)
        typed = str(options.get("spelling_query") or " ".join(_SYNTAX.sub(" ", plain_text).split()))
        # What is left of the query without those words are its filters.
        restriction = " ".join(query_string[slice(*part.span())] for part in _STRUCTURE.finditer(plain_text))
        allowed = self._allowed(options)
        if HIDDEN in plain_text:
            allowed = And([allowed, self.parser.parse(restriction)])
        twin = self._twins.get(name, name)
        with self.index.searcher() as searcher, suppress(InputError):
            box = KoreanSearch(searcher, [twin] if KOREAN.search(typed) else list(dict.fromkeys([name, twin])))
            return next(iter(box.suggest(typed, 1, filter=allowed)), None)
        return None

    def _process_results(self, raw_page: Any, highlight: bool = False, **options: Any) -> dict[str, Any]:
        processed = super()._process_results(raw_page, highlight, **options)
        name = self.content_field_name
        if highlight and name in self._twins:
            highlighter = KoreanHighlighter(formatter=WhooshHtmlFormatter("em"))
            hits = {(hit[DJANGO_CT], hit[DJANGO_ID]): hit for hit in raw_page}
            for result in processed["results"]:
                hit = hits[f"{result.app_label}.{result.model_name}", result.pk]
                if KOREAN.search(text := hit.get(name, "")):
                    result.highlighted = {name: [highlighter.highlight_hit(hit, self._twins[name], text)]}
        return processed

    def _check(self) -> None:
        if not self.setup_complete or self._is_stale:
            self.setup()
        if self._is_stale:
            raise SearchBackendError(
                "this index was built with another backend, learned model or user dictionary; "
                "run `manage.py rebuild_index`"
            )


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
