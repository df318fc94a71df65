import datetime
import json
import os
import sys
import time
import unicodedata
import zipfile
from pathlib import Path

import pytest
from files import write_docx, write_hancom, write_pdf, write_scan, write_xlsx
from helpers import SENTENCES, assert_fails, hits
from hypothesis import given
from hypothesis import strategies as st

from whoosh_ko import InputError
from whoosh_ko.readers import Document, read_sources
from whoosh_ko.readers.formats import FORMATS
from whoosh_ko.readers.registry import read_documents
from whoosh_ko.readers.source import Source

TEXT = "똠방각하의 비밀번호 변경"
TEXT_FILES = {
    "a.txt": TEXT,
    "a.md": f"# 안내\n\n{TEXT}",
    "a.html": f"<html><meta charset=euc-kr><title>안내</title><p>{TEXT[:7]}<b>{TEXT[7:]}</b>",
    "a.json": json.dumps([{"text": TEXT}], ensure_ascii=False),
    "a.jsonl": json.dumps({"본문": TEXT}, ensure_ascii=False),
    "a.csv": f"제목,내용\n안내,{TEXT}\n",
    "a.tsv": f"제목\t내용\n안내\t{TEXT}\n",
}


def read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    return [document[:3] for document in read_documents(tmp_path / name)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
def test_every_text_format_in_every_encoding(run, encoding):
    for name, content in TEXT_FILES.items():
        Path(name).write_bytes(content.replace("\n", "\r\n").encode(encoding))
    assert run("index", "ix", ".").exit_code == 0
    assert [hit["snippet"] for hit in hits(run, "비밀번호변경")] == [TEXT] * len(TEXT_FILES)


def test_the_encoding_can_be_given(run):
    Path("a.txt").write_bytes(TEXT.encode("utf-16-le"))
    assert_fails(run("index", "ix", "a.txt"), "a.txt: ")
    run("index", "ix", "a.txt", "--encoding", "utf-16-le")
    assert len(hits(run, "비밀번호")) == 1
    assert "not a text encoding" in run("index", "ix", "a.txt", "--encoding", "hex").stderr


@pytest.mark.parametrize(
    "content",
    [
        'id,title,text\n1,가,"비, 눈"\n2,나,바람',
        "ID; Title ;TEXT\r\n1;가;비, 눈\r\n;;\r\n\r\n2;나;바람\r\n",
        "sep=;\n민원 대장;;\n\nid;제목;내 용\n1;가;비, 눈\n2;나;바람\n",
        "날씨, 기록\ntext\tid\ttitle\t\n비, 눈\t1\t가\t\n바람\t2\t나\n",
        'id, title, text\r1, 가, "비, 눈"\r2, 나, 바람\r',
    ],
)
def test_tables_as_people_save_them(tmp_path, content):
    assert read(tmp_path, "a.csv", content) == [("1", "가", "비, 눈"), ("2", "나", "바람")]


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.csv", "1,비가 온다.\n2,눈이 온다.", ["1\n비가 온다.", "2\n눈이 온다."]),
        ("a.csv", "이름,부서\n가,영업\n나,총무", ["가\n영업", "나\n총무"]),
        pytest.param("a.html", "<p>비 <3 눈&amp" + "<a " * 50_000, ["비 <3 눈&"], id="unclosed tags"),
        ("a.csv", "담당,내용\n가,비", ["비\n가"]),
        ("a.csv", "text\n비, 눈\n바람", ["비\n눈", "바람"]),
        ("a.tsv", 'id\ttext\n1\t"비\n2\t눈', ['"비', "눈"]),
        ("a.tsv", 'id\ttext\n1\t"비\n눈"', ["비\n눈"]),
        ("a.json", '{"count": 2, "data": [{"Text": "비", "x": "y"}, {"q": ["눈", {"r": 1.50}]}]}', ["비", "눈\n1.50"]),
        ("a.json", '{"text": "비"}\n{"text": "눈"}', ["비", "눈"]),
        ("a.json", '{"이름": "가", "주소": {"시": "서울"}}', ["가\n서울"]),
        (
            "a.html",
            "<style>p{}</style><table><td>비</td><td>눈&amp;</table><script>x</script><!--y--><li>바람",
            ["비\t눈&\n\n바람"],
        ),
    ],
)
def test_no_text_is_lost(tmp_path, name, content, texts):
    assert [text for _, _, text in read(tmp_path, name, content)] == texts


def test_a_markdown_title_comes_from_front_matter_or_the_opening_heading(tmp_path):
    tags = "tags:\n" + "  - 비\n" * 60
    assert read(tmp_path, "a.md", f"---\n{tags}title: '날씨'\n---\n# 머리")[0][1] == "날씨"
    assert read(tmp_path, "a.md", f"---\n{tags}\n```\n# 주석\n```")[0][1] == "a"


