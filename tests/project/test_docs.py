import doctest
import re
import runpy
from pathlib import Path

import pytest
from helpers import terms

import whoosh_ko
from whoosh_ko.demo.cli import main

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```pycon" in page.read_text("utf-8")], ids=lambda page: page.name
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = "\n".join(re.findall(r"```pycon\n(.*?)```", page.read_text("utf-8"), re.S))
    # The examples of docstrings import nothing.
    names = dict(vars(whoosh_ko)) if page.name == "api.md" else {}
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(source, names, page.name, str(page), 0))
    assert results.attempted and not results.failed


def test_the_table_of_terms_is_true():
    section = (ROOT / "docs/analyzer.md").read_text("utf-8").split("## Terms")[1].split("\n## ")[0]
    rows = re.findall(r"^\| (.+?) \| (.+?) \|", section, re.M)[1:]
    assert rows and [(text, " ".join(terms(text))) for text, _ in rows] == rows


@pytest.mark.parametrize("name", main.commands)
def test_every_command_and_option_is_documented(name):
    page = (ROOT / "docs/command-line.md").read_text("utf-8")
    options = [max(parameter.opts, key=len) for parameter in main.commands[name].params if parameter.opts[0][0] == "-"]
    assert [word for word in [f"whoosh-ko {name}", *options] if word not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M) if anchor else []
        assert path.exists() and anchor in [
            "",
            *(re.sub("[.,]", "", heading.lower().replace(" ", "-")) for heading in headings),
        ]


def test_ci_runs_the_readmes_test_command():
    [command] = re.findall(r"pip install (.*pytest)$", (ROOT / "README.md").read_text("utf-8"), re.M)
    assert command in (ROOT / ".ci/run").read_text("utf-8")


def test_the_api_reference_is_up_to_date():
    tool = runpy.run_path(str(ROOT / "tools/api_reference.py"))
    assert tool["reference"]() == tool["PAGE"].read_text("utf-8"), "run python tools/api_reference.py"


def test_the_readme_has_no_relative_link_on_pypi():
    """PyPI shows the README away from the repository."""
    for_pypi = runpy.run_path(str(ROOT / "tools/pypi_readme.py"))["for_pypi"]
    readme = (ROOT / "README.md").read_text("utf-8")
    assert not re.search(r"\]\((?!https:)", for_pypi(readme, None) + for_pypi(readme, "https://example.org/r"))
    assert "](https://example.org/r/raw/main/docs/page.png)" in for_pypi(readme, "https://example.org/r")
    assert "The analyzer (`docs/analyzer.md`)" in for_pypi(readme, None)
