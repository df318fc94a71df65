"""Keeps a folder of files indexed, and describes what is found in it."""

from .document_parts import DocumentPart, MarkedParagraph, document_part
from .folder import latest_commit, open_searcher
from .hits import ListedHit, list_hits
from .schema import BODY, as_document
from .settings import IndexOptions, make_field
from .status import SourceStatus, Status, read_status
from .temporary import searcher_over
from .updating import UpdateReport, update_index

__all__ = [
    "BODY",
    "DocumentPart",
    "IndexOptions",
    "ListedHit",
    "MarkedParagraph",
    "SourceStatus",
    "Status",
    "UpdateReport",
    "as_document",
    "document_part",
    "latest_commit",
    "list_hits",
    "make_field",
    "open_searcher",
    "read_status",
    "searcher_over",
    "update_index",
]
