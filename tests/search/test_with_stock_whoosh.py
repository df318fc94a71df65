"""What works with Whoosh's own parser and fields works with ours."""

import random
from datetime import datetime

import pytest
from helpers import WORDS, found, index_of
from whoosh import fields, index, qparser, query
from whoosh.filedb.filestore import RamStorage
from whoosh.qparser import syntax
from whoosh.qparser.dateparse import DateParserPlugin
from whoosh.query import spans

from whoosh_ko import BulkWriter, KoreanParser, KoreanText

ROWS = [
    ("딸기 우유", "정보 검색을 공부했다 python", 1200),
    ("흰 우유", "공부 뒤에 정보검색", 2000),
    ("김치찌개 -HOT- (AND) a:b*", "영하 -5도의 김치", 9000),
]


@pytest.fixture(scope="module", params=[(BulkWriter,) * 3, (index.FileIndex.writer, BulkWriter, BulkWriter)])
def searcher(request):
    schema = fields.Schema(title=KoreanText(), body=KoreanText(stored=True), price=fields.NUMERIC, day=fields.DATETIME)
    target = RamStorage().create_index(schema)
    for day, (make_writer, (title, body, price)) in enumerate(zip(request.param, ROWS, strict=True), 1):
        with make_writer(target) as writer:
            writer.merge = len(set(request.param)) == 1
            writer.add_document(title=title, body=body, price=price, day=datetime(2026, 3, day, 12))
    with target.searcher() as searcher:
        yield searcher


def numbers(searcher, text, *plugins, **options):
    parser = KoreanParser(["title", "body"], searcher.schema, **options)
    if any(isinstance(plugin, qparser.SequencePlugin) for plugin in plugins):
        parser.remove_plugin_class(qparser.PhrasePlugin)
    parser.add_plugins(plugins)
    return sorted(searcher.docs_for_query(parser.parse(text)))


@pytest.mark.parametrize("group", [qparser.AndGroup, qparser.OrGroup])
@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("우유 -딸기", [1]),
        ("-딸기 우유", [1]),
        ('우유 -"흰 우유"', [0]),
        ("우유 -(딸기 OR 흰)", []),
        ("우유 -title:흰", [0]),
        ("영하 -5도", [2]),
        ("김치찌개 -HOT-", [2]),
        ("price:<2000", [0]),
        ("price:<=2,000", [0, 1]),
        ("price:>2000", [2]),
        ("day:>2026-03-02", [2]),
        ("day:<=2026-03-02", [0, 1]),
        ("day:<2026-03-02", [0]),
        ("price:<많이", []),
    ],
)
def test_exclusions_and_comparisons(searcher, group, text, wanted):
    assert numbers(searcher, text, group=group) == wanted


@pytest.mark.parametrize("text", [ROWS[2][0], "김치찌개 -HOT", "(김치찌개 a:b*", "김치찌개 AND"])
def test_nothing_is_syntax_in_parse_text(searcher, text):
    assert list(searcher.docs_for_query(KoreanParser("title", searcher.schema).parse_text(text))) == [2]


def in_title(node):
    node.set_fieldname("title")
    return node


@pytest.mark.parametrize(
    ("plugin", "text", "wanted"),
    [
        (qparser.FieldAliasPlugin({"title": ["제목", "t"]}), "제목:(딸기우유) OR t:김치", [0, 2]),
        (qparser.FieldAliasPlugin({"price": ["가격"]}), "가격:<2000", [0]),
        (qparser.PseudoFieldPlugin({"name": in_title}), "name:우유를", [0, 1]),
        (qparser.PseudoFieldPlugin({"any": lambda node: syntax.WordNode("딸기")}), "any:x", [0]),
        (qparser.FunctionPlugin({"either": lambda parts: query.Or(parts)}), "#either(딸기 김치)", [0, 2]),
        (DateParserPlugin(datetime(2026, 3, 3)), "우유 day:yesterday", [1]),
        (DateParserPlugin(datetime(2026, 3, 3)), "day:'1 march 2026'", [0]),
        (DateParserPlugin(datetime(2026, 3, 3), free=True), "day:1 march 2026 우유", [0]),
        (qparser.SequencePlugin(), '"정보검색 공부"', [0]),
        (qparser.SequencePlugin(), '"공부 (정보 OR 자료)"~2', [1]),
        (qparser.SequencePlugin(), '"검* 공부"', [0]),
        (qparser.PlusMinusPlugin(), "+공부 -딸기 우유", [1]),
        (qparser.RegexPlugin(), 'title:r".{6}"', []),
        (qparser.RegexPlugin(), 'title:r".유"', [0, 1]),
        (qparser.FuzzyTermPlugin(), "pythn~", [0]),
        (qparser.GtLtPlugin(), "price:>2000", [2]),
        (qparser.CopyFieldPlugin({"body": "title"}), "body:딸기", [0]),
    ],
)
def test_plugins(searcher, plugin, text, wanted):
    assert numbers(searcher, text, plugin) == wanted


