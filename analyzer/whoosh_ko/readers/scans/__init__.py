"""Reads scanned and printed pages, and turns their lines into paragraphs and headings."""
