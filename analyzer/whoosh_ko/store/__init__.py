"""Keeps a folder of files indexed."""
