"""What each call of the API answers."""

from typing import Any

from whoosh_ko import KoreanHighlighter, KoreanSearch
from whoosh_ko.searchbox.answers import Found
from whoosh_ko.store.hits import listed
from whoosh_ko.store.passages import paragraph_spans, part_at, part_count, part_start
from whoosh_ko.store.schema import BODY, as_document, find_document

_SIMILAR = 5


def search(box: KoreanSearch, text: str, page: int, size: int) -> dict[str, Any]:
    answer = box.search(text, size, (page - 1) * size)
    facts = {name: value for name, value in answer._asdict().items() if name != "found"}
    analysis = box.explain(answer.searched_for)._asdict()
    return {"query": text, "page": page, **facts, "hits": _hits(answer.found), "analysis": analysis}


def document(box: KoreanSearch, key: str, text: str, at: int) -> dict[str, Any] | None:
    """The part that holds the character `at`, with the query's matches marked."""
    docnum = find_document(box.searcher, key)
    if docnum is None:
        return None
    whole = as_document(box.searcher.stored_fields(docnum))
    part = part_at(whole.text, at)
    spans, headings = list(paragraph_spans(whole.text, part)), set(whole.headings)
    found = box.search(text, 1).found if text.strip() else []
    highlighter = KoreanHighlighter()
    marked = (highlighter.matches(found[0].hit, BODY, whole.text[start:end]) if found else [] for start, end in spans)
    paragraphs = [
        {
            "start": start,
            "text": whole.text[start:end],
            "is_heading": (start, end) in headings,
            "page": whole.page_at(start),
            "highlights": [(match.startchar, match.endchar) for match in matches],
        }
        for (start, end), matches in zip(spans, marked, strict=True)
    ]
    similar = box.concepts.more_like(docnum, _SIMILAR) if box.concepts else []
    return {
        **{"id": whole.id, "key": key, "title": whole.title, "path": whole.path, "paragraphs": paragraphs},
        "previous": part_start(whole.text, part - 1) if part else None,
        "next": part_start(whole.text, part + 1) if part + 1 < part_count(whole.text) else None,
        "similar": _hits([Found(hit, "related") for hit in similar]),
    }


def _hits(found: list[Found]) -> list[dict[str, Any]]:
    return [hit._asdict() for hit in listed(found)]
