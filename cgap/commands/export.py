"""Write a table, a view or whole games to a file, with people under their aliases."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import duckdb
import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from cgap.commands.housekeeping import describe_in
from cgap.errors import CgapError
from cgap.game import AGENT, OPTION_BITS, STANDARD_VARIANT, Game, usual_hand_size
from cgap.output import replacing, write_rows
from cgap.paths import StrPath, store_path
from cgap.selection import columns_of, existing_datasets
from cgap.store.catalog import identifier, query_text
from cgap.store.database import open_for_analysis
from cgap.store.derive import alias_of
from cgap.store.games import public_games
from cgap.store.lake import Lake
from cgap.table import Card, moves_by_order
from cgap.variants import variant_named

_TERMINATED = {"type": 4, "target": 0, "value": 4}


def export(
    name: str, out: StrPath, *, datasets: Sequence[str] = (), store: StrPath | None = None
) -> int:
    """Write `name` to `out`, and return the number of rows or games.

    `out` ends in .parquet or .csv. For `games` it may end in .json or .jsonl, which gives
    hanab.live's format.
    """
    path, lake = Path(out), Lake(store_path(store))
    suffix = path.suffix.lower()
    with open_for_analysis(store) as connection:
        chosen = existing_datasets(connection, datasets)
        if suffix in (".json", ".jsonl") and name.lower() == "games":
            return _write_games(lake, chosen, path)
        if suffix not in (".parquet", ".csv"):
            raise CgapError("--out must end in .parquet or .csv, or for `games` in .json or .jsonl")
        batches = _public_rows(connection, name, datasets, lake.manifest().key)
        n_rows = 0

        def counted() -> Iterator[pa.RecordBatch]:
            nonlocal n_rows
            for batch in batches:
                n_rows += len(batch)
                yield batch

        with replacing(path) as draft:
            if suffix == ".parquet":
                with pq.ParquetWriter(draft, batches.schema, compression="zstd") as writer:
                    for batch in counted():
                        writer.write_batch(batch)
            else:
                rows = (row for b in counted() for row in zip(*b.to_pydict().values(), strict=True))
                with draft.open("w", encoding="utf-8", newline="") as stream:
                    write_rows(batches.schema.names, rows, "csv", stream)
    return n_rows


def _public_rows(
    connection: duckdb.DuckDBPyConnection, name: str, datasets: Sequence[str], key: str
) -> pa.RecordBatchReader:
    entry = describe_in(connection, name)[0]
    if entry["type"] == "macro":
        raise CgapError(f"{name} is a macro; call it with `cgap sql --out`")
    relation = identifier(entry["name"])
    columns = {column.lower(): identifier(column) for column in columns_of(connection, relation)}
    if datasets and "dataset" not in columns:
        raise CgapError(f"{name} has no column dataset")
    selected = {column: f"source.{quoted}" for column, quoted in columns.items()}
    # A path may hold an account's name. Only a reject needs it, to be found again.
    if entry["type"] != "added" and name.lower() != "rejects":
        selected.pop("file", None)
    join = ""
    if "player" in columns:
        everyone = query_text("people")
        people = [row[0] for row in connection.execute(everyone).fetchall()]
        aliases = [alias_of(person, key) for person in people]
        connection.register(
            "aliases",
            pa.table(
                [pa.array(people, pa.string()), pa.array(aliases, pa.string())], ["person", "alias"]
            ),
        )
        is_person = f"and source.actor_kind != '{AGENT}'" if "actor_kind" in columns else ""
        join = f"left join aliases on source.player::varchar = aliases.person {is_person}"
        selected["player"] = "coalesce(aliases.alias, source.player::varchar) as player"
    where = "where source.dataset in $1" if datasets else ""
    query = f"select {', '.join(selected.values())} from {relation} as source {join} {where}"
    return connection.execute(query, [list(datasets)] if datasets else []).to_arrow_reader(100_000)


def _write_games(lake: Lake, datasets: Sequence[str], path: Path) -> int:
    is_list, n_games = path.suffix.lower() == ".json", 0
    with replacing(path) as draft, draft.open("wb") as stream:
        stream.write(b"[" * is_list)
        for _, game in public_games(lake, datasets):
            separator = b"," * is_list + b"\n" if n_games else b""
            stream.write(separator + msgspec.json.encode(as_hanab_live(game)))
            n_games += 1
        if not n_games:
            raise CgapError("there is no game to export; published records come without theirs")
        stream.write(b"]" * is_list + b"\n")
    return n_games


def as_hanab_live(game: Game) -> dict[str, Any]:
    options: dict[str, Any] = {name: True for name, bit in OPTION_BITS.items() if game.rules & bit}
    if game.variant != STANDARD_VARIANT:
        options["variant"] = game.variant
    if game.start_seat:
        options["startingPlayer"] = game.start_seat
    if extra := game.hand_size and game.hand_size - usual_hand_size(len(game.players)):
        name = {1: "oneExtraCard", -1: "oneLessCard"}.get(extra)
        options |= {name: True} if name else {"handSize": game.hand_size}
    # Cards that a log never shows are put at the bottom, where they change nothing.
    deck = [Card.of(identity) for identity in game.deck]
    deck += (Counter(variant_named(game.variant).cards) - Counter(deck)).elements()  # type: ignore[arg-type]
    actions = [
        {"type": kind, "target": target, "value": value}
        for kind, target, value in moves_by_order(game)
    ]
    is_number = game.source_id.isdecimal() and str(int(game.source_id)) == game.source_id
    return {
        "id": int(game.source_id) if is_number and len(game.source_id) < 16 else game.source_id,
        "players": [player or f"Seat {seat}" for seat, player in enumerate(game.players)],
        "options": options,
        "deck": [{"suitIndex": suit, "rank": rank} for suit, rank in deck],
        "actions": actions + [_TERMINATED] * game.is_terminated,
    }
