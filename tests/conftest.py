import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from whoosh_ko.demo.cli import main
from whoosh_ko.korean import loaded_model as model

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.register_profile("thorough", deadline=None, database=None, max_examples=3000)
settings.register_profile("quick", settings.get_profile("seeded"), max_examples=20)


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Leave out the slow tests, and try fewer random examples.")


def pytest_configure(config):
    is_quick = config.getoption("--quick")
    settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick" if is_quick else "seeded"))
    if is_quick:
        config.option.markexpr = "not slow"


@pytest.fixture(scope="session", autouse=True)
def private_temporary_folder(tmp_path_factory):
    """Whoosh's in-memory indexes share one scratch folder, which another test run would delete."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tempfile.tempdir", str(tmp_path_factory.mktemp("scratch")))
        yield


@pytest.fixture
def next_release(monkeypatch):
    """From here on, the installed package has another analysis version."""
    monkeypatch.setattr(model, "ANALYSIS_VERSION", model.ANALYSIS_VERSION + 1)
    model.bundled_fingerprint.cache_clear()
    yield
    model.bundled_fingerprint.cache_clear()


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs `whoosh-ko` in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, stdin=None):
        return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)

    return invoke


@pytest.fixture
def docs(run):
    """A folder of eight files, indexed in `ix`."""
    Path("docs/sub").mkdir(parents=True)
    for name in ("a", "b", "c", "d", "e", "f", "g", "sub/h"):
        Path(f"docs/{name}.txt").write_text("우산 비밀번호", "utf-8")
    run("index", "ix", "docs")
    return Path("docs")
