"""Builds one segment's file in a folder of its own, with Whoosh's code for all but the postings."""

import secrets
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from whoosh.codec.base import Segment
from whoosh.codec.whoosh3 import W3Codec
from whoosh.filedb.filestore import FileStorage
from whoosh.writing import SegmentWriter

from .posting_blocks import Inverted, write_postings
from .segment_reader import length_bytes
from .term_table import TermTable

# A field, a term, a document, a weight and an encoded value.
Posting = tuple[str, bytes, int, float, bytes]


def file_name(segment: Segment) -> str:
    return segment.make_filename(segment.COMPOUND_EXT)


class NewSegment(SegmentWriter):
    """Only `add_document` is inherited. It stores values, vectors and columns, and hands postings to `add_posting`."""

    def __init__(self, folder: Path, index_name: str, fields: Any, add_posting: Callable[[Posting], None]) -> None:
        self.storage = FileStorage(str(folder))
        self.codec = W3Codec()
        self.newsegment = self.codec.new_segment(self.storage, index_name)
        # Whoosh draws the name from `random`, which repeats in a program that seeds it.
        self.newsegment.segid = secrets.token_hex(8)
        self.perdocwriter = self.codec.per_document_writer(self.storage, self.newsegment)
        self.pool = SimpleNamespace(add=add_posting)
        self.schema, self.docnum, self.is_closed = fields, 0, False

    def finish(self, postings: Mapping[str, Iterable[Inverted]]) -> Segment:
        self.perdocwriter.close()
        segment = self.get_segment()
        documents = self.per_document_reader()
        with (
            segment.create_file(self.storage, W3Codec.TERMS_EXT) as terms_file,
            segment.create_file(self.storage, W3Codec.POSTS_EXT) as postings_file,
        ):
            table = TermTable(terms_file)
            for field in sorted(postings):
                lengths: np.ndarray = length_bytes(documents, field)
                value_size = self.schema[field].format.fixed_value_size()
                for chunk in postings[field]:
                    table.add(field, chunk.terms, write_postings(postings_file, chunk, lengths, value_size))
            table.finish()
        documents.close()
        segment.create_compound_file(self.storage)
        return segment

    def abandon(self) -> None:
        self.perdocwriter._cols._temp.file.close()
