import os
import random
from datetime import datetime

import pytest
from helpers import SENTENCES, found, storable_texts
from hypothesis import given, settings
from hypothesis import strategies as st
from whoosh import fields, index
from whoosh.analysis import StemFilter
from whoosh.filedb.filestore import RamStorage
from whoosh.query import NestedParent, Phrase, Term
from whoosh.writing import CLEAR, IndexingError

from whoosh_ko import BulkWriter, KoreanAnalyzer, KoreanParser, KoreanText, rebuild

EVERY_KIND = fields.Schema(
    id=fields.ID(stored=True, unique=True),
    body=KoreanText(stored=True, field_boost=1.5, user_dictionary=["정보검색", "학교, 스쿨"]),
    located=KoreanText(chars=True, vector=True),
    stemmed=KoreanText(KoreanAnalyzer() | StemFilter(), spelling=True),
    plain=fields.TEXT(sortable=True),
    tags=fields.KEYWORD(scorable=True),
    grams=fields.NGRAMWORDS(),
    number=fields.NUMERIC(sortable=True),
    day=fields.DATETIME(stored=True),
    flag=fields.BOOLEAN(),
    note=fields.STORED(),
)
EVERY_KIND.add("*_ko", KoreanText(), glob=True)
documents = st.fixed_dictionaries(
    {"id": st.text("abc", min_size=1, max_size=2)},
    optional={
        **dict.fromkeys(["located", "stemmed", "plain", "tags", "grams", "extra_ko"], storable_texts),
        "body": storable_texts | st.sampled_from(SENTENCES) | st.lists(st.sampled_from(["가", "나다"])) | st.none(),
        "number": st.integers(-1000, 1000),
        "day": st.just(datetime(2020, 1, 2)),
        "flag": st.booleans(),
        "note": st.lists(st.integers()),
        "_boost": st.sampled_from([0.3, 2.0]),
        "_body_boost": st.just(3.0),
        "_stored_body": st.just("다른 글"),
    },
)


def small_schema():
    return fields.Schema(id=fields.ID(stored=True, unique=True), body=KoreanText(stored=True))


def filled(make_writer, rows, schema=None):
    target = RamStorage().create_index(schema or small_schema())
    with make_writer(target) as writer:
        for row in rows:
            writer.add_document(**row)
    return target


def rows_of(count):
    chance = random.Random(0)
    return [{"id": str(number), "body": " ".join(chance.choices(SENTENCES, k=2))} for number in range(count)]


def contents(target, *, statistics=True):
    """All that Whoosh's own readers see."""
    with target.reader() as reader:
        names = sorted(reader.indexed_field_names())
        numbers = list(reader.all_doc_ids())
        # The values in a spelling field are leftovers of another field.
        postings = ((*rest, None if rest[0] == "spell_stemmed" else value) for *rest, value in reader.iter_postings())
        seen = {
            "postings": [(*posting, value or None) for *posting, value in postings],
            "stored": list(reader.all_stored_fields()),
            "lengths": [[reader.doc_field_length(number, name) or 0 for number in numbers] for name in names],
            "totals": [reader.field_length(name) for name in names],
        }
        if statistics:
            measures = [
                "weight",
                "doc_frequency",
                "min_length",
                "max_length",
                "max_weight",
                "min_id",
                "max_id",
            ]
            infos = (reader.term_info(*term) for term in reader.all_terms())
            seen["terms"] = [[getattr(info, measure)() for measure in measures] for info in infos]
            seen["columns"] = [list(reader.column_reader(name)) for name in names if reader.has_column(name)]
            seen["vectors"] = [
                list(reader.vector_as("characters", number, "located"))
                for number in numbers
                if "located" in names and reader.has_vector(number, "located")
            ]
    return seen


@settings(max_examples=60)
@given(st.lists(documents, max_size=8))
@pytest.mark.slow
def test_the_index_equals_the_stock_writers(rows):
    assert contents(filled(BulkWriter, rows, EVERY_KIND)) == contents(filled(index.FileIndex.writer, rows, EVERY_KIND))


