"""Our segments under Whoosh's own calls, their merges, and their checksums."""

import random
from pathlib import Path

import numpy as np
import pytest
from helpers import SENTENCES, found, posix_only
from hypothesis import given, settings
from hypothesis import strategies as st
from indexing.test_bulk_writer import EVERY_KIND, contents, documents, filled, rows_of, small_schema
from whoosh import fields, index, query, sorting, writing
from whoosh.filedb.filestore import FileStorage, RamStorage, copy_to_ram
from whoosh.query import spans

from whoosh_ko import BulkWriter, DamagedIndexError, InputError, KoreanParser, KoreanText
from whoosh_ko.segments import codec
from whoosh_ko.segments.merge_policy import how_many_to_merge
from whoosh_ko.segments.number_lists import pack_lists, unpack_lists

STOCK = index.FileIndex.writer
numbers = st.integers(0, 32).flatmap(lambda bits: st.integers(0, (1 << bits) - 1))


@given(st.lists(st.tuples(st.lists(numbers, min_size=1, max_size=5), st.sampled_from([1, 200])), min_size=1))
def test_lists_of_numbers_come_back(repeated):
    lists = [some * times for some, times in repeated]
    edges = np.cumsum([0, *map(len, lists)])
    values, found_edges = unpack_lists(pack_lists(np.concatenate(lists), edges))
    assert (values.tolist(), found_edges) == (np.concatenate(lists).tolist(), edges.tolist())


def add_segment(target, make_writer, rows):
    writer = make_writer(target)
    for row in rows:
        writer.add_document(**row)
    writer.commit(merge=False)


def comparable(target):
    """Whoosh keeps lengths roughly, and a spelling field's words for ever."""
    seen = contents(target)
    del seen["totals"], seen["terms"]
    seen["lengths"] = list(filter(any, seen["lengths"]))
    return seen | {"postings": [posting for posting in seen["postings"] if posting[0] != "spell_stemmed"]}


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.sampled_from([BulkWriter, STOCK]), st.lists(documents, min_size=1, max_size=3)), max_size=3),
    st.sets(st.integers(0, 8)),
)
@pytest.mark.slow
def test_a_merge_of_both_kinds_of_segment_equals_a_new_index(segments, deleted):
    target, rows = RamStorage().create_index(EVERY_KIND), [row for _, some in segments for row in some]
    for make_writer, some in segments:
        add_segment(target, make_writer, some)
    writer = BulkWriter(target)
    for number in deleted & set(range(len(rows))):
        writer.delete_document(number)
    writer.commit(optimize=True)
    kept = [row for number, row in enumerate(rows) if number not in deleted]
    assert comparable(target) == comparable(filled(BulkWriter, kept, EVERY_KIND))


@settings(max_examples=20)
@given(st.lists(documents, min_size=1, max_size=4))
@pytest.mark.slow
def test_the_stock_writer_merges_ours_as_it_does_its_own(rows):
    ours, theirs = (filled(make_writer, rows, EVERY_KIND) for make_writer in (BulkWriter, STOCK))
    ours.optimize()
    theirs.optimize()
    assert comparable(ours) == comparable(theirs)


SHOP = fields.Schema(
    id=fields.ID(stored=True),
    body=KoreanText(stored=True, vector=True),
    plain=fields.TEXT(chars=True),
    tags=fields.KEYWORD(),
    price=fields.NUMERIC(sortable=True),
)
WORDS = ["apple", "apply", "ample", "maple", "berry", "merry"]
STOCK_QUERIES = [
    query.Term("body", "학교"),
    query.Phrase("body", ["정보", "검색"]),
    query.Or([query.Term("plain", word) for word in WORDS[:3]]),
    query.AndNot(query.Term("plain", "apple"), query.Term("tags", "berry")),
    query.Prefix("body", "정"),
    query.AndNot(KoreanParser("body", SHOP).parse("학교"), query.Term("tags", "berry")),
    query.Wildcard("plain", "*ple"),
    query.Regex("body", ".보"),
    query.FuzzyTerm("plain", "appla", prefixlength=0),
    query.TermRange("tags", "am", "b"),
    query.NumericRange("price", 10, 400),
    query.Every("body"),
    query.Variations("plain", "apples"),
    spans.SpanFirst(query.Term("plain", "maple"), limit=1),
    spans.SpanNear2([query.Term("plain", "berry"), query.Term("plain", "merry")], slop=2),
]


@pytest.fixture(scope="module")
def both():
    chance = random.Random(0)
    rows = [
        row
        | {name: " ".join(chance.choices(WORDS, k=4)) for name in ("plain", "tags")}
        | {"price": chance.randrange(999)}
        for row in rows_of(300)
    ]
    with filled(BulkWriter, rows, SHOP).searcher() as ours, filled(STOCK, rows, SHOP).searcher() as theirs:
        yield ours, theirs


@pytest.mark.parametrize("asked", STOCK_QUERIES, ids=str)
@pytest.mark.parametrize("options", [{}, {"limit": None, "groupedby": "tags"}, {"sortedby": "price", "reverse": True}])
def test_stock_queries_give_the_same_results(both, asked, options):
    ours, theirs = (searcher.search(asked, **options) for searcher in both)
    assert (ours.top_n, len(ours)) == (theirs.top_n, len(theirs)) and len(ours)
    assert "groupedby" not in options or ours.groups() == theirs.groups()


