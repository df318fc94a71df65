"""What users stored with each release still opens, searches and takes new documents.

`released/build.py` made the archives. Each test also runs under a later analysis version with a changed model.
"""

import json
import shutil
import tarfile
from pathlib import Path

import numpy as np
import pytest
from helpers import hits, posix_only, terms
from whoosh import index
from whoosh.qparser import QueryParser
from whoosh.util.filelock import FileLock

from whoosh_ko import BulkWriter, ConceptModel, KoreanAnalyzer, KoreanParser, KoreanSearch, rebuild, space
from whoosh_ko.dictionaries import BUNDLED_MODEL
from whoosh_ko.korean import loaded_model as model
from whoosh_ko.resources.korean_model import _loaded
from whoosh_ko.support.fingerprints import write_fingerprint
from whoosh_ko.support.packed import _content_of

pytestmark = pytest.mark.slow
RELEASES = sorted(Path(__file__).parent.glob("*.tar.xz"))
# Where the index folders have their sources.
WORKSHOP = Path("/tmp/whoosh-ko-released")
PARSERS = {"korean": KoreanParser, "plain": QueryParser}
LEAST_SHARES = {"korean": 0.99, "plain": 0.98}


@pytest.fixture(scope="module")
def changed_model(tmp_path_factory):
    """Its table has twice the rows, and its tagger cuts a few words in a hundred differently."""
    folder = tmp_path_factory.mktemp("changed") / "model"
    shutil.copytree(BUNDLED_MODEL, folder)
    np.save(folder / "embeddings.npy", np.load(folder / "embeddings.npy").repeat(2, axis=0))
    weights = np.load(folder / "tag_weights.npy")
    np.save(folder / "tag_weights.npy", weights * np.random.default_rng(0).normal(1, 0.1, weights.shape).astype("f"))
    write_fingerprint(folder)
    return model.LoadedModel(folder)


@pytest.fixture(params=["installed", "later"], autouse=True)
def installed(request, monkeypatch):
    if request.param == "later":
        request.getfixturevalue("next_release")
        monkeypatch.setattr(model, "_loaded", [request.getfixturevalue("changed_model")])
    # Learned models are decoded once a process, on the base of that moment.
    _content_of.cache_clear()
    _loaded.cache_clear()
    yield
    _content_of.cache_clear()
    _loaded.cache_clear()


@pytest.fixture(params=RELEASES, ids=lambda path: path.name.removesuffix(".tar.xz"))
def recorded(request, run):
    """Unpacks a release's files into the current folder, with its index folder as `ix`, and gives its queries."""
    with tarfile.open(request.param) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall()
    Path("folder").rename("ix")
    lines = request.param.with_name(request.param.name.replace(".tar.xz", ".jsonl")).read_bytes().splitlines()
    return list(map(json.loads, lines))


@pytest.fixture
def workshop(recorded):
    """The sources, back in their place. Other test runs on this machine wait their turn."""
    lock = FileLock(f"{WORKSHOP}.lock")
    lock.acquire(blocking=True)
    shutil.rmtree(WORKSHOP, ignore_errors=True)
    shutil.copytree("docs", WORKSHOP / "docs")
    shutil.copy("staff.csv", WORKSHOP)
    yield WORKSHOP
    shutil.rmtree(WORKSHOP, ignore_errors=True)
    lock.release()


def library_ids(searcher, field, query):
    return {hit["id"] for hit in searcher.search(PARSERS[field](field, searcher.schema).parse(query), limit=None)}


def assert_library_finds(recorded):
    with index.open_dir("library").searcher() as searcher:
        for field, least_share in LEAST_SHARES.items():
            asked = [one for one in recorded if one[field]]
            missed = [one for one in asked if set(map(str, one[field])) - library_ids(searcher, field, one["query"])]
            assert len(asked) > 400 and len(missed) <= (1 - least_share) * len(asked), missed
            assert library_ids(searcher, field, "지운 글") == set()


