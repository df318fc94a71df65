"""Plumbing that knows nothing of Korean or of Whoosh."""
