"""The analyzer's contract with Whoosh."""

import pickle
import pickletools
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import SENTENCES, found, highlighted, index_of, terms, texts, tokens
from hypothesis import given
from whoosh.analysis import LowercaseFilter, PassFilter, RegexTokenizer, StemFilter, StopFilter
from whoosh.fields import TEXT
from whoosh.qparser import QueryParser

from whoosh_ko import CompoundFilter, KoreanAnalyzer, KoreanText, KoreanTokenizer, ParticleFilter, SpacingFilter


def test_the_analyzer_is_the_chain():
    assert KoreanAnalyzer() == KoreanTokenizer() | SpacingFilter() | ParticleFilter() | CompoundFilter()


def test_each_stage_stands_alone():
    assert terms("정보를 검색해요, ＯＫ?", KoreanTokenizer()) == ["정보를", "검색해요", "ok"]
    assert terms("학교에서공부를했다", KoreanTokenizer() | SpacingFilter()) == ["학교에서", "공부를", "했다"]
    assert terms("학교에서 밥을 먹었다", KoreanTokenizer() | ParticleFilter()) == ["학교", "밥", "먹다"]
    assert terms("정보 검색", KoreanTokenizer() | CompoundFilter()) == ["정보검색", "정보", "검색"]


def test_stock_filters_follow_ours():
    analyzer = KoreanAnalyzer() | StopFilter(["학교"], minsize=1, renumber=False) | StemFilter()
    assert tokens("학교에서 books를 샀다", analyzer) == [("book", 1, 5, 10), ("사다", 2, 12, 14)]


@pytest.mark.parametrize("place", [1, 2, 3])
@pytest.mark.parametrize("text", ["정보 검색을 길에서공부했다", "정보, 검색", "정보를 검색", "ＰＤＦ로 3월 5일에"])
def test_a_stock_filter_may_stand_between_ours(place, text):
    first, *rest = KoreanAnalyzer().items
    rest.insert(place - 1, PassFilter())
    assert tokens(text, first | rest[0] | rest[1] | rest[2] | rest[3]) == tokens(text)


def test_our_filters_follow_a_stock_tokenizer():
    analyzer = RegexTokenizer() | LowercaseFilter() | SpacingFilter() | ParticleFilter() | CompoundFilter()
    assert tokens("PDF로 정보검색을공부했다", analyzer) == tokens("PDF로 정보검색을공부했다")
    assert [token.text for token in analyzer("학교에서는")] == ["학교"]


@given(texts)
def test_our_filters_take_any_stock_tokens(text):
    analyzer = RegexTokenizer() | SpacingFilter() | PassFilter() | ParticleFilter() | PassFilter() | CompoundFilter()
    assert all(0 <= start < end <= len(text) for _, _, start, end in tokens(text, analyzer))


def test_whooshs_call_options_are_kept():
    assert tokens("학교에", start_pos=5, start_char=10) == [("학교", 5, 10, 12)]
    assert terms("ＡＢ 정보*", tokenize=False) == ["ab 정보*"]
    assert [token.original for token in KoreanAnalyzer()("길을 걸었다", keeporiginal=True)] == [
        "길",
        "걸었다",
    ]


@given(texts)
def test_any_text_gives_ordered_tokens_that_point_into_it(text):
    result = tokens(text)
    assert all(term.encode() and 0 <= start < end <= len(text) for term, _, start, end in result)
    assert [start for *_, start, _ in result] == sorted(start for *_, start, _ in result)
    positions = [position for _, position, *_ in result]
    assert positions == sorted(positions)
    assert set(positions) == set(range(len(set(positions))))


def test_offsets_and_positions_run_on_through_a_long_text():
    text = "학교에서친구를만났다" * 3000
    result = tokens(text)
    assert [term for term, *_ in result] == ["학교", "친구", "만나다"] * 3000
    assert result[-2] == ("친구", 8998, len(text) - 6, len(text) - 4)


@pytest.mark.parametrize("letter", ["a", "7", "漢", "ㅋ", "\u0301", "㌖"])
def test_an_endless_word_can_be_indexed(letter):
    assert len(found(index_of([letter * 70_000 + " 학교"]), "학교")) == 1


def test_threads_share_an_analyzer():
    analyzer = KoreanAnalyzer()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda text: tokens(text, analyzer), SENTENCES * 5)) == list(map(tokens, SENTENCES)) * 5


@pytest.fixture(scope="module")
def plain_index():
    documents = [
        "정보 검색을 배운다",
        "정보검색은 어렵다",
        "검색한 정보를 모았다",
        "젤라뇽케이스를 샀다",
        "젤라뇽 케이스 후기",
    ]
    return index_of(documents, TEXT(analyzer=KoreanAnalyzer(), stored=True))


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ("정보검색", 3),
        ("정보 검색", 3),
        ('"정보검색"', 2),
        ('"정보 검색을 배웠어요"', 1),
        ("정보검*", 2),
        ("젤라뇽케이스", 2),
        ("젤라뇽 케이스", 2),
    ],
)
def test_the_stock_parser_finds_any_spacing(plain_index, query, count):
    assert len(found(plain_index, query, QueryParser)) == count


def test_a_query_keeps_stems_and_counters_but_a_phrase_only_words():
    text = "3월 근로 계약서"
    assert terms(text, mode="query", chars=False) == ["3월", "3", "근로", "계약서", "계약"]
    assert terms(text, mode="query", chars=True) == ["3", "월", "근로", "계약서"]


def test_the_stock_highlighter_marks_the_original(plain_index):
    assert highlighted(plain_index, "정보 배우다", QueryParser) == "[정보] 검색을 [배운다]"


def test_the_pickle_is_small_and_names_only_public_classes():
    assert len(pickle.dumps(KoreanAnalyzer(), 2)) < 2000
    data = pickle.dumps(KoreanText(user_dictionary=["젤라뇽"]), 2)
    modules = {argument.split()[0] for code, argument, _ in pickletools.genops(data) if code.name == "GLOBAL"}
    assert {module for module in modules if module.startswith("whoosh_ko")} == {"whoosh_ko"}


def test_importing_loads_no_model_and_no_command_line():
    code = (
        "import sys, whoosh_ko; print({'rich', 'click', 'bs4'} & {*sys.modules}, whoosh_ko.korean.loaded_model._loaded)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set() []"
