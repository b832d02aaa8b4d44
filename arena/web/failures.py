"""Every failure of a request becomes one shape of JSON, or a page outside the API."""

from collections.abc import Callable, Mapping

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, Response
from starlette.exceptions import HTTPException

from arena.errors import ArenaError
from arena.text import one_line
from arena.web.background import warn
from arena.web.contest import Missing
from arena.web.pages import Page
from arena.web.render import Edition, render

_STATUSES = {
    "invalid": 400,
    "unauthorized": 401,
    "closed": 403,
    "wrong_code": 403,
    "not_found": 404,
    "not_allowed": 405,
    "too_slow": 408,
    "taken": 409,
    "too_large": 413,
    "too_often": 429,
    "unavailable": 503,
}
_UNAVAILABLE = "The server failed, through no fault of yours. Try again, or tell the organiser."


class Refused(Exception):
    """The message is sent as it is."""

    def __init__(self, code: str, message: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.code, self.headers = code, headers


def handle_failures(app: FastAPI, edition: Callable[[], Edition]) -> None:
    def answer(request: Request, error: Exception) -> Response:
        refused = _as_refusal(error)
        status, path = _STATUSES[refused.code], request.scope["path"].removeprefix("/")
        if path.startswith("api/"):
            body = {"error": {"code": refused.code, "message": str(refused)}}
            return JSONResponse(body, status, refused.headers)
        page = Page(path, "failure.html", {"status": status, "message": str(refused)})
        return HTMLResponse(render(page, edition()), status, refused.headers)

    for kind in (Refused, ArenaError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, answer)


def _as_refusal(error: Exception) -> Refused:
    match error:
        case Refused():
            return error
        case Missing():
            return Refused("not_found", str(error))
        case RequestValidationError():
            first = error.errors()[0]
            return Refused("invalid", one_line(f"{first['loc'][-1]}: {first['msg']}."))
        case HTTPException(status_code=405):
            return Refused("not_allowed", "This address does not take that method.", error.headers)
        case HTTPException():
            return Refused("not_found", "There is nothing at this address.")
        case ArenaError():
            warn(str(error))  # It may name the host's files, so only the organiser sees it.
    return Refused("unavailable", _UNAVAILABLE)
