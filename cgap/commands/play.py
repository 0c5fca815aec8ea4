"""Play an agent in the browser."""

import math
import threading
import webbrowser
from importlib.util import find_spec

from cgap.agents.roster import one_or_many
from cgap.analysis.opening import writing
from cgap.base.errors import CgapError
from cgap.base.output import warn
from cgap.base.paths import StrPath, store_path
from cgap.derive.labels import check_dataset_name, name_key
from cgap.server.partners import started_partners
from cgap.server.results import PlayedGame


def play(
    agent: object,
    *,
    n_players: int | None = None,
    seat: int = 0,
    seed: int | None = None,
    name: str = "guest",
    dataset: str = "play",
    delay: float = 1.0,
    port: int = 0,
    browser: bool = True,
    store: StrPath | None = None,
) -> list[PlayedGame]:
    """Play in your browser until you press Stop or Ctrl-C. Returns the games, which are stored.

    agent:   as for `simulate`. Copies of it fill the other seats; or give a list, one for each.
    seat:    your seat, from 0. Seat 0 moves first.
    seed:    deals the same series of decks again. Without it every deck is new.
    name:    your name in the stored games.
    delay:   the seconds that an agent's move takes, so that you can follow it.
    port:    the port to listen on, or 0 for any free one. Only this machine can connect.
    browser: whether to open the page. Its address is printed either way.
    """
    if not (find_spec("starlette") and find_spec("uvicorn")):
        raise CgapError.needs_extra("Playing in the browser", "host")
    from cgap.server import loopback
    from cgap.server.casual import CasualGames, Setup

    agents = _one_for_each_seat(one_or_many(agent), n_players)
    if not 0 <= seat <= len(agents):
        raise CgapError(f"a table of {len(agents) + 1} has seats 0 to {len(agents)}, not {seat}")
    if not 0 <= delay < math.inf:
        raise CgapError(f"the delay is a number of seconds, not {delay}")
    check_dataset_name(dataset)
    writing(store).foreseen_manifest()  # Refuse an unwritable store now, not after the game.
    with loopback.listen(port) as listener, started_partners(agents, len(agents) + 1) as partners:
        if name_key(name) in ("", *(name_key(partner.name) for partner in partners)):
            raise CgapError(f"give yourself a name that no agent has, not {name!r}")
        folder, stop = store_path(store).absolute(), threading.Event()
        setup = Setup(" ".join(name.split()), partners, seat, seed, delay, dataset, folder)
        games, url = CasualGames(setup, stop.set), f"http://127.0.0.1:{listener.getsockname()[1]}/"

        def announce() -> None:
            warn(f"your game is at {url} (Ctrl-C stops, and stores it)")
            if browser:
                # Some browsers' commands return only when their window closes.
                threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

        try:
            loopback.serve(games.app, listener, stop, announce)
        finally:
            played = games.store_all()
    return played


def _one_for_each_seat(agents: list[object], n_players: int | None) -> list[object]:
    if not agents:
        raise CgapError("name at least one agent")
    if n_players is None or len(agents) == n_players - 1:
        return agents
    if len(agents) > 1:
        raise CgapError(f"you and {len(agents)} agents are not {n_players} players")
    return agents * (n_players - 1)
