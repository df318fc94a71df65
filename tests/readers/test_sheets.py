"""Rows keep their meaning, and no cell is lost."""

import csv
import datetime
import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pytest
import xlwt
from files import rewrite_member, write_xlsx, zipped
from helpers import hits, write_records
from hypothesis import given
from hypothesis import strategies as st

from whoosh_ko.readers import Row, read_documents

CONTACTS = [["야간 당직자 명단"], [], ["부서", "이름", "내선"], ["총무", "이누리", 1234], ["인사", "박바다", 5678]]


def cells_of(path):
    return [dict(document.row.cells) for document in read_documents(path)]


def test_a_row_is_found_by_all_that_stands_around_it(run):
    write_xlsx("비상연락망.xlsx", 본사=CONTACTS)
    run("index", "ix", ".")
    for word in ("비상연락망", "본사", "당직자", "내선"):
        [hit] = hits(run, f"{word} 이누리")
        assert (hit["all_words"], hit["sheet"], hit["row"]) == (True, "본사", 4)
    assert "부서: 총무 | 이름: [이누리] | 내선: 1234" in run("search", "ix", "이누리").stdout
    cells = (("부서", "인사"), ("이름", "박바다"), ("내선", "5678"))
    assert list(read_documents("비상연락망.xlsx"))[1].row == Row("본사", 5, "야간 당직자 명단", cells)


def test_a_form_is_one_document(run):
    Path("a.csv").write_text("제목,청사 이전 계획\n작성자,홍길동\n", "utf-8")
    run("index", "ix", "a.csv")
    assert [(hit["title"], hit["all_words"]) for hit in hits(run, "청사 홍길동")] == [("청사 이전 계획", True)]


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("홍길동,영업\n김철수,총무", [{"": "영업"}, {"홍길동": "김철수", "영업": "총무"}]),
        ("지역,2024,2025\n서울,9,8", [{"지역": "서울", "2024": "9", "2025": "8"}]),
        ("제목,작성자\n이전 계획,홍길동", [{"제목": "이전 계획", "작성자": "홍길동"}]),
        ("제목,내용", [{"": "내용"}]),
        ('품명\t수량\n"큰 못\t3\n나사 5"\t4', [{"품명": '"큰 못', "수량": "3"}, {"품명": '나사 5"', "수량": "4"}]),
    ],
)
def test_headers_and_rows_are_told_apart(tmp_path, content, rows):
    (tmp_path / "a.csv").write_text(content, "utf-8")
    assert cells_of(tmp_path / "a.csv") == rows


_CELLS = st.sampled_from(
    ["", "", "제목", "id", "내용", "작성자", "홍길동", "2024", "2025", "7", "비가 온다.", "가" * 150, "나" * 99]
)


