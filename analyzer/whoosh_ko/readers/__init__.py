"""Reads text, web, table and office files into documents."""

from ..support.decoding import decode
from .document import Document, Row
from .options import ReadOptions
from .reading import read_sources, read_text
from .registry import read_documents

__all__ = ["Document", "ReadOptions", "Row", "decode", "read_documents", "read_sources", "read_text"]
