"""Turns the lines of a scanned or printed page into paragraphs and headings."""
