"""The page of a live game and its requests, for an application to mount.

    GET  ./        the page
    GET  ./state   the state
    POST ./move    {"turn": 4, "move": 7} makes the person's move
    POST ./next    {"turn": 5} has an agent make that turn's move, and waits for it

The last three answer with the state: `turn`, `is_over`, `legal` (the person's move numbers, empty
unless it is their turn), `html` (the table, drawn) and `refusal`. A refused move has status 409. A
request names its turn, so sending it twice moves once. A POST must be `application/json`, which
another site's page cannot send. All addresses are relative, so the page's must end with a slash.
"""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from cgap.server.live import LiveGame, MoveRefused
from cgap.server.pages import environment, legend_for, neutral_names, render

# For any page of the server: nothing from elsewhere, no inline script, no frame around it.
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_LONGEST_REQUEST = 1000


@dataclass(frozen=True)
class GamePage:
    game: LiveGame
    heading: str = "Hanabi"
    # The agents, in the order in which they move after the person. By default "Partner", or
    # "Partner A" and so on. Their real names reach the browser only through this.
    names: Sequence[str] = ()
    # The link that is shown once the game is over.
    next_url: str = "../"
    next_label: str = "Continue"
    # Where a participant can leave the study, at any time.
    leave_url: str | None = None


class _Next(msgspec.Struct):
    turn: int


class _Move(_Next):
    move: int


Body = TypeVar("Body", bound=_Next)


def table_routes(find: Callable[[Request], Awaitable[GamePage]]) -> list[Route]:
    """`find` gives the game that a request may see and move in, or raises HTTPException."""

    async def page(request: Request) -> Response:
        shown = await find(request)
        await shown.game.start()
        return HTMLResponse(render("play.html", **_context(shown)), headers=HEADERS)

    async def state(request: Request) -> Response:
        shown = await find(request)
        await shown.game.start()
        return _state(shown)

    async def move(request: Request) -> Response:
        asked, shown = await _body(request, _Move), await find(request)
        try:
            await shown.game.move(asked.turn, asked.move)
        except MoveRefused as refusal:
            return _state(shown, str(refusal))
        return _state(shown)

    async def next_move(request: Request) -> Response:
        asked, shown = await _body(request, _Next), await find(request)
        await shown.game.advance(asked.turn)
        return _state(shown)

    return [
        Route("/", page),
        Route("/state", state),
        Route("/move", move, methods=["POST"]),
        Route("/next", next_move, methods=["POST"]),
        *static_routes(),
    ]


def static_routes() -> list[Route]:
    """The table's style and script. Other pages that show cards or the rules can link the first."""

    def route(name: str, media_type: str) -> Route:
        async def send(_request: Request) -> Response:
            return Response(_static(name), media_type=media_type, headers=HEADERS)

        return Route(f"/{name}", send)

    return [route("table.css", "text/css"), route("table.js", "text/javascript")]


@cache
def _static(name: str) -> str:
    return render(name)


async def _body(request: Request, kind: type[Body]) -> Body:
    if request.headers.get("content-type", "").partition(";")[0] != "application/json":
        raise HTTPException(415, "Send JSON.")
    if request.headers.get("sec-fetch-site", "same-origin") != "same-origin":
        raise HTTPException(403, "Only the game's own page can move.")
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > _LONGEST_REQUEST:
            raise HTTPException(413, "The request is too long.")
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise HTTPException(400, str(error)) from error


def _context(page: GamePage) -> dict[str, Any]:
    """Templates get the view, and never the game."""
    view = page.game.view
    n_players = len(view.hands)
    in_order = ["You", *(page.names or neutral_names(n_players))]
    names = [in_order[(seat - view.own_seat) % n_players] for seat in range(n_players)]
    return {
        "view": view,
        "legend": legend_for(names),
        "heading": page.heading,
        "link": (page.next_url, page.next_label),
        "leave_url": page.leave_url,
    }


def _state(page: GamePage, refusal: str | None = None) -> Response:
    context = _context(page)
    view, macros = context["view"], environment().get_template("table.html").module
    state = {
        "turn": view.turn,
        "is_over": view.ending is not None,
        "legal": sorted(view.legal),
        "html": str(macros.table(view, context["legend"], context["link"])),  # type: ignore[attr-defined]
        "refusal": refusal,
    }
    status = 409 if refusal else 200
    return Response(msgspec.json.encode(state), status, HEADERS, "application/json")
