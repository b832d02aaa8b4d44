"""The live server: the static site's pages at the same addresses, and the API."""

import re
import socket
import threading
from collections.abc import Mapping
from contextlib import closing
from pathlib import PurePath
from typing import Any

import uvicorn
from fastapi import FastAPI, Request, Response
from starlette.convertors import PathConvertor, register_url_convertor
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arena.errors import InputError
from arena.store.database import Database
from arena.web import api, documents, downloads, pages, routes, team_api
from arena.web.background import Pulse
from arena.web.contest import Contest
from arena.web.description import describe_game
from arena.web.failures import handle_failures
from arena.web.flags import ServerFlags
from arena.web.models import Failure
from arena.web.pages import Page
from arena.web.render import POLICY, files, render
from arena.web.state import ServerState
from arena.web.views import team

_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
    ".json": "application/json",
    ".toml": "application/toml",
    ".whl": "application/zip",
    ".zip": "application/zip",
}
_POLICY = f"{POLICY}; frame-src 'self'"
_TRY = re.compile(r"tries/([0-9a-f]{32})\.html")
_HEADERS = {
    framers: [
        (b"content-security-policy", f"{_POLICY}; frame-ancestors '{framers}'".encode()),
        (b"x-content-type-options", b"nosniff"),
        (b"referrer-policy", b"no-referrer"),
    ]
    for framers in ("self", "none")
}
"""By who may show the answer in a frame."""


class _OutsideApi(PathConvertor):
    """A route for every path would hide the API's own 404 and 405."""

    regex = "(?!api/).*"


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, TypeError, UnicodeError) as error:
        why = getattr(error, "strerror", None) or str(error)
        raise InputError(
            f"Cannot listen on {host}, port {port}: {why.partition(' (')[0]}. Choose another "
            "--port or --host."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Connections inherit it.
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def run(
    listener: socket.socket, database: Database, flags: ServerFlags, pulses: Mapping[str, Pulse]
) -> None:
    """Serve until interrupted."""
    with closing(ServerState(database, flags, pulses)) as state:
        threading.Thread(target=state.warm_up, daemon=True).start()
        config = uvicorn.Config(
            _with_headers(make_app(state)),
            interface="asgi3",
            lifespan="off",
            ws="none",
            log_level="warning",
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=3,
        )
        uvicorn.Server(config).run([listener])


def make_app(state: ServerState) -> FastAPI:
    app = FastAPI(
        title="Sioux Arena",
        version="1",
        openapi_url="/api/openapi.json",
        docs_url=None,  # Both of these load scripts from the network. We have api.html.
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.shared = state
    handle_failures(app, lambda: state.edition)
    failure: dict[int | str, Any] = {"default": {"model": Failure, "description": "A failure"}}
    describe_game(app, state.edition.game)

    def page_at(contest: Contest, path: str) -> Page:
        if path == "team.html":
            return team.home(contest, state.policy, state.settings.rules)
        if path == "api.html":
            return Page(path, path, {"description": app.openapi()})
        if found := _TRY.fullmatch(path):
            return routes.with_names(contest, pages.trial(contest, found[1]))
        return routes.page_at(contest, path)

    def content_at(contest: Contest, path: str) -> bytes:
        if path.startswith(downloads.PLACES) and (
            make := downloads.downloads(contest.settings, state.settings.rules.plugin).get(path)
        ):
            return make()
        return render(page_at(contest, path), state.edition)

    async def get_page(request: Request) -> Response:
        path = request.path_params["path"]
        if file := files(state.edition.game).get(path):
            kind = _TYPES.get(file.suffix, "text/plain")
            keep = {"Cache-Control": "max-age=3600"}
            return Response(file.read_bytes(), media_type=kind, headers=keep)
        state.catch_up()
        if path.startswith(documents.FOLDERS):
            attached = documents.attachments(state.settings.rules.plugin, state.policy.contest)
            if file := attached.get(path):
                kind = _TYPES.get(file.suffix.lower(), "text/plain")
                return Response(file.read_bytes(), media_type=kind)
        path = path or "index.html"
        content = await state.shared(path, lambda contest: content_at(contest, path))
        return Response(content, media_type=_TYPES[PurePath(path).suffix])

    register_url_convertor("outside_api", _OutsideApi())
    app.add_route("/{path:outside_api}", get_page, ["GET"], include_in_schema=False)
    for router in (api.router, *team_api.ROUTERS):  # After it, so that a page tries none of these.
        app.include_router(router, prefix="/api", responses=failure)
    return app


def _with_headers(app: ASGIApp) -> ASGIApp:
    """Around the whole application, so that its last-resort answer has them too."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                framers = "self" if _TRY.fullmatch(scope["path"][1:]) else "none"
                headers = message["headers"] = [*message["headers"], *_HEADERS[framers]]
                if all(key != b"cache-control" for key, _ in headers):
                    headers.append((b"cache-control", b"no-store"))
            await send(message)

        await app(scope, receive, send_guarded)

    return guarded
