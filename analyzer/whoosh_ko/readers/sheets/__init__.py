"""Reads spreadsheets and records: a document for each row."""
