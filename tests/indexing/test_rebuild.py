import pytest
from helpers import SUBJECTS, found
from whoosh import index
from whoosh.fields import ID, NUMERIC, TEXT, Schema
from whoosh.qparser import QueryParser

from whoosh_ko import (
    ConceptFilter,
    ConceptModel,
    Concepts,
    InputError,
    KoreanAnalyzer,
    KoreanParser,
    KoreanText,
    rebuild,
)

SYNONYMS = ["비밀번호, 암호"]
KINDS = {
    "KoreanText": lambda **options: KoreanText(KoreanAnalyzer(**options), stored=True),
    "TEXT": lambda **options: TEXT(KoreanAnalyzer(**options), stored=True),
}


def built(folder, rows, **fields):
    ix = index.create_in(folder, Schema(**fields))
    with ix.writer() as writer:
        for row in rows:
            writer.add_document(**row)
    return ix


def ids(ix, query, field="body"):
    with ix.searcher() as searcher:
        return [hit["id"] for hit in searcher.search(KoreanParser(field, ix.schema).parse(query), limit=None)]


def test_stored_text_takes_a_new_dictionary(tmp_path):
    rows = [{"number": number, "body": text} for number, text in enumerate(["비밀번호 변경", "비밀번호 분실"])]
    ix = built(tmp_path, rows, number=NUMERIC(stored=True), body=KoreanText(stored=True))
    ix.delete_by_term("number", 1)
    rebuild(ix, Schema(number=NUMERIC(stored=True), body=KoreanText(stored=True, user_dictionary=SYNONYMS)))
    assert found(ix, "암호 number:0") == found(index.open_dir(tmp_path), "암호") == ["비밀번호 변경"]


@pytest.mark.parametrize("is_next_release", [False, True])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("indexed", "shown", "only_indexed", "only_shown"),
    [
        ("비밀번호 변경 안내. 우산을 챙기세요", "비밀번호 변경 안내.", "우산", None),
        ("비밀번호 변경 안내 zebra", "비밀번호 변경 안내", "zebra", None),
        ("비밀번호 변경 안내", "비밀번호 변경 안내. 징계 기록", "안내", "징계"),
        ("비밀번호 변경 안내", 17, "안내", None),
    ],
)
def test_what_was_indexed_stays_when_something_else_is_stored(
    tmp_path, request, is_next_release, kind, indexed, shown, only_indexed, only_shown
):
    rows = [{"id": "other", "body": indexed, "_stored_body": shown}, {"id": "same", "body": "비밀번호 분실"}]
    ix = built(tmp_path, rows, id=ID(stored=True), body=KINDS[kind]())
    if is_next_release:
        request.getfixturevalue("next_release")
    rebuild(ix, Schema(id=ID(stored=True), body=KINDS[kind](user_dictionary=SYNONYMS)))
    assert ids(ix, only_indexed) == ids(ix, '"변경 안내"') == ["other"] and ids(ix, "암호") == ["same"]
    assert found(ix, "변경") == [shown]
    assert not only_shown or ids(ix, only_shown) == []


def test_fields_that_are_not_stored_are_carried_over(tmp_path):
    rows = [{"id": name, "key": name, "price": -len(name), "body": f"우산 {name}"} for name in ("a", "bb", "ccc")]
    fields = {"key": ID(unique=True), "price": NUMERIC(sortable=True), "body": KoreanText(spelling=True)}
    ix = built(tmp_path, rows, id=ID(stored=True), **fields)
    ix.delete_by_term("key", "a")
    rebuild(ix)
    assert ids(ix, "우산 key:bb") == ids(ix, "price:[-2 TO 0]") == ["bb"]
    with ix.searcher() as searcher:
        query = QueryParser("body", ix.schema).parse("우산")
        assert [hit["id"] for hit in searcher.search(query, sortedby="price")] == ["ccc", "bb"]
        assert searcher.suggest("body", "우선", maxdist=1) == ["우산"]


def test_boosts_are_kept(tmp_path):
    rows = [{"id": "plain", "body": "비밀번호"}, {"id": "boosted", "body": "비밀번호", "_boost": 3.0}]
    ix = built(tmp_path, rows, id=ID(stored=True), body=KoreanText(stored=True))
    rebuild(ix, Schema(id=ID(stored=True), body=KoreanText(stored=True, user_dictionary=SYNONYMS)))
    assert ids(ix, "암호") == ["boosted", "plain"]


def test_concepts_can_be_added_to_text_that_is_not_stored(tmp_path):
    rows = [{"id": name, "body": text} for name, text in SUBJECTS.items()]
    ix = built(tmp_path, rows, id=ID(stored=True), body=KoreanText())
    body = KoreanText(KoreanAnalyzer() | ConceptFilter(ConceptModel.fit(SUBJECTS.values())))
    rebuild(ix, Schema(id=ID(stored=True), body=body))
    with ix.searcher() as searcher:
        assert "승용차" in SUBJECTS[Concepts(searcher, "body").related("자동차")[0]["id"]]


def test_a_stored_stock_field_can_become_korean(tmp_path):
    ix = built(tmp_path, [{"body": "학교에서 만났다"}], body=TEXT(stored=True))
    rebuild(ix, Schema(body=KoreanText(stored=True)))
    assert found(ix, "학교") == ["학교에서 만났다"]


def test_a_rebuild_that_would_lose_something_is_refused(tmp_path):
    ix = built(tmp_path, [{"id": "a", "body": "학교"}], id=ID(stored=True), body=TEXT())
    with pytest.raises(InputError, match="has no field 'body'"):
        rebuild(ix, Schema(id=ID))
    with pytest.raises(InputError, match="'body' has text that is not stored"):
        rebuild(ix, Schema(id=ID(stored=True), body=KoreanText()))
    assert ids(index.open_dir(tmp_path), "학교") == ["a"]
