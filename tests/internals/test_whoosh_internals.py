"""What `whoosh_ko.internals` assumes of Whoosh. A failure here names the part of Whoosh that has changed."""

import ast
from pathlib import Path

import pytest
from helpers import index_of
from whoosh.codec import whoosh3
from whoosh.scoring import BM25F

import whoosh_ko

PRIVATE_NAMES = {
    "writer": "_added _check_state _check_fields _finish _setup_doc_offsets newsegment.segid",
    "reader": "_terms.matcher _terms.items_from _perdoc._cached_reader _perdoc.deleted_docs",
    "postings": "_blocklength _ids _weights _values _read_values _next_block",
    "lengths": "_dbfile _basepos _count",
    "codec": "_lenfield LENGTHS_COLUMN",
    "weighting": "_field_B",
}


@pytest.mark.parametrize(
    ("owner", "path"), [(owner, path) for owner, paths in PRIVATE_NAMES.items() for path in paths.split()]
)
def test_whoosh_still_has(owner, path):
    index = index_of(["학교"])
    with index.reader() as reader, index.writer() as writer:
        lengths = reader._perdoc._cached_reader("_body_len", whoosh3.LENGTHS_COLUMN) if owner == "lengths" else None
        owners = {"writer": writer, "reader": reader, "lengths": lengths, "codec": whoosh3, "weighting": BM25F()}
        value = reader.postings("body", "학교") if owner == "postings" else owners[owner]
        for name in path.split("."):
            assert hasattr(value, name), f"Whoosh's {owner} no longer has {path}"
            value = getattr(value, name)


def test_only_the_internals_reach_into_other_objects():
    package = Path(whoosh_ko.__file__).parent
    trees = [ast.parse(path.read_text("utf-8")) for path in package.rglob("*.py") if "internals" not in path.parts]
    attributes = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
    ours = {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}
    ours |= {node.name for tree in trees for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    private = {node.attr for node in attributes if node.attr.startswith("_") and not node.attr.endswith("__")}
    # The last two are methods of Haystack's backend, which ours extends, and of openpyxl's sheet.
    assert private - ours <= {"_asdict", "_replace", "_fields", "_exit", "_from_python", "_get_source"}
