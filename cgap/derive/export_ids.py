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
# And those that it has if any came with its order. Each is the field of that name in Exported.
ORDER = pa.schema({"game_numbers": pa.list_(pa.int32()), "was_dated": pa.bool_()})


class Exported(Game, kw_only=True):
    """A game from one of cgap's exports. The user's labels overrule its own."""

    # Its export id.
    seal: int | None = None
    # By seat, its place among that person's games, or 0. They stand for its time and order.
    game_numbers: list[int] | None = None
    # Whether its log had a time or a numeric id.
    was_dated: bool | None = None
    # If the dataset that it is coming into has it already.
    stored_fingerprint: int | None = None

    def fingerprint(self, dataset: str) -> int:
        if self.stored_fingerprint is not None:
            return self.stored_fingerprint
        if self.seal is None:
            return super().fingerprint(dataset)
        return _toggle_dataset(self.seal, dataset)


def with_order(table: pa.Table, games: Sequence[Game]) -> pa.Table:
    for field in ORDER if any(getattr(game, "game_numbers", None) for game in games) else ():
        values = [getattr(game, field.name, None) for game in games]
        table = table.append_column(field, pa.array(values, field.type))
    return table


def keyed_id(fingerprint: int, key: str) -> int:
    # `hmac.digest` gives up Python's lock on every call, which stalls an ingest's threads.
    keyed = _hmac_with(key).copy()
    keyed.update(fingerprint.to_bytes(8))
    return int.from_bytes(keyed.digest()[:8])


@lru_cache(maxsize=4)
def _hmac_with(key: str) -> hmac.HMAC:
    return hmac.new(f"ids {key}".encode(), digestmod="sha256")


def public_hash(fingerprint: int, hides_nobody: bool, key: str) -> int:
    """What a `public_id` is the last digits of. In a package, a fingerprint is one already."""
    is_packaged = is_package_key(key) and fingerprint < 10**15
    return fingerprint if hides_nobody or is_packaged else keyed_id(fingerprint, key)


def export_id_of(fingerprint: int, kinds: Iterable[str] | None, dataset: str, key: str) -> int:
    """A game among agents hides nobody and needs no key, so any store knows it once simulated."""
    if is_among_agents(kinds):
        return _toggle_dataset(fingerprint, dataset)
    return keyed_id(fingerprint, key)


def is_among_agents(kinds: Iterable[str] | None) -> bool:
    return set(kinds or ()) == {AGENT}


def _toggle_dataset(number: int, dataset: str) -> int:
    """A game has one export id, but another fingerprint in each dataset. This is no secret."""
    return number ^ fingerprint_of(dataset, EXPORT_ID)
