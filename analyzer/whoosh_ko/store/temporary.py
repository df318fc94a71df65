"""An index of documents that are at hand, for trying things out and for measuring."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from whoosh import index
from whoosh.fields import FieldType
from whoosh.searching import Searcher

from ..indexing.bulk_writer import BulkWriter
from ..readers.document import Document
from .schema import text_fields, text_schema


@contextmanager
def searcher_over(documents: Iterable[Document], field: FieldType, limitmb: int = 256) -> Iterator[Searcher]:
    """Indexes the documents as an index folder would, with `field` as `BODY`. The index goes when the block ends."""
    with TemporaryDirectory() as folder:
        target = index.create_in(folder, text_schema(field))
        with BulkWriter(target, limitmb=limitmb) as writer:
            for number, document in enumerate(documents):
                writer.add_document(**text_fields(document, "", str(number)))
        with target.searcher() as searcher:
            yield searcher
