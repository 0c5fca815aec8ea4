"""Fetch games from hanab.live into the store."""

from collections.abc import Sequence

from cgap.base.errors import CgapError
from cgap.base.paths import StrPath, store_path
from cgap.base.words import listed
from cgap.derive.labels import check_dataset_name
from cgap.ingest.remote.hanab_live_site import Site
from cgap.runs.paper_games import replace_records
from cgap.runs.site_games import fetch_into, games_of_players
from cgap.store.lake import Lake
from cgap.store.loading import Summary


def fetch(
    ids: Sequence[int] = (),
    *,
    players: Sequence[str] = (),
    variant: str | None = None,
    n_players: int | None = None,
    limit: int | None = None,
    histories: bool = False,
    screen: bool = True,
    dataset: str = "fetched",
    store: StrPath | None = None,
    site: Site | None = None,
) -> Summary:
    """Fetch games from hanab.live, by their ids or by the accounts that played them.

    variant, n_players: take only such games of each of `players`.
    limit:     take only this many of each player's newest games.
    histories: also fetch the times of each player's games, for the bot screen's timing step.
    screen:    leave seats that look like bots out of analyses.
    """
    check_dataset_name(dataset)
    players = listed(players)
    if variant is not None and not players:
        raise CgapError(
            "hanab.live no longer lists all the games of a variant. Add --player to take the "
            "games that someone has played in it."
        )
    if not ids and not players:
        raise CgapError("give game ids, --player, or `paper`")
    site = site or Site()
    games = games_of_players(site, players, variant, n_players, limit)
    return fetch_into(
        store, dataset, site, ids, games, players=players, histories=histories, screen=screen
    )


def fetch_paper(*, store: StrPath | None = None, site: Site | None = None) -> Summary:
    """Replace the paper's published play records, the dataset hanab-live, by the full games.

    A game that cannot be fetched, or that disagrees with its records, keeps the records. The
    summary names it.
    """
    return replace_records(Lake(store_path(store)), site or Site())
