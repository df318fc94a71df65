"""What `whoosh_ko.internals` assumes of Whoosh. A failure here names the part of Whoosh that has changed."""

import ast
from pathlib import Path

import numpy as np
import pytest
from helpers import SENTENCES, index_of
from whoosh.codec import whoosh3
from whoosh.fields import Schema
from whoosh.filedb import filetables
from whoosh.filedb.filestore import RamStorage

import whoosh_ko
from whoosh_ko import BulkWriter, KoreanText
from whoosh_ko.internals.posting_blocks import TERM_INFO
from whoosh_ko.internals.segment_reader import read_document_counts

PRIVATE_NAMES = {
    "writer": "_added _check_state _check_fields _merge_segments _finalize_segment _close_segment _finish pool.add "
    "_setup_doc_offsets perdocwriter._cols._temp newsegment.segid",
    "reader": "_terms._postfile.get _terms.term_info _terms._keycoder _terms._tindex.closest_key_pos "
    "_terms._tindex.endofdata _terms._tindex.indexbase _terms._tindex.indexsize "
    "_perdoc._cached_reader _perdoc.deleted_docs",
    "lengths": "_dbfile _basepos _count",
    "codec": "_lenfield LENGTHS_COLUMN WHOOSH3_HEADER_MAGIC",
}


@pytest.mark.parametrize(
    ("owner", "path"), [(owner, path) for owner, paths in PRIVATE_NAMES.items() for path in paths.split()]
)
def test_whoosh_still_has(owner, path):
    index = index_of(["학교"])
    with index.reader() as reader, index.writer() as writer:
        lengths = reader._perdoc._cached_reader("_body_len", whoosh3.LENGTHS_COLUMN) if owner == "lengths" else None
        value = {"writer": writer, "reader": reader, "lengths": lengths, "codec": whoosh3}[owner]
        for name in path.split("."):
            assert hasattr(value, name), f"Whoosh's {owner} no longer has {path}"
            value = getattr(value, name)


def test_term_info_has_the_same_layout():
    info = whoosh3.W3TermInfo(weight=7.0, df=3, minlength=2, maxlength=9, maxweight=4.0, minid=5, maxid=6)
    info.set_extent(100, 20)
    assert np.frombuffer(info.to_bytes(), TERM_INFO).tolist() == [(0, 7.0, 3, 2, 9, 4.0, 5, 6, 100, 20)]


def test_the_term_table_has_the_same_layout():
    assert filetables._hash_functions[1] is filetables.crc_hash
    assert [layout.format for layout in (filetables._lengths, filetables._pointer, filetables._dir_entry)] == [
        "!ii",
        "!Iq",
        "!qi",
    ]


def test_only_the_internals_reach_into_other_objects():
    package = Path(whoosh_ko.__file__).parent
    trees = [ast.parse(path.read_text("utf-8")) for path in package.rglob("*.py") if "internals" not in path.parts]
    attributes = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
    ours = {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}
    ours |= {node.name for tree in trees for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    private = {node.attr for node in attributes if node.attr.startswith("_") and not node.attr.endswith("__")}
    assert private - ours <= {"_asdict", "_replace", "_fields", "_exit"}


@pytest.mark.parametrize("make_writer", [BulkWriter, lambda ix: ix.writer()])
def test_document_counts_are_read_as_whoosh_reads_them(make_writer):
    index = RamStorage().create_index(Schema(a=KoreanText(), body=KoreanText(), z=KoreanText(), empty=KoreanText()))
    with make_writer(index) as writer:
        for text in SENTENCES:
            writer.add_document(a="앞", body=text, z="뒤 𠀀")
    with index.reader() as reader:
        for field in index.schema.names():
            terms = reader.iter_field(field, " ")
            assert read_document_counts(reader, field, " ") == {t.decode(): info.doc_frequency() for t, info in terms}
