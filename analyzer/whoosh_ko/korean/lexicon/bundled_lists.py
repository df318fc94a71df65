"""Loads the word lists that serve every model."""

from functools import cache

import marisa_trie

from whoosh_ko.dictionaries import BUNDLED_LISTS


@cache
def bundled_list(name: str) -> marisa_trie.BytesTrie:
    return marisa_trie.BytesTrie().frombytes((BUNDLED_LISTS / f"{name}.marisa").read_bytes())
