"""The readings of Hanja words, and a sound for each Hanja of KS X 1001 that the model lacks."""

import unicodedata
from collections.abc import Iterator, Mapping
from itertools import permutations
from pathlib import Path

from whoosh_ko.korean.lexicon.nouns import Nouns
from whoosh_ko.korean.text.hangul import SYLLABLES

from .lexicon_files import HANJA, rows

# Forms that keyboards and fonts give in the place of the standard's own.
_OTHER_FORMS = "研硏 教敎 青靑 清淸 真眞 説說 内內 産產 戸戶 強强 即卽 既旣 郷鄕 飲飮 絶絕 歳歲 緑綠 税稅 温溫 黄黃"


def hanja_readings(lexicon: Path, sounds: Mapping[str, str], nouns: Nouns) -> dict[str, str]:
    words = {}
    # Of two readings of one spelling, the commoner comes last and stays.
    for word, _, origins, *_ in sorted(rows(lexicon, "krdict"), key=lambda row: (nouns.level(row[0]), row[0])):
        for origin in unicodedata.normalize("NFC", origins).replace("▽", "").split("/"):
            start = HANJA.match(origin)
            if start and len(start[0]) > 1 and len(origin) == len(word) and SYLLABLES.fullmatch(word):
                words[start[0]] = word[: len(start[0])]
    characters = dict(_standard_sounds(sounds))
    for pair in _OTHER_FORMS.split():
        for one, other in permutations(pair):
            words = {word.replace(one, other): reading for word, reading in words.items()} | words
            if other not in sounds and (sound := sounds.get(one) or characters.get(one)):
                characters[other] = sound
    return words | characters


def _standard_sounds(sounds: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """KS X 1001 orders Hanja by sound, and those of one sound by code, so a neighbour tells the sound."""
    codes = (bytes([row, cell]) for row in range(0xCA, 0xFE) for cell in range(0xA1, 0xFF))
    standard = unicodedata.normalize("NFC", b"".join(codes).decode("euc-kr"))
    for place, character in enumerate(standard):
        if character not in sounds:
            before = next(other for other in reversed(standard[:place]) if other in sounds)
            after = next((other for other in standard[place:] if other in sounds), before)
            shared = [sound for sound in sounds[before] if sound in sounds[after]]
            yield character, shared[0] if shared else sounds[before if before < character else after][0]
