"""A word or two finds titles, whatever their notation or spelling."""

import pytest
from helpers import found, highlighted, index_of, terms
from hypothesis import given
from hypothesis import strategies as st
from whoosh.fields import TEXT
from whoosh.qparser import QueryParser

from whoosh_ko import KoreanAnalyzer, KoreanHighlighter, KoreanSearch, KoreanText, learn

PLAIN = TEXT(analyzer=KoreanAnalyzer(), stored=True)


def finds(query, text, field=None, **options):
    return bool(found(index_of([text], field), query, **options))


@pytest.mark.parametrize(("field", "options"), [(None, {}), (PLAIN, {"parser": QueryParser})])
@pytest.mark.parametrize(
    ("query", "titles"),
    [("라면", ["오뚜기 라면", "농심 신라면"]), ("사이다", ["동아 사이다", "롯데 칠성사이다"])],
)
def test_a_whole_word_ranks_above_a_part(query, titles, field, options):
    assert found(index_of([*reversed(titles), "옷을 샀다"], field), query, **options) == titles


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("2L", "생수 2리터"),
        ("2024.3.5.", "2024년 03월 05일 회의"),
        ("kf94", "KF-94 마스크"),
        ("02-123-4567", "전화 021234567"),
        ("350만원", "일금 삼백오십만원정"),
        ("제750조", "민법 750조"),
        ("50%", "50퍼센트 할인"),
    ],
)
def test_notations_find_each_other_with_either_parser(query, text):
    assert finds(query, text)
    assert finds(query, text, PLAIN, parser=QueryParser)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("50%", "50개 묶음, 10% 할인"),
        ("23-8", "8-23번지"),
        ("2024-03-05", "2023-03-05부터 2024-01-01까지"),
        ("온라인", "인라인 스케이트"),
        ("로그인", "로그온 화면"),
        ("오이", "OE 타이어"),
        ("사다", "혼자 사는 어르신을 방문했다"),
    ],
)
def test_look_alikes_stay_out(query, text):
    assert not finds(query, text)


DATE_FORMS = ["{}-{:02}-{:02}", "{}.{}.{}", "{}. {}. {}.", "{}/{:02}/{:02}", "{}년 {}월 {}일", "{}년 {:02}월 {:02}일"]


@pytest.mark.slow
@given(st.dates().map(lambda day: (2000 + day.year % 40, day.month, day.day)), *[st.sampled_from(DATE_FORMS)] * 2)
def test_a_date_is_found_in_any_notation(date, typed, written):
    texts = [f"시행일 {written.format(*date)}", f"시행일 {written.format(date[0] + 1, *date[1:])}"]
    assert found(index_of(texts), typed.format(*date)) == texts[:1]


def test_other_spellings_rank_below_the_typed_one_and_can_be_turned_off():
    index = index_of(["케익", "생크림 딸기 케이크 1호"])
    assert found(index, "케이크") == ["생크림 딸기 케이크 1호", "케익"]
    assert found(index, "케이크", variants=False) == ["생크림 딸기 케이크 1호"]
    with index.searcher() as searcher:
        totals = [KoreanSearch(searcher, "body", variants=on).search("케이크").total for on in (True, False)]
    assert totals == [2, 1]


def test_spellings_come_from_a_user_dictionary_and_from_learn():
    model = learn(["새 상표 포롱가(Poronga)의 매장이 문을 열었다."] * 40).model
    for options in ({"model": model}, {"user_dictionary": ["포롱가 ~ poronga"]}):
        field = KoreanText(stored=True, **options)
        assert finds("포롱가", "PORONGA 운동화", field)
        assert not finds("포롱가", "PORONGA 운동화", field, variants=False)
    assert not finds("포롱가", "PORONGA 운동화")


def test_highlights_and_completion_see_the_whole_word():
    index = index_of(["농심 신라면", "롯데 칠성사이다 500ml"])
    assert highlighted(index, "신라면", highlighter=KoreanHighlighter()) == "농심 [신라면]"
    assert highlighted(index, "라면", highlighter=KoreanHighlighter()) == "농심 신[라면]"
    with index.searcher() as searcher:
        assert "칠성사이다" in KoreanSearch(searcher, "body").complete("칠성")


def test_a_users_word_is_found_inside_a_longer_one():
    field = KoreanText(stored=True, user_dictionary=["바지, 팬츠", "의자, 체어"])
    assert finds("팬츠", "여름에는 반바지를 입는다", field)
    assert not finds("체어", "경찰이 피의자를 조사했다", field)


def test_the_copula_after_a_users_word_is_no_term():
    assert terms("나가자고이다", KoreanAnalyzer(user_dictionary=["나가자고"])) == ["나가자고"]


@pytest.mark.parametrize(
    "pair", ["復活 부활", "不實 부실", "經濟成長率 경제성장률", "大統領令 대통령령", "研究 연구", "容易 용이"]
)
def test_hanja_is_read_by_the_word(pair):
    hanja, reading = pair.split()
    assert reading in terms(hanja)


def test_every_hanja_of_the_standard_has_a_sound():
    codes = (bytes([row, cell]) for row in range(0xCA, 0xFE) for cell in range(0xA1, 0xFF))
    characters = b"".join(codes).decode("euc-kr")
    assert sum("가" <= term <= "힣" for term in terms(" ".join(characters))) == len(characters)
