import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from helpers import SENTENCES, assert_fails, hits, posix_only, titles, write_records
from whoosh import index

from whoosh_ko.demo.cli import main

COMMAND = [sys.executable, "-c", "from whoosh_ko.demo.cli import main; main()", "index", "ix", "docs"]


def test_a_second_run_reads_only_what_changed(run, docs):
    before = sorted(Path("ix").iterdir())
    assert "0 added, 0 updated, 0 removed, 8 unchanged" in run("index", "ix", docs.resolve()).stdout
    assert sorted(Path("ix").iterdir()) == before
    status = (docs / "a.txt").stat()
    (docs / "a.txt").write_text("장화 비밀번호", "utf-8")
    os.utime(docs / "a.txt", ns=(status.st_atime_ns, status.st_mtime_ns))
    (docs / "b.txt").rename(docs / "z.txt")
    shown = run("index", "ix", docs).stdout
    assert "Indexed 2 documents" in shown and "1 added, 1 updated, 1 removed, 6 unchanged" in shown
    assert (titles(run, "우산"), titles(run, "장화")) == ("cdefghz", "a")


def test_a_file_that_was_only_touched_is_not_indexed_again(run, docs):
    segments = sorted(Path("ix").glob("*.seg"))
    (docs / "a.txt").write_bytes((docs / "a.txt").read_bytes())
    os.utime(docs / "a.txt", (1, 1))
    assert "0 added, 0 updated, 0 removed, 8 unchanged" in run("index", "ix").stdout
    assert sorted(Path("ix").glob("*.seg")) == segments
    assert "8 updated" in run("index", "ix", docs, "--encoding", "utf-8").stdout


def test_other_sources_stay_unless_pruned(run, docs):
    run("index", "ix", write_records([{"title": "r", "text": "우산"}]))
    assert titles(run, "우산") == "abcdefghr"
    run("index", "ix", "records.jsonl", "--prune")
    assert titles(run, "우산") == "r"


def test_a_missing_or_unmounted_source_removes_nothing(run, docs):
    shutil.rmtree(docs)
    assert_fails(run("index", "ix", docs), "no such file or folder")
    docs.mkdir()
    assert_fails(run("index", "ix", docs), "holds no file to read")
    assert titles(run, "우산") == "abcdefgh"


@posix_only
def test_what_has_become_unreadable_keeps_its_entry(run, docs):
    (docs / "a.txt").write_bytes(b"\xff\xff\xff")
    shutil.rmtree(docs / "sub")
    (docs / "sub").symlink_to("../unmounted")
    result = run("index", "ix", docs)
    assert result.exit_code == 3 and "earlier text stays" in result.stderr and "sub: No such file" in result.stderr
    assert titles(run, "우산") == "abcdefgh"
    (docs / "a.txt").write_text("장화", "utf-8")
    (docs / "sub").unlink()
    assert run("index", "ix", docs).exit_code == 0 and titles(run, "우산") == "bcdefg"


@posix_only
def test_link_loops_end_and_the_index_does_not_read_itself(run, docs):
    Path("outside.txt").write_text("우산", "utf-8")
    for link, target in [("sub/up", ".."), ("sub/top", "../.."), ("self", "self"), ("0.txt", "a.txt")]:
        (docs / link).symlink_to(target)
    for _ in range(2):
        result = run("index", "docs/inner", docs)
        assert result.exit_code == 0 and "now holds 8." in result.stdout


def test_duplicate_ids_in_one_file_are_reported_and_kept(run):
    write_records([{"id": 1, "text": "우산"}, {"id": 1, "text": "우산 가게"}], "a.jsonl")
    for _ in range(2):
        result = run("index", "ix", "a.jsonl")
        assert result.exit_code == 3 and "'1', used more than once" in result.stderr
    assert len({hit["key"] for hit in hits(run, "우산")}) == 2


def test_an_id_belongs_to_its_file(run):
    Path("customers.csv").write_text("id,name\n1,고객 가\n2,고객 나\n", "utf-8")
    Path("products.csv").write_text("id,name\n1,상품 가\n2,상품 나\n", "utf-8")
    for sources in (["customers.csv"], ["products.csv"], ["customers.csv", "products.csv"]):
        result = run("index", "ix", *sources)
        assert (result.exit_code, result.stderr) == (0, "")
    assert (len(hits(run, "고객")), len(hits(run, "상품"))) == (2, 2)


