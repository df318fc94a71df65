"""Creates, opens and fills the index folders that the commands work on."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from whoosh import index
from whoosh.fields import ID, STORED, TEXT, FieldType, Schema

from whoosh_ko import KoreanAnalyzer

from .errors import InputError
from .sources import Document

BODY = "body"


def make_schema(body: FieldType | None = None) -> Schema:
    """Title and text are searched as one field, and stored apart."""
    body = TEXT(analyzer=KoreanAnalyzer()) if body is None else body
    return Schema(id=ID(stored=True, unique=True), title=STORED, text=STORED, body=body)


def open_index(folder: Path) -> index.Index:
    if not folder.is_dir() or not index.exists_in(str(folder)):
        raise InputError(f"{folder}: no index here; build one with `whoosh-ko index`")
    opened = index.open_dir(str(folder))
    if opened.schema.names() != make_schema().names():
        raise InputError(f"{folder}: this Whoosh index was not built by `whoosh-ko index`")
    return opened


@contextmanager
def index_to_fill(folder: Path) -> Iterator[index.Index]:
    """Opens the index, or creates one in a new or empty folder and takes it back if filling it fails."""
    existed = folder.exists()
    if existed and not (folder.is_dir() and not any(folder.iterdir())):
        if not folder.is_dir() or not index.exists_in(str(folder)):
            raise InputError(f"{folder}: exists and is not an index; name a new or empty folder")
        yield open_index(folder)
        return
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield index.create_in(str(folder), make_schema())
    except index.LockError:
        raise
    except BaseException:
        shutil.rmtree(folder)
        if existed:
            folder.mkdir()
        raise


def add_documents(target: index.Index, documents: Iterable[Document]) -> int:
    """Replaces documents that have the same id. Commits all of them or none."""
    origins: dict[str, str] = {}
    with target.writer() as writer, target.searcher() as searcher:
        for document in documents:
            if document.id in origins:
                raise InputError(
                    f"{document.origin}: the id {document.id!r} is also used in {origins[document.id]}"
                )
            origins[document.id] = document.origin
            writer.delete_by_term("id", document.id, searcher)
            body = f"{document.title}\n\n{document.text}"
            writer.add_document(id=document.id, title=document.title, text=document.text, body=body)
    return len(origins)
