"""Limits on how many requests and newcomers come in, and on what a form may hold."""

import ipaddress
import time
from collections import Counter, defaultdict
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


@dataclass
class NewcomerLimit:
    """Anyone can make up a recruiter's id, so only a few begin from one address on the internet.

    It keeps a hash of the address, in memory. The researcher's own network has no limit.
    """

    most: int
    _ids: defaultdict[int, set[str]] = field(default_factory=lambda: defaultdict(set))

    def admit(self, request: Request, recruiter_id: str) -> None:
        if network := _public_network(request):
            ids = self._ids[hash(network)]
            if recruiter_id not in ids and len(ids) >= self.most:
                raise HTTPException(
                    403,
                    "Too many people have already taken part from your internet connection. "
                    "Please use another one, or write to the researcher.",
                )
            ids.add(recruiter_id)


def _public_network(request: Request) -> str | None:
    # A proxy, on whichever machine, puts the address that it saw last.
    forwarded = ",".join(request.headers.getlist("x-forwarded-for")).rpartition(",")[2].strip()
    try:
        address = ipaddress.ip_address(forwarded or (request.client or [""])[0])
    except ValueError:
        return None
    address = getattr(address, "ipv4_mapped", None) or address
    # One home has a whole range of IPv6 addresses.
    network = ipaddress.ip_network((address, 32 if address.version == 4 else 56), strict=False)
    return str(network) if address.is_global else None


async def read_form(request: Request) -> dict[str, str]:
    if request.headers.get("sec-fetch-site", "same-origin") != "same-origin":
        raise HTTPException(403, "Only the study's own pages can send this form.")
    body = bytearray()
    async for chunk in request.stream():
        if len(body) + len(chunk) > LONGEST_FORM:
            raise HTTPException(413, "That is too long. Go back, and shorten your answers.")
        body += chunk
    return dict(parse_qsl(body.decode(errors="replace")))
