import json
import shutil

import pytest
from helpers import SENTENCES, SUBJECTS, assert_fails, found, highlighted, hits, index_of, terms, write_records
from whoosh.fields import ID, TEXT, Schema
from whoosh.filedb.filestore import RamStorage
from whoosh.qparser import QueryParser
from whoosh.writing import BufferedWriter

from whoosh_ko import (
    BulkWriter,
    ConceptFilter,
    ConceptModel,
    Concepts,
    KoreanAnalyzer,
    KoreanHighlighter,
    KoreanParser,
    KoreanSearch,
    KoreanText,
)
from whoosh_ko.demo.showcase import MEANINGS, SAMPLE

TEXTS = [*SUBJECTS.values(), *SENTENCES]
FIJI, SEBUM = {f"m{number}" for number in range(1, 9)}, {f"m{number}" for number in range(11, 19)}
SEDANS = {"m27", "m28", "m29", "m30"}


@pytest.fixture(scope="module", params=[ConceptModel.fit, ConceptModel.bundled], ids=["lsa", "bundled"])
def model(request):
    return request.param(TEXTS)


@pytest.fixture(scope="module")
def analyzer(model):
    return KoreanAnalyzer() | ConceptFilter(model)


def filled(analyzer, make_writer, commits=1):
    ix = RamStorage().create_index(Schema(id=ID(stored=True), body=KoreanText(analyzer, stored=True)))
    rows = [*SUBJECTS.items(), *((str(number), text) for number, text in enumerate([*SENTENCES, "", "zzz"]))]
    for part in range(commits):
        with make_writer(ix) as writer:
            for name, text in rows[part::commits]:
                writer.add_document(id=name, body=text)
    return ix


def ids(results):
    return [hit["id"] for hit in results]


def test_concept_terms_are_added_to_documents_only(analyzer):
    text = SUBJECTS["m21"]
    assert terms(text, analyzer)[: len(terms(text))] == terms(text) != terms(text, analyzer)
    assert terms(text, analyzer, mode="query") == terms(text, mode="query")


@pytest.mark.parametrize("parser", [KoreanParser, QueryParser])
def test_concepts_change_no_match_length_or_highlight(analyzer, parser):
    plain, rich = index_of(TEXTS), index_of(TEXTS, KoreanText(analyzer, stored=True))
    for query in ["자동차", "엔진 오일", '"엔진 오일"', '"함께 점검"', "엔진 NOT 오일", "자동*"]:
        assert sorted(found(rich, query, parser)) == sorted(found(plain, query, parser)) != []
    for highlighter in (None, KoreanHighlighter()):
        assert highlighted(rich, "진흙", parser, highlighter) == highlighted(plain, "진흙", parser, highlighter)
    with plain.reader() as one, rich.reader() as other:
        assert one.field_length("body") == other.field_length("body")


def test_a_field_of_their_own_works_with_the_stock_parser(model):
    field = TEXT(KoreanAnalyzer() | ConceptFilter(model, keep_words=False), stored=True, multitoken_query="or")
    assert SUBJECTS["m21"] in found(index_of(TEXTS, field), "승용차", QueryParser)


def test_the_bulk_writer_writes_what_the_stock_one_does(analyzer):
    def content(ix):
        with ix.reader() as reader:
            postings = {t: list(reader.postings("body", t).items_as("positions")) for t in reader.lexicon("body")}
            return postings, list(reader.column_reader("body", translate=False))

    assert content(filled(analyzer, BulkWriter)) == content(filled(analyzer, lambda ix: ix.writer()))


@pytest.mark.parametrize("make_writer", [BulkWriter, lambda ix: BufferedWriter(ix, period=None, limit=40)])
def test_related_documents_across_segments_and_deletions(analyzer, make_writer):
    ix = filled(analyzer, make_writer, commits=3)
    with ix.writer() as writer:
        writer.delete_by_term("id", "m30")
    for _ in range(2):
        with ix.searcher() as searcher:
            concepts = Concepts(searcher, "body")
            related = concepts.related("자동차")
            assert set(ids(related)[:3]) == SEDANS - {"m30"}
            assert not any("자동차" in hit["body"] for hit in related)
            assert not any("엔진" in hit["body"] for hit in concepts.related("자동차 NOT 엔진"))
            alike = ids(concepts.more_like(searcher.document_number(id="m1"), 3))
            assert len(alike) == 3 and set(alike) < (FIJI | {"m9", "m10"}) - {"m1"}
            groups = [{searcher.stored_fields(n)["id"] for n in sense.members} for sense in concepts.senses("피지")]
            assert sorted(groups, key=min) == [FIJI, SEBUM]
        ix.optimize()


