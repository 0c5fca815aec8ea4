"""Read whole games back from the lake: as they are, or as they may leave the store."""

from collections.abc import Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import asdict

from cgap.derive.aliases import alias_of, game_alias_of
from cgap.derive.batch import SCHEMA, game_columns, games_with_fingerprints
from cgap.derive.export_ids import EXPORT_ID, Exported, export_id_of, is_among_agents
from cgap.derive.intake import GAMES_PER_SHARD
from cgap.hanabi.game import AGENT, Game
from cgap.store.lake import GAMES, Lake
from cgap.store.privacy import Privacy

# By fingerprint: each seat's game_number, and whether the game's log said when it was played.
GameNumbers = dict[int, tuple[list[int], bool]]


def stored_rows(lake: Lake, dataset: str, fingerprints: Sequence[int]) -> pa.Table:
    """The shards' rows for these games, in the order in which they were loaded."""
    found = _shard_rows(lake, [dataset], fingerprints)
    tables = list(map(game_columns, found)) or [SCHEMA.empty_table()]
    return pa.concat_tables(tables, promote_options="default")


def stored_games(lake: Lake, dataset: str, fingerprints: Sequence[int]) -> dict[int, Game]:
    return dict(games_with_fingerprints(stored_rows(lake, dataset, fingerprints)))


def public_games(
    lake: Lake, datasets: Sequence[str], fingerprints: Sequence[int]
) -> Iterator[tuple[int, Game]]:
    """Games under their aliases, each with its stored fingerprint."""
    key = lake.manifest().key
    for rows in _shard_rows(lake, datasets, fingerprints):
        for fingerprint, game in games_with_fingerprints(rows):
            if not is_among_agents(game.kinds):
                game.source_id = game_alias_of(game.source_id, key)
            game.players = public_players(game, key)
            game.file, game.move_seconds = "", None
            yield fingerprint, game


def in_leaving_order(
    lake: Lake, dataset: str, privacy: Privacy, fingerprints: Sequence[int] | None = None
) -> Iterator[pa.Table]:
    """A dataset's stored rows, a shard's worth at a time. With people, by public_id."""
    shards = _shard_rows(lake, [dataset], fingerprints)
    if dataset not in privacy.datasets_with_people:
        yield from shards
    elif tables := list(shards):
        rows = pa.concat_tables(tables, promote_options="default").combine_chunks()
        order = pc.sort_indices(privacy.fingerprints(rows["fingerprint"]))
        for start in range(0, len(rows), GAMES_PER_SHARD):
            yield rows.take(order[start : start + GAMES_PER_SHARD])


def exported_games(
    rows: pa.Table, dataset: str, privacy: Privacy, numbers: GameNumbers
) -> Iterator[Exported]:
    """Stored rows as games for another store, with what it could not work out from aliases."""
    ids = export_ids(rows, dataset, privacy.key)
    for (fingerprint, game), export_id in zip(games_with_fingerprints(rows), ids, strict=True):
        game.source_id = privacy.source_id(game.source_id, is_among_agents(game.kinds))
        seats = zip(game.players, game.kinds or (), strict=True)
        game.players = [None if name is None else privacy.name(name, kind) for name, kind in seats]
        game.excluded_seats |= privacy.screened.get(fingerprint, 0)
        game.file = privacy.file(game.file)
        game.played_at = game.played_at if privacy.asked.names("played_at") else None
        game.move_seconds = game.move_seconds if privacy.asked.names("move_seconds") else None
        of_seats, was_dated = numbers.get(fingerprint, (None, None))
        yield Exported(
            **asdict(game), export_id=export_id, game_numbers=of_seats, was_dated=was_dated
        )


def export_ids(rows: pa.Table, dataset: str, key: str) -> list[int]:
    """For each of a shard's games, the export id that it came with, or else this store's."""
    brought = rows[EXPORT_ID] if EXPORT_ID in rows.column_names else pa.nulls(len(rows))
    columns = (column.to_pylist() for column in (brought, rows["fingerprint"], rows["kinds"]))
    return [
        export_id_of(fingerprint, kinds, dataset, key) if export_id is None else export_id
        for export_id, fingerprint, kinds in zip(*columns, strict=True)
    ]


def public_players(game: Game, key: str) -> list[str | None]:
    return [
        player if player is None or kind == AGENT else alias_of(player, key)
        for player, kind in zip(game.players, game.kinds or (), strict=True)
    ]


def _shard_rows(
    lake: Lake, datasets: Sequence[str], fingerprints: Sequence[int] | None
) -> Iterator[pa.Table]:
    """Of each shard of the datasets' games, the rows with these fingerprints, or all."""
    wanted = None if fingerprints is None else pa.array(fingerprints, pa.uint64())
    for shard in lake.manifest().shards:
        if shard.kind == GAMES and shard.name in datasets:
            rows = lake.read(shard)
            yield rows if wanted is None else rows.filter(pc.is_in(rows["fingerprint"], wanted))
