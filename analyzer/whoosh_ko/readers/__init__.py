"""Reads text, web, table and office files into documents."""

from ..support.decoding import decode
from .document import Document
from .reading import read_sources, read_text
from .registry import read_documents
from .source import ReadOptions

__all__ = ["Document", "ReadOptions", "decode", "read_documents", "read_sources", "read_text"]
