"""Edit distance over jamo, in which slips of the finger and of the ear cost less."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product

import numpy as np

from ..korean.text import hangul, jamo
from ..korean.text.scripts import code_points
from ..segments.byte_strings import ByteStrings

LONGEST_WORD = 60
# The letters of each group sound alike.
_LIKE_VOWELS = "ㅐㅔ ㅒㅖ ㅔㅖ ㅙㅚㅞ ㅢㅣ ㅢㅔ ㅟㅣ ㅗㅜ ㅓㅗ ㅓㅕ ㅗㅛ ㅜㅠ ㅏㅑ ㅏㅘ ㅓㅝ ㅡㅜ"
_LIKE_CONSONANTS = "ㄱㄲㅋ ㄷㄸㅌ ㅂㅃㅍ ㅅㅆ ㅈㅉㅊ ㄴㄹ ㄴㅇ ㄷㅅㅈ ㄴㄶㄵ ㅎㄶ ㄱㄺㄳ ㄹㄺㄼㅀ ㅂㅄㄼ ㅁㄻ"
_LIKE_SOUNDS = [*_LIKE_VOWELS.split(), *_LIKE_CONSONANTS.split()]
_LIKE_SOUND, _NEAR_KEY, _SWAP = 0.5, 0.7, 0.8
# In a word of this many letters or fewer, two slips would reach almost any other.
_SHORT_WORD = 6
_SYLLABLES = np.arange(hangul.CODES.start, hangul.CODES.stop)
# A syllable more or less.
_MOST_BYTES_OFF = 3


@cache
def _cheap_changes() -> dict[str, dict[int, float]]:
    places = {key: (row, column + row / 2) for row, keys in enumerate(jamo.KEY_ROWS) for column, key in enumerate(keys)}
    costs: dict[str, dict[int, float]] = defaultdict(dict)
    for (a, (row, column)), (b, (other_row, other_column)) in product(places.items(), repeat=2):
        if abs(row - other_row) <= 1 and abs(column - other_column) <= 1:
            costs[a][ord(b)] = costs[jamo.JAMO_OF_KEY[a]][ord(jamo.JAMO_OF_KEY[b])] = _NEAR_KEY
    for a, b in (pair for sounds in _LIKE_SOUNDS for pair in product(sounds, repeat=2)):
        costs[a][ord(b)] = _LIKE_SOUND
    return dict(costs)


def near_words(typed: str, lists: list[ByteStrings]) -> Iterator[tuple[float, str]]:
    """Each word that it may be a typo of, after its distance. Two quick tests leave few words to compare."""
    spelled = jamo.letters(typed)
    if len(spelled) > LONGEST_WORD:
        return
    limit = 1 if len(spelled) <= _SHORT_WORD else 2
    by_length: dict[int, set[str]] = defaultdict(set)
    for words in lists:
        for word in _with_like_letters(typed, _with_like_shape(typed, words)):
            by_length[len(jamo.letters(word))].add(word)
    changes = np.ones((len(spelled), 1 << 16), np.float32)
    for costs, letter, code in zip(changes, spelled, _codes(spelled), strict=True):
        cheap = _cheap_changes().get(letter, {})
        costs[list(cheap)] = list(cheap.values())
        costs[code] = 0
    for length in range(max(len(spelled) - limit, 1), len(spelled) + limit + 1):
        if texts := list(by_length[length]):
            distances = _distances(changes, _codes(jamo.letters("".join(texts))).reshape(-1, length).T)
            yield from ((distances.item(near), texts[near]) for near in np.flatnonzero(distances <= limit + 1e-3))


def _with_like_shape(typed: str, words: ByteStrings) -> ByteStrings:
    """Those of about its size that share its first, second or last character, unless two slips can change it all."""
    own, sizes = typed.encode(errors="replace"), words.sizes()
    numbers = np.flatnonzero((sizes >= len(own) - _MOST_BYTES_OFF) & (sizes <= len(own) + _MOST_BYTES_OFF))
    data, starts, sizes = np.frombuffer(words.data, np.uint8), words.edges.take(numbers), sizes.take(numbers)
    is_alike = (sizes == len(own)) & (len(typed) <= 2)
    # A character's last byte tells most of them apart.
    for end in {len(typed[:count].encode(errors="replace")) for count in (1, 2)}:
        is_alike |= data.take(starts + (end - 1), mode="clip") == own[end - 1]
    is_alike |= data.take(starts + sizes - 1) == own[-1]
    return words.take(numbers[is_alike])


def _with_like_letters(typed: str, words: ByteStrings) -> list[str]:
    if not len(words):
        return []
    data = np.frombuffer(words.data, np.uint8)
    is_word_start = np.zeros(len(data), bool)
    is_word_start[words.edges[:-1]] = True
    # In UTF-8, all but a character's first byte start with the bits 10.
    starts = np.flatnonzero(is_word_start[data >> 6 != 2])
    sets = np.bitwise_or.reduceat(_letter_sets().take(_codes(words.data.decode())), starts)
    own = np.bitwise_or.reduce(_letter_sets().take(_codes(typed)))
    alike = np.flatnonzero(_has_few_bits(sets & ~own) & _has_few_bits(own & ~sets))
    return list(map(bytes.decode, words.take(alike).tolist()))


@cache
def _letter_sets() -> np.ndarray:
    """By character, a bit for each of its letters. Letters of different scripts may share one."""
    sets = np.uint64(1) << np.arange(1 << 16, dtype=np.uint64) % np.uint64(64)
    initials, vowels, finals = (sets[_codes(kind)] for kind in (hangul.INITIALS, hangul.VOWELS, hangul.FINALS))
    sets[_SYLLABLES] = (initials[:, None, None] | vowels[:, None] | np.append(np.uint64(0), finals)).ravel()
    return sets


def _has_few_bits(sets: np.ndarray) -> np.ndarray:
    """At most two. Each step clears the lowest."""
    for _ in range(2):
        sets = sets & (sets - np.uint64(1))
    return sets == 0


def _codes(text: str) -> np.ndarray:
    return code_points(text).clip(max=0xFFFF).astype(np.uint16)


def _distances(changes: np.ndarray, letters: np.ndarray) -> np.ndarray:
    """`letters` has a word in each column, and `changes` each typed letter's cost of meaning any other."""
    steps = np.arange(len(letters) + 1, dtype=np.float32)[:, None]
    earlier = row = steps.repeat(letters.shape[1], axis=1)
    was_same = np.zeros(letters.shape, bool)
    for costs in changes:
        change, new = costs.take(letters), row + 1
        is_same = change == 0
        np.minimum(new[1:], row[:-1] + change, out=new[1:])
        np.minimum(new[2:], earlier[:-2] + _SWAP, out=new[2:], where=is_same[:-1] & was_same[1:])
        earlier, row, was_same = row, np.minimum.accumulate(new - steps) + steps, is_same
    return row[-1]
