"""Reads Hanja as Hangul."""

_FIRST_SYLLABLE = ord("가")
_N, _D, _R, _SILENT, _J = 2, 3, 5, 11, 12
_FINAL_N = 4
_Y_VOWELS = (2, 6, 7, 12, 17, 20)  # ㅑ ㅕ ㅖ ㅛ ㅠ ㅣ


class HanjaReadings:
    """Keys are single characters, and pairs in which a character has another sound (音樂 is 음악)."""

    def __init__(self, readings: dict[str, str]) -> None:
        self._readings = readings

    def read(self, word: str) -> str:
        """A syllable for each character. One without a known reading stays as it is."""
        sounds = [self._readings.get(character, character) for character in word]
        for place in range(len(word) - 1):
            if pair := self._readings.get(word[place : place + 2]):
                sounds[place : place + 2] = pair
            elif word[place] == "不" and _jamo(sounds[place + 1])[0] in (_D, _J):
                sounds[place] = "부"
            elif sounds[place + 1] in "렬률" and _jamo(sounds[place])[2] in (0, _FINAL_N):
                sounds[place + 1] = initial_sound(sounds[place + 1])
        return initial_sound(sounds[0]) + "".join(sounds[1:])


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
