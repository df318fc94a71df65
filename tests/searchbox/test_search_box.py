import re
import unicodedata

import pytest
from helpers import SENTENCES, hits, index_of, texts, write_records
from hypothesis import assume, given
from hypothesis import strategies as st
from whoosh.writing import BufferedWriter

from whoosh_ko import InputError, KoreanHighlighter, KoreanSearch, switch_keyboard
from whoosh_ko.korean.text import jamo

DOCUMENTS = [
    "정보 검색을 공부했다",
    "정보검색 수업에서 정보를 찾았다",
    "검색 결과에 개인 정보가 있다",
    "김치찌개를 끓였다",
    "Python으로 USB 메모리를 읽는다",
    "2호선 막차를 놓쳤다",
    "고양이 화장실을 치웠다",
    "과자와 쿠키를 샀다",
    "ㅋㅋ 웃기다",
    "go 언어와 해",
]
syllables = st.text(st.characters(min_codepoint=ord("가"), max_codepoint=ord("힣")), min_size=1, max_size=6)


@pytest.fixture(scope="module")
def box():
    with index_of(DOCUMENTS).searcher() as searcher:
        yield KoreanSearch(searcher, "body")


def numbers(answer):
    return sorted(DOCUMENTS.index(one.hit["body"]) for one in answer.found)


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        *[
            (query, [0, 1])
            for query in (
                "ㅈㅂㄱㅅ",
                "정보ㄱㅅ",
                "ㅈㅂ검색",
                "ㅈㅂㄳ",
                "정복ㅅ",
                "ㅈ ㅂ ㄱ ㅅ",
                "\u110c\u1107\u1100\u1109",
            )
        ],
        ("ㅈㅂ ㄱㅅ", [0, 1, 2]),
        ("ㄱㅅ 결과", [2]),
        ("ㄱㅊㅉㄱ", [3]),
        ("USBㅁㅁㄹ", [4]),
        ("2ㅎㅅ", [5]),
        ("ㄱㅇㅇㅎㅈㅅ", [6]),
    ],
)
def test_initials(box, query, wanted):
    answer = box.search(query)
    assert (numbers(answer), answer.reading) == (wanted, "initials")


@pytest.mark.parametrize("query", ["ㅎㅈㅅㄱㅇㅇ", "3ㅎㅅ", "장ㅂㄱㅅ"])
def test_initials_keep_their_order_and_their_other_letters(box, query):
    assert box.searcher.search(box.initials(query)).is_empty()


def test_initials_are_highlighted(box):
    [found] = box.search("ㄱㅊㅉㄱ").found
    assert ">김치찌개</b>를" in KoreanHighlighter().highlight_hit(found.hit, "body")


@pytest.mark.parametrize(
    "typed", ["ㅈ", "저", "정", "정ㅂ", "정보", "정복", "정보거", "정보검", "정보검ㅅ", "정보 거", "ㅈㅂㄱ", "wjdqhr"]
)
def test_completion_at_every_keystroke(box, typed):
    assert "정보검색" in box.complete(typed)


def test_completion_is_by_frequency_and_keeps_what_came_before(box):
    assert box.complete("정ㅂ", 2) == ["정보", "정보검색"]
    assert box.complete("끓인 김치ㅉ") == ["끓인 김치찌개"]
    assert "과자" in box.complete("고") and box.complete("PY") == ["python"]
    assert box.complete("") == box.complete("  ") == box.complete("뷁") == []


@given(syllables)
def test_whatever_a_keyboard_shows_on_the_way_is_a_prefix(word):
    keys = jamo.typed_in_latin(word)
    assert jamo.typed_in_korean(keys) == word
    assert all(jamo.strokes(word).startswith(jamo.strokes(jamo.typed_in_korean(keys[:n]))) for n in range(len(keys)))


@pytest.mark.parametrize(
    ("query", "meant", "wanted"),
    [
        ("wjdqhrjator", "정보검색", [0, 1, 2]),
        ("WJDQHRJATOR", "정보검색", [0, 1, 2]),
        ("rlaclWlro", "김치찌개", [3]),
        ("ㅔㅛ쇄ㅜ", "python", [4]),
        ("python apahfl", "python 메모리", [4]),
        ("wjdqh NOT tndjq", "정보 NOT 수업", [0, 2]),
    ],
)
def test_the_wrong_keyboard_mode(box, query, meant, wanted):
    answer = box.search(query)
    assert (answer.reading, answer.searched_for, numbers(answer)) == ("keyboard", meant, wanted)


