"""Upload a bot to a contest's server, and wait for the verdict. Standard library only."""

import json
import time
from http import HTTPStatus
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from arena.errors import ArenaError, CannotPlay, HostError, InputError
from arena.submissions.files import pack
from arena.submissions.submission import Submission
from arena.text import one_line

_ANSWER_SECONDS = 120
_VERDICT_SECONDS = 900
_OUTAGE_SECONDS = 60  # Long enough for a server to be restarted.
_MOST_BYTES = 4 << 20
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def upload(server: str, token: str | None, submission: Submission) -> dict[str, Any]:
    """The accepted upload as the API gives it, with `bot`, `version`, `new` and `team`.

    Raises CannotPlay if the bot fails the check, InputError if the server refuses the upload, and
    HostError if the server is at fault.
    """
    api, packed = _Api(server, token), pack(submission.files)
    try:
        # Asked first, as a server that refuses in the middle of a body may just hang up.
        if refusal := api.call("team")["refusal"]:
            raise InputError(one_line(refusal))
        if len(packed) > (most := api.call("contest")["uploads"]["most_bytes"]):
            raise InputError(
                f"The packed bot has {len(packed):,} bytes, and this contest takes up to "
                f"{most:,}. Leave out what it does not need."
            )
        query = urlencode({"filename": f"{submission.name}.zip", "name": submission.name})
        return _verdict(api, api.call(f"uploads?{query}", packed))
    except (KeyError, TypeError):
        raise api.stranger() from None


def _verdict(api: "_Api", sent: dict[str, Any]) -> dict[str, Any]:
    started = heard = time.monotonic()
    later = f"The server keeps it as upload {sent['id']}: see {api.address}/team.html later."
    while sent["status"] == "queued":
        waited = time.monotonic() - started
        if waited > _VERDICT_SECONDS:
            raise HostError(f"The bot is still waiting for its check. {later}")
        time.sleep(min(0.1 + waited / 10, 2))
        try:
            sent, heard = api.call(f"uploads/{sent['id']}"), time.monotonic()
        except HostError:
            if time.monotonic() - heard > _OUTAGE_SECONDS:
                raise HostError(f"The server has stopped answering. {later}") from None
    if sent["status"] == "failed":
        raise CannotPlay(sent["message"], sent["output"])
    if sent["status"] != "accepted":
        raise HostError(f"{sent['message']} {later}")
    return sent


class _NoRedirects(HTTPRedirectHandler):
    """urllib would hand the token to whichever host a redirect names."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class _Api:
    def __init__(self, server: str, token: str | None) -> None:
        self.address, host = _checked_address(server)
        self._token = _checked_token(token)
        proxies = ProxyHandler({} if host in _LOOPBACK else None)
        self._opener = build_opener(_NoRedirects, proxies)

    def call(self, route: str, body: bytes | None = None) -> Any:
        headers = {"Authorization": f"Bearer {self._token}"}
        if body is not None:
            headers["Content-Type"] = "application/octet-stream"
        request = Request(f"{self.address}/api/{route}", body, headers)
        try:
            with self._opener.open(request, timeout=_ANSWER_SECONDS) as response:
                return json.loads(response.read(_MOST_BYTES))
        except HTTPError as error:
            with error:
                raise self._explain(error) from None
        except (OSError, HTTPException) as error:
            cause = error.reason if isinstance(error, URLError) else error
            raise HostError(
                f"{self.address} cannot be reached: {one_line(str(cause))}. Check the address, "
                "or ask the organiser whether the server is running."
            ) from None
        except (ValueError, RecursionError):
            raise self.stranger() from None

    def stranger(self) -> InputError:
        return InputError(
            f"{self.address} does not answer like a Sioux Arena server. Give --server the "
            "address of the contest's front page."
        )

    def _explain(self, error: HTTPError) -> ArenaError:
        if 300 <= error.code < 400:
            target = one_line(error.headers.get("Location", "")).partition("/api/")[0][:200]
            return InputError(
                f"{self.address} redirects to {target or 'another address'}, and a token is never "
                "passed on. If you trust that address, give it to --server."
            )
        try:
            message = one_line(json.loads(error.read(_MOST_BYTES))["error"]["message"])
        except (OSError, HTTPException, ValueError, KeyError, TypeError, AttributeError):
            message = ""
        if error.code >= 500:
            return HostError(message or f"The server failed ({error.code}). Try again later.")
        if error.code == HTTPStatus.REQUEST_ENTITY_TOO_LARGE and not message:
            message = "The bot is too large for the server's proxy. Tell the organiser."
        return InputError(message) if message else self.stranger()


def _checked_address(server: str) -> tuple[str, str]:
    """The address that the pages and the API are under, and its host."""
    try:
        parts = urlsplit(server.strip())
        usable = parts.scheme in ("http", "https") and parts.port != 0 and not parts.username
    except ValueError:
        usable = False
    if not usable or not parts.hostname:
        raise InputError(
            f"'{one_line(server)[:100]}' is not a server's address. Write it in full, such as "
            "--server https://arena.example.org."
        )
    folder = parts.path.rpartition("/")[0] if parts.path.endswith(".html") else parts.path
    return f"{parts.scheme}://{parts.netloc}{folder.rstrip('/')}", parts.hostname


def _checked_token(token: str | None) -> str:
    token = (token or "").strip()
    if not token:
        raise InputError(
            "An upload needs your team's token. Set ARENA_TOKEN, or give --token. The organiser "
            "issues it with `arena team add`."
        )
    if not (token.isascii() and token.isprintable()):
        raise InputError("The token has characters that no token has. Copy it again.")
    return token
