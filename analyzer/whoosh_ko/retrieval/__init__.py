"""Texts with metadata, for the retrievers of LangChain and LlamaIndex."""
