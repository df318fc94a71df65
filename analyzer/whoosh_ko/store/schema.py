"""How a document is laid out in the index."""

import hashlib
import os
import re
import time
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from whoosh.fields import ID, KEYWORD, STORED, FieldType, Schema
from whoosh.searching import Searcher

from ..analysis.components import KoreanAnalyzer
from ..analysis.concept_filter import ConceptFilter
from ..analysis.concept_model import ConceptModel
from ..indexing.field import KoreanText
from ..readers.document import PARAGRAPH_BREAK, Document, Row
from ..readers.exclusion import comparable
from ..readers.formats import suffix_of
from ..readers.registry import file_name, file_title, whole_id
from ..resources.korean_model import KoreanModel
from ..resources.user_dictionary import UserDictionary

BODY = "body"
# The title and a whole file's name. They are in the body too, so this field only ranks.
TITLE = "title"
# These narrow, count and sort the hits.
TYPE, FOLDER, PATH, NAME, DATE, YEAR = "type", "folder", "path", "name", "date", "year"
# The file of a row, by which rows are grouped.
TABLE = "table"
# A heading stands in the body this many more times, which is how BM25F weights a field.
_HEADING_COPIES = 2
_LAST_TIME = 32_000_000_000
Stored = dict[str, Any]


class _Layout(NamedTuple):
    """Format 1 has only the first five."""

    title_length: int
    text_length: int
    path: str
    headings: tuple[tuple[int, int], ...]
    pages: tuple[tuple[int, int], ...]
    context_length: int = 0
    modified: float | None = None
    folder: str = ""
    member: str = ""
    is_unread: bool = False
    tables: tuple[tuple[int, int], ...] = ()
    merged_cells: tuple[tuple[int, int, int], ...] = ()
    row: tuple[Any, ...] = ()


def body_field(
    user_dictionary: UserDictionary | None = None,
    model: KoreanModel | None = None,
    concepts: ConceptModel | None = None,
) -> KoreanText:
    analyzer = KoreanAnalyzer(user_dictionary=user_dictionary, model=model)
    return KoreanText(analyzer | ConceptFilter(concepts) if concepts else analyzer, stored=True)


def text_schema(body: FieldType) -> Schema:
    """Ids are the user's and may repeat. Keys do not."""
    return Schema(id=ID(stored=True), key=ID(stored=True), file=ID(stored=True), layout=STORED, body=body)


def folder_schema(
    user_dictionary: UserDictionary | None = None,
    model: KoreanModel | None = None,
    concepts: ConceptModel | None = None,
) -> Schema:
    schema = text_schema(body_field(user_dictionary, model, concepts))
    schema.add(TITLE, KoreanText(user_dictionary=user_dictionary, model=model))
    schema.add(TYPE, KEYWORD(lowercase=True, scorable=False))
    for name in (FOLDER, PATH, NAME, DATE, YEAR, TABLE):
        schema.add(name, ID())
    return schema


def describes_files(schema: Schema) -> bool:
    """An index folder of format 1 has only the fields of `text_schema`."""
    return TABLE in schema


@lru_cache(maxsize=1)
def file_term(path: str) -> str:
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:16]


class Keys:
    """Names one file's documents by their content, so that a link never comes to mean another row."""

    def __init__(self, file: str) -> None:
        self.file = file
        self._uses = Counter[bytes]()

    def next(self, document: Document) -> str:
        if document.id == document.path:
            content: object = None
        elif document.id == whole_id(document.path, document.member):
            content = document.member
        elif document.row:
            content = document.member, document.row.sheet, document.row.cells
        else:
            content = document.member, document.context, document.title, document.text
        digest = hashlib.blake2b(repr(content).encode(), digest_size=6).digest() if content else b""
        self._uses[digest] += 1
        return "-".join(filter(None, [self.file, digest.hex(), str(self._uses[digest] - 1)]))


def text_fields(document: Document, file: str, key: str) -> Stored:
    """The body is the title, the text, and then what is searched but not shown."""
    title, text, context = document.title, document.text, document.context
    names = [*document.folder.split("/"), file_name(document.path), *document.member.split("/")] if file else []
    headings = [text[start:end] for start, end in document.headings] * _HEADING_COPIES
    layout = _Layout(
        len(title),
        len(text),
        document.path,
        document.headings,
        document.pages,
        len(context),
        document.modified,
        document.folder,
        document.member,
        document.is_unread,
        document.tables,
        document.merged_cells,
        tuple(document.row or ()),
    )
    body = PARAGRAPH_BREAK.join([title, text, context, "\t".join(names), *headings])
    # A plain tuple, so that the index names no class of ours for it.
    return {"id": document.id, "key": key, "file": file, "layout": tuple(layout), BODY: body}


def folder_fields(document: Document, file: str, key: str) -> Stored:
    whole = whole_id(document.path, document.member)
    name = file_title(whole) if document.id == whole else ""
    return {
        **text_fields(document, file, key),
        **_file_fields(document.path, document.member, document.folder, document.modified),
        TITLE: "\t".join(dict.fromkeys(filter(None, [document.title, name]))) or None,
        TABLE: file if document.row else None,
    }


@lru_cache(maxsize=1)
def _file_fields(path: str, member: str, folder: str, modified: float | None) -> Stored:
    date = local_time(modified)
    return {
        TYPE: " ".join(dict.fromkeys(filter(None, map(type_of, [path, member])))) or None,
        FOLDER: folder or None,
        PATH: comparable(path),
        NAME: name_order(file_name(member or path)),
        DATE: date,
        YEAR: date and date[:4],
    }


def type_of(name: str) -> str:
    return suffix_of(name)[1:]


def name_order(name: str) -> str:
    """Sorts 2 before 10, as file managers do."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), comparable(name))


def local_time(modified: float | None) -> str | None:
    """As in 2026-03-05T14:00:00. Some archives and disks have times that no system can convert."""
    if modified is None or not 0 <= modified < _LAST_TIME:
        return None
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.localtime(modified))


def as_document(stored: Mapping[str, Any]) -> Document:
    """The document of a hit, or of a searcher's stored fields, in an index folder."""
    layout, body = _Layout(*stored["layout"]), stored[BODY]
    text_start = layout.title_length + len(PARAGRAPH_BREAK)
    context_start = text_start + layout.text_length + len(PARAGRAPH_BREAK)
    return Document(
        id=stored["id"],
        title=body[: layout.title_length],
        text=body[text_start : text_start + layout.text_length],
        path=layout.path,
        headings=layout.headings,
        pages=layout.pages,
        tables=layout.tables,
        merged_cells=layout.merged_cells,
        row=Row(*layout.row) if layout.row else None,
        context=body[context_start : context_start + layout.context_length],
        member=layout.member,
        modified=layout.modified,
        folder=layout.folder,
        is_unread=layout.is_unread,
    )


def find_document(searcher: Searcher, key: str) -> int | None:
    return next(iter(searcher.document_numbers(key=key)), None)
