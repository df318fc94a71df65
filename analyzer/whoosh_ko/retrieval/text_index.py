"""Texts with ids and metadata, in memory or in a folder, that answer questions."""

import os
import secrets
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from whoosh import index
from whoosh.fields import ID, STORED, Schema
from whoosh.filedb.filestore import FileStorage, RamStorage
from whoosh.qparser import OrGroup
from whoosh.searching import Searcher

from ..analysis.chain import KoreanChain
from ..indexing.bulk_writer import BulkWriter
from ..indexing.field import KoreanText
from ..indexing.rebuild import rebuild
from ..resources.korean_model import ModelSource
from ..resources.user_dictionary import UserDictionarySource
from ..search.hits import Hits, Scope
from ..search.parser import KoreanParser
from ..support.errors import InputError
from .metadata import FACTS, Filter, as_query, metadata_terms, storable

_NAME = "retriever"
_SECONDS_TO_WAIT = 600


class Entry(NamedTuple):
    id: str
    text: str  # which is searched
    metadata: Mapping[str, Any]  # which filters see
    payload: Any  # which comes back


class TextIndex:
    """Any number of threads may share it. A folder keeps its dictionary and model, unless others are given."""

    def __init__(
        self,
        folder: str | os.PathLike[str] | None = None,
        *,
        user_dictionary: UserDictionarySource | None = None,
        model: ModelSource | None = None,
    ) -> None:
        body = KoreanText(stored=True, user_dictionary=user_dictionary, model=model)
        schema = Schema(id=ID(unique=True), body=body, payload=STORED, **{FACTS: ID})
        if folder is None:
            # Whoosh's writers of one name share a temporary folder.
            self._index = RamStorage().create_index(schema, f"{_NAME}{secrets.token_hex(8)}")
        elif index.exists_in(os.fspath(folder), _NAME):
            self._index = FileStorage(os.fspath(folder)).open_index(_NAME)
            old = self._index.schema["body"]
            is_given = user_dictionary is not None or model is not None
            if is_given and KoreanChain(old.analyzer) != KoreanChain(body.analyzer):
                rebuild(self._index, schema, timeout=_SECONDS_TO_WAIT)
        else:
            Path(folder).mkdir(0o700, parents=True, exist_ok=True)
            FileStorage(os.fspath(folder)).create_index(schema, _NAME)
            self._index = FileStorage(os.fspath(folder)).open_index(_NAME)
        self._lock = threading.Lock()
        self._latest: tuple[Searcher, KoreanParser] | None = None
        self._generation = -1

    def __len__(self) -> int:
        return self._opened()[0].doc_count()

    def add(self, entries: Iterable[Entry]) -> None:
        """Each replaces any earlier one with its id."""
        latest = {entry.id: entry for entry in entries}
        with BulkWriter(self._index, timeout=_SECONDS_TO_WAIT) as writer:
            for entry in latest.values():
                facts = {FACTS: list(metadata_terms(entry.metadata))}
                writer.update_document(id=entry.id, body=storable(entry.text), payload=entry.payload, **facts)

    def delete(self, ids: Iterable[str]) -> None:
        if isinstance(ids, str):
            raise TypeError("`ids` is a list of ids, not one id")
        with BulkWriter(self._index, timeout=_SECONDS_TO_WAIT) as writer:
            for one in ids:
                writer.delete_by_term("id", one)

    def search(self, question: str, limit: int, filter: Filter | None = None) -> list[tuple[str, Any, float]]:
        """The text, the payload and the score of the best entries. Any word may match, and nothing is syntax."""
        if limit < 1:
            raise InputError("the number of results must be positive")
        searcher, parser = self._opened()
        query = parser.parse_text(question)
        if query.error:
            raise InputError(str(query.error))
        hits = Hits(Scope(searcher, None if filter is None else as_query(filter)), query)
        return [(hit["body"], hit.get("payload"), hit.score) for hit in hits.best(limit)]

    def close(self) -> None:
        """Releases the folder's files, until the next search."""
        with self._lock:
            if self._latest:
                self._latest[0].close()
            self._latest = None

    def _opened(self) -> tuple[Searcher, KoreanParser]:
        """An earlier searcher may still be answering. Its files close when nothing refers to it any more."""
        with self._lock:
            generation = self._index.latest_generation()
            if self._latest is None or generation != self._generation:
                searcher = self._index.searcher()
                self._latest, self._generation = (
                    (searcher, KoreanParser("body", searcher.schema, group=OrGroup)),
                    generation,
                )
            return self._latest
