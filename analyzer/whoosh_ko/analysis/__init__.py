"""How Whoosh gets a text's terms."""
