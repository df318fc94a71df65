"""Edit distance over jamo, in which slips of the finger and of the ear cost less."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product

import numpy as np

from ..korean import jamo

LONGEST_WORD = 60
_LIKE_SOUNDS = [
    *[
        "ㅐㅔ",
        "ㅒㅖ",
        "ㅔㅖ",
        "ㅙㅚㅞ",
        "ㅢㅣ",
        "ㅢㅔ",
        "ㅟㅣ",
        "ㅗㅜ",
        "ㅓㅗ",
        "ㅓㅕ",
        "ㅗㅛ",
        "ㅜㅠ",
        "ㅏㅑ",
        "ㅏㅘ",
        "ㅓㅝ",
        "ㅡㅜ",
    ],
    *[
        "ㄱㄲㅋ",
        "ㄷㄸㅌ",
        "ㅂㅃㅍ",
        "ㅅㅆ",
        "ㅈㅉㅊ",
        "ㄴㄹ",
        "ㄴㅇ",
        "ㄷㅅㅈ",
        "ㄴㄶㄵ",
        "ㅎㄶ",
        "ㄱㄺㄳ",
        "ㄹㄺㄼㅀ",
        "ㅂㅄㄼ",
        "ㅁㄻ",
    ],
]
_LIKE_SOUND, _NEAR_KEY, _SWAP = 0.5, 0.7, 0.8
# In a word of this many letters or fewer, two slips would reach almost any other.
_SHORT_WORD = 6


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


class NearWords:
    """Compares a word with all those of about its length at once, dropping each as soon as it is too far."""

    def __init__(self, words: list[str]) -> None:
        by_length = defaultdict(list)
        for number, word in enumerate(words):
            by_length[len(word)].append(number)
        self._groups = {
            length: (np.array(numbers), _codes("".join(map(words.__getitem__, numbers))).reshape(-1, length).T.copy())
            for length, numbers in by_length.items()
            if 0 < length <= LONGEST_WORD
        }

    def of(self, word: str) -> Iterator[tuple[float, int]]:
        """Each near word's distance and number."""
        limit = 1 if len(word) <= _SHORT_WORD else 2
        lengths = self._groups.keys() & range(len(word) - limit, len(word) + limit + 1)
        changes = np.ones((len(word) if lengths else 0, 1 << 16), np.float32)
        for costs, letter, code in zip(changes, word, _codes(word), strict=False):
            cheap = _cheap_changes().get(letter, {})
            costs[[*cheap]] = [*cheap.values()]
            costs[code] = 0
        for length in sorted(lengths):
            yield from _within(limit + 1e-3, changes, *self._groups[length])


def _codes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4").clip(max=0xFFFF).astype(np.uint16)


def _within(limit: float, changes: np.ndarray, numbers: np.ndarray, letters: np.ndarray) -> Iterator[tuple[float, int]]:
    """`changes` has, for each typed letter, the cost of meaning each other one."""
    earlier = row = np.arange(len(letters) + 1, dtype=np.float32)[:, None].repeat(len(numbers), axis=1)
    was_same = np.zeros(letters.shape, bool)
    for costs in changes:
        change, new = costs.take(letters), row + 1
        is_same = change == 0
        np.minimum(new[1:], row[:-1] + change, out=new[1:])
        np.minimum(new[2:], earlier[:-2] + _SWAP, out=new[2:], where=is_same[:-1] & was_same[1:])
        for column in range(1, len(new)):
            np.minimum(new[column], new[column - 1] + 1, out=new[column])
        kept = (new.min(axis=0) <= limit).nonzero()[0]
        numbers, letters, earlier, row, was_same = (part[..., kept] for part in (numbers, letters, row, new, is_same))
    is_near = row[-1] <= limit
    return zip(row[-1, is_near].tolist(), numbers[is_near].tolist(), strict=True)
