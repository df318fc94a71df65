"""Array scoring gives what Whoosh's own matchers give without pruning."""

import random
import re
from functools import cache
from unittest.mock import patch

import pytest
from helpers import WORDS, tokens
from hypothesis import given, settings
from hypothesis import strategies as st
from whoosh import index, scoring
from whoosh.fields import ID, NUMERIC, Schema
from whoosh.qparser import AndGroup, OrGroup
from whoosh.query import NumericRange, Or, Term
from whoosh.writing import BufferedWriter

from whoosh_ko import BulkWriter, KoreanParser, KoreanText, KoreanTokenizer, SpacingFilter
from whoosh_ko.search import term_scores

VOCABULARY = [word for word in WORDS if word.isalpha()][::25]
words = st.lists(st.sampled_from(VOCABULARY), min_size=1, max_size=3).map(" ".join)
FORMS = ["{} {}", "({})^3 OR ({})", "({}) OR ({})^0.2", "({}) NOT ({})", '"{}" OR ({})', "title:({}) OR ({})"]
queries = st.builds(str.format, st.sampled_from(FORMS), words, words)
groups = st.sampled_from([AndGroup, OrGroup])


@pytest.fixture(scope="module")
def target(tmp_path_factory):
    """Three segments from both writers, with deletions."""
    chance = random.Random(0)
    schema = Schema(
        id=ID(stored=True), title=KoreanText(stored=True), body=KoreanText(stored=True), rank=NUMERIC(sortable=True)
    )
    target = index.create_in(tmp_path_factory.mktemp("index"), schema)
    for part, make_writer in enumerate([BulkWriter, index.FileIndex.writer, BulkWriter]):
        with make_writer(target) as writer:
            writer.merge = False
            for number in range(400):
                title, body = (" ".join(chance.choices(VOCABULARY, k=chance.randint(1, most))) for most in (3, 40))
                writer.add_document(id=f"{part}-{number}", title=title, body=body, rank=chance.randrange(100))
    with target.writer() as writer:
        for number in chance.sample(range(1200), 100):
            writer.delete_document(number)
    return target


@pytest.fixture(scope="module")
def searcher(target):
    with target.searcher() as searcher:
        assert len(searcher.leaf_searchers()) == 3
        yield searcher


def scores(results):
    return {hit.docnum: hit.score for hit in results}


def holders_as_written(searcher, field, syllables):
    """From the stored text alone: the syllables in any spacing, from the start of a word to the end of one."""
    spelled = re.compile(" ?".join(syllables))
    for number in searcher.reader().all_doc_ids():
        text = searcher.stored_fields(number)[field]
        if spelled.search(text):
            starts, ends, alone = edges_of_words(text)
            spans = (use.span() for start in starts if (use := spelled.match(text, start)))
            if any(end in ends if len(syllables) > 1 else (start, end) in alone for start, end in spans):
                yield number


@cache
def edges_of_words(text):
    """Where words start and end: as written, as respaced, and as the analyzer's terms."""
    respacing = KoreanTokenizer() | SpacingFilter()
    spaced = {word.span() for word in re.finditer("[가-힣]+", text)} | {token[2:] for token in tokens(text, respacing)}
    terms = {token[2:] for token in tokens(text)}
    apart_starts, apart_ends = {start for start, _ in spaced}, {end for _, end in spaced}
    alone = {(start, start + 1) for start in apart_starts if start + 1 in apart_ends}
    alone |= {(start, end) for term, _, start, end in tokens(text) if term == text[start:end] == text[start]}
    return apart_starts | {start for start, _ in terms}, apart_ends | {end for _, end in terms}, alone


def whooshs_scores(searcher, query):
    """Term by term, with Whoosh's matchers and scorer."""
    kind = type(query).__name__
    if kind == "KoreanQuery":
        return {document: score * query.boost for document, score in whooshs_scores(searcher, query.query).items()}
    if kind == "KoreanWords":
        ranks = whooshs_scores(searcher, Or([Term(*term, weight) for term, weight in query.weights.items()]))
        return {document: ranks.get(document, 0) for document in whooshs_scores(searcher, query.match)}
    if kind in ("And", "Or"):
        parts = [whooshs_scores(searcher, part) for part in query]
        documents = (set.intersection if kind == "And" else set.union)(*map(set, parts))
        return {document: query.boost * sum(part.get(document, 0) for part in parts) for document in documents}
    if kind == "Syllables":
        return dict.fromkeys(holders_as_written(searcher, query.fieldname, query.syllables), 0.0)
    if kind == "Not":
        return dict.fromkeys(set(searcher.reader().all_doc_ids()) - set(whooshs_scores(searcher, query.query)), 1.0)
    return scores(searcher.search(query, limit=None))


