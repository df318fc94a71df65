import mimetypes
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from unittest.mock import Mock

import pytest
from helpers import assert_fails, write_records

from whoosh_ko import KoreanSearch
from whoosh_ko.demo.page.app import create_app
from whoosh_ko.demo.showcase import MEANINGS, SAMPLE

pytestmark = pytest.mark.slow


@pytest.fixture
def app(run):
    run("index", "ix", SAMPLE, MEANINGS, "--concepts")
    return create_app(Path("ix").resolve())


@pytest.fixture
def get(app):
    return lambda name, **options: app.test_client().get(f"/api/{name}", query_string=options)


def test_a_search_has_its_hits_and_its_reading(get):
    answer = get("search", q="wjdqhrjatordmf").json
    assert (answer["searched_for"], answer["total"]) == ("정보검색을", 3)
    assert answer["analysis"] == {"spaced": ["정보", "검색을"], "words": ["정보", "검색"], "compounds": ["정보검색"]}
    assert get("search", q="피지").json["analysis"]["words"] == ["피지"]
    assert get("complete", q="정복").json == {"completions": ["정보검색"]}


def test_a_document_comes_with_marks_and_similar_ones(get):
    [hit] = get("search", q="진흙", limit=1).json["hits"]
    document = get("document", key=hit["key"], q="진흙").json
    assert [paragraph["highlights"] for paragraph in document["paragraphs"]] == [[[0, 2]]]
    assert document["similar"] and hit["id"] not in [other["id"] for other in document["similar"]]


def test_a_long_document_comes_in_parts(run, get):
    lines = [f"{number}번째 줄에는 우산이 있다." for number in range(4000)]
    run("index", "ix", write_records([{"title": "긴글", "text": "\n\n".join(lines)}]))
    [hit] = get("search", q="3999번째", limit=1).json["hits"]
    assert get("document", key=hit["key"], at=hit["start"]).json["paragraphs"][-1]["text"] == lines[-1]
    seen, at = [], 0
    while at is not None:
        part = get("document", key=hit["key"], at=at).json
        seen, at = [*seen, [paragraph["text"] for paragraph in part["paragraphs"]]], part["next"]
    assert len(seen) > 1 and [text for part in seen for text in part] == lines


@pytest.mark.parametrize(
    ("name", "options", "status", "cause"),
    [
        ("search", {"q": "가" * 1001}, 400, "longer than 1,000"),
        ("complete", {"q": "가" * 1001}, 400, "longer than 1,000"),
        ("search", {"q": "(가 OR " * 60 + "나" + ")" * 60}, 400, "nested"),
        ("search", {"q": "가", "page": 0}, 400, "`page`"),
        ("search", {"q": "가", "limit": "many"}, 400, "`limit`"),
        ("document", {"key": "../_MAIN_1.toc"}, 404, "no document"),
        ("search", {"q": "가", "since": "어제"}, 400, "not a date"),
        ("search", {"q": "가", "sort": "size"}, 400, "sorted by"),
        ("file", {"key": "a"}, 403, "--files"),
        ("nothing", {}, 404, "not found"),
    ],
)
def test_bad_requests_get_their_cause(get, name, options, status, cause):
    response = get(name, **options)
    assert response.status_code == status and cause in response.json["error"] and response.json["code"]


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:8000", 200), ("[::1]:80", 200), ("[::1]", 200), ("other.test", 403), ("localhost.other.test:80", 403)],
)
def test_a_foreign_host_header_is_refused(app, host, status):
    assert app.test_client().get("/api/search?q=a", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *[(host, 200) for host in ("192.0.2.7:8000", "[2001:db8::1]", "localhost", "Office-PC:80", "proxy.test")],
        *[(host, 403) for host in ("other.test", "office-pc.other.test", "192.0.2.7.other.test", "")],
    ],
)
def test_on_every_interface_only_addresses_and_known_names_are_accepted(run, monkeypatch, host, status):
    """The server is never started, so nothing is sent anywhere."""
    statuses = []

    def ask(app):
        statuses.append(app.test_client().get("/api/search?q=a", headers={"Host": host}).status_code)

    monkeypatch.setattr("socket.gethostname", lambda: "office-pc")
    monkeypatch.setattr("socket.getfqdn", lambda: "office-pc.corp.test")
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("waitress.create_server", lambda app, **_: Mock(run=lambda: ask(app)))
    run("index", "ix", write_records([{"text": "우산"}]))
    run("serve", "ix", "--host", "0.0.0.0", "--port", 0, "--allow-host", "Proxy.test")
    assert statuses == [status]


