"""Read whole games back from the lake: as they are, or as they may leave the store."""

from collections.abc import Callable, Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import asdict

from cgap.derive.aliases import alias_of, game_alias_of
from cgap.derive.batch import SCHEMA, game_columns, to_games
from cgap.derive.export_ids import EXPORT_ID, Exported, export_id_of, is_among_agents
from cgap.derive.intake import GAMES_PER_SHARD
from cgap.hanabi.game import AGENT, Game
from cgap.store.lake import GAMES, Lake, Shard
from cgap.store.privacy import Privacy

# By fingerprint: each seat's game_number, and whether the game's log said when it was played.
GameNumbers = dict[int, tuple[list[int], bool]]


def stored_rows(lake: Lake, dataset: str, fingerprints: Sequence[int]) -> pa.Table:
    """The shards' rows for these games, in the order in which they were loaded."""
    found = (_among(lake.read(shard), fingerprints) for shard in _game_shards(lake, [dataset]))
    tables = list(map(game_columns, found)) or [SCHEMA.empty_table()]
    return pa.concat_tables(tables, promote_options="default")


def stored_games(lake: Lake, dataset: str, fingerprints: Sequence[int]) -> dict[int, Game]:
    rows = stored_rows(lake, dataset, fingerprints)
    return dict(zip(rows["fingerprint"].to_pylist(), to_games(rows), strict=True))


def public_games(
    lake: Lake, datasets: Sequence[str], fingerprints: Sequence[int] | None = None
) -> Iterator[tuple[int, Game]]:
    """Games under their aliases, each with its stored fingerprint."""
    manifest = lake.manifest()

    def source_id(text: str, is_open: bool) -> str:
        return text if is_open else game_alias_of(text, manifest.key)

    for shard in _game_shards(lake, datasets):
        for fingerprint, game in _with_source_ids(
            _among(lake.read(shard), fingerprints), source_id
        ):
            game.players = public_players(game, manifest.key)
            game.file, game.move_seconds = "", None
            yield fingerprint, game


def in_leaving_order(
    lake: Lake, dataset: str, privacy: Privacy, fingerprints: Sequence[int] | None = None
) -> Iterator[pa.Table]:
    """A dataset's stored rows, a shard's worth at a time. With people, by public_id."""
    shards = (_among(lake.read(shard), fingerprints) for shard in _game_shards(lake, [dataset]))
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
    games = _with_source_ids(rows, privacy.source_id)
    ids = export_ids(rows, dataset, privacy.key)
    for (fingerprint, game), export_id in zip(games, ids, strict=True):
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
    """Of a shard's games."""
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


def _among(rows: pa.Table, fingerprints: Sequence[int] | None) -> pa.Table:
    if fingerprints is None:
        return rows
    return rows.filter(pc.is_in(rows["fingerprint"], pa.array(fingerprints, pa.uint64())))


def _game_shards(lake: Lake, datasets: Sequence[str]) -> list[Shard]:
    return [s for s in lake.manifest().shards if s.kind == GAMES and s.name in datasets]


def _with_source_ids(
    rows: pa.Table, source_id: Callable[[str, bool], str]
) -> Iterator[tuple[int, Game]]:
    for fingerprint, game in zip(rows["fingerprint"].to_pylist(), to_games(rows), strict=True):
        game.source_id = source_id(game.source_id, is_among_agents(game.kinds))
        yield fingerprint, game
