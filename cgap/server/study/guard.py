"""Limits on how many requests come in, and on what a form may hold."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import parse_qsl

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from cgap.server.routes import HEADERS

# Room for a class that arrives at once through one address.
MOST_REQUESTS, WINDOW_SECONDS = 300, 5
LONGEST_FORM = 200_000


@dataclass
class RateLimit:
    """Counts each participant's requests. Those of others count by a hash of their address."""

    app: ASGIApp
    player_of: Callable[[Request], str | None]
    _window: int = 0
    _counts: Counter[str | int] = field(default_factory=Counter)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and self._is_too_many(Request(scope)):
            headers = HEADERS | {"Retry-After": "1"}
            refusal = PlainTextResponse(
                "Too many requests. Wait a moment, and reload.", 429, headers
            )
            return await refusal(scope, receive, send)
        await self.app(scope, receive, send)

    def _is_too_many(self, request: Request) -> bool:
        if (window := int(time.monotonic() / WINDOW_SECONDS)) != self._window:
            self._window, self._counts = window, Counter()
        sender = self.player_of(request) or hash(request.client and request.client.host)
        self._counts[sender] += 1
        return self._counts[sender] > MOST_REQUESTS


async def read_form(request: Request) -> dict[str, str]:
    if request.headers.get("sec-fetch-site", "same-origin") != "same-origin":
        raise HTTPException(403, "Only the study's own pages can send this form.")
    body = bytearray()
    async for chunk in request.stream():
        if len(body) + len(chunk) > LONGEST_FORM:
            raise HTTPException(413, "That is too long. Go back, and shorten your answers.")
        body += chunk
    return dict(parse_qsl(body.decode(errors="replace")))
