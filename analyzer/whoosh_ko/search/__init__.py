"""Parsing and running queries."""
