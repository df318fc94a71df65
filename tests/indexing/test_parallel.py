import json
import multiprocessing
import subprocess
import sys
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest
from distributed import Client, LocalCluster
from helpers import SENTENCES
from whoosh import fields, index

from whoosh_ko import BulkWriter, KoreanText

pytestmark = pytest.mark.slow
ROWS = [{"id": str(number), "body": text} for number, text in enumerate(SENTENCES * 50)]


class Fatal:
    """Kills the first worker that unpickles it."""

    def __init__(self, marker):
        self.marker = str(marker)

    def __reduce__(self):
        code = f"import os\nif not os.path.exists({self.marker!r}): os.mkdir({self.marker!r}); os._exit(1)"
        return exec, (code,)


def build(folder, extra=(), **options):
    folder.mkdir()
    schema = fields.Schema(id=fields.ID(stored=True), body=KoreanText(), note=fields.STORED())
    with BulkWriter(index.create_in(folder, schema), **options) as writer:
        for row in [*ROWS, *extra]:
            writer.add_document(**row)
    with index.open_dir(folder).reader() as reader:
        ids = [stored["id"] for stored in reader.all_stored_fields()]
        return ids, list(reader.postings("body", "학교").all_ids()), len(reader.leaf_readers())


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    ids, holders, _ = build(tmp_path_factory.mktemp("serial") / "index")
    return ids, holders, 2


@pytest.fixture(scope="module")
def cluster():
    options = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        yield cluster


def test_jobs_keep_the_documents_in_order(tmp_path, expected):
    assert build(tmp_path / "index", jobs=2) == expected


@pytest.mark.parametrize(
    "make_executor",
    [lambda: ThreadPoolExecutor(2), lambda: ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))],
)
def test_any_executor_will_do(tmp_path, expected, make_executor):
    with make_executor() as executor:
        assert build(tmp_path / "index", executor=executor, jobs=2) == expected


def test_a_killed_process_raises_commits_nothing_and_leaves_no_files(tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "scratch"))
    with pytest.raises(BrokenExecutor):
        build(tmp_path / "index", [{"id": "last", "note": Fatal(tmp_path / "killed")}], jobs=2)
    assert index.open_dir(tmp_path / "index").doc_count() == 0
    assert list((tmp_path / "scratch").iterdir()) == []


def test_dask_redoes_a_killed_workers_share(tmp_path, expected, cluster):
    extra = [{"id": "last", "note": Fatal(tmp_path / "killed")}]
    with Client(cluster) as client:
        ids, holders, _ = build(tmp_path / "index", extra, executor=client.get_executor(), jobs=2)
    assert (tmp_path / "killed").exists()
    assert (ids, holders) == ([*expected[0], "last"], expected[1])


def test_the_command_line_uses_a_scheduler(run, cluster):
    Path("rows.jsonl").write_text("\n".join(json.dumps({"id": row["id"], "text": row["body"]}) for row in ROWS))
    with Client(cluster) as client:
        before = client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)
        assert "3,300 documents" in run("index", "ix", "rows.jsonl", "--scheduler", cluster.scheduler_address).stdout
        assert client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks) > before
    assert "10 of 100 hits" in run("search", "ix", "학교").stdout


@pytest.mark.skipif(sys.platform != "linux", reason="other systems need the guard")
def test_a_script_needs_no_main_guard_on_linux(tmp_path):
    script = """
from whoosh import fields, index
from whoosh_ko import BulkWriter, KoreanText

ix = index.create_in(".", fields.Schema(body=KoreanText()))
with BulkWriter(ix, jobs=2) as writer:
    for number in range(10000):
        writer.add_document(body=f"{number}번 학교에 간다")
print(ix.doc_count(), len(ix.reader().leaf_readers()))
"""
    (tmp_path / "script.py").write_text(script, "utf-8")
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, timeout=100)
    assert done.stdout.split() == ["10000", "2"], done.stderr
