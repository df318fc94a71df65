"""Measures ranking on a test collection."""
