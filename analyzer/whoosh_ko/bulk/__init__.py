"""Fast indexing into standard Whoosh segments."""
