"""Reads Hanja as Hangul."""

from collections.abc import Callable
from itertools import product

_FIRST_SYLLABLE = ord("가")
_N, _D, _R, _SILENT, _J = 2, 3, 5, 11, 12
_FINAL_N = 4
_Y_VOWELS = (2, 6, 7, 12, 17, 20)  # ㅑ ㅕ ㅖ ㅛ ㅠ ㅣ
_WHOLE_WORD = 3
# How much commoner, in levels, a word must be to win over the reading before it.
_RANK_PENALTY = 2
_UNKNOWN_PENALTY = 8
_KNOWN_LEVEL = 6


class HanjaReadings:
    def __init__(self, sounds: dict[str, str], level_of: Callable[[str], int]) -> None:
        """`sounds` has each character's sounds, the usual one first."""
        self._sounds = sounds
        self._level_of = level_of

    def read(self, word: str) -> str:
        """A syllable for each character. One without a known sound stays as it is."""
        # A long word is mostly pairs of characters.
        pieces = [word] if len(word) <= _WHOLE_WORD else [word[at : at + 2] for at in range(0, len(word), 2)]
        return "".join(self._read_piece(piece, is_first=not place) for place, piece in enumerate(pieces))

    def _read_piece(self, piece: str, *, is_first: bool) -> str:
        """Of the ways to read it, the one that is a known noun: 樂園 is 낙원 and 音樂 is 음악."""
        choices = [_in_context(piece, list(sounds)) for sounds in product(*(self._sounds.get(c, c) for c in piece))]
        levels = [self._level_of(initial_sound(choice[0]) + choice[1:]) for choice in choices]
        scores = [
            (min(level, _KNOWN_LEVEL) if level >= 0 else -_UNKNOWN_PENALTY) - _RANK_PENALTY * rank
            for rank, level in enumerate(levels)
        ]
        best = choices[scores.index(max(scores))]
        return initial_sound(best[0]) + best[1:] if is_first or (len(piece) > 1 and max(levels) > 0) else best


def _in_context(piece: str, sounds: list[str]) -> str:
    for place in range(1, len(sounds)):
        if piece[place - 1] == "不":
            sounds[place - 1] = "부" if _jamo(sounds[place])[0] in (_D, _J) else "불"
        if sounds[place] in "렬률" and _jamo(sounds[place - 1])[2] in (0, _FINAL_N):
            sounds[place] = initial_sound(sounds[place])
    return "".join(sounds)


def initial_sound(syllable: str) -> str:
    """두음법칙: at the start of a word 력 is 역, 로 is 노 and 녀 is 여."""
    initial, vowel, _ = _jamo(syllable)
    if initial in (_N, _R):
        changed = _SILENT if vowel in _Y_VOWELS else _N
        return chr(ord(syllable) + (changed - initial) * 588)
    return syllable


def _jamo(syllable: str) -> tuple[int, int, int]:
    initial, rest = divmod(ord(syllable) - _FIRST_SYLLABLE, 588)
    return initial, *divmod(rest, 28)
