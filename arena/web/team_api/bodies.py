"""Read a request's body, within limits of size and time."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import Request
from starlette.requests import ClientDisconnect

from arena.web.failures import Refused


@asynccontextmanager
async def arriving_within(seconds: float, what: str) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(seconds):
            yield
    except (TimeoutError, ClientDisconnect):
        raise Refused("too_slow", f"The {what} did not arrive in full. Send it again.") from None


async def read_body(request: Request, most: int, too_large: str) -> bytes:
    if int(request.headers.get("content-length", 0)) > most:
        raise Refused("too_large", too_large)
    data = bytearray()
    async for piece in request.stream():
        data += piece
        if len(data) > most:
            raise Refused("too_large", too_large)
    return bytes(data)
