"""What went wrong on Windows and macOS, each by its cause."""

import os
import stat
import sys
import unicodedata
from pathlib import Path
from types import SimpleNamespace

import pytest
from helpers import assert_fails, hits
from whoosh.util.filelock import FileLock

from whoosh_ko.support import processes

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="imitates another system on Linux")


def test_a_failed_first_run_deletes_no_lock_that_it_holds(run, monkeypatch):
    unlink = Path.unlink

    def as_on_windows(path, **options):
        if "lock" in path.name.lower():
            if not (lock := FileLock(str(path))).acquire():
                raise PermissionError(32, "sharing violation")
            lock.release()
        unlink(path, **options)

    monkeypatch.setattr(Path, "unlink", as_on_windows)
    Path("a.jsonl").write_text("{", "utf-8")
    assert_fails(run("index", "ix", "a.jsonl"), "not valid JSON")
    assert not Path("ix").exists()


def test_the_systems_own_folders_and_hidden_files_are_left_out(run, monkeypatch):
    for name in ("$Recycle.Bin/a.txt", "hidden/b.txt", "hidden.txt", "c.txt", "Thumbs.db"):
        Path("drive", name).parent.mkdir(parents=True, exist_ok=True)
        Path("drive", name).write_text("우산", "utf-8")
    real_stat = os.stat

    def as_on_windows(path, **options):
        status = real_stat(path, **options)
        if not os.path.basename(str(path)).startswith("hidden"):  # noqa: PTH119
            return status
        fields = {name: getattr(status, name) for name in dir(status) if name.startswith("st_")}
        return SimpleNamespace(**fields | {"st_file_attributes": stat.FILE_ATTRIBUTE_HIDDEN})

    monkeypatch.setattr(os, "stat", as_on_windows)
    run("index", "ix", "drive")
    assert [hit["name"] for hit in hits(run, "drive")] == ["c.txt"]


def test_a_pool_stays_within_what_windows_can_wait_for(monkeypatch):
    monkeypatch.setattr(processes, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(processes, "ProcessPoolExecutor", lambda workers, **_: workers)
    assert (processes.local_pool(128, ""), processes.local_pool(8, "")) == (60, 8)


@pytest.mark.parametrize("encoding", ["cp949", "utf-8-sig"])
def test_piped_queries_come_in_the_consoles_code_page(run, docs, encoding):
    assert "8 of 8 hits" in run("search", "ix", stdin="비밀번호\r\n".encode(encoding)).stdout


@linux_only
def test_two_spellings_of_one_folder_are_one_source(run, monkeypatch):
    listed = unicodedata.normalize("NFD", "Docs문서")
    Path(listed, "sub").mkdir(parents=True)
    Path(listed, "sub/a.txt").write_text("우산", "utf-8")

    def as_on_macos(function):
        return lambda path, *others, **options: function(
            path
            if isinstance(path, int)
            else os.fsdecode(path).replace("docs문서", listed).replace("Docs문서", listed),
            *others,
            **options,
        )

    for name in ("stat", "lstat", "scandir", "listdir", "access"):
        monkeypatch.setattr(os, name, as_on_macos(getattr(os, name)))
    monkeypatch.setattr(os.path, "lexists", lambda path: Path(str(path).replace("DOCS문서", listed)).exists())
    run("index", "ix", listed)
    assert run("index", "ix", "docs문서").exit_code == run("index", "ix", "Docs문서/sub").exit_code == 0
    assert len(hits(run, "우산")) == 1 and "docs문서" not in run("status", "ix").stdout
