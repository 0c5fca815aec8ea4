"""Fetch games, and their players' histories, from hanab.live into the store."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC
from itertools import islice
from typing import Any

import pyarrow as pa
from tqdm import tqdm

from cgap.analysis.opening import writing
from cgap.base.errors import CgapError, Unreadable
from cgap.base.paths import StrPath
from cgap.base.sql import Row
from cgap.derive.items import Item, Job, Rejected, SideRows
from cgap.derive.labels import Labels
from cgap.hanabi.game import HUMAN, Game
from cgap.hanabi.variants import variant_named
from cgap.ingest.containers.file import File
from cgap.ingest.formats import hanab_live
from cgap.ingest.remote.hanab_live_site import UNKNOWN_FORM, Listed, Site
from cgap.store.loading import Summary, load, merge_rows

# Rejects that are about a game's rules, and not about the form of its export.
_UNSUPPORTED = re.compile("the variant .* is not supported|the option detrimentalCharacters")
_HISTORIES = pa.schema(
    {"player": pa.string(), "source_id": pa.string(), "finished_at": pa.timestamp("us")}
)


def fetch_into(
    store: StrPath | None,
    dataset: str,
    site: Site,
    ids: Sequence[int],
    listed_games: Iterable[Listed],
    *,
    players: Sequence[str],
    histories: bool,
    screen: bool,
) -> Summary:
    """Store the games of `ids` and `listed_games`, and the histories of `players`.

    With `histories`, everyone who sits in those games has their history stored.
    """
    entries = {game.game_id: game for game in listed_games}
    if not (wanted := list(dict.fromkeys([*ids, *entries]))):
        raise CgapError("the site lists no such game")
    items = [fetch_game(site, n, entries.get(n)) for n in progress(wanted, " games")]
    seated = {name for game in items if isinstance(game, Game) for name in game.players if name}
    asked_for = {name.lower() for name in players}
    with_history = sorted(name for name in seated if histories or name.lower() in asked_for)
    history_rows = _history_rows(site, with_history, {name.lower(): name for name in players})
    with writing(store) as writer:
        # By game and not by time, which the site has given more and less exactly.
        held = {(row["player"], row["source_id"]) for row in writer.read("histories", dataset)}
        new = [row for row in history_rows if (row["player"], row["source_id"]) not in held]
        merge_rows(writer, dataset, SideRows("histories", pa.Table.from_pylist(new, _HISTORIES)))
        return load(
            writer, dataset, [Job(items.copy, len(items))], labels=Labels(HUMAN, screen=screen)
        )


def progress(things: Sequence[Any], unit: str) -> Iterable[Any]:
    return tqdm(things, desc="hanab.live", unit=unit, disable=None, leave=False)


def games_of_players(
    site: Site,
    players: Sequence[str],
    variant: str | None,
    n_players: int | None,
    limit: int | None,
) -> Iterator[Listed]:
    variant_id = None
    if variant is not None:
        variant_id, name = site.variant(variant)
        variant_named(name)  # Refuse before a hundred requests, not after.
    for player in players:
        yield from islice(site.history(player, variant_id, n_players), limit)


def fetch_game(site: Site, game_id: int, entry: Listed | None = None) -> Item:
    name = f"{site.url}/export/{game_id}"
    # A copy that cannot be read is kept for a later cgap, and is fetched again once it is old.
    for is_final in (True, False):
        try:
            path = site.export(game_id, is_final=is_final)
        except Unreadable as error:
            return Rejected(file=name, source_id=str(game_id), reason=str(error))
        game = hanab_live.parse(File(name, path, 0), str(game_id), path.read_bytes())
        if isinstance(game, Rejected):
            if _UNSUPPORTED.match(game.reason):
                return game
        elif game.players:
            # Whatever key the site gives its id next, the game stays the same game.
            game.source_id, game.has_own_id = str(game_id), True
            if entry:
                game.recorded_score, game.played_at = entry.score, entry.finished_at.timestamp()
            return game
    fault = game.reason if isinstance(game, Rejected) else "it names no players"
    return Rejected(file=name, source_id=str(game_id), reason=f"{UNKNOWN_FORM}: {fault}")


def _history_rows(site: Site, accounts: Sequence[str], as_typed: dict[str, str]) -> list[Row]:
    rows = []
    for account in progress(accounts, " histories"):
        try:
            # As typed before, the history may be in the cache already.
            games = list(site.history(as_typed.get(account.lower(), account)))
        except Unreadable:
            continue  # An account that is gone has no history; the timing step passes it by.
        rows += [
            {
                "player": account,
                "source_id": str(game.game_id),
                "finished_at": game.finished_at.astimezone(UTC).replace(tzinfo=None),
            }
            for game in games
        ]
    return rows
