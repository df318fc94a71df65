"""Works out where each dictionary noun is built of others."""

import re
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

from whoosh_ko.korean.lexicon.nouns import COMMON_LEVEL, Nouns, ends_in_suffix
from whoosh_ko.korean.lexicon.word_parts import (
    ENDS_PART,
    IS_PART,
    LONGEST_NOUN,
    NEGATING,
    STARTS_PART,
    WEIGHT_OF_A_SYLLABLE,
    Built,
    mark_part,
)

from .lexicon_files import HANJA, hangul_words, noun_origins, rows

Span = tuple[int, int]
# The large dictionary has so many rare words that they would turn up in any name.
_SEEN_LEVEL = 2

_WEIGHT_OF_LENGTH = 3
_SHORTEST_LATIN_PART = 4


def _holds(origin: str, part: str) -> bool:
    """Short Latin words turn up by chance: program holds no pro."""
    if part.isascii() and len(part) < _SHORTEST_LATIN_PART:
        return part in re.findall("[A-Za-z]+", origin)
    return part in origin


class PartList:
    def __init__(self, lexicon: Path, nouns: Nouns) -> None:
        self._origins, self._level = noun_origins(lexicon), nouns.level
        listed = self._listed = hangul_words(lexicon, "nouns-nikl")
        seen = {word for word in listed if nouns.level(word) >= _SEEN_LEVEL}
        # Foods and goods are rare in prose, and loanwords are seldom accidents.
        seen |= listed & hangul_words(lexicon, "loanword-origins-dictionary")
        seen |= {word for word in listed & hangul_words(lexicon, "open-korean-text") if len(word) > 2}
        self._words = {word for word in seen | set(self._origins) if 1 < len(word) <= LONGEST_NOUN}
        affixes = {word for word, part_of_speech, *_ in rows(lexicon, "krdict") if part_of_speech == "접사"}
        self._last_syllables = {word[1] for word in affixes if word[0] == "-" and len(word) == 2}
        self._last_syllables |= {word for word in self._origins if len(word) == 1}
        # The 이 of 고양이 and 손잡이 leaves no noun before it.
        self._last_syllables.discard("이")

    def entries(self) -> dict[str, Built]:
        return {word: Built(self._weight(word), self._is_sino_korean(word), self._flags(word)) for word in self._words}

    def _weight(self, word: str) -> int:
        """A long word is seldom an accident: 러시아|산, not 러시|아산."""
        if len(word) == 1:
            return WEIGHT_OF_A_SYLLABLE
        return max(self._level(word), 0) + _WEIGHT_OF_LENGTH * min(len(word) - 2, 2)

    def _is_sino_korean(self, word: str) -> bool:
        return any(map(HANJA.fullmatch, self._origins.get(word, ())))

    def _flags(self, word: str) -> bytes:
        flags = bytearray(len(word))
        is_borrowed = word not in self._origins.get(word, [word])
        for start, end in self._spans_by_origin(word) if is_borrowed else self._spans_by_shape(word):
            is_negated = start == 1 and word[0] in NEGATING and self._is_sino_korean(word[start:end])
            mark_part(flags, start, end, is_negated=is_negated)
        return bytes(flags)

    def _spans_by_origin(self, word: str) -> Iterator[Span]:
        """肺癌 holds 癌, but 被疑者 holds no 椅子. One syllable counts only at the end, where it is the head."""
        for start, end in combinations(range(len(word) + 1), 2):
            # 자전거 is no 자전 with a suffix, though 自轉車 holds 自轉.
            leaves_a_word = end != len(word) - 1 or word[-1] in self._last_syllables
            if (end - start > 1 and leaves_a_word) or end == len(word):
                parts = self._origins.get(word[start:end], ())
                if any(_holds(whole, part) for part in parts for whole in self._origins[word]):
                    yield start, end

    def _spans_by_shape(self, word: str) -> Iterator[Span]:
        """With no origin to go by, both sides must be plausible: 털|모자 and 전복|죽, but not 콜라|겐."""
        cuts = [cut for cut in range(1, len(word)) if self._divides(word[:cut], word[cut:])]
        cuts = [cut for cut in cuts if cut != 2 or not ends_in_suffix(word, (cut,), self._level)]
        # Two whole words beat a lone syllable: 화재|보험, not 화|재보험.
        is_compound = any(1 < cut < len(word) - 1 for cut in cuts)
        for cut in (cut for cut in cuts if cut > 1 or not is_compound):
            for offset, side in ((0, word[:cut]), (cut, word[cut:])):
                yield offset, offset + len(side)
                for place, flag in enumerate(self._flags(side) if side in self._words else b"", offset):
                    if flag & (STARTS_PART | IS_PART):
                        yield place, len(word)
                    if flag & ENDS_PART:
                        yield 0, place + 1

    def _divides(self, left: str, right: str) -> bool:
        if len(left) > 1:
            return (left in self._words and right in self._words) or (
                left in self._listed and right in self._last_syllables
            )
        return right in self._words and (right in self._origins or self._level(right) >= COMMON_LEVEL)
