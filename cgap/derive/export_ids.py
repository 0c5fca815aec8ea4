"""The numbers under which a game leaves its store: a file's `seal`, and a table's `public_id`.

A fingerprint is a plain hash of names, among other things, so it would confirm a guess at them. An
export id is a keyed hash of the fingerprint, which only the store can work out. A game that came
from an export keeps the id that it came with, so one id follows it through any chain of stores.
"""

import hmac
from collections.abc import Iterable, Sequence
from functools import lru_cache

import pyarrow as pa

from cgap.derive.aliases import is_package_key
from cgap.hanabi.game import AGENT, Game, fingerprint_of

# The column that a shard has if any of its games came with an export id.
EXPORT_ID = "export_id"
# The columns that it has if any came with game numbers. Each is a field of Exported.
ORDER = pa.schema({"game_numbers": pa.list_(pa.int32()), "was_dated": pa.bool_()})


class Exported(Game, kw_only=True):
    """A game from one of cgap's exports. The user's labels overrule its own."""

    export_id: int | None = None
    # For each seat, the game's place among that person's games, or 0. Exports omit times.
    game_numbers: list[int] | None = None
    # Whether its log had a time or a numeric id.
    was_dated: bool | None = None
    # Set if the dataset that it is being loaded into has it already.
    stored_fingerprint: int | None = None

    def fingerprint(self, dataset: str) -> int:
        if self.stored_fingerprint is not None:
            return self.stored_fingerprint
        if self.export_id is None:
            return super().fingerprint(dataset)
        return _toggle_dataset(self.export_id, dataset)


def with_order(table: pa.Table, games: Sequence[Game]) -> pa.Table:
    if not any(getattr(game, "game_numbers", None) for game in games):
        return table
    for field in ORDER:
        values = [getattr(game, field.name, None) for game in games]
        table = table.append_column(field, pa.array(values, field.type))
    return table


def keyed_id(fingerprint: int, key: str) -> int:
    # `hmac.digest` releases the GIL on every call, which stalls an ingest's threads.
    keyed = _hmac_with(key).copy()
    keyed.update(fingerprint.to_bytes(8))
    return int.from_bytes(keyed.digest()[:8])


@lru_cache(maxsize=4)
def _hmac_with(key: str) -> hmac.HMAC:
    return hmac.new(f"ids {key}".encode(), digestmod="sha256")


def public_hash(fingerprint: int, hides_nobody: bool, key: str) -> int:
    """A `public_id` is the last 15 digits of this. In a package, the fingerprint is that id."""
    is_packaged = is_package_key(key) and fingerprint < 10**15
    return fingerprint if hides_nobody or is_packaged else keyed_id(fingerprint, key)


def export_id_of(fingerprint: int, kinds: Iterable[str] | None, dataset: str, key: str) -> int:
    """A game among agents needs no key, so any store that has simulated it recognises it."""
    if is_among_agents(kinds):
        return _toggle_dataset(fingerprint, dataset)
    return keyed_id(fingerprint, key)


def is_among_agents(kinds: Iterable[str] | None) -> bool:
    return set(kinds or ()) == {AGENT}


def _toggle_dataset(number: int, dataset: str) -> int:
    """A game has one export id, but another fingerprint in each dataset. This is no secret."""
    return number ^ fingerprint_of(dataset, EXPORT_ID)
