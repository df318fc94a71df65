"""The routes of the page and its API, and their guards."""

from collections.abc import Container
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, jsonify, request
from werkzeug.exceptions import HTTPException

from whoosh_ko import InputError

from . import views
from .hosts import LOOPBACK_NAMES, host_name
from .live_index import LiveIndex, Unavailable

LONGEST_QUERY = 1000
MOST_HITS_A_PAGE = 50
LAST_PAGE = 200
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


def create_app(folder: Path, host_names: Container[str] | None = LOOPBACK_NAMES, *, variants: bool = True) -> Flask:
    """`host_names` are the Host headers to accept, or None for any."""
    app = Flask(__name__)
    app.json.ensure_ascii = False  # type: ignore[attr-defined]
    index = LiveIndex(folder, variants=variants)

    @app.before_request
    def refuse_other_hosts() -> None:
        if host_names is not None and host_name(request.headers.get("Host", "")) not in host_names:
            abort(403, "this Host header is not accepted; see `whoosh-ko serve --allow-host`")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(HTTPException)
    def as_json(error: HTTPException) -> tuple[Response, int]:
        return jsonify(error=error.description), error.code or 500

    @app.errorhandler(InputError)
    def bad_query(error: InputError) -> tuple[Response, int]:
        return jsonify(error=str(error)), 400

    @app.errorhandler(Unavailable)
    def unavailable(error: Unavailable) -> tuple[Response, int]:
        app.logger.error("%s", error)
        return jsonify(error="the index cannot be read now; the server's log says why"), 503

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/api/search")
    def search() -> dict[str, Any]:
        text, number, size = _query(), _number("page", 1, 1, LAST_PAGE), _number("limit", 10, 1, MOST_HITS_A_PAGE)
        with index.current() as box:
            answer = views.search(box, text, number, size)
        return answer | {"has_more": answer["has_more"] and number < LAST_PAGE}

    @app.get("/api/complete")
    def complete() -> dict[str, Any]:
        text, size = _query(), _number("limit", 8, 1, MOST_HITS_A_PAGE)
        with index.current() as box:
            return {"completions": box.complete(text, size)}

    @app.get("/api/document")
    def document() -> dict[str, Any]:
        text, at = _query(), _number("at", 0, 0, 1 << 40)
        with index.current() as box:
            found = views.document(box, request.args.get("key", ""), text, at)
        return found or abort(404, "the index has no document with this `key`")

    return app


def _query() -> str:
    if len(text := request.args.get("q", "")) > LONGEST_QUERY:
        abort(400, f"the query is longer than {LONGEST_QUERY:,} characters")
    return text


def _number(name: str, default: int, least: int, most: int) -> int:
    number = request.args.get(name, type=int) if name in request.args else default
    if number is None or not least <= number <= most:
        abort(400, f"`{name}` must be a whole number from {least} to {most:,}")
    return number
