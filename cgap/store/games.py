"""Read whole games back from the lake: as they are, or as they may leave the store."""

from collections.abc import Callable, Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import asdict

from cgap.derive.aliases import alias_of, game_alias_of
from cgap.derive.batch import SCHEMA, to_games, to_table
from cgap.derive.items import RECORDS
from cgap.derive.seals import Exported, is_among_agents
from cgap.hanabi.game import AGENT, Game
from cgap.store.lake import ADDED, GAMES, Lake, Shard
from cgap.store.privacy import Privacy


def stored_rows(lake: Lake, dataset: str, fingerprints: Sequence[int]) -> pa.Table:
    """The shards' rows for these games, in the order in which they were loaded."""
    found = (_among(lake.read(shard), fingerprints) for shard in _game_shards(lake, [dataset]))
    return pa.concat_tables(list(found) or [SCHEMA.empty_table()])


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
        yield from _disguised(_among(lake.read(shard), fingerprints), manifest.key, source_id)


def exported_games(
    lake: Lake, datasets: Sequence[str], privacy: Privacy, fingerprints: Sequence[int] | None = None
) -> Iterator[Exported]:
    """Games for another store to load, with their seals and the bot screen's verdicts."""
    for shard in _game_shards(lake, datasets):
        yield from _exported(_among(lake.read(shard), fingerprints), shard.name, privacy)


def public_shard(lake: Lake, shard: Shard, privacy: Privacy) -> pa.Table:
    """The rows of a shard of any kind, for a package. Its games' fingerprints are their seals."""
    rows = lake.read(shard)
    if shard.kind == ADDED:
        return privacy.added(rows)
    if shard.kind == GAMES:
        games = list(_exported(rows, shard.name, privacy))
        return to_table(games, [game.seal or 0 for game in games])
    if shard.kind == RECORDS:
        seals = [privacy.seal(number, shard.name) for number in rows["fingerprint"].to_pylist()]
        place = rows.column_names.index("fingerprint")
        rows = rows.set_column(place, "fingerprint", pa.array(seals, pa.uint64()))
    return privacy.rows(shard.kind, rows)


def _among(rows: pa.Table, fingerprints: Sequence[int] | None) -> pa.Table:
    if fingerprints is None:
        return rows
    return rows.filter(pc.is_in(rows["fingerprint"], pa.array(fingerprints, pa.uint64())))


def _game_shards(lake: Lake, datasets: Sequence[str]) -> list[Shard]:
    return [s for s in lake.manifest().shards if s.kind == GAMES and s.name in datasets]


def _exported(rows: pa.Table, dataset: str, privacy: Privacy) -> Iterator[Exported]:
    for fingerprint, game in _disguised(rows, privacy.key, privacy.source_id):
        game.excluded_seats |= privacy.screened.get(fingerprint, 0)
        seal = privacy.seal(fingerprint, dataset, is_among_agents(game.kinds))
        yield Exported(**asdict(game), seal=seal)


def _disguised(
    rows: pa.Table, key: str, source_id: Callable[[str, bool], str]
) -> Iterator[tuple[int, Game]]:
    for fingerprint, game in zip(rows["fingerprint"].to_pylist(), to_games(rows), strict=True):
        game.players = [
            player if player is None or kind == AGENT else alias_of(player, key)
            for player, kind in zip(game.players, game.kinds or (), strict=True)
        ]
        game.source_id, game.file = source_id(game.source_id, is_among_agents(game.kinds)), ""
        yield fingerprint, game