@pytest.mark.parametrize(("query", "sense"), [("피지 여행", FIJI), ("피지 제거", SEBUM), ("피지여행", FIJI)])
def test_the_other_word_picks_the_sense(analyzer, query, sense):
    with filled(analyzer, BulkWriter).searcher() as searcher:
        ranked = ids(one.hit for one in KoreanSearch(searcher, "body").search(query, 30).found)
    assert set([name for name in ranked if name in FIJI | SEBUM][:6]) < sense


def test_pages_cover_each_document_once_and_respect_exclusions(analyzer):
    with filled(analyzer, BulkWriter).searcher() as searcher:
        box = KoreanSearch(searcher, "body")
        whole = box.search("피지", 100)
        pages = [box.search("피지", 4, offset) for offset in range(0, len(whole.found), 4)]
        assert sorted(one.hit["id"] for page in pages for one in page.found) == sorted(ids(f.hit for f in whole.found))
        assert [page.has_more for page in pages] == [True] * (len(pages) - 1) + [False]
        assert len({one.sense for one in box.search("피지").found}) == 2
        ranked = ids(searcher.search(KoreanParser("body", searcher.schema).parse("피지"), limit=4))
        first_page = ids(one.hit for one in pages[0].found)
        assert (first_page[0], set(first_page)) == (ranked[0], set(ranked))
        assert {one.match for one in box.search("자동차 NOT 엔진", 100).found} == {"all"}
        assert box.search("진흙 NOT 피지").found == []


@pytest.mark.parametrize("options", [["--concepts"], ["--concept-method", "plsa"]])
def test_an_index_with_concepts_can_be_copied_and_added_to(run, options):
    assert "Fitted" in run("index", "first", MEANINGS, SAMPLE, *options).stdout
    shutil.move("first", "ix")
    later = write_records([{"id": "new", "text": "승용차의 타이어와 브레이크를 정비소에서 점검했다."}])
    assert "Fitted" not in run("index", "ix", later, *options).stdout
    found = hits(run, "자동차", "-n", 30)
    assert [hit["related"] for hit in found] == sorted(hit["related"] for hit in found)
    assert {hit["id"] for hit in found if hit["related"]} >= SEDANS | {"new"}
    assert "Related, with none of the words:" in run("search", "ix", "자동차").stdout
    assert "타이어" in run("concepts", "ix").stdout


def test_a_lone_word_is_shown_by_sense(run):
    run("index", "ix", MEANINGS, SAMPLE)
    assert_fails(run("concepts", "ix"), "has no concepts")
    run("index", "ix", MEANINGS, "--concepts")
    assert run("search", "ix", "피지").stdout.count("In the sense of") == 2
    shown = json.loads(run("concepts", "ix", "피지", "--json").stdout)
    assert [sense["documents"] for sense in shown["senses"]] == [8, 8] and "여드름" in shown["neighbours"]
    assert_fails(run("concepts", "ix", "zzz"), "do not know zzz")


def test_too_little_text_changes_nothing(run, tmp_path):
    assert_fails(run("index", "ix", write_records([{"text": "학교"}]), "--concept-method", "lsa"), "too little text")
    assert not (tmp_path / "ix").exists()


def test_a_small_index_offers_no_unrelated_neighbours():
    field = KoreanText(KoreanAnalyzer() | ConceptFilter(ConceptModel.bundled()))
    ix = RamStorage().create_index(Schema(body=field))
    with ix.writer() as writer:
        writer.add_document(body="비밀번호를 바꾸려면 설정 화면을 연다")
    words = [word for word, _ in Concepts(ix.searcher(), "body").related_terms("암호")]
    assert "비밀번호" in words and not {"열다", "바꾸다"} & set(words)
