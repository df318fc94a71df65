import pickle

import pytest
from helpers import SENTENCES, WORDS, found, index_of, texts
from hypothesis import given
from hypothesis import strategies as st
from whoosh.analysis import StemFilter
from whoosh.fields import DATETIME, ID, KEYWORD, NUMERIC, STORED, TEXT, Schema
from whoosh.filedb.filestore import RamStorage
from whoosh.qparser import AndGroup, FuzzyTermPlugin, OrGroup

from whoosh_ko import KoreanAnalyzer, KoreanParser, KoreanText

ROWS = [
    {"id": "a", "title": "정보 검색", "body": "도서관에서 책을 찾는다", "tags": "교육 공지", "year": 2020},
    {
        "id": "b",
        "title": "도서관 소식",
        "body": "정보검색 교육이 12:30에 열린다",
        "tags": "행사",
        "year": 2021,
    },
    {"id": "c", "title": "자전거", "body": "검색한 정보를 모아 test를 했다", "tags": "교육", "year": 2022},
    {"id": "d", "title": "환불", "body": "경제(經濟) 사정으로 환불이 되나요", "tags": "문의", "year": 2023},
]


@pytest.fixture(scope="module")
def searcher():
    schema = Schema(
        id=ID(stored=True),
        title=KoreanText(),
        body=KoreanText(),
        tags=KEYWORD,
        year=NUMERIC,
        day=DATETIME,
        note=STORED,
    )
    index = RamStorage().create_index(schema)
    with index.writer() as writer:
        for row in ROWS:
            writer.add_document(**row)
    with index.searcher() as searcher:
        yield searcher


@pytest.fixture(scope="module")
def sample():
    return index_of(SENTENCES)


def ids(searcher, query, fields="body", **options):
    return "".join(hit["id"] for hit in searcher.search(KoreanParser(fields, searcher.schema, **options).parse(query)))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("정보 AND 교육", "b"),
        ("책 OR 환불", "ad"),
        ("정보검색 NOT 교육", "c"),
        ("NOT 교육 정보", "c"),
        ("정보 ANDNOT 교육", "c"),
        ("정보 ANDMAYBE 교육", "bc"),
        ("정보 REQUIRE 교육", "b"),
        ("*:* NOT 정보검색", "ad"),
        ("(책 OR 교육) 도서관", "a"),
        ("title:정보검색", "a"),
        ("title:(정보 검색)", "a"),
        ("title:도서관 교육", "b"),
        ("tags:교육 year:[2021 TO]", "c"),
        ("id:d", "d"),
        ('tags:"공지 교육"', "a"),
        ('"정보 검색"', "b"),
        ('"검색 모으다"~2', "c"),
        ("도서*", "a"),
        ("도?관", "a"),
        ("te?t", "c"),
        ("*서관", "a"),
        ("*보검", ""),
        ("환불이 되나요?", "d"),
        ("되나요?환불이", "d"),
        ("경제(經濟) 사정", "d"),
        ("12:30에", "b"),
        ("환불 AND", ""),
        ("NOT NOT 환불", "d"),
        ("", ""),
        ("?!", ""),
    ],
)
def test_query_language(searcher, query, expected):
    assert "".join(sorted(ids(searcher, query))) == expected


def test_or_group_needs_any_word_but_all_of_an_excluded_one(searcher):
    assert ids(searcher, "책과 환불 사정", group=OrGroup) == "da"
    assert ids(searcher, "정보 AND NOT 검색교육", group=OrGroup) == "c"


def test_boosts_change_the_order(searcher):
    assert ids(searcher, "책^9 OR 환불") == ids(searcher, '"책을 찾는다"^9 OR 환불') == "ad"
    assert ids(searcher, "책 OR 환불^9") == ids(searcher, "책^0.1 OR (환불 사정)^2") == "da"


