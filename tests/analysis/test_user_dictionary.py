import pickle

import pytest
from helpers import found, index_of, terms, texts, tokens
from hypothesis import given
from whoosh import index
from whoosh.fields import TEXT, Schema
from whoosh.qparser import QueryParser

from whoosh_ko import InputError, KoreanAnalyzer, KoreanText, UserDictionary


def with_entries(*lines):
    return KoreanAnalyzer(user_dictionary=lines)


@pytest.mark.parametrize("entry", ["모아하다", "모아 하다"])
@pytest.mark.parametrize(
    "text", ["모아하다를 깔았다", "모아 하다를 깔았다", "모아하다를깔았다", "모 아 하 다 를 깔 았 다"]
)
def test_an_entry_covers_every_spacing(entry, text):
    assert terms(text, with_entries(entry)) == ["모아하다", "깔다"]


def test_entries_beat_the_model():
    assert terms("화재보험에", with_entries("화재보험")) == ["화재보험"]
    assert terms("자전거를", with_entries("자전거 자전 거")) == ["자전거", "자전", "거"]
    assert terms("AT&T의 갤럭시 S24", with_entries("at&t", "갤럭시s24")) == ["at&t", "갤럭시s24"]


def test_the_longest_entry_wins():
    assert terms("바람의나라연을", with_entries("바람의나라", "바람의나라연", "나라")) == ["바람의나라연"]


def test_noris_format_loads():
    analyzer = with_entries("# 주석", "c++", "C샤프", "세종", "세종시 세종 시  # 지명", "", "c#")
    assert tokens("세종시에서", analyzer) == [("세종시", 0, 0, 3), ("세종", 0, 0, 2), ("시", 1, 2, 3)]
    assert terms("C샤프와 c#", analyzer) == ["c샤프", "c#"]


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        ("사과", "인사 과장"),
        ("자전", "자전거"),
        ("고양", "고양이"),
        ("가방", "아버지가 방에"),
        ("대학교수", "서울대학교 수업"),
        ("ai", "mail"),
    ],
)
def test_an_entry_is_not_cut_out_of_other_words(entry, text):
    assert terms(text, with_entries(entry)) == terms(text)


@pytest.mark.parametrize("parser", ["stock", "ours"])
def test_synonyms_find_each_other(parser):
    documents = ["휴대폰을 샀다", "핸드폰이 고장", "휴대 전화 요금", "집 전화 요금"]
    analyzer = with_entries("휴대폰, 핸드폰, 휴대 전화")
    options = {"parser": QueryParser} if parser == "stock" else {}
    target = index_of(documents, (TEXT if options else KoreanText)(analyzer, stored=True))
    for query in ("휴대폰", "핸드폰을", "휴대전화"):
        assert set(found(target, query, **options)) == set(documents[:3])
    assert set(found(target, "전화", **options)) == set(documents[2:])


def test_a_mapping_replaces_its_left_side():
    assert terms("맛폰을", with_entries("맛폰, 스맛폰 => 스마트폰")) == ["스마트폰"]
    documents = ["노트북을 샀다", "데스크톱을 샀다", "컴을 샀다"]
    target = index_of(documents, KoreanText(stored=True, user_dictionary=["컴 => 노트북, 데스크톱"]))
    assert set(found(target, "컴")) == set(documents)
    assert set(found(target, "노트북")) == {"노트북을 샀다", "컴을 샀다"}


