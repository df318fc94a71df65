"""How a document is laid out in the index."""

import hashlib
import os
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from whoosh.fields import ID, STORED, FieldType, Schema
from whoosh.searching import Searcher

from ..analysis.components import KoreanAnalyzer
from ..analysis.concept_filter import ConceptFilter
from ..analysis.concept_model import ConceptModel
from ..indexing.field import KoreanText
from ..readers.document import PARAGRAPH_BREAK, Document
from ..readers.registry import file_title
from ..resources.korean_model import KoreanModel
from ..resources.user_dictionary import UserDictionary

BODY = "body"
# A heading stands in the body this many more times, which is how BM25F weights a field.
_HEADING_COPIES = 2


class _Layout(NamedTuple):
    title_length: int
    text_length: int
    path: str
    headings: tuple[tuple[int, int], ...]
    pages: tuple[tuple[int, int], ...]


def body_field(
    user_dictionary: UserDictionary | None = None,
    model: KoreanModel | None = None,
    concepts: ConceptModel | None = None,
) -> KoreanText:
    analyzer = KoreanAnalyzer(user_dictionary=user_dictionary, model=model)
    return KoreanText(analyzer | ConceptFilter(concepts) if concepts else analyzer, stored=True)


def make_schema(body: FieldType) -> Schema:
    """Ids are the user's and may repeat. Keys do not."""
    return Schema(id=ID(stored=True), key=ID(stored=True), file=ID(stored=True), layout=STORED, body=body)


@lru_cache(maxsize=1)
def file_term(path: str) -> str:
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:16]


def as_fields(document: Document, path: str = "", number: int = 0) -> dict[str, Any]:
    """The body is the title, the text, and then what is searched but not shown. `number` counts within the file."""
    unseen = [document.text[start:end] for start, end in document.headings] * _HEADING_COPIES
    if path and number == 0 and (name := file_title(document.path)) != document.title:
        unseen.append(name)
    # A plain tuple, so that the index names no class of ours for it.
    layout = tuple(_Layout(len(document.title), len(document.text), document.path, document.headings, document.pages))
    file = file_term(path)
    body = PARAGRAPH_BREAK.join([document.title, document.text, *unseen])
    return {"id": document.id, "key": f"{file}-{number}", "file": file, "layout": layout, BODY: body}


def as_document(stored: Mapping[str, Any]) -> Document:
    """The document of a hit, or of a searcher's stored fields, in an index folder."""
    layout, body = _Layout(*stored["layout"]), stored[BODY]
    start = layout.title_length + len(PARAGRAPH_BREAK)
    title, text = body[: layout.title_length], body[start : start + layout.text_length]
    return Document(stored["id"], title, text, layout.path, layout.headings, layout.pages)


def find_document(searcher: Searcher, key: str) -> int | None:
    return next(iter(searcher.document_numbers(key=key)), None)
