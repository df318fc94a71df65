"""Creates, opens and fills the index folders that the commands work on."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from whoosh import index
from whoosh.fields import ID, STORED, FieldType, Schema

from whoosh_ko import InputError, KoreanText, UserDictionary

from .sources import Document, with_unique_ids

BODY = "body"


def make_schema(body: FieldType | None = None) -> Schema:
    """Title and text are searched as one field, and stored apart."""
    body = KoreanText() if body is None else body
    return Schema(id=ID(stored=True, unique=True), title=STORED, text=STORED, body=body)


def open_index(folder: Path) -> index.Index:
    if not folder.is_dir() or not index.exists_in(str(folder)):
        raise InputError(f"{folder}: no index here; build one with `whoosh-ko index`")
    opened = index.open_dir(str(folder))
    if opened.schema.names() != make_schema().names():
        raise InputError(f"{folder}: this Whoosh index was not built by `whoosh-ko index`")
    return opened


@contextmanager
def index_to_fill(folder: Path, user_dictionary: UserDictionary | None = None) -> Iterator[index.Index]:
    """Opens the index, or creates one in a new or empty folder and takes it back if filling it fails."""
    existed = folder.exists()
    if existed and not (folder.is_dir() and not any(folder.iterdir())):
        if not folder.is_dir() or not index.exists_in(str(folder)):
            raise InputError(f"{folder}: exists and is not an index; name a new or empty folder")
        opened = open_index(folder)
        if user_dictionary and user_dictionary != opened.schema[BODY].analyzer[-1].user_dictionary:
            raise InputError(f"{folder}: was built with another user dictionary; name a new folder")
        yield opened
        return
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield index.create_in(str(folder), make_schema(KoreanText(user_dictionary=user_dictionary)))
    except index.LockError:
        raise
    except BaseException:
        shutil.rmtree(folder)
        if existed:
            folder.mkdir()
        raise


def add_documents(target: index.Index, documents: Iterable[Document]) -> int:
    """Replaces documents that have the same id. Commits all of them or none."""
    count = 0
    with target.writer() as writer, target.searcher() as searcher:
        for document in with_unique_ids(documents):
            writer.delete_by_term("id", document.id, searcher)
            body = f"{document.title}\n\n{document.text}"
            writer.add_document(id=document.id, title=document.title, text=document.text, body=body)
            count += 1
    return count
