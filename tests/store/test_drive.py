"""A shared drive: every file by its name, exclusions, and searches that are narrowed and sorted."""

import datetime
import os
import unicodedata
from pathlib import Path

import pytest
from helpers import assert_fails, hits, posix_only

from whoosh_ko.store import FolderSearch, Narrowing, open_searcher

FILES = {
    "인사팀/2024채용/메모.txt": ("2024-03-05", "출장 면접"),
    "인사팀/규정10.md": ("2025-01-31", "출장 출장 출장"),
    "총무팀/규정9.txt": ("2025-02-01", "출장 숙박"),
    "총무팀/[보안]급여.txt": ("2026-06-30", "출장 상여금"),
}


def write(name, content="", day=None):
    path = Path("drive", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content, "utf-8")
    if day:
        os.utime(path, (time := datetime.datetime.fromisoformat(f"{day}T23:30").timestamp(), time))


@pytest.fixture
def drive(run):
    for name, (day, content) in FILES.items():
        write(name, content, day)
    run("index", "ix", "drive")


def names(run, query, *options):
    return [hit["name"] for hit in hits(run, query, *options) if hit["all_words"]]


def test_a_file_is_found_by_its_folders(run, drive):
    [hit] = hits(run, "인사팀 채용")
    assert (hit["folder"], hit["date"], hit["type"]) == ("drive/인사팀/2024채용", "2024-03-05T23:30:00", "txt")
    assert [hit["folder"][start:end] for start, end in hit["folder_highlights"]] == ["인사팀", "채용"]
    assert not names(run, Path.cwd().name)


def test_unread_files_are_found_by_name_and_listed_with_their_causes(run, drive):
    for name in ("청사 도면.dwg", "청사 사진.JPG", "청사 계약서.zip", "청사 목록.csv"):
        write(name, "" if name.endswith("csv") else "깨짐")
    result = run("index", "ix")
    assert "now holds 4" in result.stdout and "Only the names of 2 files" in result.stdout
    assert len(names(run, "청사")) == 4 and hits(run, "도면")[0]["is_unread"]
    status = run("status", "ix", "--check").stdout
    for cause in ("도면.dwg: no reader takes .dwg", "사진.JPG: an image needs --ocr", "계약서.zip: damaged"):
        assert cause in status
    Path("drive/청사 도면.dwg").unlink()
    write("청사 목록.csv", "우산")
    for options in ([], ["--rebuild"]):
        assert "Repaired" not in run("index", "ix", *options).stdout
        assert sorted(names(run, "청사")) == ["청사 계약서.zip", "청사 목록.csv", "청사 사진.JPG"]


def test_a_matching_name_ranks_first_and_is_marked(run, drive):
    write("출장.txt", "교통비와 숙박비와 식비는 영수증을 내고 나중에 받는다. " * 50)
    run("index", "ix")
    first = hits(run, "출장")[0]
    assert (first["name"], first["title_highlights"]) == ("출장.txt", [[0, 2]])
    assert run("search", "ix", "출장").stdout.startswith("1. [출장]")


def test_sources_of_one_name_are_told_apart_and_an_outer_source_adds_its_name(run):
    for year in ("2025", "2026"):
        write(f"{year}/규정/출장비.txt", "숙박")
    run("index", "ix", "drive/2025/규정", "drive/2026/규정")
    assert sorted(hit["folder"] for hit in hits(run, "숙박")) == ["2025/규정", "2026/규정"]
    run("index", "ix", "drive")
    assert sorted(hit["folder"] for hit in hits(run, "숙박")) == ["drive/2025/규정", "drive/2026/규정"]


@pytest.mark.parametrize(
    ("options", "found"),
    [
        (["--type", ".MD"], ["규정10.md"]),
        (["--type", "md", "--type", "txt", "--in", "인사팀"], ["규정10.md", "메모.txt"]),
        (["--in", unicodedata.normalize("NFD", "인사팀/2024채용/")], ["메모.txt"]),
        (["--in", "./drive/인사팀/2024채용"], ["메모.txt"]),
        (["--in", "인사"], []),
        (["--since", "2025-01-31", "--until", "2025.1.31"], ["규정10.md"]),
        (["--since", "2025-02", "--until", "2025"], ["규정9.txt"]),
        (["--until", "20240305"], ["메모.txt"]),
    ],
)
def test_a_search_is_narrowed(run, drive, options, found):
    assert sorted(names(run, "출장", *options)) == found


