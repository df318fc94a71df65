"""What each call of the API answers."""

from typing import Any

from whoosh_ko.store import Narrowing, OriginalRefused, document_part

from ..listings import as_record
from .live_index import Opened

_MOST_FOLDERS = 50


def search(opened: Opened, text: str, page: int, size: int, narrowing: Narrowing, sort: Any) -> dict[str, Any]:
    answer, hits, types, folders, years = opened.search.search(
        text, size, (page - 1) * size, narrowing=narrowing, sort=sort
    )
    return {
        "query": text,
        "page": page,
        "pages": -(-sum(answer.counts.values()) // size),
        **{name: value for name, value in answer._asdict().items() if name not in ("found", "groups")},
        "hits": list(map(as_record, hits)),
        # As pairs, since JavaScript would reorder the keys that look like numbers.
        "types": list(types.items()),
        "folders": list(folders.items())[:_MOST_FOLDERS],
        "years": list(years.items()),
        "analysis": opened.search.box.explain(answer.searched_for)._asdict(),
    }


def document(opened: Opened, key: str, text: str, at: int | None, *, hands_out_files: bool) -> dict[str, Any] | None:
    part = document_part(opened.search.box, key, text, at)
    if part is None:
        return None
    return part._asdict() | {
        "paragraphs": [paragraph._asdict() for paragraph in part.paragraphs],
        "similar": list(map(as_record, part.similar)),
        "file": _file_state(opened, key) if hands_out_files else "off",
    }


def _file_state(opened: Opened, key: str) -> str:
    try:
        _, file = opened.originals.open(key)
    except OriginalRefused as refusal:
        return refusal.obstacle
    file.close()
    return "available"