def assert_scores_are_whooshs(searcher, query):
    """Apart from the bonuses of the best matches."""
    with patch("whoosh_ko.search.queries.reranked", lambda _executor, _hints, _matches, totals: totals):
        plain = scores(searcher.search(query, limit=None))
    assert plain == pytest.approx(whooshs_scores(searcher, query))
    with_bonuses = scores(searcher.search(query, limit=None))
    assert with_bonuses.keys() == plain.keys() and all(with_bonuses[hit] >= plain[hit] for hit in plain)


@settings(max_examples=25)
@given(queries, groups)
@pytest.mark.slow
def test_hits_and_scores_equal_whooshs(searcher, text, group):
    query = KoreanParser(["body", "title"], searcher.schema, group=group).parse(text)
    assert_scores_are_whooshs(searcher, query)


@pytest.mark.parametrize("weighting", [scoring.BM25F(B=0.3, K1=2, title_B=1), scoring.TF_IDF(), scoring.Frequency()])
def test_the_searchers_weighting_is_used(target, weighting):
    with target.searcher(weighting=weighting) as searcher:
        query = KoreanParser(["body", "title"], searcher.schema).parse(" ".join(VOCABULARY[:2]))
        assert_scores_are_whooshs(searcher, query)


@given(
    queries,
    groups,
    st.sampled_from([{}, {"terms": True}, {"filter": NumericRange("rank", 0, 30)}, {"sortedby": "rank"}]),
)
def test_the_top_ten_are_the_first_ten_of_all(searcher, text, group, options):
    query = KoreanParser("body", searcher.schema, group=group).parse(text)
    top, everything = (
        searcher.search(query, limit=10, **options),
        searcher.search(query, limit=None, **options),
    )
    assert top.top_n == everything.top_n[:10]
    assert len(top) == len(everything)


def test_pages_follow_one_another(searcher):
    query = KoreanParser("body", searcher.schema, group=OrGroup).parse(" ".join(VOCABULARY[:3]))
    pages = [hit.docnum for page in (1, 2, 3) for hit in searcher.search_page(query, page, 7)]
    assert pages == [hit.docnum for hit in searcher.search(query, limit=None)][:21]


def test_matched_terms_are_whooshs(searcher):
    query = KoreanParser("body", searcher.schema, group=OrGroup).parse(" ".join(VOCABULARY[:4]))
    stock = searcher.search(Or([Term(*term) for term in query.all_terms()]), limit=None, terms=True)
    hits = searcher.search(query, terms=True)
    assert len(hits) > 10
    assert all(set(hit.matched_terms()) == set(stock.docterms[hit.docnum]) for hit in hits)


def test_a_parsed_query_combines_filters_and_deletes(tmp_path):
    target = index.create_in(tmp_path, Schema(id=ID(stored=True), body=KoreanText()))
    with BulkWriter(target) as writer:
        for number, text in enumerate(["정보 검색", "정보 보호", "자료 검색"]):
            writer.add_document(id=str(number), body=text)
    parse = KoreanParser("body", target.schema).parse
    with target.searcher() as searcher:
        assert list(searcher.docs_for_query(parse("정보") & Term("id", "1"))) == [1]
        assert list(searcher.docs_for_query(parse("정보") - parse("보호"))) == [0]
        assert [hit.docnum for hit in searcher.search(parse("검색"), filter=parse("자료"))] == [2]
    with target.writer() as writer:
        assert writer.delete_by_query(parse("정보")) == 2


def test_a_buffered_writers_documents_are_found_before_the_commit(tmp_path):
    writer = BufferedWriter(index.create_in(tmp_path, Schema(body=KoreanText())), period=None)
    writer.add_document(body="갈 수도 있다")
    with writer.searcher() as searcher:
        assert len(searcher.search(KoreanParser("body", searcher.schema).parse("수도"))) == 1
    writer.close()


def test_the_cache_is_bounded(target, monkeypatch):
    monkeypatch.setattr(term_scores, "CACHED_BYTES", 0)
    with target.searcher() as searcher:
        searcher.search(KoreanParser("body", searcher.schema, group=OrGroup).parse(" ".join(VOCABULARY * 3 + WORDS)))
        assert 100_000 < term_scores.postings_of(searcher).cache.size <= 256 * 1200
