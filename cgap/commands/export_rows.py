"""Write a table, a view or whole games to a file, with people under their aliases."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import duckdb
import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from cgap.analysis.opening import open_for_analysis
from cgap.analysis.selection.relations import columns_of, existing_datasets
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.output import replacing, write_rows
from cgap.base.paths import StrPath, store_path
from cgap.base.sql import identifier, rows_of
from cgap.commands.housekeeping import describe_in
from cgap.hanabi.game import AGENT, Game
from cgap.ingest.formats.hanab_live_export import as_hanab_live
from cgap.store.games import public_games
from cgap.store.lake import Lake
from cgap.store.privacy import public_names


def export_rows(
    name: str, out: StrPath, *, datasets: Sequence[str] = (), store: StrPath | None = None
) -> int:
    """Write `name` to `out`, and return the number of rows or games.

    `out` ends in .parquet or .csv. For `games` it may end in .json or .jsonl, which gives
    hanab.live's format.
    """
    path, lake = Path(out), Lake(store_path(store))
    suffix = path.suffix.lower()
    is_games = suffix in (".json", ".jsonl") and name.lower() == "games"
    if not is_games and suffix not in (".parquet", ".csv"):
        raise CgapError("--out must end in .parquet or .csv, or for `games` in .json or .jsonl")
    with open_for_analysis(store) as connection, replacing(path) as draft:
        chosen = existing_datasets(connection, datasets)
        if is_games:
            return _write_games(_marked_games(connection, lake, chosen), draft, suffix == ".json")
        query = _public_rows(connection, name, bool(datasets), lake.manifest().key)
        parameters = [list(datasets)] if datasets else []
        (n_rows,) = connection.execute(f"select count(*) from ({query})", parameters).fetchall()[0]
        _write_batches(connection.execute(query, parameters).to_arrow_reader(100_000), draft)
    return int(n_rows)


def _public_rows(
    connection: duckdb.DuckDBPyConnection, name: str, is_filtered: bool, key: str
) -> str:
    entry = describe_in(connection, name)[0]
    if entry["type"] == "macro":
        raise CgapError(f"{name} is a macro; call it with `cgap sql --out`")
    relation = identifier(entry["name"])
    selected = {c.lower(): f"source.{identifier(c)}" for c in columns_of(connection, relation)}
    if is_filtered and "dataset" not in selected:
        raise CgapError(f"{name} has no column dataset")
    joins = ""
    if entry["type"] != "added":
        selected.pop("file", None)  # A path may hold an account's name.
        if {"source_id", "game_id"} <= selected.keys():
            joins += (
                f" left join ({query_text('export_marks').rstrip().rstrip(';')}) using (game_id)"
            )
            selected["source_id"] = "if(is_id_private, game_id::varchar, source_id) as source_id"
    if "player" in selected:
        listing = f"select distinct player::varchar from {relation} where player is not null"
        players = [player for (player,) in connection.execute(listing).fetchall()]
        columns = (
            pa.array(n, pa.string()) for n in (players, public_names(connection, players, key))
        )
        connection.register("aliases", pa.table(list(columns), ["person", "public_name"]))
        joins += " left join aliases on source.player::varchar = aliases.person"
        is_agent = f"source.actor_kind = '{AGENT}'" if "actor_kind" in selected else "false"
        selected["player"] = f"if({is_agent}, source.player::varchar, public_name) as player"
    where = "where source.dataset in $1" if is_filtered else ""
    return f"select {', '.join(selected.values())} from {relation} as source {joins} {where}"


def _write_batches(batches: pa.RecordBatchReader, path: Path) -> None:
    if path.suffix.lower() == ".parquet":
        with pq.ParquetWriter(path, batches.schema, compression="zstd") as writer:
            for batch in batches:
                writer.write_batch(batch)
    else:
        rows = (row for batch in batches for row in zip(*batch.to_pydict().values(), strict=True))
        with path.open("w", encoding="utf-8", newline="") as stream:
            write_rows(batches.schema.names, rows, "csv", stream)


def _marked_games(
    connection: duckdb.DuckDBPyConnection, lake: Lake, datasets: Sequence[str]
) -> Iterator[Game]:
    marks = {row["fingerprint"]: row for row in rows_of(connection, query_text("export_marks"))}
    for fingerprint, game in public_games(lake, datasets):
        if mark := marks.get(fingerprint):
            # Under an alias, the screen could not tell a bot again.
            game.excluded_seats = mark["screened"]
            game.source_id = str(mark["game_id"]) if mark["is_id_private"] else game.source_id
        yield game


def _write_games(games: Iterable[Game], path: Path, is_list: bool) -> int:
    n_games = 0
    with path.open("wb") as stream:
        stream.write(b"[" * is_list)
        for game in games:
            separator = b"," * is_list + b"\n" if n_games else b""
            stream.write(separator + msgspec.json.encode(as_hanab_live(game)))
            n_games += 1
        stream.write(b"]" * is_list + b"\n")
    if not n_games:
        raise CgapError("there is no game to export; published records come without theirs")
    return n_games
