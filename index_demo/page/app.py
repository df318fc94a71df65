"""The routes of the page and its API, and their guards."""

import mimetypes
import os
from collections.abc import Container
from pathlib import Path
from typing import Any

from flask import Flask, Response, request, send_file

from whoosh_ko.store import Narrowing

from ..terminal import printable
from . import views
from .errors import Refusal, add_error_handlers
from .hosts import LOOPBACK_NAMES, host_name
from .live_index import LiveIndex
from .turns import Turns

LONGEST_QUERY = 1000
MOST_HITS_A_PAGE = 50
LAST_PAGE = 200
# The app keeps its open index under this name in `extensions`.
INDEX = "whoosh_ko"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}
# Python asks Windows' registry, where other programs leave wrong answers.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def create_app(
    folder: Path, host_names: Container[str] | None = LOOPBACK_NAMES, *, variants: bool = True, files: bool = False
) -> Flask:
    """`host_names` are the Host headers to accept, or None for any. With `files`, it hands out original files."""
    app = Flask(__name__)
    app.json.ensure_ascii = app.json.sort_keys = False  # type: ignore[attr-defined]
    app.extensions[INDEX] = index = LiveIndex(folder, variants=variants)
    turns = Turns()
    add_error_handlers(app)
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)

    @app.before_request
    def refuse_other_hosts() -> None:
        if host_names is not None and host_name(request.headers.get("Host", "")) not in host_names:
            raise Refusal(403, "foreign_host", "this Host header is not accepted; see `whoosh-ko serve --allow-host`")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/api/search")
    def search() -> dict[str, Any]:
        text, number, size = _query(), _number("page", 1, 1, LAST_PAGE), _number("limit", 10, 1, MOST_HITS_A_PAGE)
        with turns.turn(), index.current() as opened:
            answer = views.search(opened, text, number, size, _narrowing(), request.args.get("sort") or "relevance")
        return answer | {
            "has_more": answer["has_more"] and number < LAST_PAGE,
            "pages": min(answer["pages"], LAST_PAGE),
        }

    @app.get("/api/complete")
    def complete() -> dict[str, Any]:
        text, size = _query(), _number("limit", 8, 1, MOST_HITS_A_PAGE)
        with index.current() as opened:
            return {"completions": opened.search.complete(text, size, narrowing=_narrowing())}

    @app.get("/api/document")
    def document() -> dict[str, Any]:
        text, at = _query(), _number("at", 0, 0, 1 << 40) if "at" in request.args else None
        with index.current() as opened:
            found = views.document(opened, request.args.get("key", ""), text, at, hands_out_files=files)
        if found is None:
            raise Refusal(404, "no_document", "the index has no document with this `key`")
        return found

    @app.get("/api/file")
    def file() -> Response:
        if not files:
            raise Refusal(403, "files_off", "original files are handed out only by `whoosh-ko serve --files`")
        with index.current() as opened:
            name, original = opened.originals.open(request.args.get("key", ""))
        # Always as a download, or a web page among the files would run as a part of this site.
        response = send_file(original, "application/octet-stream", True, printable(name), conditional=False)
        response.content_length = os.fstat(original.fileno()).st_size
        return response

    return app


def _query() -> str:
    if len(text := request.args.get("q", "")) > LONGEST_QUERY:
        raise Refusal(400, "query_too_long", f"the query is longer than {LONGEST_QUERY:,} characters")
    return text


def _narrowing() -> Narrowing:
    types = request.args.getlist("type")
    if len(",".join(types)) > LONGEST_QUERY:
        raise Refusal(400, "bad_filter", f"the types are longer than {LONGEST_QUERY:,} characters")
    return Narrowing(types, *map(request.args.get, ("in", "since", "until")))


def _number(name: str, default: int, least: int, most: int) -> int:
    number = request.args.get(name, type=int) if name in request.args else default
    if number is None or not least <= number <= most:
        raise Refusal(400, "bad_number", f"`{name}` must be a whole number from {least} to {most:,}")
    return number
