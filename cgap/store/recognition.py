"""Recognise a dataset's own games in an export of them, where people have aliases."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from pathlib import Path

from msgspec.structs import asdict, replace

from cgap.derive.aliases import game_alias_of
from cgap.derive.batch import games_with_fingerprints
from cgap.derive.export_ids import Exported
from cgap.derive.items import Item
from cgap.hanabi.game import Game, fingerprint_of
from cgap.store.games import export_ids, public_players
from cgap.store.lake import Lake, Shard

_LOCK = threading.Lock()


@dataclass(frozen=True)
class Recogniser:
    """Marks the stored games among a job's items. It reads the lake only if it meets an export."""

    store: Path
    # The dataset's shards of games.
    shards: tuple[Shard, ...]
    key: str
    # Each form in which an export may hold a stored game.
    exported_forms: Callable[[Game], list[Game]]
    # Whether some file looks like an export that has lost its ids.
    may_lack_ids: bool

    def __call__(self, items: Callable[[], Iterable[Item]]) -> Iterable[Item]:
        return map(self._marked, items()) if self.shards else items()

    def _marked(self, item: Item) -> Item:
        export_id = item.export_id if isinstance(item, Exported) else None
        if not isinstance(item, Game) or (export_id is None and not self.may_lack_ids):
            return item
        with _LOCK:
            fingerprint = _stored_games(self).fingerprint_of(item, export_id)
        if fingerprint is None:
            return item
        return replace(Exported(**asdict(item)), stored_fingerprint=fingerprint)


class _StoredGames:
    def __init__(self, recogniser: Recogniser) -> None:
        self._recogniser, self._lake = recogniser, Lake(recogniser.store)
        self._by_id: dict[int, int] = {}
        # Reading a game back is slow, so only shards that have its source id are searched.
        self._shards_with: dict[str, list[Shard]] = defaultdict(list)
        self._read: set[Shard] = set()
        self._by_content: dict[int, int] = {}
        for shard in recogniser.shards:
            rows = self._lake.read(shard)
            ids = export_ids(rows, shard.name, recogniser.key)
            self._by_id.update(zip(ids, rows["fingerprint"].to_pylist(), strict=True))
            for source_id in rows["source_id"].unique().to_pylist():
                self._shards_with[game_alias_of(source_id, recogniser.key)].append(shard)

    def fingerprint_of(self, game: Game, export_id: int | None) -> int | None:
        if export_id in self._by_id:
            return self._by_id[export_id]
        # An unknown id may be of the second release, which made ids in another way.
        source = game_alias_of(game.source_id, self._recogniser.key)
        # A file that has lost its export ids may have lost its source ids too. Aliases still tell.
        is_told_by_aliases = export_id is None and _has_alias(game)
        shards = (
            self._recogniser.shards if is_told_by_aliases else self._shards_with.get(source, ())
        )
        for shard in set(shards) - self._read:
            self._by_content.update(self._contents(shard))
            self._read.add(shard)
        return self._by_content.get(_content(game, None if is_told_by_aliases else source))

    def _contents(self, shard: Shard) -> Iterator[tuple[int, int]]:
        """A hash of each form in which an export may hold a game, with the game's fingerprint."""
        key = self._recogniser.key
        for fingerprint, stored in games_with_fingerprints(self._lake.read(shard)):
            forms = self._recogniser.exported_forms(
                replace(stored, players=public_players(stored, key))
            )
            # One that came from an export is known under that export's names too.
            forms += (
                self._recogniser.exported_forms(stored) if stored.source == "cgap export" else []
            )
            for form, source in product(forms, (game_alias_of(stored.source_id, key), None)):
                yield _content(form, source), fingerprint


# A worker gets a new copy of the Recogniser with each job.
_stored_games = lru_cache(maxsize=1)(_StoredGames)


def _has_alias(game: Game) -> bool:
    # An export for hanab.live has them shortened.
    return any((player or "").startswith("person-") for player in game.players)


def _content(game: Game, source: str | None) -> int:
    return fingerprint_of("", (source, game.players, game.deck, game.moves))