def test_another_class_of_term(searcher):
    assert numbers(searcher, "pythn 공부", termclass=query.FuzzyTerm) == [0]


def test_span_queries(searcher):
    search, study = map(KoreanParser("body", searcher.schema).parse, ["정보검색", "공부"])
    asked = [
        spans.SpanNear(search, study),
        spans.SpanNear2([study, search], slop=2),
        spans.SpanFirst(study),
        spans.SpanBefore(search, study),
        spans.SpanOr([search, study]),
    ]
    assert [sorted(hit.docnum for hit in searcher.search(one)) for one in asked] == [[0], [1], [1], [0], [0, 1]]


@pytest.mark.parametrize(
    ("parser", "typed", "meant"),
    [
        (KoreanParser, "김치찌게", "김치찌개"),
        (KoreanParser, "우유를", "우유를"),
        (qparser.QueryParser, "김치 찌깨", "김치 찌개"),
    ],
)
def test_correct_query_gives_our_suggestions(searcher, parser, typed, meant):
    correction = searcher.correct_query(parser("title", searcher.schema).parse(typed), typed)
    assert correction.string == meant and len(searcher.search(correction.query))


@pytest.mark.parametrize("typed", ["끓였다", "끓여서", "마셨다", "라면을 끓였고"])
def test_correct_query_leaves_a_word_that_has_hits(typed):
    target = RamStorage().create_index(fields.Schema(body=KoreanText()))
    with target.writer() as writer:
        writer.add_document(body="라면을 끓이고 물을 마신다")
    query = KoreanParser("body", target.schema).parse(typed)
    assert target.searcher().correct_query(query, typed).string == typed


def test_a_word_of_any_searched_field_is_no_typo(searcher):
    typed = "공부 AND 떨기"
    asked = KoreanParser(["title", "body"], searcher.schema).parse(typed)
    assert searcher.correct_query(asked, typed).string == "공부 AND 딸기"


def test_no_list_of_terms_shows_grams(searcher):
    reader = searcher.reader()
    lists = [
        [term for _, term in reader.most_frequent_terms("body", 99)],
        [term for _, term in reader.most_distinctive_terms("body", 99)],
        list(reader.lexicon("body")),
        list(reader.expand_prefix("body", "")),
        [term for term, _ in reader.iter_field("body")],
        [term.encode() for term in reader.field_terms("body")],
        [term.encode() for term in searcher.search(query.Every(), groupedby="body").groups()],
        [term for _, term in query.Regex("body", ".*").existing_terms(reader, expand=True)],
    ]
    assert all(terms and min(terms) >= b" " for terms in lists)


def test_collapsing_loses_no_group():
    chance, target = random.Random(0), RamStorage().create_index(fields.Schema(body=KoreanText(), group=fields.ID))
    with BulkWriter(target) as writer:
        for _ in range(600):
            body = " ".join(chance.choices(WORDS[:12], k=chance.randint(1, 9)))
            writer.add_document(body=body, group=str(int(chance.expovariate(0.3))))
    with target.searcher() as searcher:
        for word in WORDS[:12]:
            asked = KoreanParser("body", searcher.schema).parse(word)
            assert (
                searcher.search(asked, collapse="group").top_n
                == searcher.search(asked, collapse="group", limit=None).top_n[:10]
            )


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("연차는 어떻게 쓸 수 있는지 알려주세요", 0),
        ("출장비가 궁금합니다 설명해 주세요", 1),
        ("혹시 회의실은 어디인지 알고 싶어요", 2),
    ],
)
def test_asking_words_count_little_in_a_tiny_index(question, wanted):
    texts = [
        "연차는 입사 1년 후 15일이 생기며 팀장의 승인을 받아 사용한다.",
        "출장비는 영수증을 첨부하여 다음 달에 정산한다.",
        "회의실은 3층에 있으며 예약이 필요하다.",
        "어떻게 할 수 있는지 알려주세요. 궁금합니다. 설명해 주세요.",
        "혹시 어디인지 알고 싶어요. 언제든 알려주세요.",
    ]
    assert found(index_of(texts), question, group=qparser.OrGroup)[0] == texts[wanted]
