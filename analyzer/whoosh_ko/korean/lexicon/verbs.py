"""Finds the lemma of an inflected verb or adjective."""

from collections.abc import Sequence
from functools import lru_cache

import marisa_trie

FORM_END = "$"
CUES_PREFIX = "|"
# How much a cue counts, from the word just before the verb backwards.
CUE_WEIGHTS = (1.0, 0.6, 0.4, 0.3)
MOST_CUES = len(CUE_WEIGHTS)
_LONGEST_FORM = 12


class Verbs:
    """A key is the start of a form (걸었) with its lemmas, or a lemma with the words that tend to precede it.

    Values are words and log weights in turn, separated by spaces.
    """

    def __init__(self, trie: marisa_trie.BytesTrie) -> None:
        self._trie = trie
        self.lemmas = lru_cache(maxsize=1 << 16)(self._lemmas)
        self.is_lemma = lru_cache(maxsize=1 << 14)(self._is_lemma)
        self._cues = lru_cache(maxsize=None)(self._weights)

    def _lemmas(self, form: str) -> dict[str, float]:
        """The likeliest first. An unknown verb stays whole."""
        known_starts = self._trie.prefixes(form[:_LONGEST_FORM] + FORM_END)
        return self._weights(known_starts[-1]) if known_starts else {form: 0.0}

    def _is_lemma(self, word: str) -> bool:
        return bool(self._trie.prefixes(word + FORM_END)) and word in self.lemmas(word)

    def _weights(self, key: str) -> dict[str, float]:
        fields = b"".join(self._trie.get(key, ())).decode().split()
        return dict(zip(fields[::2], map(float, fields[1::2]), strict=True))

    def weigh(self, lemmas: dict[str, float], words_before: Sequence[str]) -> dict[str, float]:
        """Adds what the words before the verb say: 길 speaks for 걷다, 전화 for 걸다."""
        weighed = {}
        for lemma, score in lemmas.items():
            cues = self._cues(CUES_PREFIX + lemma)
            for word, weight in zip(reversed(words_before), CUE_WEIGHTS, strict=False):
                if word in cues:
                    score += weight * cues[word]
            weighed[lemma] = score
        return weighed
