import pytest
from helpers import SENTENCES, found, highlighted, index_of
from whoosh.analysis import StandardAnalyzer
from whoosh.fields import Schema
from whoosh.filedb.filestore import RamStorage
from whoosh.highlight import Highlighter, PinpointFragmenter
from whoosh.qparser import QueryParser

from whoosh_ko import KoreanHighlighter, KoreanText


def test_only_words_count_towards_length():
    with index_of(["개인 정보 처리 방침을 읽었다"]).reader() as reader:
        assert reader.doc_field_length(0, "body") == reader.field_length("body") == 5


def test_a_document_of_stop_words_can_be_found_and_scored():
    assert found(index_of(["그리고 있다", "", "학교"]), "그리고", QueryParser) == []
    assert found(index_of(["그리고 있다", "", "학교"]), "그리고") == ["그리고 있다"]


@pytest.mark.parametrize(
    "options",
    [
        {"chars": True},
        {"phrase": False},
        {"vector": True},
        {"spelling": True},
        {"sortable": True},
        {"field_boost": 2.0},
    ],
)
def test_texts_options_work(options):
    index = index_of(["정보 검색을 배운다", "인사 과장"], KoreanText(stored=True, **options))
    assert found(index, "정보검색") == found(index, "정보검색", QueryParser) == ["정보 검색을 배운다"]
    assert found(index, "사과") == []


def test_another_analyzer_is_refused():
    with pytest.raises(TypeError, match="KoreanTokenizer"):
        KoreanText(StandardAnalyzer())


def test_bigrams_stay_out_of_suggestions_and_key_terms():
    with index_of(["인사 과장이 왔다"], KoreanText(stored=True, vector=True)).searcher() as searcher:
        words = {"인사과장", "인사", "과장", "오다"}
        assert set(searcher.suggest("body", "사과", limit=50)) <= words
        assert {"인사", "과장"} <= {term for term, _ in searcher.key_terms([0], "body", numterms=50)} <= words


def test_positions_beyond_two_bytes_are_kept():
    text = "학교에 갔다. " * 40_000 + "가을 하늘이 뿌슝빠가"
    index = index_of([text])
    assert found(index, '"가을 하늘"') == found(index, "뿌슝빠가") == [text]


@pytest.mark.parametrize("highlighter", [Highlighter, KoreanHighlighter])
@pytest.mark.parametrize("terms", [False, True])
@pytest.mark.parametrize(
    ("text", "query", "marked"),
    [
        ("오늘 정보 검색을 배운다", "정보검색", "오늘 [정보 검색]을 배운다"),
        ("개인정보처리방침을 읽었다", "개인 정보 처리 방침", "[개인정보처리방침]을 읽었다"),
        ("ＵＳＢ를 꽂고 길을 걸었다", "usb 걷다", "[ＵＳＢ]를 꽂고 길을 [걸었다]"),
        ("값은 5만 원 정도", "50000원", "값은 [5만 원] 정도"),
    ],
)
def test_a_match_is_marked_once_and_whole(text, query, marked, highlighter, terms):
    assert highlighted(index_of([text]), query, highlighter=highlighter(), terms=terms) == marked


def test_a_match_deep_in_a_document_is_marked_with_its_particle():
    index = index_of(["학교에 갔다. " * 6000 + "그리고 도서관에서"])
    assert highlighted(index, "도서관", highlighter=KoreanHighlighter()).endswith("학교에 갔다. 그리고 [도서관]에서")


def test_words_that_match_only_as_written_are_marked():
    index = index_of(["비가 와도 갈 수도 있다"])
    assert highlighted(index, "수도", highlighter=KoreanHighlighter()) == "비가 와도 갈 [수도] 있다"


def test_pinpoint_highlighting_works():
    index = index_of(["오늘 정보 검색을 배운다"], KoreanText(stored=True, chars=True))
    assert "[정보 검색]" in highlighted(index, "정보검색", highlighter=Highlighter(PinpointFragmenter()), terms=True)


def test_key_terms_are_words():
    with index_of(["정보 검색을 공부했다", "정보검색 교육", "인사"]).searcher() as searcher:
        assert {term for term, _ in searcher.key_terms([0], "body")} == {"정보", "검색", "정보검색", "공부"}
        assert [hit["body"] for hit in searcher.more_like(0, "body")] == ["정보검색 교육"]


def test_postings_survive_the_stock_writers_temporary_files():
    index = RamStorage().create_index(Schema(body=KoreanText(stored=True)))
    with index.writer(limitmb=0.05) as writer:
        for text in SENTENCES:
            writer.add_document(body=text)
    assert found(index, "비밀번호") == found(index_of(SENTENCES), "비밀번호") != []