def test_one_slow_request_does_not_block_others(get, monkeypatch):
    has_begun, may_finish, search = Event(), Event(), KoreanSearch.search

    def waiting_search(box, text, *arguments, **options):
        if text == "느림":
            has_begun.set()
            may_finish.wait(30)
        return search(box, text, *arguments, **options)

    monkeypatch.setattr(KoreanSearch, "search", waiting_search)
    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(get, "search", q="느림")
        has_begun.wait(30)
        assert get("search", q="ㅈㅂㄱㅅ").json["total"] and not slow.done()
        may_finish.set()
    assert slow.result().status_code == 200


def test_damage_gives_503_until_it_is_repaired(run, get):
    [segment] = Path("ix").glob("*.seg")
    size = segment.stat().st_size
    with segment.open("r+b") as file:
        file.write(bytes(size))
    assert get("search", q="학교").status_code == 503
    run("index", "ix")
    assert get("search", q="학교").json["total"]


@pytest.mark.parametrize("path", ["/static/../app.py", "/static/%2e%2e/app.py", "/whoosh-ko.json", "/records.jsonl"])
def test_no_file_is_served_but_the_pages_own(app, path):
    assert app.test_client().get(path).status_code == 404


def test_commits_show_up_while_clients_keep_asking(run, get):
    with ThreadPoolExecutor(8) as pool:
        statuses = pool.map(lambda text: get("search", q=text).status_code, ["피지", "ㅈㅂ", "김치찌게"] * 60)
        run("index", "ix", write_records([{"text": "쀼루퐁"}]), "-j", 1)
        assert set(statuses) == {200}
    assert get("search", q="쀼루퐁").json["total"] == 1 and get("complete", q="쀼").json["completions"]


def test_an_index_that_goes_away_and_comes_back(run, get):
    shutil.rmtree("ix")
    assert get("search", q="우산").status_code == 503
    run("index", "ix", write_records([{"text": "우산"}]))
    assert get("search", q="우산").json["total"] == 1


def test_serve_names_what_is_wrong(run):
    assert_fails(run("serve", "nowhere", "--port", 0), "no index here")


def test_scripts_keep_their_type_whatever_the_system_says(run, docs):
    mimetypes.add_type("text/plain", ".js")
    assert create_app(Path("ix")).test_client().get("/static/page.js").mimetype == "text/javascript"


def test_an_original_is_handed_out_only_whole_and_unchanged(run):
    files = {
        "쪽.html": "<script>1</script>우산",
        "바뀜.txt": "장화",
        "표.csv": "이름,급여\n모자,9",
        "기록.jsonl": '{"text": "양말", "x": "y"}',
    }
    for name, content in files.items():
        Path(name).write_text(content, "utf-8")
    run("index", "ix", "표.csv", "--text-column", "이름")
    run("index", "ix", *files)
    Path("바뀜.txt").write_text("비밀", "utf-8")
    client = create_app(Path("ix").resolve(), files=True).test_client()
    keys = [client.get(f"/api/search?q={word}").json["hits"][0]["key"] for word in ("우산", "장화", "모자", "양말")]
    page, *others = (
        client.get("/api/file", query_string={"key": key}) for key in [*keys, str(Path("표.csv").resolve())]
    )
    assert (page.text, page.mimetype) == (files["쪽.html"], "application/octet-stream")
    assert page.headers["Content-Disposition"].startswith("attachment")
    assert [other.json["code"] for other in others] == [
        "file_changed",
        "file_withheld",
        "file_withheld",
        "file_unknown",
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="reads the process's own maps")
@pytest.mark.parametrize("command", [["demo"], ["demo", "--serve", "--port", 0]])
def test_no_file_is_mapped_when_its_folder_is_deleted(run, monkeypatch, command):
    """Windows would refuse to delete it."""
    rmtree, were_mapped = shutil.rmtree, []

    def checked(path, *arguments, **options):
        were_mapped.append(f"{path}/" in Path("/proc/self/maps").read_text())
        rmtree(path, *arguments, **options)

    def ask(app):
        assert app.test_client().get("/api/search?q=학교").json["total"]

    monkeypatch.setattr(shutil, "rmtree", checked)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("waitress.create_server", lambda app, **_: Mock(run=lambda: ask(app)))
    assert run(*command).exit_code == 0 and were_mapped and not any(were_mapped)
