"""Ask a contest's server, with a team's token."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx

from arena.errors import ArenaError, HostError, InputError
from arena.remote.membership import address_of
from arena.text import one_line

_ANSWER_SECONDS = 120
_MOST_BYTES = 64 << 20
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Refusal(InputError):
    """The server's own words."""

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message)
        self.code = code


class Api:
    def __init__(self, address: str, token: str, client: httpx.Client) -> None:
        self.address, self.token, self._client = address, token, client

    def call(self, route: str, body: bytes | None = None, **query: str | int) -> Any:
        """Raises Refusal if the server refuses, and HostError if it is at fault."""
        method, url = "GET" if body is None else "POST", f"{self.address}/api/{route}"
        try:
            with self._client.stream(method, url, params=query, content=body) as response:
                answer = _read(response)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise HostError(
                f"{self.address} cannot be reached: {one_line(str(error)).rstrip('.')}. Check the "
                "address, or ask the organiser whether the server is running."
            ) from None
        if not response.is_success:
            raise self._explain(response, answer)
        return answer

    def _explain(self, response: httpx.Response, answer: Any) -> ArenaError:
        status = response.status_code
        if response.is_redirect:
            target = one_line(response.headers.get("Location", "")).partition("/api/")[0][:200]
            return InputError(
                f"{self.address} redirects to {target or 'another address'}, and a token is never "
                "passed on. If you trust that address, use it instead."
            )
        match answer:
            case {"error": {"message": str(message), "code": str(code)}}:
                said = one_line(message)
                return HostError(said) if response.is_server_error else Refusal(said, code)
        if response.is_server_error:
            return HostError(f"The server failed ({status}). Try again later.")
        if status == httpx.codes.REQUEST_ENTITY_TOO_LARGE:
            return InputError("The bot is too large for the server's proxy. Tell the organiser.")
        return _stranger(self.address)


@contextmanager
def connect(server: str, token: str | None) -> Iterator[Api]:
    """An answer of the wrong shape, when it is used in the block, raises InputError."""
    address, token = address_of(server), _checked_token(token)
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/octet-stream"}
    trusted = httpx.create_ssl_context(trust_env=False)
    trusted.load_default_certs()  # A university's own authority is only in the system's store.
    try:
        client = httpx.Client(
            headers=headers,
            verify=trusted,
            proxy=_proxy_for(address),
            trust_env=False,
            timeout=_ANSWER_SECONDS,
        )
    except (ImportError, ValueError, httpx.InvalidURL):
        raise InputError(
            "The system's proxy cannot be used. Set https_proxy or http_proxy to an http:// "
            "address, or unset them."
        ) from None
    with client:
        try:
            yield Api(address, token, client)
        except (LookupError, TypeError, ValueError):
            raise _stranger(address) from None


def _proxy_for(address: str) -> str | None:
    """httpx's own reading of the settings fails on some that do not even bear on this address."""
    parts = urlsplit(address)
    if parts.hostname in _LOOPBACK or proxy_bypass(parts.netloc):
        return None
    proxy = getproxies().get(parts.scheme)
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy


def _read(response: httpx.Response) -> Any:
    """Its JSON, or None."""
    data = bytearray()
    for piece in response.iter_bytes():
        data += piece
        if len(data) > _MOST_BYTES:
            return None
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        return None


def _stranger(address: str) -> InputError:
    return InputError(
        f"{address} does not answer like a Sioux Arena server. Give the address of the contest's "
        "front page, and install the tools that its page Start here offers."
    )


def _checked_token(token: str | None) -> str:
    token = (token or "").strip()
    if not token:
        raise InputError(
            "This needs your team's token. Give --token, or set ARENA_TOKEN. A team gets one when "
            "it signs up, or from the organiser."
        )
    if not (token.isascii() and token.isprintable()):
        raise InputError("The token has characters that no token has. Copy it again.")
    return token