def test_deleted_documents_do_not_pile_up(run, docs):
    for night in range(12):
        (docs / "abc"[night % 3]).with_suffix(".txt").write_text(f"우산 {night}", "utf-8")
        run("index", "ix", docs)
        assert index.open_dir("ix").doc_count_all() <= 12
    assert titles(run, "우산") == "abcdefgh"


def test_a_new_dictionary_rebuilds_from_stored_text(run, docs):
    shutil.rmtree(docs)
    Path("words.txt").write_text("비밀번호, 암호", "utf-8")
    shown = run("index", "ix", write_records([{"text": "장화"}]), "--user-dictionary", "words.txt").stdout
    assert "Rebuilt 8 documents" in shown and titles(run, "암호") == "abcdefgh"


def test_under_a_new_model_searches_go_on_and_the_next_run_rebuilds(run, docs, next_release):
    assert [titles(run, query) for query in ("우산", "우*", "ㅇㅅ")] == ["abcdefgh"] * 3
    assert "with the new installed model" in run("index", "ix").stdout
    assert titles(run, "우산") == "abcdefgh"


def test_another_format_is_refused_and_left_alone(run, docs):
    assert json.loads(Path("ix/whoosh-ko.json").read_bytes()) == {"format": 2}
    Path("ix/whoosh-ko.json").write_text('{"format": 3}', "ascii")
    assert_fails(run("search", "ix", "우산"), "has format 3")
    assert_fails(run("index", "ix", docs), "has format 3")


def write_version(version):
    """Every document has its version's word, and the count of files changes too."""
    shutil.rmtree("docs", ignore_errors=True)
    Path("docs").mkdir()
    for number in range(30 + version % 2):
        Path(f"docs/{number}.txt").write_text(f"우산 v{version}x {SENTENCES[number]}", "utf-8")


def version_in_index(run):
    found = hits(run, "우산", "-n", 99)
    [version] = {int(hit["paragraph"].split()[1][1:-1]) for hit in found}
    assert len(found) == 30 + version % 2
    return version


def start_run():
    """A fork is at work at once, so that no signal is spent on start-up."""
    if not (child := os.fork()):
        try:
            signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job ignores it.
            main(["index", "ix", "docs", "-j", "1"])
        finally:
            os._exit(0)
    return child


@posix_only
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize(("kind", "times"), [(signal.SIGKILL, 50), (signal.SIGINT, 15)])
@pytest.mark.slow
def test_a_signal_at_any_moment_leaves_the_old_index_or_the_new(run, kind, times):
    write_version(0)
    run("index", "ix", "docs")
    write_version(1)
    start = time.perf_counter()
    os.waitpid(start_run(), 0)
    duration, chance, outcomes = time.perf_counter() - start, random.Random(0), []
    for version in range(2, times + 2):
        is_first_run = version % 5 == 0
        if is_first_run:
            shutil.rmtree("ix")
        write_version(version)
        child = start_run()
        time.sleep(chance.uniform(0, 1.2 * duration))
        os.kill(child, kind)
        os.waitpid(child, 0)
        is_absent = is_first_run and "no index here" in run("search", "ix", "우산").stderr
        outcomes.append(1 if is_absent else version - version_in_index(run))
        assert run("index", "ix", "docs", "-j", 1).exit_code == 0 and version_in_index(run) == version
    assert 1 in outcomes and set(outcomes) <= {0, 1}
    assert len(list(Path("ix").iterdir())) <= 8


@posix_only
@pytest.mark.parametrize("room", [10, 2_000, 9_000, 30_000])
@pytest.mark.slow
def test_a_full_disk_leaves_the_old_index(run, room):
    import resource

    write_version(0)
    run("index", "ix", "docs")
    write_version(1)
    result = subprocess.run(
        COMMAND,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room,) * 2),
    )
    assert result.returncode == 1 and "File too large" in result.stderr and "Traceback" not in result.stderr
    assert version_in_index(run) == 0
    assert run("index", "ix", "docs").exit_code == 0 and version_in_index(run) == 1


@pytest.mark.slow
def test_searches_work_during_runs(run):
    write_version(0)
    run("index", "ix", "docs")
    for version in (1, 2):
        write_version(version)
        with subprocess.Popen(COMMAND, stdout=subprocess.DEVNULL) as writer:
            while writer.poll() is None:
                assert version_in_index(run) in (version - 1, version)
        assert version_in_index(run) == version