def test_stock_calls_give_the_same_answers(both):
    ours, theirs = (
        [
            searcher.key_terms([0, 1], "body"),
            searcher.more_like(3, "body").top_n,
            searcher.suggest("plain", "aple"),
            searcher.reader().most_frequent_terms("plain"),
            searcher.reader().max_field_length("body"),
            searcher.document(id="7"),
        ]
        for searcher in both
    )
    assert ours == theirs and all(ours)


def test_a_column_can_be_added_later_and_survives_a_merge(tmp_path):
    target = index.create_in(tmp_path, fields.Schema(id=fields.ID(stored=True)))
    add_segment(target, BulkWriter, [{"id": name} for name in "bca"])
    with target.writer() as writer:
        sorting.add_sortable(writer, "id", sorting.StoredFieldFacet("id"))
    BulkWriter(index.open_dir(tmp_path)).commit(optimize=True)
    with index.open_dir(tmp_path).reader() as reader:
        assert list(reader.column_reader("id")) == ["b", "c", "a"]


def test_a_removed_fields_values_leave_the_disk_in_a_merge(tmp_path):
    target = index.create_in(tmp_path, fields.Schema(id=fields.ID(stored=True), secret=fields.ID(stored=True)))
    add_segment(target, BulkWriter, [{"id": "a", "secret": "classified"}])
    writer = BulkWriter(target)
    writer.remove_field("secret")
    writer.commit(optimize=True)
    assert [b"classified" in path.read_bytes() for path in tmp_path.glob("*.seg")] == [False]


def test_another_indexs_documents_can_be_added():
    target, other = filled(BulkWriter, rows_of(3)), filled(STOCK, [{"id": "x", "body": "뿌슝빠"}])
    with BulkWriter(target) as writer, other.reader() as reader:
        writer.add_reader(reader)
    assert found(target, "뿌슝빠") == ["뿌슝빠"] and target.doc_count() == 4


def segment_count(target):
    with target.reader() as reader:
        return len(reader.leaf_readers())


def test_a_merge_policy_of_whooshs_is_followed():
    target = filled(BulkWriter, [])
    for row in rows_of(8):
        add_segment(target, BulkWriter, [row])
    BulkWriter(target).commit(mergetype=writing.MERGE_SMALL)
    assert (segment_count(target), target.doc_count()) == (4, 8)


@pytest.mark.slow
def test_small_commits_keep_few_segments_and_leave_a_large_one_alone(tmp_path):
    target = index.create_in(tmp_path, small_schema())
    add_segment(target, BulkWriter, rows_of(3000))
    [large] = tmp_path.glob("*.seg")
    for number in range(40):
        with BulkWriter(target) as writer:
            writer.update_document(id=str(number), body=f"뿌슝빠 {number}")
    assert large.exists() and segment_count(target) <= 3
    assert len(found(target, "뿌슝빠")) == 40 and target.doc_count() == 3000


def test_no_note_sets_off_a_large_merge_and_segments_stay_few():
    sizes, merged = [70_000_000, 70_000_000, 5_000_000], []
    for _ in range(20_000):
        sizes.append(2000)
        count = how_many_to_merge(sizes)
        merged.append(sum(sizes[-count:]))
        sizes[-count:] = [merged[-1]]
    assert sum(size > 1 << 23 for size in merged) <= 1 and sizes[:2] == [70_000_000] * 2
    assert np.median(merged) < 50_000 and len(sizes) < 14


@pytest.fixture
def on_disk(tmp_path):
    target = index.create_in(tmp_path, small_schema())
    add_segment(target, BulkWriter, [{"id": str(number), "body": text} for number, text in enumerate(SENTENCES)])
    return target


@pytest.mark.parametrize(
    "storage", [lambda path: FileStorage(path, supports_mmap=False), lambda path: copy_to_ram(FileStorage(path))]
)
def test_any_storage_can_be_read(on_disk, tmp_path, storage):
    assert found(storage(str(tmp_path)).open_index(), "학교") == found(on_disk, "학교") != []


def test_a_flipped_bit_anywhere_gives_an_error(on_disk, tmp_path):
    [path] = tmp_path.glob("*.seg")
    whole = path.read_bytes()
    for place in [*range(0, len(whole), 3001), len(whole) - 1]:
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1 :])
        with pytest.raises(DamagedIndexError, match=path.name):
            BulkWriter(on_disk).commit(optimize=True)


def test_a_later_format_is_refused(on_disk, monkeypatch):
    monkeypatch.setattr(codec, "SEGMENT_FORMAT", 0)
    with pytest.raises(InputError, match="a later whoosh-ko"):
        on_disk.searcher()


@posix_only
@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="the maps cannot be listed")
def test_closing_releases_the_files_though_results_are_kept(on_disk, tmp_path):
    with on_disk.searcher() as searcher:
        results = searcher.search(KoreanParser("body", searcher.schema).parse('"정보 검색" OR 학*'))
        matcher = searcher.postings("body", "학교")
        assert str(tmp_path) in Path("/proc/self/maps").read_text()
    assert results.top_n and matcher.is_active() and str(tmp_path) not in Path("/proc/self/maps").read_text()