def test_each_word_may_match_in_any_field(searcher):
    assert ids(searcher, "소식 교육", ["title", "body"]) == ids(searcher, "소식교육", ["title", "body"]) == "b"
    assert ids(searcher, "공지 책", ["tags", "body"]) == "a"
    assert ids(searcher, "자전*", ["body", "title"]) == "c"
    assert ids(searcher, "도서관", ["title", "body"], fieldboosts={"title": 9}) == "ba"
    assert ids(searcher, "도서관", ["title", "body"], fieldboosts={"body": 9}) == "ab"


def test_stock_plugins_can_be_added(searcher):
    parser = KoreanParser("body", searcher.schema)
    parser.add_plugin(FuzzyTermPlugin())
    assert [hit["id"] for hit in searcher.search(parser.parse("도서곤~"))] == ["a"]


def test_spelling_correction_sees_only_words():
    text = "새 프로그렘을"
    with index_of(["새 프로그램을 깔았다"]).searcher() as searcher:
        correction = searcher.correct_query(KoreanParser("body", searcher.schema).parse(text), text)
        assert correction.string == "새 프로그램을"
        assert len(searcher.search(correction.query)) == 1


def test_an_unknown_field_is_refused(searcher):
    with pytest.raises(ValueError, match="bdoy"):
        KoreanParser("bdoy", searcher.schema)


@pytest.mark.parametrize(
    ("query", "cause"), [("정보 " * 5000, "longer than"), ("(" * 200 + "a OR b" + " c)" * 200, "nested")]
)
def test_a_query_past_the_limits_matches_nothing_and_says_why(searcher, query, cause):
    parsed = KoreanParser("body", searcher.schema).parse(query)
    assert cause in parsed.error
    assert searcher.search(parsed).is_empty()


def test_a_chain_of_binary_operators_is_parsed_once(searcher):
    assert ids(searcher, "책" + " ANDNOT 환불" * 40) == "a"


SYNTAX = [
    *"()[]{}\"'*?^~: ",
    " AND ",
    " OR ",
    " NOT ",
    " ANDNOT ",
    " ANDMAYBE ",
    " REQUIRE ",
    " TO ",
    "*:*",
    "^2",
    "정보",
]
SYNTAX += ["title:", "year:", "day:", "note:", "tags:", "id:", "2020", "a"]


@given(
    st.lists(st.sampled_from(SYNTAX) | texts, max_size=10).map("".join),
    st.sampled_from(["body", ["title", "body", "tags", "year"]]),
    st.sampled_from([AndGroup, OrGroup]),
)
def test_no_text_raises(searcher, text, fields, group):
    results = searcher.search(KoreanParser(fields, searcher.schema, group=group).parse(text), limit=2, terms=True)
    assert len(results[:]) == min(len(results), 2)


@pytest.mark.parametrize("group", [AndGroup, OrGroup])
@pytest.mark.parametrize(
    "query", ["비밀번호 변경", "지갑을 잃어버렸어요", "김치찌개 맛있는 식당", "3월 5일에 시작", "미세 먼지"]
)
def test_spacing_changes_neither_hits_nor_order(sample, query, group):
    joined = query.replace(" ", "")
    assert found(sample, query, group=group) == found(sample, joined, group=group)
    assert found(sample, " ".join(joined), group=group) == found(sample, joined, group=group)


def test_typed_spaces_rescue_words_that_read_otherwise_when_joined():
    documents = ["가방을 메고 학교에 갔다", "배를 깎고 감을 따고 사과를 샀다"]
    assert found(index_of(documents), "학교 가방") == documents[:1]
    assert found(index_of(documents), "사과 배 감") == documents[1:]


NOUNS = ["학교", "가방", "여행", "도로", "은행", "의자", "가족", "이불", "만점", "과자", "와인", "요가", "의상", "이동"]


@pytest.mark.parametrize("first", NOUNS)
def test_a_list_of_nouns_finds_no_piece_of_one(first):
    others = [noun for noun in NOUNS if noun != first]
    index = index_of([f"{first}, {noun}" for noun in others] + [f"{first}, {noun[1]}" for noun in others])
    assert [found(index, f"{first} {noun}") for noun in others] == [[f"{first}, {noun}"] for noun in others]


