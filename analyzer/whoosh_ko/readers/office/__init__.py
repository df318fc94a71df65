"""Reads the documents of Word, PowerPoint and Hancom Office."""