@pytest.fixture(scope="module")
def many_rows():
    """Enough for terms of several blocks, with one document of several blocks."""
    return [
        *rows_of(300),
        {"id": "long", "body": "\n".join(SENTENCES * 8)},
        *({"body": "학교"} for _ in range(1100)),
    ]


def test_long_lists_and_scores_equal_the_stock_writers(many_rows):
    bulk, stock = filled(BulkWriter, many_rows), filled(index.FileIndex.writer, many_rows)
    assert contents(bulk) == contents(stock)
    with bulk.searcher() as ours, stock.searcher() as theirs:
        for query in (
            Term("body", "학교"),
            Phrase("body", ["정보", "검색"]),
            KoreanParser("body", bulk.schema).parse("길을 걷다"),
        ):
            assert ours.search(query).top_n == theirs.search(query).top_n != []


@pytest.mark.slow
def test_a_low_memory_limit_makes_more_segments_of_the_same_postings():
    rows = rows_of(2400)
    target = filled(lambda target: BulkWriter(target, limitmb=0.5), rows)
    with target.reader() as reader:
        assert len(reader.leaf_readers()) > 2
    assert contents(target, statistics=False) == contents(filled(BulkWriter, rows), statistics=False)


@pytest.mark.parametrize("optimizer", [index.FileIndex.writer, BulkWriter])
def test_deleting_merging_and_optimising_work_afterwards(optimizer):
    rows = rows_of(70)
    target = filled(BulkWriter, [])
    for start in range(0, 70, 10):
        with BulkWriter(target) as writer:
            for row in rows[start : start + 10]:
                writer.add_document(**row)
    writer = optimizer(target)
    assert writer.delete_by_term("id", "3") == 1
    writer.add_document(id="new", body="뿌슝빠 학교")
    writer.commit(optimize=True)
    expected = [row["body"] for row in rows if row["id"] != "3"] + ["뿌슝빠 학교"]
    with target.reader() as reader:
        assert reader.is_atomic() and reader.doc_count_all() == 70
    assert sorted(found(target, "학교")) == sorted(text for text in expected if "학교" in text)


def test_updates_and_deletes_replace_committed_documents():
    target = filled(BulkWriter, [{"id": name, "body": "옛 글"} for name in "abc"])
    with BulkWriter(target) as writer:
        writer.update_document(id="a", body="새 글")
        assert [writer.delete_by_term("id", name) for name in "bbz"] == [1, 0, 0]
    assert sorted(found(target, "글")) == ["새 글", "옛 글"]
    writer = BulkWriter(target)
    writer.add_document(id="d", body="남은 글")
    writer.commit(mergetype=CLEAR)
    assert found(target, "글") == ["남은 글"]


def test_a_value_is_taken_as_it_is_when_added():
    note = [1]
    target = RamStorage().create_index(fields.Schema(note=fields.STORED()))
    with BulkWriter(target) as writer:
        writer.add_document(note=note)
        note.append(2)
    assert contents(target)["stored"] == [{"note": [1]}]


@pytest.fixture
def on_disk(tmp_path):
    target = index.create_in(tmp_path, small_schema())
    with BulkWriter(target) as writer:
        writer.add_document(id="old", body="옛 글")
    return target


def assert_untouched(target, files):
    assert sorted(target.storage.list()) == files
    assert found(target, "글") == ["옛 글"]
    target.writer().cancel()


def test_cancel_leaves_nothing(on_disk):
    files = sorted(on_disk.storage.list())
    writer = BulkWriter(on_disk, limitmb=0.1)
    writer.delete_by_term("id", "old")
    for row in rows_of(1000):
        writer.add_document(**row)
    with pytest.raises(index.LockError):
        BulkWriter(on_disk)
    writer.cancel()
    assert_untouched(on_disk, files)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bad_document_raises_and_commits_nothing(on_disk, jobs):
    files = sorted(on_disk.storage.list())
    writer = BulkWriter(on_disk, limitmb=0.1, jobs=jobs)
    with pytest.raises(ValueError, match="17"):
        for row in [*rows_of(1000), {"id": "old", "body": 17}]:
            writer.update_document(**row)
        writer.commit()
    with pytest.raises(IndexingError):
        writer.commit()
    assert_untouched(on_disk, files)


