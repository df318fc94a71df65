"""What each call of the API answers."""

from typing import Any

from whoosh_ko import KoreanSearch
from whoosh_ko.store import document_part, list_hits


def search(box: KoreanSearch, text: str, page: int, size: int) -> dict[str, Any]:
    answer = box.search(text, size, (page - 1) * size)
    facts = {name: value for name, value in answer._asdict().items() if name != "found"}
    hits = [hit._asdict() for hit in list_hits(answer.found)]
    return {"query": text, "page": page, **facts, "hits": hits, "analysis": box.explain(answer.searched_for)._asdict()}


def document(box: KoreanSearch, key: str, text: str, at: int) -> dict[str, Any] | None:
    part = document_part(box, key, text, at)
    if part is None:
        return None
    paragraphs = [paragraph._asdict() for paragraph in part.paragraphs]
    return part._asdict() | {"paragraphs": paragraphs, "similar": [hit._asdict() for hit in part.similar]}
