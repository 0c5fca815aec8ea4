"""Read whole games back from the lake."""

from collections.abc import Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from cgap.derive.aliases import alias_of
from cgap.derive.batch import to_games
from cgap.hanabi.game import AGENT, Game
from cgap.store.lake import GAMES, Lake


def public_games(
    lake: Lake, datasets: Sequence[str], fingerprints: Sequence[int] | None = None
) -> Iterator[tuple[int, Game]]:
    """Each game with its fingerprint, and with people under their aliases."""
    manifest = lake.manifest()
    for shard in manifest.shards:
        if shard.kind != GAMES or shard.name not in datasets:
            continue
        rows = lake.read(shard)
        if fingerprints is not None:
            rows = rows.filter(pc.is_in(rows["fingerprint"], pa.array(fingerprints, pa.uint64())))
        for fingerprint, game in zip(rows["fingerprint"].to_pylist(), to_games(rows), strict=True):
            game.players = [
                player if player is None or kind == AGENT else alias_of(player, manifest.key)
                for player, kind in zip(game.players, game.kinds or (), strict=True)
            ]
            yield fingerprint, game