def test_a_failed_sync_commits_nothing(on_disk, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    files = sorted(on_disk.storage.list())
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="No space"), BulkWriter(on_disk) as writer:
        writer.update_document(id="old", body="새 글")
    assert_untouched(on_disk, files)


@pytest.mark.skipif(os.name != "posix", reason="folders cannot be synced")
def test_files_are_synced_before_the_commit_takes_effect_and_the_folder_after(on_disk, tmp_path, monkeypatch):
    synced = {}
    before = {path.name for path in tmp_path.iterdir()}
    monkeypatch.setattr(os, "fsync", lambda file: synced.update({os.fstat(file).st_ino: on_disk.latest_generation()}))
    with BulkWriter(on_disk) as writer:
        writer.add_document(id="new", body="새 글")
    assert [synced[path.stat().st_ino] for path in tmp_path.iterdir() if path.name not in before] == [1, 1]
    assert synced[tmp_path.stat().st_ino] == 2


def test_a_seeded_program_does_not_overwrite_its_segments(on_disk):
    for name in "ab":
        random.seed(0)
        with BulkWriter(on_disk) as writer:
            writer.add_document(id=name, body=f"{name} 글")
    assert sorted(found(on_disk, "글")) == ["a 글", "b 글", "옛 글"]


def add_books(writer):
    for book in range(14):
        with writer.group():
            writer.add_document(id="book", body=f"책 {book}")
            for row in rows_of(150):
                with writer.group():
                    writer.add_document(id="chapter", body=row["body"])
            writer.add_document(id="chapter", body="뿌슝빠")


def count_books(target):
    with target.searcher() as searcher:
        query = NestedParent(Term("id", "book"), KoreanParser("body", target.schema).parse("뿌슝빠"))
        assert all(leaf.stored_fields(0)["id"] == "book" for leaf, _ in searcher.leaf_searchers())
        return len(searcher.search(query, limit=None)), len(searcher.leaf_searchers())


@pytest.mark.parametrize("options", [{"jobs": 2}, {"limitmb": 0.1}])
def test_a_group_stays_in_one_segment(tmp_path, options):
    target = index.create_in(tmp_path, small_schema())
    with BulkWriter(target, **options) as writer:
        add_books(writer)
    books, segments = count_books(target)
    assert books == 14 and segments > 1


@pytest.mark.parametrize("options", [{"jobs": 2}, {"limitmb": 0.1}])
@pytest.mark.slow
def test_a_rebuild_divides_no_group(tmp_path, options):
    target = index.create_in(tmp_path, small_schema())
    with BulkWriter(target) as writer:
        add_books(writer)
    before = contents(target, statistics=False)
    rebuild(target, **options)
    assert count_books(target) == (14, 1)
    assert contents(target, statistics=False)["postings"] == before["postings"]


@settings(max_examples=40)
@given(st.lists(documents, max_size=6), st.booleans())
@pytest.mark.slow
def test_a_rebuild_keeps_all_that_was_indexed(rows, deletes_first):
    target = filled(index.FileIndex.writer, [{"id": "first", "body": "첫 글"}, *rows], EVERY_KIND)
    if deletes_first:
        target.delete_by_term("id", "first")
    rebuild(target)
    expected = filled(BulkWriter, rows if deletes_first else [{"id": "first", "body": "첫 글"}, *rows], EVERY_KIND)
    ours, theirs = contents(target), contents(expected)
    for seen in (ours, theirs):
        # Whoosh keeps lengths roughly, and a spelling field's words for ever.
        del seen["totals"], seen["terms"]
        seen["postings"] = [posting for posting in seen["postings"] if posting[0] != "spell_stemmed"]
    assert ours == theirs
