"""The layers of ARCHITECTURE.md. Every import counts, also inside a function or under TYPE_CHECKING."""

import ast
import importlib
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FOLDERS = {"whoosh_ko": "analyzer/whoosh_ko", "whoosh_ko.demo": "index_demo", "whoosh_ko.dictionaries": "dictionaries"}
# A part imports only from the rows before its own. The longest name that fits a module counts.
ROWS = [
    ["support", "internals", "dictionaries"],
    ["korean.text"],
    ["korean.lexicon", "korean.spacing"],
    ["korean.loaded_model"],
    ["korean"],
    ["resources"],
    ["learning", "concepts", "readers"],
    ["analysis", "segments"],
    ["indexing", "dictionaries.training"],
    ["search"],
    ["searchbox"],
    ["store", "retrieval"],
    [""],  # the package's own __init__
    ["demo", "haystack", "langchain", "llamaindex"],
]
ROW_OF = {part: number for number, row in enumerate(ROWS) for part in row}
WITHOUT_WHOOSH = ("support", "dictionaries", "korean", "resources", "learning", "concepts", "readers")
EXPORTING = ("whoosh_ko", "whoosh_ko.readers", "whoosh_ko.store")
PATHS = {
    ".".join([package, *path.relative_to(ROOT / folder).with_suffix("").parts]).removesuffix(".__init__"): path
    for package, folder in FOLDERS.items()
    for path in (ROOT / folder).rglob("*.py")
}


def imports_of(module):
    """Each imported module, with the name that is taken from it, if any."""
    package = module if PATHS[module].name == "__init__.py" else module.rpartition(".")[0]
    for node in ast.walk(ast.parse(PATHS[module].read_bytes())):
        if isinstance(node, ast.Import):
            yield from ((alias.name, None) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                yield (f"{source}.{alias.name}", None) if f"{source}.{alias.name}" in PATHS else (source, alias.name)


IMPORTS = {module: list(imports_of(module)) for module in PATHS}
OWN_IMPORTS = {module: {source for source, _ in pairs if source in PATHS} for module, pairs in IMPORTS.items()}


def part_of(module):
    name = module.removeprefix("whoosh_ko").removeprefix(".")
    fitting = [part for part in ROW_OF if name == part or name.startswith(f"{part}.")]
    assert fitting, f"{module} belongs to no layer"
    return max(fitting, key=len)


def test_imports_run_down_the_layers():
    upwards = [
        (module, source)
        for module, sources in OWN_IMPORTS.items()
        for source in sources
        if part_of(source) != part_of(module)
        if ROW_OF[part_of(source)] >= ROW_OF[part_of(module)] or part_of(source) == "dictionaries.training"
    ]
    assert len(PATHS) > 100 and upwards == []


def test_no_modules_import_each_other_in_a_circle():
    assert set(TopologicalSorter(OWN_IMPORTS).static_order()) == set(PATHS)


def test_the_lower_layers_know_nothing_of_whoosh():
    lower = (module for module in PATHS if part_of(module).startswith(WITHOUT_WHOOSH))
    assert [module for module in lower if any(source.split(".")[0] == "whoosh" for source, _ in IMPORTS[module])] == []


@pytest.mark.parametrize("module", [module for module in PATHS if part_of(module) == "demo"])
def test_the_command_line_and_the_page_use_only_exported_names(module):
    for source, name in IMPORTS[module]:
        if source in PATHS and part_of(source) != "demo":
            assert source in EXPORTING and name in (None, *importlib.import_module(source).__all__)


def test_every_folder_is_listed_for_the_wheel():
    listed = (ROOT / "setup.cfg").read_text("utf-8").split()
    assert [module for module, path in PATHS.items() if path.name == "__init__.py" and module not in listed] == []
