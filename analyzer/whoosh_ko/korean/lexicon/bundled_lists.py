"""Loads the word lists that serve every model."""

from functools import cache

import marisa_trie

from whoosh_ko.dictionaries import BUNDLED_LISTS

from ...support.fingerprints import check_fingerprint

_NAMES = ("parts", "readings", "variants")


@cache
def bundled_list(name: str) -> marisa_trie.BytesTrie:
    check_fingerprint(BUNDLED_LISTS, [f"{own}.marisa" for own in _NAMES])
    return marisa_trie.BytesTrie().frombytes((BUNDLED_LISTS / f"{name}.marisa").read_bytes())