def assert_folder_finds(recorded):
    """A text file's id ends in its number and `.txt`, and a record's is its number."""
    with index.open_dir("ix").searcher() as searcher:
        box = KoreanSearch(searcher, "body")

        def numbers(query):
            found = box.search(query, 200).found
            return {Path(one.hit["id"]).stem for one in found if one.match == "all"}

        missed = [one for one in recorded if set(map(str, one["korean"])) - numbers(one["query"])]
        assert len(missed) <= 0.01 * len(recorded), missed


def test_the_changed_model_does_change_terms(changed_model, monkeypatch):
    lines = (Path(__file__).parent / "office.txt").read_text("utf-8").splitlines()
    monkeypatch.setattr(model, "_loaded", [changed_model])
    changed = list(map(terms, lines))
    monkeypatch.setattr(model, "_loaded", [])
    assert changed != list(map(terms, lines))


def test_a_library_index_is_searched_extended_and_rebuilt(recorded):
    assert_library_finds(recorded)
    ix = index.open_dir("library")
    for name, make_writer in {"stock": index.FileIndex.writer, "bulk": BulkWriter}.items():
        with make_writer(ix) as writer:
            writer.add_document(id=name, korean="새로 산 망원경을 닦았다", plain="새로 산 망원경을 닦았다")
    for step in (rebuild, index.FileIndex.optimize):
        step(ix)
        assert_library_finds(recorded)
        with ix.searcher() as searcher:
            assert [library_ids(searcher, field, "망원경") for field in PARSERS] == [{"stock", "bulk"}] * 2


def test_an_index_folder_is_searched_as_it_is(recorded, run):
    before = {path.name: path.read_bytes() for path in Path("ix").iterdir()}
    assert_folder_finds(recorded)
    assert "휴대폰" in hits(run, "핸드폰")[0]["paragraph"] and any(
        hit["related"] for hit in hits(run, "승용차", "-n", 30)
    )
    assert "145 documents" in run("status", "ix", "--check").stdout
    assert "zebrafish" not in run("concepts", "ix", "-n", 99).stdout + run("complete", "ix", "ze").stdout
    assert {path.name: path.read_bytes() for path in Path("ix").iterdir()} == before


def test_an_index_folder_is_migrated_whole_while_its_sources_are_away(recorded, run, workshop):
    shutil.rmtree(workshop)
    result = run("index", "ix")
    assert result.exit_code == 3 and "now holds 145" in result.stdout and "Migrated" in result.stdout
    assert_folder_finds(recorded)
    assert "Every checksum holds" in run("status", "ix", "--check").stdout
    assert not any(b"zebrafish" in path.read_bytes() for path in Path("ix").iterdir())


@posix_only
@pytest.mark.parametrize("names_sources", [False, True])
def test_an_index_folder_is_updated_with_all_of_its_settings(recorded, run, workshop, names_sources):
    (workshop / "docs/office/0.txt").write_text("망원경과 맛폰을 나가자고에서 샀다", "utf-8")
    (workshop / "docs/office/1.txt").unlink()
    (workshop / "docs/new.txt").write_text("현미경", "utf-8")
    (workshop / "staff.csv").write_text("id,소개,메모\ns1,낚시,징계\n", "utf-8")
    sources = [workshop / "docs", workshop / "staff.csv"] if names_sources else []
    assert run("index", "ix", *sources).exit_code == 0
    assert hits(run, "망원경 휴대폰")[0]["all_words"] and hits(run, "낚시")
    assert not any(hit["all_words"] for hit in hits(run, "징계 OR 2025년"))
    assert bool(hits(run, "현미경")) == names_sources
    assert run("complete", "ix", "나가자").stdout == "나가자고\n" and run("concepts", "ix").stdout
    assert "0 added, 0 updated, 0 removed" in run("index", "ix").stdout


def test_saved_models_load(recorded):
    assert terms("모아하다를 나가자고에서", KoreanAnalyzer(model="learned-model")) == ["모아하다", "나가자고"]
    assert space("나가자고의가격이올랐다.", model="learned-model") == "나가자고의 가격이 올랐다."
    for name in ("lsa.npz", "plsa.npz"):
        concepts = ConceptModel.load(name)
        assert concepts.vector("승용차") @ concepts.vector("자동차") > concepts.vector("승용차") @ concepts.vector(
            "피부"
        )