def test_columns_can_be_chosen(run):
    Path("a.csv").write_text("접수 대장\n번호,건명,사유,비고\n7,누수,천장에서 물이 샌다,우산\n", "utf-8")
    run("index", "ix", "a.csv", "--id-column", "번호", "--title-column", "건명", "--text-column", "사유")
    assert [(hit["id"], hit["title"]) for hit in hits(run, "천장")] == [("7", "누수")] and not hits(run, "우산")
    assert (
        "has no column `없음`"
        in run("index", "ix", "a.csv", "--text-column", "없음", "--id-column", "", "--title-column", "").stderr
    )


def test_office_files(run):
    write_docx("a.docx", "휴가 규정", "연차휴가는 보름이다.", "경조사")
    write_xlsx("b.XLSX", 접수=[["대장"], [], ["id", "제목", "날짜"], [7.0, "누수", datetime.date(2026, 3, 5)]], 빈칸=[])
    write_hancom("c.hwpx", "첫 문단", "마스크 과태료")
    write_hancom("d.hwp", "첫 문단", "호남선 요금")
    assert run("index", "ix", ".").exit_code == 0
    [hit] = hits(run, "연차 보름")
    assert (hit["title"], hit["heading"], hit["paragraph"]) == ("a", "휴가 규정", "연차휴가는 보름이다.")
    assert [hit["title"] for hit in hits(run, "경조사 대외비")] == ["a"]
    assert [(hit["id"], hit["paragraph"]) for hit in hits(run, "누수")] == [("7", "2026-03-05")]
    assert [hit["paragraph"] for word in ("과태료", "호남선") for hit in hits(run, word)] == [
        "마스크 과태료",
        "호남선 요금",
    ]


def test_a_pdf_is_listed_once_with_its_best_paragraph_and_page(run):
    first = [(10, 0, 16, "우산은 현관에 둔다."), (10, 0, 30, "장화는 창고에 둔다.")]
    second = [
        (16, 0, 30, "도서관 안내"),
        (10, 10, 26, "신입생은 다음 주 화요일부터 중앙 도서"),
        (10, 0, 16, "관에서 우산과 책을 마음대로 빌릴 수가"),
        (10, 0, 16, "있습니다."),
        (10, 10, 16, "반납은 한 주 안에 합니다."),
    ]
    write_pdf("a.pdf", first, [], second)
    run("index", "ix", "a.pdf")
    [hit] = hits(run, "우산 신입생")
    assert (hit["page"], hit["heading"], hit["path"]) == (3, "도서관 안내", str(Path("a.pdf").resolve()))
    assert hit["paragraph"] == "신입생은 다음 주 화요일부터 중앙 도서관에서 우산과 책을 마음대로 빌릴 수가 있습니다."
    assert [hit["all_words"] for hit in hits(run, "장화 반납")] == [True]
    assert "page 3" in run("search", "ix", "신입생").stdout


def test_a_heading_counts_more(run):
    Path("a.md").write_text("소개\n\n## 날씨\n\n우산 가게", "utf-8")
    Path("b.md").write_text("소개\n\n## 우산\n\n날씨 가게", "utf-8")
    run("index", "ix", ".")
    assert [[hit["title"] for hit in hits(run, word)] for word in ("우산", "날씨")] == [["b", "a"], ["a", "b"]]


def test_the_best_paragraph_is_found_deep_in_a_long_file(run):
    others = [text for text in SENTENCES if "추" not in text] * 12
    Path("a.txt").write_text("\n".join([*others, "어제는 추웠다.", *others]), "utf-8")
    run("index", "ix", "a.txt")
    assert [hit["paragraph"] for hit in hits(run, "춥다")] == ["어제는 추웠다."]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems normalise or refuse such names")
def test_file_names_are_searched_in_any_form(run):
    Path(unicodedata.normalize("NFD", "견적서.md")).write_text("# 합계", "utf-8")
    Path(os.fsdecode("영수증.txt".encode("cp949"))).write_text("금액", "utf-8")
    run("index", "ix", ".")
    assert [hit["title"] for word in ("견적서", "영수증") for hit in hits(run, word)] == ["합계", "영수증"]
    assert "2 unchanged" in run("index", "ix", ".").stdout


