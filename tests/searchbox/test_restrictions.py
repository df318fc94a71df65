"""No step of a search box loosens a field restriction, a range, a phrase or an exclusion."""

import pytest
from helpers import SUBJECTS
from whoosh.fields import ID, NUMERIC, Schema
from whoosh.filedb.filestore import RamStorage
from whoosh.query import Term

from whoosh_ko import ConceptFilter, ConceptModel, KoreanAnalyzer, KoreanSearch, KoreanText

ROWS = [
    ("kim", 2500, "연봉 협상 결과와 우유 값"),
    ("kim", 3000, "정보 검색 수업 draft"),
    ("kim", 4000, "구조조정 명단"),
    ("lee", 95000, "휴가 계획과 정보 검색 여행"),
    ("lee", 96000, "고급 치즈 선물"),
    ("김", 100, "장부 검사 기록 정보"),
    *(("lee" if number % 2 else "kim", 10, text) for number, text in enumerate(SUBJECTS.values())),
]


@pytest.fixture(scope="module", params=["plain", "concepts"])
def box(request):
    analyzer = KoreanAnalyzer()
    if request.param == "concepts":
        analyzer |= ConceptFilter(ConceptModel.fit([text for *_, text in ROWS]))
    schema = Schema(owner=ID(stored=True), price=NUMERIC(stored=True), body=KoreanText(analyzer, stored=True))
    ix = RamStorage().create_index(schema)
    with ix.writer() as writer:
        for owner, price, body in ROWS:
            writer.add_document(owner=owner, price=price, body=body)
    with ix.searcher() as searcher:
        yield KoreanSearch(searcher, "body")


def hits(box, text):
    return [one.hit for one in box.search(text, 100).found]


WORDS = [
    "연봉",
    "연봉 치즈",
    "승용차",
    "승용차 연봉",
    "피지",
    "ㅈㅂ ㄱㅅ",
    "ㅇㅂ",
    "wjdqh",
    "dusqhd",
    "연뵹",
    "연* 치즈",
]
RESTRICTIONS = {
    "{} owner:lee": lambda hit: hit["owner"] == "lee",
    "owner:lee AND ({})": lambda hit: hit["owner"] == "lee",
    "({} owner:lee) OR owner:nobody": lambda hit: hit["owner"] == "lee",
    "({}) (owner:lee OR owner:park)": lambda hit: hit["owner"] == "lee",
    "{} owner:rla": lambda hit: False,
    "{} price:[90000 TO 99000]": lambda hit: hit["price"] >= 90000,
    "{} price:[abc TO]": lambda hit: False,
    '{} "고급 치즈"': lambda hit: "고급 치즈" in hit["body"],
    "{} NOT owner:kim": lambda hit: hit["owner"] != "kim",
    "{} NOT draft": lambda hit: "draft" not in hit["body"],
    "{} body:선물": lambda hit: "선물" in hit["body"],
}


@pytest.mark.parametrize("form", RESTRICTIONS)
def test_every_hit_keeps_to_the_restriction(box, form):
    strays = [
        (words, hit["body"]) for words in WORDS for hit in hits(box, form.format(words)) if not RESTRICTIONS[form](hit)
    ]
    assert strays == []


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("연봉 치즈 owner:lee", "고급 치즈 선물"),
        ("우유 치즈 price:[90000 TO 99000]", "고급 치즈 선물"),
        ("ㅈㅂㄱㅅ price:[90000 TO 99000]", "휴가 계획과 정보 검색 여행"),
        ("ㅈㅂㄱㅅ NOT 수업 NOT 장부 price:[11 TO]", "휴가 계획과 정보 검색 여행"),
        ("clwm owner:lee", "고급 치즈 선물"),
    ],
)
def test_the_wider_steps_still_work_within_it(box, query, wanted):
    assert [one.hit["body"] for one in box.search(query).found if one.match != "related"] == [wanted]


def test_a_restriction_alone_is_not_some_of_the_words(box):
    assert box.search("연봉 owner:lee").total == 0


def test_related_documents_keep_to_it_too(box):
    if box.concepts:
        owners = [{hit["owner"] for hit in box.concepts.related(text)} for text in ("자동차", "자동차 owner:lee")]
        assert owners == [{"kim", "lee"}, {"lee"}]
    assert {hit["owner"] for hit in hits(box, "자동차 owner:lee")} == {"lee"}


def test_no_suggestion_comes_from_outside_it(box):
    assert box.search("구조조졍 owner:kim").suggestion == "구조조정 owner:kim"
    assert box.suggest("구조조졍", filter=Term("owner", "kim")) == ["구조조정"]
    assert box.suggest("구조조졍 owner:lee") == box.suggest("구조조졍", filter=Term("owner", "lee")) == []
    assert box.search("연봉 owner:kin").suggestion is None
