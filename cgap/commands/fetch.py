"""Fetch games from hanab.live into the store."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC
from itertools import islice
from typing import Any

import pyarrow as pa
from tqdm import tqdm

from cgap.analysis.opening import writing
from cgap.base.errors import CgapError, Unreadable
from cgap.base.paths import StrPath
from cgap.base.words import listed
from cgap.derive.items import Item, Job, Rejected, Rows
from cgap.derive.labels import Labels, check_dataset_name
from cgap.hanabi.game import HUMAN, Game
from cgap.hanabi.variants import variant_named
from cgap.ingest.containers.file import File
from cgap.ingest.formats import hanab_live
from cgap.ingest.remote.hanab_live_site import Listed, Site
from cgap.store.loading import Summary, load, merge_rows

DEFAULT_SAMPLE = 100
_HISTORIES = pa.schema(
    {"player": pa.string(), "source_id": pa.string(), "finished_at": pa.timestamp("us")}
)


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
    """Fetch games by id, all of each player's, or the newest 100 of a variant.

    variant, n_players: with `players`, these filter their games.
    limit:     take only the newest so many of each list.
    histories: also fetch the history of everyone in these games, for the bot screen's timing step.
    """
    check_dataset_name(dataset)
    players = listed(players)
    if not ids and not players and variant is None:
        raise CgapError("give game ids, --player or --variant, or `paper`")
    site = site or Site()
    wanted = {game_id: Listed(game_id) for game_id in ids}
    wanted |= {game.id: game for game in _listed(site, players, variant, n_players, limit)}
    if not wanted:
        raise CgapError("the site lists no such game")
    items = [fetch_game(site, game) for game in progress(list(wanted.values()), " games")]
    seated = {name for game in items if isinstance(game, Game) for name in game.players if name}
    asked_for = {name.lower() for name in players}
    with_history = sorted(name for name in seated if histories or name.lower() in asked_for)
    history_rows = _history_rows(site, with_history, {name.lower(): name for name in players})
    with writing(store) as writer:
        merge_rows(writer, dataset, Rows("histories", history_rows))
        return load(
            writer, dataset, [Job(items.copy, len(items))], labels=Labels(HUMAN, screen=screen)
        )


def progress(things: Sequence[Any], unit: str) -> Iterable[Any]:
    return tqdm(things, desc="hanab.live", unit=unit, disable=None, leave=False)


def _listed(
    site: Site,
    players: Sequence[str],
    variant: str | None,
    n_players: int | None,
    limit: int | None,
) -> Iterator[Listed]:
    wanted: dict[str, object] = {"numPlayers": n_players} if n_players else {}
    if variant is not None:
        variant_id, name = site.variant(variant)
        variant_named(name)  # Refuse before a hundred requests, not after.
        wanted["variantID"] = variant_id
        if not players:
            yield from islice(
                site.newest_of_variant(variant_id, n_players), limit or DEFAULT_SAMPLE
            )
    for player in players:
        games = sorted(site.history(player), key=lambda game: -game.id)
        fitting = (g for g in games if all(g.options.get(k) == v for k, v in wanted.items()))
        yield from islice(fitting, limit)


def fetch_game(site: Site, entry: Listed) -> Item:
    name = f"{site.url}/export/{entry.id}"
    try:
        path = site.export(entry.id)
    except Unreadable as error:
        return Rejected(file=name, source_id=str(entry.id), reason=str(error))
    game = hanab_live.parse(File(name, path, 0), str(entry.id), path.read_bytes())
    if isinstance(game, Game):
        game.recorded_score = entry.score
        game.played_at = entry.datetime_finished.timestamp() if entry.datetime_finished else None
    return game


def _history_rows(site: Site, accounts: Sequence[str], as_typed: dict[str, str]) -> pa.Table:
    rows = []
    for account in progress(accounts, " histories"):
        try:
            # As typed before, the history is in the cache already.
            games = site.history(as_typed.get(account.lower(), account))
        except Unreadable:
            continue  # An account that is gone has no history; the timing step passes it by.
        rows += [
            (account, str(game.id), game.datetime_finished.astimezone(UTC).replace(tzinfo=None))
            for game in games
            if game.datetime_finished
        ]
    return pa.Table.from_pylist(
        [dict(zip(_HISTORIES.names, r, strict=True)) for r in rows], _HISTORIES
    )