@pytest.mark.parametrize(("query", "wanted"), [("ㅋㅋ", [8]), ("go", [9]), ("쿠키", [7])])
def test_a_query_with_hits_is_never_rewritten(box, query, wanted):
    answer = box.search(query)
    assert (answer.reading, answer.searched_for, answer.suggestion, numbers(answer)) == ("typed", query, None, wanted)


@pytest.mark.parametrize(
    ("typo", "meant"),
    [
        ("김치찌게", "김치찌개"),
        ("김치 찌게", "김치 찌개"),
        ("김치찌게를", "김치찌개를"),
        ("김치ㅉ개", "김치찌개"),
        (unicodedata.normalize("NFD", "화장씰"), "화장실"),
        ("고앙이 화장씰", "고양이 화장실"),
        ("pyhton", "python"),
    ],
)
def test_did_you_mean(box, typo, meant):
    assert box.suggest(typo)[0] == box.search(typo).suggestion == meant


def test_a_like_sound_beats_a_near_key_which_beats_the_rest():
    with index_of(["abc 규방", "abc 개방", "abc 가방"]).searcher() as searcher:
        assert KoreanSearch(searcher, "body").suggest("갸방") == ["가방", "개방", "규방"]


def test_any_word_comes_with_a_suggestion(box):
    answer = box.search("고양이 화장씰")
    assert ([one.match for one in answer.found], answer.suggestion) == (["some"], "고양이 화장실")


def test_deleted_words_are_not_offered_and_buffered_ones_are():
    ix = index_of(["비밀문서", "비밀번호"])
    ix.delete_by_term("body", "문서")
    with BufferedWriter(ix, period=None) as writer:
        writer.add_document(body="비밀금고")
        box = KoreanSearch(writer.searcher(), "body")
        assert {"비밀금고", "비밀번호"} <= set(box.complete("비밀")) and "비밀문서" not in box.complete("비밀")
        assert "비밀문서" not in box.suggest("비밀문써")


def test_an_empty_index_has_nothing_to_offer():
    with index_of([]).searcher() as searcher:
        box = KoreanSearch(searcher, "body")
        assert box.complete("정") == box.suggest("정보") == box.search("ㅈㅂ").found == []


@pytest.fixture(scope="module")
def sample_box():
    with index_of(SENTENCES).searcher() as searcher:
        yield KoreanSearch(searcher, "body")


@given(texts | st.text('ㄱㄳㅅㅈㅂㅏㅘ정보 rR1*"', max_size=30))
def test_no_text_breaks_a_search_box(sample_box, text):
    try:
        answer = sample_box.search(text, 3)
    except InputError:
        return
    assert len(answer.found) <= 3 and answer.suggestion != text
    assert len(sample_box.complete(text, 3)) <= 3
    assert re.findall(r"[\d*\"]", switch_keyboard(text)) == re.findall(r"[\d*\"]", text)


@given(st.lists(syllables, min_size=1, max_size=3).map(" ".join))
def test_switching_the_keyboard_twice_gives_the_text_back(text):
    keys = jamo.typed_in_latin(text)
    # More shifted keys than others would be taken for Caps Lock.
    assume(all(2 * sum(map(str.isupper, word)) <= len(word) for word in keys.split()))
    assert switch_keyboard(keys) == text and switch_keyboard(text) == keys.lower()


def test_the_command_line_says_what_it_searched_for(run):
    run("index", "ix", write_records([{"text": text} for text in DOCUMENTS]))
    assert "Searched for 정보검색" in run("search", "ix", "wjdqhrjator").stdout
    assert "Did you mean 김치찌개?" in run("search", "ix", "김치찌게").stdout
    assert [hit["searched_for"] for hit in hits(run, "ㅔㅛ쇄ㅜ")] == ["python"]
    assert "[정보 검색]을" in run("search", "ix", "ㅈㅂㄱㅅ").stdout
    assert run("complete", "ix", "정복").stdout == "정보검색\n"