@given(st.lists(st.lists(_CELLS, min_size=2, max_size=4), max_size=6))
def test_every_cell_can_be_searched(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "cells.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    searched = " ".join(f"{document.whole_text} {document.context}" for document in read_documents(path))
    assert [cell for row in rows for cell in row if cell not in searched] == []


def test_ids_and_keys_are_searched_and_keys_that_are_left_out_are_named(run):
    Path("a.json").write_text(json.dumps([{"id": "KR7788", "주소": {"우편번호": "04524"}}]), "utf-8")
    write_records([{"text": "우산", "비밀": "장화"}])
    assert "only `text` is searched, not 비밀" in run("index", "ix", ".").stderr
    assert [hit["id"] for query in ("KR7788", "주소 우편번호 04524") for hit in hits(run, query)] == ["KR7788"] * 2
    assert not hits(run, "비밀")


SHOWN = [
    (0.155, "0.0%", "15.5%"),
    (1234567, '#,##0"원"', "1,234,567원"),
    (-1500.5, "#,##0_);[Red](#,##0)", "(1,501)"),
    (-2.5, "0.00", "-2.50"),
    (0, '_-* #,##0_-;\\-* #,##0_-;_-* "-"_-;_-@_-', "-"),
    (5000, "[$₩-412]#,##0", "₩5,000"),
    (2_500_000, '#,##0,"천"', "2,500천"),
    (1012345678, "000\\-0000\\-0000", "010-1234-5678"),
    (21234567, "[<=9999999]###-####;(0##) ###-####", "(02) 123-4567"),
    (4524, "00000", "04524"),
    (8801234567890, "General", "8801234567890"),
    (0.1 + 0.2, "General", "0.3"),
    (45356, 'yyyy"년" m"월" d"일" (aaa)', "2024년 3월 5일 (화)"),
    (45356.6, "[$-412]AM/PM h:mm", "오후 2:24"),
    (45356, "[$-F800]dddd, mmmm dd, yyyy", "2024년 3월 5일 화요일"),
    (1.5, "[h]:mm", "36:00"),
    (True, "General", "TRUE"),
]


def test_values_read_as_the_sheet_shows_them(tmp_path):
    new, old = openpyxl.Workbook(), xlwt.Workbook()
    old_sheet = old.add_sheet("a")
    for number, (value, number_format, _) in enumerate(SHOWN):
        new.active.append(["값", value])
        new.active.cell(number + 1, 2).number_format = number_format
        old_sheet.write(number, 0, "값")
        old_sheet.write(number, 1, value, xlwt.easyxf(num_format_str=number_format))
    new.save(tmp_path / "a.xlsx")
    old.save(tmp_path / "a.xls")
    for name in ("a.xlsx", "a.xls"):
        assert [document.row.cells[1][1] for document in read_documents(tmp_path / name)] == [row[2] for row in SHOWN]


@pytest.mark.parametrize(("number", "shown"), [(31, "2024년 03월 05일"), (55, "2024-03-05"), (27, "2024年 03月 05日")])
def test_korean_formats_that_have_only_a_number(tmp_path, number, shown):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["B1"] = "첫 줄_x000D_\n둘째 줄", 45356
    book.active["B1"].number_format = "0.00"
    book.save(path := tmp_path / "a.xlsx")
    rewrite_member(path, "xl/styles.xml", 'numFmtId="2"', f'numFmtId="{number}"')
    assert [document.text for document in read_documents(path)] == [f"첫 줄\n둘째 줄\n{shown}"]


def test_merged_cells_stand_in_each_row_and_name_their_columns(tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ["인구 현황"],
        ["지역", "구", "인구"],
        [None, None, "남", "여"],
        ["서울", "중구", 1, 2],
        [None, "마포구", 3, 4],
    ]:
        book.active.append(row)
    for merged in ("A1:D1", "A2:A3", "B2:B3", "C2:D2", "A4:A5"):
        book.active.merge_cells(merged)
    book.save(tmp_path / "a.xlsx")
    assert cells_of(tmp_path / "a.xlsx") == [
        {"지역": "서울", "구": "중구", "인구 남": "1", "인구 여": "2"},
        {"지역": "서울", "구": "마포구", "인구 남": "3", "인구 여": "4"},
    ]


def test_a_strict_workbook_and_other_things_named_xls(tmp_path):
    write_xlsx(path := tmp_path / "a.xlsx", 본사=[*CONTACTS, ["기획", "최하늘", datetime.date(2024, 3, 5)]])
    ordinary = cells_of(path)
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    for part in (b"spreadsheetml", b"officeDocument"):
        old, new = b"http://schemas.openxmlformats.org/%s/2006/" % part, b"http://purl.oclc.org/ooxml/%s/" % part
        members = {name: content.replace(old, new) for name, content in members.items()}
    (tmp_path / "strict.xls").write_bytes(zipped(members))
    assert cells_of(tmp_path / "strict.xls") == ordinary and len(ordinary) == 3
    (tmp_path / "web.xls").write_text("\n<table><tr><td>이름<td>이누리</table>", "cp949")
    assert [document.text for document in read_documents(tmp_path / "web.xls")] == ["이름\t이누리"]


def test_hidden_sheets_are_left_out_and_named(run):
    write_xlsx("a.xlsx", 본사=CONTACTS, 급여=[["이누리", "상여금"]])
    book = openpyxl.load_workbook("a.xlsx")
    book["급여"].sheet_state = "hidden"
    book.save("a.xlsx")
    assert "hidden sheets are left out: 급여" in run("index", "ix", ".").stderr
    assert not hits(run, "상여금") and "hidden sheets" in run("status", "ix").stdout


def test_a_file_shows_its_best_rows_and_counts_the_rest(run):
    Path("구별.csv").write_text(
        "이름,비고\n" + "".join(f"{n}구,인구{' 인구' * (n == 17)}\n" for n in range(20)), "utf-8"
    )
    run("index", "ix", ".")
    assert len(hits(run, "인구")) == 10
    Path("보고.txt").write_text("올해 우리 도시의 살림살이와 교통과 인구 문제를 다룬 긴 보고서이다.", "utf-8")
    run("index", "ix")
    found = hits(run, "인구")
    assert [(hit["name"], hit["more_rows"]) for hit in found] == [("구별.csv", 17)] * 3 + [("보고.txt", 0)]
    assert found[0]["row"] == 19 and run("search", "ix", "인구").stdout.count("17 more in this file") == 1
    assert len(hits(run, "인구", "--in", "구별.csv", "-n", 99)) == 20


def test_a_key_stays_with_its_row(run):
    Path("a.csv").write_text("이름,비고\n이누리,우산\n박바다,우산\n박바다,우산\n", "utf-8")
    run("index", "ix", ".")
    before = {hit["key"]: hit["paragraph"] for hit in hits(run, "우산")}
    Path("a.csv").write_text("이름,비고\n최하늘,우산\n이누리,우산\n박바다,우산\n박바다,우산\n", "utf-8")
    run("index", "ix")
    assert len(before) == 3 and before.items() < {hit["key"]: hit["paragraph"] for hit in hits(run, "우산")}.items()
