"""Turns each failure into JSON with a code, by which the page finds its own words for it."""

from flask import Flask, Response, jsonify
from werkzeug.exceptions import HTTPException

from whoosh_ko import InputError
from whoosh_ko.store import NarrowingError, OriginalRefused

from .live_index import Unavailable

_HTTP_CODES = {404: "not_found", 405: "not_allowed", 500: "internal"}
_FILE_STATUSES = {"unknown": 404, "changed": 409, "withheld": 403}


class Refusal(Exception):
    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code


def add_error_handlers(app: Flask) -> None:
    def answer(status: int, code: str, message: object) -> tuple[Response, int]:
        return jsonify(error=str(message), code=code), status

    def unavailable(error: Unavailable) -> tuple[Response, int]:
        app.logger.error("%s", error)
        return answer(503, "unavailable", "the index cannot be read now; the server's log says why")

    def of_http(error: HTTPException) -> tuple[Response, int]:
        status = error.code or 500
        return answer(status, _HTTP_CODES.get(status, "bad_request"), error.description)

    def of_file(error: OriginalRefused) -> tuple[Response, int]:
        return answer(_FILE_STATUSES[error.obstacle], f"file_{error.obstacle}", error)

    app.register_error_handler(Refusal, lambda error: answer(error.status, error.code, error))
    app.register_error_handler(InputError, lambda error: answer(400, "bad_query", error))
    app.register_error_handler(NarrowingError, lambda error: answer(400, "bad_filter", error))
    app.register_error_handler(OriginalRefused, of_file)
    app.register_error_handler(Unavailable, unavailable)
    app.register_error_handler(HTTPException, of_http)
