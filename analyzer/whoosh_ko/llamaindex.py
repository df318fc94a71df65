"""A retriever for LlamaIndex. It needs the extra `llamaindex`."""

import os
from collections.abc import Iterable
from typing import Any

from .resources.korean_model import ModelSource
from .resources.user_dictionary import UserDictionarySource
from .retrieval.metadata import Filter
from .retrieval.text_index import Entry, TextIndex
from .support.errors import InputError, MissingExtraError

with MissingExtraError.around_imports("llamaindex", "The retriever for LlamaIndex"):
    from llama_index.core.constants import DEFAULT_SIMILARITY_TOP_K
    from llama_index.core.retrievers import BaseRetriever
    from llama_index.core.schema import BaseNode, MetadataMode, NodeWithScore, QueryBundle, TextNode
    from llama_index.core.storage.docstore.utils import doc_to_json, json_to_doc
    from llama_index.core.vector_stores import MetadataFilter, MetadataFilters

_OPERATORS = {
    "==": "$eq",
    "!=": "$ne",
    ">": "$gt",
    ">=": "$gte",
    "<": "$lt",
    "<=": "$lte",
    "in": "$in",
    "nin": "$nin",
    "any": "$in",
    "all": "$all",
    "contains": "$eq",
}


class KoreanRetriever(BaseRetriever):
    """Finds the `similarity_top_k` nodes that answer a question best, among those that pass `filters`.

    Without `folder` it lives in memory. The other options are those of LlamaIndex's `BaseRetriever`.
    """

    def __init__(
        self,
        nodes: Iterable[BaseNode] = (),
        *,
        folder: str | os.PathLike[str] | None = None,
        similarity_top_k: int = DEFAULT_SIMILARITY_TOP_K,
        filters: MetadataFilters | Filter | None = None,
        user_dictionary: UserDictionarySource | None = None,
        model: ModelSource | None = None,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self.similarity_top_k, self.filters = similarity_top_k, filters
        self._index = TextIndex(folder, user_dictionary=user_dictionary, model=model)
        if nodes := list(nodes):
            self.add_nodes(nodes)

    @classmethod
    def from_texts(
        cls, texts: Iterable[str], metadatas: Iterable[dict[str, Any]] | None = None, **options: Any
    ) -> KoreanRetriever:
        """`options` are the constructor's."""
        if isinstance(texts, str):
            raise TypeError("`texts` is a list of texts, not one text")
        texts = list(texts)
        pairs = zip(texts, [{}] * len(texts) if metadatas is None else metadatas, strict=True)
        nodes = [TextNode(text=text, metadata=dict(metadata)) for text, metadata in pairs]
        for node in nodes:
            node.id_ = node.hash
        return cls(nodes, **options)

    @classmethod
    def from_documents(cls, documents: Iterable[BaseNode], **options: Any) -> KoreanRetriever:
        """Each is found whole. To fuse the results with those of a vector index, give both the same nodes."""
        return cls(documents, **options)

    def add_nodes(self, nodes: Iterable[BaseNode]) -> None:
        """Each replaces any earlier one with its id. What is searched is what an embedding would see of it."""
        self._index.add(
            Entry(node.node_id, node.get_content(MetadataMode.EMBED), node.metadata, _without_embedding(node))
            for node in nodes
        )

    def delete(self, ids: Iterable[str]) -> None:
        """Removes the nodes with these ids."""
        self._index.delete(ids)

    def close(self) -> None:
        """Releases the folder's files, which Windows needs before it can delete them."""
        self._index.close()

    def _retrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        filter = _as_filter(self.filters) if isinstance(self.filters, MetadataFilters) else self.filters
        found = self._index.search(query_bundle.query_str, self.similarity_top_k, filter)
        return [NodeWithScore(node=json_to_doc(payload), score=score) for _, payload, score in found]


def _without_embedding(node: BaseNode) -> dict[str, Any]:
    return doc_to_json(node.model_copy(update={"embedding": None}) if node.embedding else node)


def _as_filter(filters: MetadataFilters | MetadataFilter) -> Filter:
    if isinstance(filters, MetadataFilters):
        parts, condition = (
            list(map(_as_filter, filters.filters)),
            filters.condition.value if filters.condition else "and",
        )
        return {"$not": {"$or": parts}} if condition == "not" else {f"${condition}": parts} if parts else {}
    if filters.operator.value == "is_empty":
        return {"$or": [{filters.key: {"$exists": False}}, {filters.key: ""}]}
    if filters.operator.value not in _OPERATORS:
        raise InputError(f"KoreanRetriever cannot filter by the operator {filters.operator.value!r}")
    return {filters.key: {_OPERATORS[filters.operator.value]: filters.value}}
