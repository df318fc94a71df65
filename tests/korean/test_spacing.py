import itertools
import random
import unicodedata

import pytest
from helpers import SENTENCES, texts
from hypothesis import given
from hypothesis import strategies as st

from whoosh_ko import space
from whoosh_ko.korean.spacing.lattice import NO_SPACE, SPACE, best_spaces

# 먹는, 는데, 데이, 이가, 가아, 아파, 파요
COUNTS = [
    [2042, 5848, 0, 1, 8388, 15699, 8, 21],
    [179998, 187, 53367, 90, 328859, 309, 113573, 153],
    [73361, 73171, 76141, 29836, 10477, 949, 9636, 307],
    [5692, 2605, 223119, 25558, 115146, 3166, 705, 18],
    [2112, 85, 153333, 331, 4, 1, 166, 0],
    [68547, 166835, 2413, 213, 6551, 1309, 17, 2],
    [467, 2, 109, 0, 33, 0, 0, 0],
]


def path_score(pair_scores, spaces):
    return sum(row[spaces[at] + 2 * spaces[at + 1] + 4 * spaces[at + 2]] for at, row in enumerate(pair_scores))


@pytest.mark.parametrize(
    ("third_gap", "expected", "score"),
    [(0, "먹는데 이가 아파요", 734_215), (NO_SPACE, "먹는데이가 아파요", 694_554)],
)
def test_decoder_finds_the_best_path_through_counts(third_gap, expected, score):
    spaces = best_spaces(COUNTS, [SPACE, 0, 0, third_gap, 0, 0, 0, 0, SPACE])
    assert (
        "".join(" " * gap + letter for gap, letter in zip(spaces, "먹는데이가아파요", strict=False)).strip() == expected
    )
    assert path_score(COUNTS, spaces) == score


@given(st.integers(0, 6), st.randoms())
def test_decoder_agrees_with_brute_force(pairs, chance):
    pair_scores = [[chance.randint(-9, 9) for _ in range(8)] for _ in range(pairs)]
    gains = [chance.randint(-9, 9) for _ in range(pairs + 2)]

    def total(spaces):
        return path_score(pair_scores, spaces) + sum(gain * gap for gain, gap in zip(gains, spaces, strict=True))

    assert total(best_spaces(pair_scores, gains)) == max(map(total, itertools.product((0, 1), repeat=pairs + 2)))


@pytest.mark.parametrize(
    ("written", "right"),
    [
        ("먹는데이가아파요", "먹는데 이가 아파요"),
        ("오늘은날씨가좋아서친구와공원에갔다", "오늘은 날씨가 좋아서 친구와 공원에 갔다"),
        ("오늘 은 날씨 가 좋아서친 구와 공원에갔다", "오늘은 날씨가 좋아서 친구와 공원에 갔다"),
        ("학 교 에 서 공 부 를 했 다", "학교에서 공부를 했다"),
        ("비가왔다.우산을샀다.3일뒤에잃어버렸다.", "비가 왔다. 우산을 샀다. 3일 뒤에 잃어버렸다."),
        ("학교에서공부를했다\r\n\n오늘은 날씨가 좋다\n", "학교에서 공부를 했다\r\n\n오늘은 날씨가 좋다\n"),
    ],
)
def test_spaces_are_inserted_and_removed(written, right):
    assert space(written) == right


def test_decomposed_text_stays_decomposed():
    written, right = (unicodedata.normalize("NFD", text) for text in ("학교에서공부를했다", "학교에서 공부를 했다"))
    assert space(written) == right


def test_well_spaced_text_is_left_alone():
    well_spaced = [text for text in SENTENCES if text.endswith(".")]
    assert len(well_spaced) > 50
    assert [space(text) for text in well_spaced] == well_spaced


@pytest.mark.parametrize(
    "kept",
    [
        "https://example.com/위키/정보검색의역사?q=가나다",
        "www.example.co.kr/a,b",
        "hong.gil-dong@example.com",
        "1,234,567.89",
        "010-1234-5678",
        "os.path.join(a,b)",
        "New  York",
    ],
)
def test_addresses_numbers_and_latin_text_are_left_alone(kept):
    assert kept in space(f"자세한내용은 {kept} 에서확인해주시기바랍니다")


@given(texts)
def test_only_spaces_change(text):
    result = space(text)
    assert "".join(result.split()) == "".join(text.split())
    assert len(result.splitlines()) == len(text.splitlines())


def test_a_line_longer_than_a_block_is_spaced_throughout():
    sentences = ["오늘은 날씨가 좋아서 친구와 공원에 갔다", "학교에서 공부를 했다"]
    right = " ".join(random.Random(0).choices(sentences, k=1000))
    assert space(right.replace(" ", "")) == right
