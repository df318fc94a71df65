"""Creates, opens and fills the index folders that the commands work on."""

import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from whoosh import index
from whoosh.fields import ID, STORED, FieldType, Schema
from whoosh.filedb.filestore import FileStorage

from whoosh_ko import BulkWriter, InputError, KoreanText, UserDictionary

from .sources import Document, with_unique_ids

BODY = "body"
_AFTER_TITLE = "\n\n"


def make_schema(body: FieldType | None = None) -> Schema:
    """The body is the title, a blank line and the text."""
    body = KoreanText(stored=True) if body is None else body
    return Schema(id=ID(stored=True, unique=True), title=STORED, body=body)


def text_of(stored: Mapping[str, str]) -> str:
    return stored[BODY][len(stored["title"] + _AFTER_TITLE) :]


def _has_index(folder: Path) -> bool:
    return any(folder.glob("_MAIN_*.toc"))


def open_index(folder: Path) -> index.Index:
    if not _has_index(folder):
        raise InputError(f"{folder}: no index here; build one with `whoosh-ko index`")
    try:
        # With mmap, Whoosh copies every segment into memory on opening it.
        opened = FileStorage(str(folder), supports_mmap=False).open_index()
        opened.reader().close()
    except PermissionError:
        raise
    except Exception as error:  # Whoosh passes on whatever its decoders raise.
        raise InputError(f"{folder}: this index is damaged ({error!r}); build a new one") from None
    if opened.schema.names() != make_schema().names():
        raise InputError(f"{folder}: this Whoosh index was not built by `whoosh-ko index`")
    return opened


@contextmanager
def index_to_fill(folder: Path, user_dictionary: UserDictionary | None = None) -> Iterator[index.Index]:
    """Opens the index, or creates one in a new or empty folder and takes it back if filling it fails."""
    existed = folder.exists()
    if existed and not (folder.is_dir() and not any(folder.iterdir())):
        if not _has_index(folder):
            raise InputError(f"{folder}: exists and is not an index; name a new or empty folder")
        opened = open_index(folder)
        if user_dictionary and user_dictionary != opened.schema[BODY].analyzer[-1].user_dictionary:
            raise InputError(f"{folder}: was built with another user dictionary; name a new folder")
        yield opened
        return
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield index.create_in(str(folder), make_schema(KoreanText(stored=True, user_dictionary=user_dictionary)))
    except index.LockError:
        raise
    except BaseException:
        shutil.rmtree(folder)
        if existed:
            folder.mkdir()
        raise


def add_documents(target: index.Index, documents: Iterable[Document], **writer_options: Any) -> int:
    """Replaces documents that have the same id. Commits all of them or none."""
    with BulkWriter(target, **writer_options) as writer:
        for document in with_unique_ids(documents):
            body = document.title + _AFTER_TITLE + document.text
            writer.update_document(id=document.id, title=document.title, body=body)
    return int(writer.doc_count())
