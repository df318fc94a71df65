"""The retrievers, with the real LangChain and LlamaIndex."""

import datetime

import pytest
from langchain_classic.retrievers import EnsembleRetriever
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.vectorstores import InMemoryVectorStore
from langchain_tests.integration_tests import RetrieversIntegrationTests
from llama_index.core import MockEmbedding, VectorStoreIndex
from llama_index.core.llms import MockLLM
from llama_index.core.retrievers import QueryFusionRetriever
from llama_index.core.schema import TextNode
from llama_index.core.vector_stores import MetadataFilter, MetadataFilters

from whoosh_ko import InputError, langchain, llamaindex

TEXTS = ["연차는 15일이며 규정에 따른다.", "출장비 규정: 영수증을 첨부한다.", "보안 규정 (AND) -비밀번호*", "점심 규정"]
METADATAS = [
    {"team": "인사", "year": 2024, "tags": ["휴가", "급여"], "day": datetime.date(2024, 1, 5)},
    {"team": "재무", "year": 2025.0, "tags": ["급여"], "source": {"page": -3}},
    {"team": "인사", "year": 2026, "secret": True, "long": "가" * 300 + "나"},
    {},
]


@pytest.mark.asyncio
@pytest.mark.filterwarnings("ignore:.*is not an async function")
class TestLangChainsOwnTests(RetrieversIntegrationTests):
    retriever_constructor = langchain.KoreanRetriever
    retriever_query_example = "규정"

    @pytest.fixture(autouse=True)
    def _folder(self, tmp_path):
        langchain.KoreanRetriever.from_texts(TEXTS, folder=tmp_path).close()
        self.folder = tmp_path

    @property
    def retriever_constructor_params(self):
        return {"folder": self.folder}


@pytest.fixture(scope="module")
def retriever():
    return langchain.KoreanRetriever.from_texts(TEXTS, METADATAS, k=9)


def numbers(documents):
    return sorted(TEXTS.index(one.page_content) for one in documents)


def test_a_question_finds_its_document_with_its_metadata(retriever):
    [best] = retriever.invoke("연 차가 며칠인지 알려주세요?", k=1)
    assert (best.page_content, best.metadata) == (TEXTS[0], METADATAS[0])
    assert numbers(retriever.invoke("-비밀번호* NOT")) == [2] and retriever.invoke("") == []


@pytest.mark.parametrize(
    ("filter", "wanted"),
    [
        ({"team": "인사"}, [0, 2]),
        ({"team": "인"}, []),
        ({"team": "인사", "year": {"$gt": 2024}}, [2]),
        ({"year": 2025}, [1]),
        ({"year": "2025"}, []),
        ({"year": {"$gte": 2024, "$lt": 2026}}, [0, 1]),
        ({"tags": "급여"}, [0, 1]),
        ({"tags": {"$all": ["급여", "휴가"]}}, [0]),
        ({"team": ["재무", "총무"]}, [1]),
        ({"team": {"$in": []}}, []),
        ({"secret": {"$ne": True}}, [0, 1, 3]),
        ({"team": None}, [3]),
        ({"source.page": {"$lt": -1}}, [1]),
        ({"day": {"$lte": datetime.date(2024, 1, 5)}}, [0]),
        ({"long": "가" * 300 + "다"}, []),
        ({"$or": [{"year": 2024}, {"$not": {"team": {"$exists": True}}}]}, [0, 3]),
        ({}, [0, 1, 2, 3]),
    ],
)
def test_filters(retriever, filter, wanted):
    assert numbers(retriever.invoke("규정", filter=filter)) == wanted


def test_a_calls_filter_cannot_lift_the_retrievers():
    retriever = langchain.KoreanRetriever.from_texts(TEXTS, METADATAS, filter={"team": "인사"})
    assert numbers(retriever.invoke("규정", filter={"year": {"$gte": 2025}})) == [2]


def test_a_wrong_filter_is_refused(retriever):
    with pytest.raises(InputError, match="regex"):
        retriever.invoke("규정", filter={"team": {"$regex": "."}})
    with pytest.raises(TypeError, match="filters"):
        langchain.KoreanRetriever(filters={"team": "인사"})


def test_a_folder_keeps_documents_once_and_takes_a_new_dictionary(tmp_path):
    for _ in range(2):
        first = langchain.KoreanRetriever.from_texts(TEXTS, METADATAS, folder=tmp_path)
    first.delete([first.invoke("점심")[0].id])
    again = langchain.KoreanRetriever(folder=tmp_path, user_dictionary=["연차, 휴가"], k=9)
    assert numbers(again.invoke("규정")) == [0, 1, 2]
    assert numbers(first.invoke("휴가", filter={"year": 2024})) == [0]


def test_langchains_ensemble(retriever):
    dense = InMemoryVectorStore.from_texts(TEXTS, DeterministicFakeEmbedding(size=8)).as_retriever()
    ensemble = EnsembleRetriever(retrievers=[retriever, dense], weights=[0.9, 0.1])
    assert ensemble.invoke("출장비는 어떻게 받나요")[0].page_content == TEXTS[1]


@pytest.fixture
def nodes():
    metadatas = [{"team": one.get("team", ""), "year": one.get("year", 0)} for one in METADATAS]
    return [TextNode(text=text, metadata=metadata) for text, metadata in zip(TEXTS, metadatas, strict=True)]


def test_llamaindex_gives_the_nodes_back_from_a_folder(nodes, tmp_path):
    llamaindex.KoreanRetriever(nodes, folder=tmp_path)
    [best] = llamaindex.KoreanRetriever(folder=tmp_path, similarity_top_k=1).retrieve("연차는 며칠인가요")
    assert best.node == nodes[0] and best.score > 0
    assert llamaindex.KoreanRetriever.from_texts(TEXTS).retrieve("점심")[0].text == TEXTS[3]


@pytest.mark.parametrize(("condition", "wanted"), [("and", [2]), ("or", [0, 1, 2]), ("not", [3])])
def test_llamaindexs_filters(nodes, condition, wanted):
    each = [MetadataFilter(key="team", value="인사"), MetadataFilter(key="year", value=2025, operator=">=")]
    filters = MetadataFilters(filters=each, condition=condition)
    found = llamaindex.KoreanRetriever(nodes, filters=filters, similarity_top_k=9).retrieve("규정")
    assert sorted(TEXTS.index(one.text) for one in found) == wanted


def test_llamaindexs_fusion(nodes):
    dense = VectorStoreIndex(nodes, embed_model=MockEmbedding(embed_dim=4)).as_retriever(similarity_top_k=4)
    retrievers = [llamaindex.KoreanRetriever(nodes), dense]
    fusion = QueryFusionRetriever(retrievers, MockLLM(), mode="reciprocal_rerank", similarity_top_k=9, num_queries=1)
    found = fusion.retrieve("출장비")
    assert found[0].text == TEXTS[1] and len(found) == len(nodes)
