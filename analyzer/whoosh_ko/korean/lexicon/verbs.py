"""Finds the lemma of an inflected verb or adjective."""

from typing import Final

import marisa_trie

from ...support.memo import remember

FORM_END: Final = "$"
CUES_PREFIX: Final = "|"
# How much a cue counts, from the word just before the verb backwards.
CUE_WEIGHTS: Final = [1.0, 0.6, 0.4, 0.3]
MOST_CUES: Final = len(CUE_WEIGHTS)
_LONGEST_FORM: Final = 12


class Lemmas:
    """What a form may stand for, the likeliest first."""

    def __init__(self, weights: dict[str, float]) -> None:
        self.names, self.weights = list(weights), list(weights.values())


class Verbs:
    """A key is the start of a form (걸었) with its lemmas, or a lemma with the words that tend to precede it.

    Values are words and log weights in turn, separated by spaces.
    """

    def __init__(self, trie: marisa_trie.BytesTrie) -> None:
        self._trie = trie
        self._by_form: dict[str, Lemmas] = {}
        self._by_start: dict[str, Lemmas] = {}
        self._cues: dict[str, dict[str, float]] = {}
        self._is_lemma: dict[str, bool] = {}

    def lemmas(self, form: str) -> Lemmas:
        """An unknown verb stays whole."""
        return self._by_form.get(form) or remember(self._by_form, form, self._listed(form) or Lemmas({form: 0.0}))

    def is_lemma(self, word: str) -> bool:
        is_known = self._is_lemma.get(word)
        if is_known is None:
            lemmas = self._listed(word)
            return remember(self._is_lemma, word, lemmas is not None and word in lemmas.names)
        return is_known

    def weigh(self, lemmas: Lemmas, words_before: list[str]) -> list[float]:
        """Adds what the words before the verb say to each lemma's weight: 길 speaks for 걷다, 전화 for 걸다."""
        scores = []
        for number, lemma in enumerate(lemmas.names):
            cues = self._cues.get(lemma)
            if cues is None:
                cues = remember(self._cues, lemma, self._weights(CUES_PREFIX + lemma))
            score = lemmas.weights[number]
            for distance in range(min(len(words_before), MOST_CUES)):
                score += CUE_WEIGHTS[distance] * cues.get(words_before[-1 - distance], 0.0)
            scores.append(score)
        return scores

    def _listed(self, form: str) -> Lemmas | None:
        known_starts: list[str] = self._trie.prefixes(form[:_LONGEST_FORM] + FORM_END)
        if not known_starts:
            return None
        start = known_starts[-1]
        return self._by_start.get(start) or remember(self._by_start, start, Lemmas(self._weights(start)))

    def _weights(self, key: str) -> dict[str, float]:
        fields = b"".join(self._trie.get(key, ())).decode().split()
        return {fields[place]: float(fields[place + 1]) for place in range(0, len(fields), 2)}
