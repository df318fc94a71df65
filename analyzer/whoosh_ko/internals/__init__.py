"""All use of Whoosh's private API and file formats."""
