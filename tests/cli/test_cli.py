import unicodedata
from pathlib import Path
from unittest.mock import ANY

import pytest
from helpers import assert_fails, hits, write_records
from whoosh import index
from whoosh.fields import TEXT, Schema

from whoosh_ko.demo.showcase import CONCEPT_QUERIES, QUERIES

RECORDS = [
    {"id": 1, "title": "안내", "text": "비밀번호 변경은 설정 화면에서 합니다."},
    {"_id": "two", "text": "전화번호 변경은 창구에서 합니다."},
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
def test_index_then_search_with_or_without_spaces(run, encoding):
    assert "Indexed 2 documents" in run("index", "ix", write_records(RECORDS, encoding=encoding)).stdout
    [hit] = hits(run, "비밀번호변경")
    assert hits(run, "비밀 번호 변경") == [hit | {"searched_for": "비밀 번호 변경", "at": ANY}]
    assert (hit["id"], hit["snippet"], hit["highlights"]) == ("1", RECORDS[0]["text"], [[0, 4], [5, 7]])
    assert "[비밀번호] [변경]은" in run("search", "ix", "비밀번호변경").stdout


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp949"])
def test_a_file_is_read_in_pieces_of_whole_lines(run, monkeypatch, encoding):
    monkeypatch.setattr("whoosh_ko.readers.source._PIECE", 41)
    write_records([*RECORDS, {"id": 3, "text": "우산"}], encoding=encoding)
    run("index", "ix", "records.jsonl")
    assert len(hits(run, "변경 OR 우산")) == 3
    write_records([*RECORDS, [3]], encoding=encoding)
    assert "line 3: expected a JSON object" in run("index", "ix", "records.jsonl").stderr


def test_search_falls_back_to_any_word_and_says_so(run):
    run("index", "ix", write_records(RECORDS))
    assert "No document has every word" in run("search", "ix", "창구", "우산").stdout
    assert [(hit["id"], hit["all_words"]) for hit in hits(run, "창구 우산")] == [("two", False)]
    assert run("search", "ix", "우산").stdout == "No hits.\n"


def test_search_names_the_words_that_initials_stood_for(run):
    run("index", "ix", write_records(RECORDS))
    assert "Searched by initial consonants: 비밀번호\n" in run("search", "ix", "ㅂㅁㅂㅎ").stdout


def test_search_without_a_query_reads_queries(run):
    run("index", "ix", write_records(RECORDS))
    assert run("search", "ix", stdin="창구\n\n화면\n").stdout.count("1 of 1 hits") == 2


def test_folders_are_read_without_their_hidden_files(run):
    Path("notes/.hidden").mkdir(parents=True)
    Path("notes/.hidden/a.txt").write_text("우산", "utf-8")
    Path("notes/b.MD").write_text("# 날씨\n우산을 챙겼다", "utf-8")
    Path("notes", unicodedata.normalize("NFD", "견적서.txt")).write_text("합계", "utf-8")
    assert "Indexed 2 documents" in run("index", "ix", "notes", "notes/b.MD").stdout
    assert [hit["title"] for hit in hits(run, "우산 OR 견적서")] in (["날씨", "견적서"], ["견적서", "날씨"])


def test_the_user_dictionary_stays_with_the_index(run):
    Path("words.txt").write_text("비밀번호, 암호", "utf-8")
    run("index", "ix", write_records(RECORDS[1:]), "--user-dictionary", "words.txt")
    Path("words.txt").write_text("다른말", "utf-8")
    run("index", "ix", write_records(RECORDS))
    assert [hit["id"] for hit in hits(run, "암호")] == ["1"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{broken", "line 2: not valid JSON"),
        ("[" * 100_000, "line 2: nested more than 100 deep"),
        ("[]", "line 2: expected a JSON object"),
    ],
    ids=range(3),
)
def test_a_broken_line_is_named_and_nothing_changes(run, line, message):
    Path("bad.jsonl").write_text(f'{{"id": 9, "text": "우산"}}\n{line}\n', "utf-8")
    assert_fails(run("index", "ix", "bad.jsonl"), message)
    assert not Path("ix").exists()
    run("index", "ix", write_records(RECORDS))
    assert message in run("index", "ix", "bad.jsonl").stderr
    assert (len(hits(run, "변경")), hits(run, "우산")) == (2, [])


def test_missing_and_unreadable_input_gets_one_line(run):
    Path("damaged.txt").write_bytes("학교".encode() + b"\xff\xff\xff")
    assert_fails(run("index", "ix", "nowhere.txt"), "nowhere.txt: no such file")
    assert_fails(run("index", "ix", "damaged.txt"), "damaged.txt: damaged")
    assert_fails(run("index", "ix", "damaged.txt", "--user-dictionary", "words.txt"), "words.txt: No such file")
    assert_fails(run("search", "ix", "학교"), "ix: no index here")
    assert_fails(run("space", "nowhere.txt"), "nowhere.txt: No such file")


def test_a_damaged_index_gets_one_line(run):
    run("index", "ix", write_records(RECORDS))
    next(Path("ix").glob("*.toc")).write_bytes(b"")
    assert_fails(run("search", "ix", "변경"), "ix: this index is damaged")


def test_other_folders_are_never_written_to(run):
    Path("photos").mkdir()
    Path("photos/a.jpg").touch()
    Path("foreign").mkdir()
    index.create_in("foreign", Schema(text=TEXT))
    assert_fails(run("index", "photos", write_records(RECORDS)), "is not an index")
    assert_fails(run("index", "foreign", "records.jsonl"), "was not built by")
    assert [path.name for path in Path("photos").iterdir()] == ["a.jpg"]


def test_a_second_writer_gets_one_line(run):
    run("index", "ix", write_records(RECORDS))
    with index.open_dir("ix").writer():
        assert_fails(run("index", "ix", "records.jsonl"), "another process is writing")


def test_documents_reach_the_terminal_as_text(run):
    run(
        "index",
        "ix",
        write_records([{"id": "\x1b[2J", "title": "[bold]\x9b", "text": "학교 \x1b]0;x\x07 [red]"}]),
    )
    shown = run("search", "ix", "학교").stdout
    assert "[bold]" in shown and "[red]" in shown
    assert not {"\x1b", "\x9b", "\x07"} & set(shown + run("search", "ix", "학교", "--json").stdout)


def test_analyze_shows_each_stage(run):
    lines = [line.split(maxsplit=1) for line in run("analyze", "정보검색을공부했다").stdout.splitlines()]
    assert lines[0] == ["KoreanTokenizer", "정보검색을공부했다"]
    assert lines[-1] == ["CompoundFilter", "정보검색/정보 검색 공부"]


def test_space_reads_a_file_or_standard_input(run):
    Path("text.txt").write_bytes("먹는데이가아파요\r\n".encode("cp949"))
    assert run("space", "text.txt").stdout_bytes == "먹는데 이가 아파요\r\n".encode()
    assert run("space", stdin="먹는데이가아파요").stdout == "먹는데 이가 아파요"


@pytest.mark.slow
def test_the_demo_finds_something_for_every_query(run):
    shown = run("demo").stdout
    assert shown.count("whoosh-ko: ") == len(QUERIES) + len(CONCEPT_QUERIES)
    assert "whoosh-ko: 0" not in shown and "stock Whoosh: 0" in shown
    assert shown.count("In the sense of") == 2 and "자동차" in shown.split("Related")[1]
