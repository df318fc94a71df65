"""Keys that spellings of one borrowed word share, in Hangul and in Latin letters."""

import re
from string import ascii_lowercase

from .hangul import SYLLABLE, parts_of
from .jamo import letters

_ALPHABET = "에이 비 씨 디 이 에프 지 에이치 아이 제이 케이 엘 엠 엔 오 피 큐 알 에스 티 유 브이 더블유 엑스 와이 제트"
_LETTER_NAMES = dict(zip(ascii_lowercase, _ALPHABET.split(), strict=True))
_LETTERS = {name: letter for letter, name in _LETTER_NAMES.items()}
_LETTER_NAME = re.compile("|".join(sorted(_LETTERS, key=lambda name: (-len(name), name))))
_LONGEST_ACRONYM = 4
_ACRONYM = re.compile(f"[a-z]{{2,{_LONGEST_ACRONYM}}}")
# Without one of these, the names of letters spell Korean words: 오이, 이유.
_FOREIGN_SYLLABLE = re.compile("[엘엠엔큐티디에케브엑블]")
_GLOSS = re.compile(r"\(([A-Za-z]{3,20})[),]")
_GLOSSED_WORD = re.compile(f"(?<!{SYLLABLE})({SYLLABLE}{{2,8}}) ?$")
_GLOSS_REACH = 10
_LAX = str.maketrans("ㄲㄸㅃㅆㅉㅐㅒㅙ", "ㄱㄷㅂㅅㅈㅔㅖㅚ")
_CLOSE = {"ㅅㅟ": "ㅅㅣ"} | {
    initial + written: initial + heard
    for initial in "ㅈㅊ"
    for written, heard in zip("ㅕㅑㅠㅛ", "ㅓㅏㅜㅗ", strict=True)
}
# A last stop is written as a final or as a syllable: 케익 and 케이크, 로봇 and 로보트.
_LAST_STOPS = {"ㅋ": "ㄱ", "ㅋㅡ": "ㄱ", "ㅍ": "ㅂ", "ㅍㅡ": "ㅂ", "ㅌㅡ": "ㅅ", "ㅊㅡ": "ㅅ"}
_CLOSE_SOUND = re.compile("|".join([*_CLOSE, *(f"{stop}$" for stop in _LAST_STOPS)]))
_VOWELS_OF_TASTE = str.maketrans("ㅏㅓㅗㅣ", "ㅔㅔㅔㅔ")
_EXCHANGED_VOWELS = [set(pair) for pair in ("ㅔㅣ", "ㅓㅗ", "ㅏㅔ", "ㅓㅔ", "ㅓㅏ")]
_HANGUL_CONSONANTS = str.maketrans("ㄱㄲㅋㄷㄸㅌㅂㅃㅍㅅㅆㅈㅉㅊㄴㅁㄹ", "kkktttpppsssssnml")
_LATIN_CONSONANTS = [
    ("ph", "p"),
    ("n(?=k|g[aoulr])|ng", ""),
    ("ch|tio|[cg](?=[eiy])", "s"),
    ("x", "ks"),
    ("r(?![aeiouy])", ""),
]
_LATIN_GROUPS = str.maketrans("cgqdbfvjzr", "kkktpppssl")


def close_key(word: str) -> str:
    """The same for spellings that sound almost alike: 돈가스 and 돈까스."""
    key = letters(word).translate(_LAX)
    return _CLOSE_SOUND.sub(lambda sound: _CLOSE.get(sound[0]) or _LAST_STOPS[sound[0]], key)


def loose_key(word: str) -> str:
    """Also the same where only the vowels differ that English leaves unclear: 소시지 and 소세지."""
    return close_key(word).translate(_VOWELS_OF_TASTE)


def is_respelling(one: str, other: str, most_changes: int) -> bool:
    """Whether two words of one loose key differ only in a few vowels that writers really exchange."""
    changes = [{mine, theirs} for mine, theirs in zip(close_key(one), close_key(other), strict=True) if mine != theirs]
    return len(changes) <= most_changes and all(change in _EXCHANGED_VOWELS for change in changes)


def sounds_alike(hangul: str, latin: str) -> bool:
    """Whether the Hangul spells the Latin word's sound, by their consonants. A translation does not."""
    # A final ㅅ stands for t, as in 마켓.
    jamo = (initial + final.replace("ㅅ", "ㅌ") for initial, _, final in map(parts_of, hangul))
    ours = "".join(jamo).translate(_HANGUL_CONSONANTS)
    for pattern, replacement in _LATIN_CONSONANTS:
        latin = re.sub(pattern, replacement, latin)
    theirs = latin.translate(_LATIN_GROUPS)
    ours, theirs = (re.sub(r"(.)\1+", r"\1", re.sub("[^ktpsnml]", "", key)) for key in (ours, theirs))
    return bool(ours) and ours == theirs


def spelled_out(word: str) -> str | None:
    """엘지 for lg, and lg for 엘지."""
    if _ACRONYM.fullmatch(word):
        hangul = "".join(map(_LETTER_NAMES.__getitem__, word))
        return hangul if _FOREIGN_SYLLABLE.search(hangul) else None
    names = _LETTER_NAME.findall(word) if _FOREIGN_SYLLABLE.search(word) else []
    is_acronym = 1 < len(names) <= _LONGEST_ACRONYM and "".join(names) == word
    return "".join(map(_LETTERS.__getitem__, names)) if is_acronym else None


def glossed_pairs(text: str) -> list[tuple[str, str]]:
    """The pairs that a text gives as 나이키(Nike)."""
    glosses = (
        (text[max(match.start() - _GLOSS_REACH, 0) : match.start()], match[1]) for match in _GLOSS.finditer(text)
    )
    pairs = ((word[1], latin.lower()) for before, latin in glosses if (word := _GLOSSED_WORD.search(before)))
    return [pair for pair in pairs if sounds_alike(*pair)]