def test_hits_are_sorted_and_counted(run, drive):
    assert names(run, "출장", "--sort", "date") == ["[보안]급여.txt", "규정9.txt", "규정10.md", "메모.txt"]
    assert names(run, "출장", "--sort", "name") == ["[보안]급여.txt", "규정9.txt", "규정10.md", "메모.txt"]
    assert "Types: txt 3, md 1\nFolders: " in run("search", "ix", "출장").stdout
    assert_fails(run("search", "ix", "출장", "--since", "2025-13"), "2025-13 is not a date")
    with open_searcher("ix") as searcher:
        files = FolderSearch(searcher)
        listing = files.search("출장")
        assert listing.folders == {"drive/인사팀": 2, "drive/총무팀": 2}
        assert listing.years == {"2026": 1, "2025": 2, "2024": 1}
        narrowing = Narrowing(inside="drive/인사팀", since=datetime.date(2024, 1, 1))
        assert files.search("출장", narrowing=narrowing).folders == {"drive/인사팀": 2, "drive/인사팀/2024채용": 1}
        assert (files.complete("상여"), files.complete("상여", narrowing=narrowing)) == (["상여금"], [])


@pytest.mark.parametrize(
    "pattern",
    [
        "[보안]*",
        "*급여.TXT",
        "총무팀/*급여*",
        "drive/총무팀/[보안]급여.txt",
        "./총무팀/?보안*",
        "**/*급여*",
        "총무팀\\[*",
        None,
    ],
)
def test_an_excluded_file_leaves_the_index_and_stays_out(run, drive, pattern):
    run("index", "ix", "--exclude", pattern or Path("drive/총무팀/[보안]급여.txt").absolute())
    run("index", "ix", "drive")
    assert len(names(run, "출장")) == 3 and not hits(run, "상여금 OR 급여")


def test_exclusions_add_up_for_each_source_and_can_be_cancelled(run, drive):
    write("../other/총무팀/a.txt", "출장")
    run("index", "ix", "other")
    assert "2 removed, 2 unchanged" in run("index", "ix", "drive", "--exclude", "총무팀/").stdout
    run("index", "ix", "drive", "--exclude", "*.md")
    run("index", "ix")
    assert sorted(names(run, "출장")) == ["a.txt", "메모.txt"]
    assert "--exclude 총무팀/, --exclude *.md" in run("status", "ix").stdout
    run("index", "ix", "drive", "--exclude", "")
    assert len(names(run, "출장")) == 5


def test_a_pattern_also_excludes_a_source_of_its_own(run, drive):
    write("../비밀.txt", "출장")
    run("index", "ix", "drive/총무팀", "비밀.txt")
    result = run("index", "ix", "drive", "비밀.txt", "--exclude", "총무팀", "--exclude", "비밀*")
    assert result.stderr.count("left out by --exclude") == 2
    assert sorted(names(run, "출장")) == ["규정10.md", "메모.txt"]


@posix_only
def test_a_link_does_not_bring_back_what_is_excluded(run, drive):
    Path("drive/바로가기.txt").symlink_to(Path("drive/총무팀/규정9.txt").absolute())
    run("index", "ix", "--exclude", "총무팀")
    assert not hits(run, "숙박")


@pytest.mark.parametrize("stray", ["not-mounted", "메모.bak", "임시/메모.txt"])
def test_a_stray_file_in_an_unmounted_folder_does_not_empty_the_index(run, drive, stray):
    run("index", "ix", "--exclude", "*.bak", "--exclude", "임시")
    Path("drive").rename("away")
    write(stray, "메모")
    assert run("index", "ix").exit_code == 3 and len(names(run, "출장")) == 4


def test_excluding_all_of_a_source_empties_it_without_a_complaint(run, drive):
    assert "4 removed" in run("index", "ix", "--exclude", "*팀").stdout
    assert run("index", "ix").exit_code == 0 and not hits(run, "출장")