@pytest.mark.parametrize("line", ["세종시 세종 군", "가 =>", "=> 나", "가 => 나 => 다", "가,,나", "!!", "가" * 65])
def test_a_bad_line_is_reported_with_its_number(tmp_path, line):
    path = tmp_path / "words.txt"
    path.write_text(f"# 주석\n젤라뇽\n{line}\n", "utf-8")
    with pytest.raises(InputError, match=r"words\.txt, line 3: "):
        KoreanAnalyzer(user_dictionary=path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp949"])
def test_files_load_as_people_save_them(tmp_path, encoding):
    path = tmp_path / "words.txt"
    path.write_bytes("모아하다,,\r\n\r\n세종시\t세종\t시 \r\n".encode(encoding))
    assert KoreanAnalyzer(user_dictionary=str(path)) == with_entries("모아하다", "세종시 세종 시")


def test_the_index_keeps_its_own_copy(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("휴대폰, 핸드폰", "utf-8")
    with index.create_in(tmp_path, Schema(body=KoreanText(stored=True, user_dictionary=path))).writer() as writer:
        writer.add_document(body="핸드폰을 샀다")
    path.unlink()
    with index.open_dir(tmp_path).writer() as writer:
        writer.add_document(body="핸드폰이 고장")
    assert len(found(index.open_dir(tmp_path), "휴대폰")) == 2


def test_a_dictionary_is_decoded_once_a_process():
    analyzer = with_entries("젤라뇽")
    assert pickle.loads(pickle.dumps(analyzer))[-1].user_dictionary.content is analyzer[-1].user_dictionary.content


@given(texts)
def test_offsets_hold_with_a_dictionary(text):
    analyzer = with_entries(
        "정보검", "학교 학 교", "에서", "s2", "24", "000", "역사 => 국사, 사", "오만, 5만", "k", "원", "率"
    )
    result = tokens(text, analyzer)
    assert all(term and 0 <= start < end <= len(text) for term, _, start, end in result)
    assert [start for *_, start, _ in result] == sorted(start for *_, start, _ in result)
    assert [position for _, position, *_ in result] == sorted(position for _, position, *_ in result)


@pytest.mark.parametrize("query", ["갤럭시", "갤럭시 탭", "갤탭"])
def test_each_word_that_an_entry_becomes_finds_it(query):
    texts = ["갤탭을 샀다", "갤럭시 탭을 샀다"]
    assert sorted(
        found(index_of(texts, KoreanText(stored=True, user_dictionary=["갤탭 => 갤럭시 탭"])), query)
    ) == sorted(texts)


@pytest.mark.parametrize(
    ("line", "entries"),
    [
        ("119,112, 긴급전화", ["119", "112", "긴급전화"]),
        ("1,000, 천", ["1,000", "천"]),
        ("1,500원, 천오백원", ["1,500원", "천오백원"]),
        (r"a\=>b, c\\, 씨\#\,샵, \d\-데이", ["a=>b", "c\\", "씨#,샵", "d-데이"]),
        ("집적회로, IC", ["집적회로", "ic"]),
    ],
)
def test_lists_are_cut_as_solr_cuts_them(line, entries):
    assert sorted(UserDictionary([line]).entries()) == sorted(entries)


@pytest.mark.parametrize(
    ("line", "word", "parts"),
    [
        ("삼성전자 삼성", "삼성전자", ("삼성", "전자")),
        ("삼성전자 전자", "삼성전자", ("삼성", "전자")),
        ("나이키,NNP,1000,*", "나이키", ("나이키",)),
        ("나이키\tNNP\t0.0", "나이키", ("나이키",)),
        ("나이키,,,,NNP,*,F,나이키,*,*,*,*", "나이키", ("나이키",)),
        ("세종시,1786,3545,3000,NNP,지명,F,세종시,Compound,*,*,세종/NNP/*+시/NNG/*", "세종시", ("세종", "시")),
    ],
)
def test_the_lines_of_nori_mecab_and_kiwi_are_words(line, word, parts):
    assert {key: entry.parts for key, entry in UserDictionary([line]).entries().items()} == {word: parts}


@pytest.mark.parametrize("line", ["킹받,,,,VV,*,T,킹받,*,*,*,*", "킹받,VV,1000"])
def test_a_taggers_line_for_a_verb_is_refused(line):
    with pytest.raises(ValueError, match="line 1: a tagger's entry for VV"):
        UserDictionary([line])
