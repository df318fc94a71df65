"""A retriever for LangChain. It needs the extra `langchain`."""

import os
import uuid
from collections.abc import Iterable
from typing import Any

from .resources.korean_model import ModelSource
from .resources.user_dictionary import UserDictionarySource
from .retrieval.metadata import Filter
from .retrieval.text_index import Entry, TextIndex
from .support.errors import InputError, MissingExtraError

with MissingExtraError.around_imports("langchain", "The retriever for LangChain"):
    from langchain_core.callbacks import AsyncCallbackManagerForRetrieverRun, CallbackManagerForRetrieverRun
    from langchain_core.documents import Document
    from langchain_core.retrievers import BaseRetriever
    from langchain_core.runnables import run_in_executor


class KoreanRetriever(BaseRetriever):
    """Finds the `k` documents that answer a question best, among those that pass `filter`.

    Without `folder` it lives in memory. `invoke` takes another `k`, and a `filter` that holds as well as this one.
    """

    index: TextIndex
    k: int = 4
    filter: Filter | None = None

    def __init__(
        self,
        *,
        folder: str | os.PathLike[str] | None = None,
        user_dictionary: UserDictionarySource | None = None,
        model: ModelSource | None = None,
        **options: Any,
    ) -> None:
        # Pydantic would ignore a misspelled filter, and every document would be shown.
        if unknown := options.keys() - type(self).model_fields.keys():
            raise TypeError(f"KoreanRetriever has no option {min(unknown)!r}")
        if "index" not in options:
            options["index"] = TextIndex(folder, user_dictionary=user_dictionary, model=model)
        super().__init__(**options)

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[str],
        metadatas: Iterable[dict[str, Any]] | None = None,
        ids: Iterable[str] | None = None,
        **options: Any,
    ) -> KoreanRetriever:
        """`options` are the constructor's."""
        if isinstance(texts, str):
            raise TypeError("`texts` is a list of texts, not one text")
        documents = [Document(text) for text in texts]
        for name, values in [("metadata", metadatas), ("id", ids)]:
            if values is not None:
                if len(own := list(values)) != len(documents):
                    raise InputError(f"there are {len(documents)} texts, but {len(own)} values of {name}")
                for document, value in zip(documents, own, strict=True):
                    setattr(document, name, value)
        return cls.from_documents(documents, **options)

    @classmethod
    def from_documents(cls, documents: Iterable[Document], **options: Any) -> KoreanRetriever:
        """`options` are the constructor's."""
        retriever = cls(**options)
        retriever.add_documents(documents)
        return retriever

    def add_documents(self, documents: Iterable[Document]) -> list[str]:
        """Returns their ids. One without an id gets that of its text and metadata, so it is never added twice."""
        entries = [
            Entry(identifier, one.page_content, one.metadata, (identifier, one.metadata))
            for one in documents
            for identifier in [str(one.id or _id_of(one))]
        ]
        self.index.add(entries)
        return [entry.id for entry in entries]

    def delete(self, ids: Iterable[str]) -> None:
        """Removes the documents with these ids."""
        self.index.delete(ids)

    def close(self) -> None:
        """Releases the folder's files, which Windows needs before it can delete them."""
        self.index.close()

    def _get_relevant_documents(
        self,
        query: str,
        *,
        run_manager: CallbackManagerForRetrieverRun | None,
        k: int | None = None,
        filter: Filter | None = None,
        verbose: bool = False,
    ) -> list[Document]:
        filters = [one for one in (self.filter, filter) if one is not None]
        found = self.index.search(query, self.k if k is None else k, {"$and": filters} if filters else None)
        return [Document(text, id=identifier, metadata=metadata) for text, (identifier, metadata), _ in found]

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: AsyncCallbackManagerForRetrieverRun, **options: Any
    ) -> list[Document]:
        return await run_in_executor(None, self._get_relevant_documents, query, run_manager=None, **options)


def _id_of(document: Document) -> uuid.UUID:
    metadata = sorted(document.metadata.items(), key=lambda item: str(item[0]))
    return uuid.uuid5(uuid.NAMESPACE_OID, ascii((document.page_content, metadata)))
