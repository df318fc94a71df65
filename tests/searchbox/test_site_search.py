"""A search box as a shop would use it: several fields, filters, sorting and facets."""

import random
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest
from helpers import SENTENCES, SUBJECTS, WORDS, index_of
from whoosh import fields, index, sorting
from whoosh.filedb.filestore import RamStorage
from whoosh.query import NullQuery, NumericRange, Term

from whoosh_ko import BulkWriter, ConceptFilter, ConceptModel, KoreanAnalyzer, KoreanSearch, KoreanText

PRODUCTS = [
    ("서울우유 딸기 우유 200ml", "달콤한 간식", "서울", 1200, "간식 음료"),
    ("매일 흰 우유 1L", "딸기와 함께 마신다", "매일", 2900, "음료"),
    ("초코우유", "비밀번호 변경 안내", "매일", None, "간식"),
    ("비타500 10병", "코로나19 이후 많이 팔린 비타민 음료", "광동", 5000, "음료"),
    ("농심신라면 5개입", "김치찌개에 넣는다", "농심", 4300, None),
    ("우유 거품기", "극비 신제품 바나나 보관", "비공개", 19000, "도구"),
]
SECRET = Term("brand", "비공개")


@pytest.fixture(scope="module", params=[True, False], ids=["columns", "terms"])
def box(request):
    schema = fields.Schema(
        name=KoreanText(stored=True, sortable=True),
        body=KoreanText(stored=True),
        brand=fields.ID(stored=True, sortable=request.param),
        price=fields.NUMERIC(sortable=request.param),
        tags=fields.KEYWORD(),
        day=fields.DATETIME(sortable=request.param),
    )
    target = RamStorage().create_index(schema)
    for make_writer, numbers in [(BulkWriter, range(3)), (index.FileIndex.writer, range(3, 6))]:
        with make_writer(target) as writer:
            for number in numbers:
                row = dict(zip(["name", "body", "brand", "price", "tags"], PRODUCTS[number], strict=True))
                writer.add_document(**row, day=datetime(2026, 1, 9 - number))
    with target.searcher() as searcher:
        yield KoreanSearch(searcher, ["name", "body"], fieldboosts={"name": 3})


def numbers(answer):
    return [one.hit.docnum for one in answer.found]


def test_each_word_may_match_in_any_field_and_boosts_decide(box):
    assert numbers(box.search("딸기 우유")) == [0, 1]
    by_body = KoreanSearch(box.searcher, ["name", "body"], fieldboosts={"body": 9})
    assert numbers(by_body.search("딸기")) == [1, 0]


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        ({"sortedby": "price"}, [0, 1, 5, 2]),
        ({"sortedby": "price", "reverse": True}, [5, 1, 0, 2]),
        ({"sortedby": "day"}, [5, 2, 1, 0]),
        ({"sortedby": "name"}, [1, 0, 5, 2]),
        ({"sortedby": ["brand", sorting.FieldFacet("day", reverse=True)]}, [1, 2, 5, 0]),
        ({"sortedby": sorting.StoredFieldFacet("body")}, [5, 0, 1, 2]),
        ({"sortedby": "price", "filter": NumericRange("price", 2000, None), "mask": SECRET}, [1]),
        ({"sortedby": "price", "filter": {0, 5, 99}}, [0, 5]),
    ],
)
def test_sorting_and_filtering(box, options, wanted):
    assert numbers(box.search("우유", **options)) == wanted
    assert [numbers(box.search("우유", 1, offset, **options))[0] for offset in range(len(wanted))] == wanted


def test_groups_count_every_hit_and_not_only_the_page(box):
    facets = ["brand", "tags", sorting.RangeFacet("price", 0, 20000, 10000), sorting.StoredFieldFacet("body")]
    groups = box.search("우유", 1, groupedby=facets, mask=Term("brand", "서울")).groups
    assert list(groups["brand"].items()) == [("매일", 2), ("비공개", 1)]
    assert groups["tags"] == {"간식": 1, "음료": 1, "도구": 1} and len(groups["body"]) == 3
    assert groups["price"] == {(0, 10000): 1, (10000, 20000): 1}
    assert box.search("우유", groupedby="price").groups["price"] == {1200: 1, 2900: 1, 19000: 1}
    assert all(word >= " " for word in box.search("우유", groupedby="body").groups["body"])


def test_an_unknown_field_is_named(box):
    with pytest.raises(ValueError, match="colour"):
        box.search("우유", sortedby="colour")


@pytest.mark.parametrize("nothing", [set(), NullQuery, Term("brand", "없음")])
def test_an_empty_filter_leaves_nothing(box, nothing):
    assert box.search("우유", filter=nothing).found == box.complete("우", filter=nothing) == []


@pytest.mark.parametrize("typed", ["바나나", "ㅂㄴㄴ", "qksksk", "바나너", "바나나 뿌슝", "거품기", "qkskst", "바나"])
def test_nothing_shows_of_a_masked_document(box, typed):
    def shown(**options):
        answer = box.search(typed, groupedby="brand", **options)
        texts = [answer.suggestion, answer.searched_for, *answer.stood_for, *answer.groups["brand"]]
        texts += box.complete(typed, **options) + box.suggest(typed, **options)
        return [*numbers(answer), *(text for text in texts if text not in (None, typed))]

    assert shown() and not shown(mask=SECRET) and not shown(filter=Term("brand", "매일"))


