"""Keeps a folder of files indexed, and describes what is found in it."""

from .document_parts import DocumentPart, MarkedParagraph, TableCell, document_part
from .folder import latest_commit, open_searcher
from .folder_search import FolderSearch, Listing
from .hits import ListedCell, ListedHit, list_hits
from .narrowing import Narrowing, NarrowingError
from .originals import OriginalRefused, Originals
from .schema import BODY, as_document
from .settings import IndexOptions, make_field
from .status import SourceStatus, Status, read_status
from .temporary import searcher_over
from .updating import UpdateReport, update_index

__all__ = [
    "BODY",
    "DocumentPart",
    "FolderSearch",
    "IndexOptions",
    "ListedCell",
    "ListedHit",
    "Listing",
    "MarkedParagraph",
    "Narrowing",
    "NarrowingError",
    "OriginalRefused",
    "Originals",
    "SourceStatus",
    "Status",
    "TableCell",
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
