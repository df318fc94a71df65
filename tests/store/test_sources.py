"""What `index` remembers of its sources, and what it does when they move, vanish or lead elsewhere."""

import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import assert_fails, hits, posix_only, titles

pytestmark = pytest.mark.slow
STAFF = "id,소개,메모\n1,등산을 좋아합니다,징계\n"


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, "utf-8")


def test_without_a_source_every_known_one_is_updated(run, docs):
    write("other/x.txt", "우산")
    run("index", "ix", "other")
    write("docs/new.txt", "장화")
    write("other/y.txt", "장화")
    (docs / "a.txt").unlink()
    assert run("index", "ix").exit_code == 0
    assert (titles(run, "우산"), titles(run, "장화")) == ("bcdefghx", "newy")
    assert_fails(run("index", "nowhere"), "name the files or folders")
    assert not Path("nowhere").exists()


@pytest.fixture
def mounted(monkeypatch):
    """The folders that count as mount points."""
    folders = set()
    monkeypatch.setattr("os.path.ismount", lambda path: Path(path).name in folders)
    return folders


@pytest.mark.parametrize("keeps_its_folder", [True, False])
def test_an_unmounted_subfolder_keeps_its_documents_until_it_is_pruned(run, mounted, docs, keeps_its_folder):
    mounted.add("sub")
    run("index", "ix", docs)
    mounted.clear()
    shutil.rmtree(docs / "sub")
    if keeps_its_folder:
        (docs / "sub").mkdir()
    for sources in ([docs], []):
        result = run("index", "ix", *sources)
        assert result.exit_code == 3 and "sub: is not mounted" in result.stderr and titles(run, "우산") == "abcdefgh"
    assert run("index", "ix", docs, "--prune").exit_code == 0 and titles(run, "우산") == "abcdefg"
    assert run("index", "ix").exit_code == 0


@pytest.mark.parametrize("mount_points", [[], ["sub"]])
def test_a_folder_that_was_only_emptied_loses_its_files(run, mounted, docs, mount_points):
    mounted.update(mount_points)
    run("index", "ix", docs)
    (docs / "sub/h.txt").unlink()
    assert run("index", "ix", docs).exit_code == 0 and titles(run, "우산") == "abcdefg"


def test_a_real_bind_mount_is_known_as_one(run):
    write("docs/a.txt", "우산")
    write("share/b.txt", "우산")
    Path("docs/the share").mkdir()
    mount = ["unshare", "--mount", "sh", "-c", 'mount --bind share "docs/the share" && "$@"', "-"]
    if not shutil.which("unshare") or subprocess.run([*mount, "true"], capture_output=True).returncode:
        pytest.skip("needs the right to mount")
    subprocess.run([*mount, sys.executable, "-c", "from whoosh_ko.demo.cli import main; main()", "index", "ix", "docs"])
    assert "the share: is not mounted" in run("index", "ix").stderr and titles(run, "우산") == "ab"


@pytest.mark.parametrize("blank", ["", "\ufeff", "\r\n"])
@pytest.mark.parametrize(("name", "text"), [("a.csv", STAFF), ("a.jsonl", '{"text": "등산"}'), ("a.txt", "등산")])
def test_a_file_that_became_empty_keeps_its_documents_until_it_is_pruned(run, name, text, blank):
    write(name, text)
    run("index", "ix", name)
    write(name, blank)
    for _ in range(2):
        result = run("index", "ix", name)
        assert result.exit_code == 3 and f"{name}: has become empty" in result.stderr and hits(run, "등산")
    assert run("index", "ix", "--prune").exit_code == run("index", "ix").exit_code == 0 and not hits(run, "등산")
    write(name, text)
    assert run("index", "ix").exit_code == 0 and hits(run, "등산")


@pytest.mark.parametrize("first", ["docs", "docs/staff.csv"])
@pytest.mark.parametrize("later", [[], ["docs"], ["docs/staff.csv"], ["docs", "--encoding", "utf-8"], ["--rebuild"]])
def test_reading_options_are_remembered(run, first, later):
    write("docs/staff.csv", STAFF)
    run("index", "ix", first, "--text-column", "소개")
    write("docs/staff.csv", STAFF + "2,낚시를 합니다,감봉\n")
    assert run("index", "ix", *later).exit_code == 0
    assert hits(run, "낚시") and not hits(run, "징계 OR 감봉")