def test_bad_files_are_named_with_their_cause_and_the_rest_indexed(run, monkeypatch):
    monkeypatch.setattr("whoosh_ko.readers.source.LARGEST_UNPACKED", 1 << 20)
    Path("good.txt").write_text("우산", "utf-8")
    write_pdf("locked.pdf", [(10, 0, 16, "우산")], encrypt="secret")
    write_scan("scan.pdf", [])
    Path("locked.docx").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600))
    Path("quote.csv").write_text('id,text\n1,"우산\n2,장화\n', "utf-8")
    Path("deep.json").write_text('{"a":' * 150 + "1" + "}" * 150, "utf-8")
    with zipfile.ZipFile("bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a", bytes(2 << 20))
    with Path("huge.txt").open("wb") as file:
        file.truncate(257 << 20)
    causes = {
        **{"locked.pdf": "encrypted", "scan.pdf": "has only images", "locked.docx": "encrypted"},
        **{"quote.csv, line 3": "a quotation mark", "deep.json, record 1": "nested more", "bomb.xlsx": "unpacks to"},
        "huge.txt": "larger than the limit",
    }
    for name in ("cut.pdf", "cut.hwp", "cut.hwpx", "cut.xlsx"):
        Path(name).write_bytes(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" if name == "cut.hwp" else b"PK")
        causes[name] = "damaged"
    for _ in range(2):
        result = run("index", "ix", ".")
        assert result.exit_code == 3 and f"{len(causes)} skipped" in result.stdout
        assert [name for name, cause in causes.items() if f"{name}: {cause}" not in result.stderr] == []
    assert [hit["title"] for hit in hits(run, "우산")] == ["good"]


@pytest.mark.skipif(sys.platform != "linux", reason="the workers must inherit the broken reader")
def test_a_reader_that_crashes_or_hangs_loses_only_its_file(run, monkeypatch):
    def read_or_fail(source):
        if source.path.stem == "crash":
            os._exit(9)
        if source.path.stem == "hang":
            time.sleep(60)
        return FORMATS[".txt"].read(source)

    monkeypatch.setitem(FORMATS, ".pdf", FORMATS[".pdf"]._replace(read=read_or_fail))
    monkeypatch.setattr("whoosh_ko.readers.isolation.SECONDS_A_FILE", 1)
    for name in ("a", "crash", "d", "hang", "x", "y", "z"):
        Path(f"{name}.pdf").write_text("우산", "utf-8")
    assert run("index", "ix", ".", "-j", 2).stderr.count("its reader crashed") == 2
    assert sorted(hit["title"] for hit in hits(run, "우산")) == list("adxyz")


def test_a_missing_extra_names_its_command_and_the_file_is_read_later(run, monkeypatch):
    Path("a.txt").write_text("장화", "utf-8")
    write_docx("b.docx", "", "우산", "")
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "docx", None)
        assert 'pip install ".[documents]"' in run("index", "ix", ".").stderr
    assert run("index", "ix", ".").exit_code == 0 and hits(run, "우산")


_SCRAPS = [
    *'",;\t\n{}[]:<>/#` 1가',
    "text",
    "id",
    "<p>",
    "<![",
    *["<table>", "</table>", "<td>", "<tr>", "<h1>", "|", "제목", "이름", "1:2:3 --> 4"],
    "level\tpage_num\tblock_num\n",
    "5\t",
    "<div class=ocr_page>",
    "<span class=ocrx_word title='bbox 0 0 9 9'>",
    "5\t1\t1\t1\t1\t1\t0\t0\t9\t9\t90\t",
    *["# ", "```", "---\n", "\r", "\0", "&#"],
]


@given(st.sampled_from([*TEXT_FILES, "a.hocr", "a.srt"]), st.lists(st.sampled_from(_SCRAPS), max_size=20).map("".join))
def test_any_text_gives_documents_or_names_the_file(tmp_path_factory, name, content):
    """The registry would turn any exception into an `InputError`, so each reader is called itself."""
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(content.encode())
    try:
        documents = list(FORMATS[path.suffix].read(Source(path)))
    except InputError as error:
        assert name in str(error)
    else:
        spans = [(one, span) for one in documents if isinstance(one, Document) for span in one.headings + one.tables]
        assert all(0 <= start < end <= len(one.text) for one, (start, end) in spans)


def test_the_library_reads_whole_folders(tmp_path):
    (tmp_path / "a.txt").write_text("우산", "utf-8")
    (tmp_path / "b.jsonl").write_text('{"text": "장화"}\n{broken', "utf-8")
    with pytest.raises(InputError, match=r"b\.jsonl, line 2"):
        list(read_sources([tmp_path]))
    skipped = []
    assert [document.text for document in read_sources([tmp_path], on_unreadable=skipped.append)] == ["우산"]
    assert len(skipped) == 1
    with pytest.raises(TypeError, match="a list"):
        list(read_sources(str(tmp_path)))
    with pytest.raises(InputError, match="only these files"):
        list(read_documents(tmp_path / "a.exe"))


def test_a_broken_marked_section_is_a_comment(tmp_path):
    assert read(tmp_path, "a.html", "<p>우산<![ 깨진 글]><![nothing]> 장화")[0][2] == "우산 장화"
