import unicodedata

import pytest
from helpers import terms, tokens

from whoosh_ko.dictionaries import BUNDLED_MODEL


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("학교에서는", ["학교"]),
        ("공부했다", ["공부"]),
        ("친구들과 함께 영화를 보았다", ["친구", "함께", "영화", "보다"]),
        ("그는 의사였다", ["의사"]),
        ("뿌슝빠에서 왔다", ["뿌슝빠", "오다"]),
        ("넷플릭스도 됩니다", ["넷플릭스"]),
        ("집 근처에 마트랑 약국이", ["집", "근처", "마트", "약국"]),
    ],
)
def test_particles_and_endings_go(text, expected):
    assert terms(text) == expected


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("길을 걸었다", "걷다"),
        ("전화를 걸었다", "걸다"),
        ("음악을 들었다", "듣다"),
        ("가방을 들었다", "들다"),
        ("이름을 물었다", "묻다"),
        ("서울에 산다", "살다"),
        ("옷을 산다", "사다"),
        ("짐을 실었다", "싣다"),
        ("날씨가 추워요", "춥다"),
        ("집을 지었다", "짓다"),
        ("이름을 몰랐다", "모르다"),
        ("하늘이 파래요", "파랗다"),
        ("요즘 바빠요", "바쁘다"),
        ("빵을 만듭니다", "만들다"),
    ],
)
def test_context_picks_the_lemma(text, lemma):
    assert terms(text)[-1] == lemma


@pytest.mark.parametrize(("text", "end"), [("정보 검색", 5), ("정보검색", 4), ("정보검색을", 4)])
def test_a_compound_is_stacked_on_its_first_part(text, end):
    assert tokens(text) == [("정보검색", 0, 0, end), ("정보", 0, 0, 2), ("검색", 1, end - 2, end)]


@pytest.mark.parametrize("text", ["정보를 검색", "정보, 검색", "정보\n\n검색", "정보\t검색", "정보 검색어"])
def test_nothing_merges_across_a_particle_punctuation_or_the_middle_of_a_word(text):
    assert "정보검색" not in terms(text)


@pytest.mark.parametrize(
    ("word", "part"),
    [("화재보험", "보험"), ("교통사고", "사고"), ("계약서", "계약"), ("가능성", "가능"), ("대학교", "학교")],
)
def test_a_meaningful_part_is_indexed(word, part):
    assert {word, part} <= set(terms(word))


@pytest.mark.parametrize(
    ("word", "part"),
    [
        ("자전거", "자전"),
        ("위스키", "스키"),
        ("비급여", "급여"),
        ("불가능", "가능"),
        ("고양이", "고양"),
        ("러시아산", "아산"),
    ],
)
def test_a_look_alike_is_not_indexed(word, part):
    assert part not in terms(word)


def test_the_compound_list_is_large():
    assert len(set((BUNDLED_MODEL / "compounds.txt").read_text("utf-8").split())) >= 130_000


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ＵＳＢ를", [("usb", 0, 0, 3)]),
        (unicodedata.normalize("NFD", "학교에"), [("학교", 0, 0, 5)]),
        ("프로\xad그램", [("프로그램", 0, 0, 5)]),
        ("컴퓨\n터를", [("컴퓨터", 0, 0, 4)]),
        ("Cafe\u0301 Straße", [("café", 0, 0, 5), ("strasse", 1, 6, 12)]),
        ("20㎏", [("20kg", 0, 0, 3), ("20", 0, 0, 2), ("kg", 1, 2, 3)]),
        ("m² ²", [("m2", 0, 0, 2), ("m", 0, 0, 2), ("2", 1, 0, 2)]),
        ("Java™ 3①", [("java", 0, 0, 4), ("3", 1, 6, 7)]),
        ("C++, C#, 3.14", [("c++", 0, 0, 3), ("c#", 1, 5, 7), ("3.14", 2, 9, 13)]),
    ],
)
def test_normalised_terms_point_into_the_original(text, expected):
    assert tokens(text) == expected


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("오만 원", "50000원"),
        ("5만원", "50000원"),
        ("50,000 원", "50000원"),
        ("1억 2천만 원", "120000000원"),
        ("1.5억 원", "150000000원"),
        ("3조 원", "3000000000000원"),
        ("제3조 1항", "3조"),
        ("1만 2만", "20000"),
    ],
)
def test_an_amount_has_one_spelling(text, term):
    assert term in terms(text)


@pytest.mark.parametrize(
    ("hanja", "reading"),
    [
        ("歷史", "역사"),
        ("經歷", "경력"),
        ("女子", "여자"),
        ("比率", "비율"),
        ("不足", "부족"),
        ("音樂", "음악"),
        ("樂園", "낙원"),
    ],
)
def test_hanja_is_indexed_with_its_reading(hanja, reading):
    assert set(terms(hanja)) == {hanja, reading}
