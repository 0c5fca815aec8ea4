"""The application of `cgap play`: one person's games, one after another.

/                   leads to the latest game
/games/ID/          its table, with the routes of `routes`
/games/ID/result    the person's gap and the viewer, once it is over
/games/ID/again     deals the next game
/games/ID/stop      stops the server
"""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Mount, Route

from cgap.base.errors import CgapError
from cgap.reports.viewer import SHORT_NAME
from cgap.server.live import LiveGame
from cgap.server.pages import neutral_names, render
from cgap.server.partners import Partner
from cgap.server.record import GameRecord
from cgap.server.results import PlayedGame, store_game
from cgap.server.routes import HEADERS, GamePage, table_routes

# The viewer is one file, with its style and script inside.
_VIEWER_HEADERS = HEADERS | {
    "Content-Security-Policy": "default-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
}


@dataclass(frozen=True)
class Setup:
    person: str
    # In the order in which they move after the person.
    partners: Sequence[Partner]
    seat: int
    # None gives decks that nobody has seen.
    seed: int | None
    delay: float
    dataset: str
    store: Path


class CasualGames:
    """A game is stored as it ends. `stop` is called when the person asks to stop."""

    def __init__(self, setup: Setup, stop: Callable[[], None]) -> None:
        self._setup, self._stop = setup, stop
        self._games: list[LiveGame] = []
        self._storing = ThreadPoolExecutor(1)
        self._stored: dict[str, Future[PlayedGame]] = {}
        self._deal()
        game_routes = [
            Route("/result", self._result),
            Route("/again", self._again, methods=["POST"]),
            Route("/stop", self._goodbye, methods=["POST"]),
            *table_routes(self._page),
        ]
        self.app = Starlette(
            routes=[Route("/", self._latest), Mount("/games/{id}", routes=game_routes)],
            # Another site could otherwise point its own name at this machine, and read the pages.
            middleware=[Middleware(TrustedHostMiddleware, ["127.0.0.1", "localhost"])],
        )

    def store_all(self) -> list[PlayedGame]:
        """For when the server has stopped. An unfinished game counts once the person has moved."""
        with self._storing:
            records = [game.record for game in self._games]
            kept = [one for one in records if len(one.moves) > one.person_seat or one.failure]
            return [future.result() for future in list(map(self._store, kept))]

    def _deal(self) -> None:
        setup, game_id = self._setup, uuid4().hex
        in_order: list[str | Partner] = [setup.person, *setup.partners]
        seats = in_order[-setup.seat :] + in_order[: -setup.seat]
        deck_seed = uuid4().hex if setup.seed is None else f"{setup.seed}/{len(self._games)}"
        record = GameRecord.new(game_id, seats, deck_seed)
        self._games.append(LiveGame(record, setup.partners, save=self._save, delay=setup.delay))

    async def _save(self, record: GameRecord) -> None:
        if record.is_over:
            self._store(record)

    def _store(self, record: GameRecord) -> Future[PlayedGame]:
        """Only one that has failed is tried again."""
        future = self._stored.get(record.id)
        if future is None or (future.done() and future.exception()):
            place = [game.record.id for game in self._games].index(record.id)
            earlier = [game.record for game in self._games[:place]]
            future = self._stored[record.id] = self._storing.submit(
                store_game, record, earlier, self._setup.dataset, self._setup.store
            )
        return future

    def _game(self, request: Request) -> LiveGame:
        for game in self._games:
            if game.record.id == request.path_params["id"]:
                return game
        raise HTTPException(404, "This game is no longer open. Use the address that cgap printed.")

    async def _latest(self, _request: Request) -> Response:
        return RedirectResponse(f"/games/{self._games[-1].record.id}/", 303, HEADERS)

    async def _page(self, request: Request) -> GamePage:
        names = [partner.name for partner in self._setup.partners]
        is_clear = len(set(names)) == len(names) and max(map(len, names)) <= SHORT_NAME
        shown = names if is_clear else neutral_names(len(names) + 1)
        return GamePage(
            self._game(request),
            heading=f"Hanabi with {', '.join(names if len(set(names)) > 1 else names[:1])}",
            names=shown,
            next_url="result",
            next_label="See your gap and the game",
        )

    async def _result(self, request: Request) -> Response:
        game = self._game(request)
        if not game.is_over:
            return RedirectResponse("./", 303, HEADERS)
        try:
            played = await asyncio.shield(asyncio.wrap_future(self._store(game.record)))
        except (CgapError, OSError) as error:
            reason = f"The game is not stored yet: {error}. Reload this page to try again."
            raise HTTPException(503, reason) from error
        page = await asyncio.to_thread(played.page, is_latest=game is self._games[-1])
        return HTMLResponse(page, headers=_VIEWER_HEADERS)

    async def _again(self, request: Request) -> Response:
        _check_origin(request)
        if (game := self._game(request)) is self._games[-1] and game.is_over:
            self._deal()
        return await self._latest(request)

    async def _goodbye(self, request: Request) -> Response:
        _check_origin(request)
        self._stop()
        page = render("stopped.html", dataset=self._setup.dataset)
        return HTMLResponse(page, headers=_VIEWER_HEADERS)


def _check_origin(request: Request) -> None:
    """Any site's page can send a form here, but the browser says whose it is."""
    own = f"http://{request.headers['host']}"
    if request.headers.get("origin", own) != own:
        raise HTTPException(403, "Only cgap's own page can ask for this.")
