"""Wildcards, ranges and phrases run as arrays, and give what Whoosh's own matchers give."""

import random

import pytest
from helpers import SENTENCES, WORDS, highlighted, index_of
from hypothesis import given
from hypothesis import strategies as st
from whoosh import index
from whoosh.fields import ID, NUMERIC, TEXT, Schema
from whoosh.query import Every, NumericRange, Phrase, Prefix, Term, TermRange, Wildcard

from whoosh_ko import BulkWriter, InputError, KoreanAnalyzer, KoreanHighlighter, KoreanParser, KoreanSearch, KoreanText
from whoosh_ko.search.queries import KoreanQuery

SYLLABLES = sorted({letter for word in WORDS[::9] for letter in word if letter.isalnum()})
pieces = st.sampled_from(SYLLABLES)
fields = st.sampled_from(["plain", "id"])
wildcards = st.lists(pieces | st.sampled_from("*?"), min_size=2, max_size=3).map("".join)
patterns = st.one_of(
    st.builds(Prefix, fields, pieces),
    st.builds(Wildcard, fields, wildcards.filter(lambda text: text.strip("*?"))),
    st.builds(TermRange, fields, pieces, pieces, st.booleans(), st.booleans()),
)


@pytest.fixture(scope="module")
def searcher(tmp_path_factory):
    chance = random.Random(0)
    schema = Schema(id=ID, plain=TEXT(KoreanAnalyzer(), stored=True), body=KoreanText(), price=NUMERIC)
    ix = index.create_in(tmp_path_factory.mktemp("index"), schema)
    for make_writer in (BulkWriter, index.FileIndex.writer):
        with make_writer(ix) as writer:
            writer.add_document(id="empty")
            for _ in range(150):
                text = chance.choice(SENTENCES)
                writer.add_document(
                    id=chance.choice(WORDS), plain=text, body=text, price=chance.randrange(-500, 70_000)
                )
    with ix.writer() as writer:
        for number in chance.sample(range(300), 20):
            writer.delete_document(number)
    with ix.searcher() as searcher:
        yield searcher


def scores(searcher, query):
    return {hit.docnum: hit.score for hit in searcher.search(query, limit=None)}


def as_arrays(searcher, query):
    return scores(searcher, KoreanQuery(query))


@given(patterns)
def test_a_pattern_scores_as_the_sum_of_its_terms(searcher, query):
    terms = [Term(field, term) for field, term in query.existing_terms(searcher.reader(), expand=True)]
    expected = {}
    for term in terms:
        for number, score in scores(searcher, term).items():
            expected[number] = expected.get(number, 0) + score
    assert as_arrays(searcher, query) == pytest.approx(expected)
    assert KoreanQuery(query).existing_terms(searcher.reader(), expand=True) == {(t.fieldname, t.text) for t in terms}


@given(patterns)
def test_a_very_broad_pattern_finds_the_same_documents(searcher, query):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("whoosh_ko.search.pattern_scores.MOST_SCORED_TERMS", 0)
        found = as_arrays(searcher, query.with_boost(2))
    assert found == dict.fromkeys(scores(searcher, query), 2)


@given(st.none() | st.integers(-600, 71_000), st.integers(-600, 71_000), st.booleans())
def test_a_range_of_numbers_finds_what_whoosh_finds(searcher, start, end, is_exclusive):
    query = NumericRange("price", start, end, is_exclusive)
    assert as_arrays(searcher, query) == scores(searcher, query)


@pytest.mark.parametrize("query", [Every(), Every("plain"), Every("id"), Every("price")])
def test_every_document_with_a_field_is_found(searcher, query):
    assert as_arrays(searcher, query) == scores(searcher, query)


@given(st.sampled_from(SENTENCES), st.lists(st.integers(0, 5), min_size=2, max_size=3), st.integers(1, 4))
def test_a_phrase_finds_what_whoosh_finds(searcher, text, places, slop):
    words = [token.text for token in KoreanAnalyzer()(text)]
    query = Phrase("plain", [words[place % len(words)] for place in places], slop)
    assert as_arrays(searcher, query) == pytest.approx(scores(searcher, query))


def test_no_pattern_reaches_a_gram(searcher):
    parse = KoreanParser("body", searcher.schema).parse
    for text in ("*??????", "[TO 0]"):
        assert all(term >= b" " for _, term in parse(text).existing_terms(searcher.reader(), expand=True))


@pytest.mark.parametrize(
    ("query", "marked"),
    [("도서*", "[도서관]에 간 학생"), ("*생", "도서관에 간 [학생]"), ("[하 TO 허]", "도서관에 간 [학생]")],
)
def test_a_patterns_words_are_marked(query, marked):
    assert highlighted(index_of(["도서관에 간 학생"]), query, highlighter=KoreanHighlighter()) == marked


@pytest.mark.parametrize(
    ("query", "cause"),
    [("가* " * 11, "more than 10 wildcards"), ("*다 [가 TO 힣]", "more than 100 words"), ("가" * 1001, "1,000 char")],
)
def test_a_search_box_refuses_what_is_past_its_limits(searcher, monkeypatch, query, cause):
    monkeypatch.setattr("whoosh_ko.searchbox.answers.MOST_PATTERN_TERMS", 100)
    box = KoreanSearch(searcher, "body")
    assert box.search("[가 TO 힣]").total > 200
    with pytest.raises(InputError, match=cause):
        box.search(query)