@given(st.sampled_from(SENTENCES), st.data())
def test_words_copied_from_a_document_find_it(sample, sentence, data):
    words = sentence.split()
    start = data.draw(st.integers(0, len(words) - 1))
    copied = words[start : start + data.draw(st.integers(1, 3))]
    assert sentence in found(sample, " ".join(copied))
    assert sentence in found(sample, "".join(copied))


@given(
    st.lists(
        st.text(st.characters(min_codepoint=0xAC00, max_codepoint=0xD7A3), min_size=1, max_size=4),
        min_size=1,
        max_size=3,
    ),
    st.sampled_from(WORDS),
)
def test_even_nonsense_is_found_as_written(words, neighbour):
    document = f"{neighbour} {' '.join(words)} {neighbour}"
    assert found(index_of([document]), "".join(words)) == [document]


def test_a_bare_ambiguous_verb_matches_either_lemma():
    documents = ["공원을 걷는다", "전화를 건다", "길에서 걷고 전화를 받았다"]
    index = index_of(documents)
    assert set(found(index, "걸었다")) == set(documents)
    assert found(index, "전화를 걸었다") == ["전화를 건다"]


@pytest.mark.parametrize(
    ("noun", "as_noun", "otherwise"),
    [
        ("죽", "죽을 끓였다", "나무가 죽었다"),
        ("사기", "사기를 당했다", "옷을 샀다"),
        ("수도", "수도가 얼었다", "갈 수 있다"),
    ],
)
def test_a_lone_noun_is_searched_as_a_noun(noun, as_noun, otherwise):
    assert found(index_of([as_noun, otherwise]), noun) == [as_noun]


def test_the_exact_wording_ranks_first():
    documents = ["검색 결과의 정보", "정보 검색의 결과"]
    assert found(index_of(documents), "정보검색") == documents[::-1]


def test_stock_filters_apply_to_queries_too():
    index = index_of(["새 books를 샀다"], KoreanText(KoreanAnalyzer() | StemFilter(), stored=True))
    assert found(index, "book") == found(index, "books를 사다") == ["새 books를 샀다"]


def test_a_plain_text_field_is_parsed_too():
    index = index_of(["정보 검색을 배운다", "정보를 모은다"], TEXT(KoreanAnalyzer(), stored=True))
    assert found(index, "정 보검색") == ["정보 검색을 배운다"]


def test_brackets_around_a_wildcard_group_it():
    assert found(index_of(["비밀번호를 바꿨다"]), "(비밀*)") == ["비밀번호를 바꿨다"]


PLAIN_PIECES = [*"가을 \n\u3000?？.,-+~!<=1a", "정보", "검색", "TO", "and", "ㅋ"]


@pytest.mark.parametrize("fields", ["body", ["body", "tag"]])
@given(st.lists(st.sampled_from(PLAIN_PIECES), max_size=12).map("".join))
def test_text_without_syntax_is_parsed_as_the_plugins_would(fields, text):
    parser = KoreanParser(fields, Schema(body=KoreanText(), tag=ID))
    usual, by_plugins = (
        parser.parse(text),
        KoreanParser(fields, parser.schema, plugins=parser.default_set()).parse(text),
    )
    places = [
        [(token.text, token.startchar, token.endchar) for token in query.all_tokens()] for query in (usual, by_plugins)
    ]
    assert str(usual) == str(by_plugins) and places[0] == places[1]


def test_a_parser_and_its_queries_can_be_pickled_and_copied():
    parser = KoreanParser("body", Schema(body=KoreanText()))
    query = parser.parse("정보 검색 3월 5일")
    assert pickle.loads(pickle.dumps(query)) == query.copy() == query
    assert pickle.loads(pickle.dumps(parser)).parse("정보 검색 3월 5일") == query