def test_a_new_file_takes_its_sources_options_and_an_empty_value_cancels_one(run):
    write("docs/staff.csv", STAFF)
    write("open.csv", STAFF.replace("징계", "공개"))
    run("index", "ix", "docs", "--text-column", "소개")
    write("docs/more.csv", STAFF)
    run("index", "ix", "docs", "open.csv")
    assert len(hits(run, "등산")) == 3 and hits(run, "공개") and not hits(run, "징계")
    run("index", "ix", "docs", "--text-column", "")
    assert len(hits(run, "징계")) == 2


def test_a_moved_source_replaces_the_old_one_with_its_options(run, docs):
    write("docs/staff.csv", STAFF)
    run("index", "ix", "docs/staff.csv", "--text-column", "소개")
    docs.rename("docs2")
    write("docs2/a.txt", "장화")
    result = run("index", "ix", "docs2")
    assert result.exit_code == 0 and "docs has vanished" in result.stdout
    assert titles(run, "우산") == "bcdefgh" and len(hits(run, "등산")) == 1 and not hits(run, "징계")
    assert run("index", "ix").exit_code == 0


def test_a_vanished_source_is_reported_and_kept_until_it_is_pruned(run, docs):
    write("other/x.txt", "우산")
    shutil.rmtree(docs)
    assert "docs: this source has vanished" in run("index", "ix", "other").stderr
    result = run("index", "ix")
    assert result.exit_code == 3 and "docs: no such file or folder" in result.stderr
    assert "vanished" in run("status", "ix").stdout and titles(run, "우산") == "abcdefghx"
    assert run("index", "ix", "--prune").exit_code == run("index", "ix").exit_code == 0 and titles(run, "우산") == "x"


@posix_only
@pytest.mark.parametrize("later", [["current"], []])
def test_a_link_that_is_pointed_elsewhere_stays_one_source(run, later):
    def point_at(target):
        Path("current").unlink(missing_ok=True)
        Path("current").symlink_to(target)

    write("v1/old.txt", "우산")
    write("v2/new.txt", "우산")
    Path("v3").mkdir()
    point_at("v1")
    run("index", "ix", "current")
    point_at("v2")
    assert run("index", "ix", *later).exit_code == 0 and titles(run, "우산") == "new"
    point_at("v3")
    assert run("index", "ix", *later).exit_code != 0 and titles(run, "우산") == "new"
    assert run("index", "ix", "v2").exit_code == 0 and titles(run, "우산") == "new"


@posix_only
def test_links_out_of_a_source_are_followed_only_on_request(run, docs):
    write("private/x.txt", "우산")
    write("y.txt", "우산")
    (docs / "folder").symlink_to("../private")
    (docs / "sub/y.txt").symlink_to("../../y.txt")
    result = run("index", "ix", docs)
    assert (
        result.exit_code == 0 and "docs/folder: this link leads out" in result.stderr and "sub/y.txt" in result.stderr
    )
    assert titles(run, "우산") == "abcdefgh"
    assert "leads out" in run("learn", docs, "--out", "model").stderr
    for options in (["--follow-links"], []):
        assert run("index", "ix", docs, *options).stderr == "" and titles(run, "우산") == "abcdefghxy"
    run("index", "ix", "--no-follow-links")
    assert titles(run, "우산") == "abcdefgh"


@posix_only
@pytest.mark.parametrize("exists", [False, True])
def test_only_its_owner_can_read_a_new_index_folder(run, exists):
    write("a.txt", "우산")
    if exists:
        Path("ix").mkdir(0o755)
    run("index", "ix", "a.txt")
    assert stat.S_IMODE(Path("ix").stat().st_mode) == 0o700
    Path("ix").chmod(0o750)
    run("index", "ix", "--rebuild")
    assert stat.S_IMODE(Path("ix").stat().st_mode) == 0o750


def test_status_shows_sources_counts_and_unread_files(run, docs):
    write("staff.csv", STAFF)
    (docs / "broken.txt").write_bytes(b"\xff\xff\xff")
    run("index", "ix", docs)
    run("index", "ix", "staff.csv", "--text-column", "소개")
    shown = run("status", "ix", "--check").stdout
    assert "9 documents from 10 files" in shown and "staff.csv (1 file, 1 document, --text-column 소개)" in shown
    assert "broken.txt: damaged" in shown and "Every checksum holds" in shown
    assert_fails(run("status", "nowhere"), "no index here")