def test_senses_and_related_documents_keep_to_the_filter():
    texts = list(SUBJECTS.values())
    field = KoreanText(KoreanAnalyzer() | ConceptFilter(ConceptModel.fit(texts)), stored=True)
    with index_of(texts, field).searcher() as searcher:
        box, allowed = KoreanSearch(searcher, "body"), set(range(0, len(texts), 2))
        words = {term for number in allowed for term in field.process_text(texts[number])}
        answers = [box.search(text, 99, filter=allowed) for text in ("피지", "자동차")]
        assert {one.hit.docnum for answer in answers for one in answer.found} <= allowed
        assert {word for one in answers[0].found for word in one.sense} <= words
        assert answers[1].counts["related"] == sum(one.match == "related" for one in answers[1].found) > 0


def test_each_kind_of_hit_is_counted_apart(box):
    assert box.search("우유", 1).counts == {"all": 4, "some": 0, "related": 0}
    assert box.search("우유 뿌슝", 1).counts == {"all": 0, "some": 4, "related": 0}


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("회식비", []),
        ("회식비 정산", ["정산 안내"]),
        ("정보검색", []),
        ("정산은어떻게하나요", ["정산 안내"]),
        ("비 소식", ["비 오는 날"]),
    ],
)
def test_a_part_of_a_word_is_not_some_of_the_words(typed, wanted):
    with index_of(["비 오는 날", "정산 안내", "개인 정보", "어떻게 지내요"]).searcher() as searcher:
        assert [one.hit["body"] for one in KoreanSearch(searcher, "body").search(typed).found] == wanted


def test_hits_come_with_highlights(box):
    [found] = box.search("ㅅㄹㅁ 김치찌개").found
    assert '농심<b class="match term0">신라면</b>' in found.hit.highlights("name")
    assert ">김치찌개</b>에" in found.hit.highlights("body")


def test_initials_rank_and_mark_only_real_matches():
    scattered = ["장병 장병 장병이 금상 금상을 받았다"] * 20
    with index_of(
        [*scattered, "장병 금상 시상", *["정보 검색을 배웠고 장병이 왔다"] * 3, "담당자 홍길동"]
    ).searcher() as searcher:
        box = KoreanSearch(searcher, "body")
        answer = box.search("ㅈㅂㄱㅅ")
        assert (numbers(answer), answer.stood_for) == ([21, 22, 23, 20], ["정보검색", "장병금상"])
        assert answer.found[0].hit.highlights("body").count("<b") == 1
        assert box.search("ㅎㄱㄷ").stood_for == ["홍길동"]


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("비밀번호 ㅂ", "비밀번호 변경"),
        ("비밀번호변", "비밀번호변경"),
        ("비밀번홉", "비밀번호변경"),
        ("코로나1", "코로나19"),
        ("비타5", "비타500"),
        ("매일 ㄸ", "매일 딸기"),
    ],
)
def test_completion_follows_the_words_before_it(box, typed, wanted):
    completions = box.complete(typed)
    assert completions[0] == wanted
    assert all(box.search(text).counts["all"] for text in completions)


def test_completion_offers_whole_values(box):
    assert box.complete("우ㅇ", 2, values="name", mask=Term("brand", "매일")) == [
        "우유 거품기",
        "서울우유 딸기 우유 200ml",
    ]
    assert box.complete("신라", values="name") == ["농심신라면 5개입"]


def test_a_typo_in_the_wrong_keyboard_mode_gets_its_suggestion(box):
    assert box.search("rlaclWlrp").suggestion == box.suggest("rlaclWlrp")[0] == "김치찌개"


@pytest.mark.parametrize("make_writer", [BulkWriter, index.FileIndex.writer])
@pytest.mark.slow
def test_one_box_serves_several_threads(tmp_path, make_writer):
    target = index.create_in(tmp_path, fields.Schema(body=KoreanText(stored=True)))
    with make_writer(target) as writer:
        for text in SENTENCES * 4:
            writer.add_document(body=text)
    typed = random.Random(0).sample(WORDS, 150)

    def answers(run):
        with target.searcher() as searcher:
            box = KoreanSearch(searcher, "body")
            return list(run(lambda text: (numbers(box.search(text + " 학교")), box.complete(text[:1])), typed))

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert answers(pool.map) == answers(map)
    finally:
        sys.setswitchinterval(interval)


def test_hits_collapse_by_a_field(tmp_path):
    target = index.create_in(tmp_path, fields.Schema(body=KoreanText(stored=True), brand=fields.ID(stored=True)))
    with BulkWriter(target) as writer:
        for body, brand in [("우산 가게", "a"), ("우산", "a"), ("큰 우산 가게", "a"), ("아주 큰 우산 가게", "b")]:
            writer.add_document(body=body, brand=brand)
        writer.add_document(body="아주 크고 비싼 우산 가게")
    with target.searcher() as searcher:
        answer = KoreanSearch(searcher, "body").search("우산", collapse="brand")
        assert [(one.hit.docnum, one.collapsed) for one in answer.found] == [(1, 2), (3, 0), (4, 0)]
        assert (answer.total, answer.counts["all"], answer.has_more) == (5, 3, False)
