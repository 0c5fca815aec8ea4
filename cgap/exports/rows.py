"""Write a table, a view or whole games to a file, as they may leave the store."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import duckdb
import msgspec
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from cgap.analysis.dictionary import describe_in
from cgap.analysis.opening import open_for_analysis
from cgap.analysis.selection.relations import existing_datasets, find_game
from cgap.base.errors import CgapError
from cgap.base.output import replacing, warn, write_rows
from cgap.base.paths import StrPath, store_path
from cgap.base.sql import columns_of, identifier
from cgap.hanabi.game import Game
from cgap.ingest.formats.hanab_live_decks import unlisted_cards
from cgap.ingest.formats.hanab_live_export import as_hanab_live, for_the_site
from cgap.ingest.formats.hanab_live_replays import why_site_stops
from cgap.store.games import exported_games
from cgap.store.lake import ADDED, Lake
from cgap.store.privacy import ExportOptions, Privacy

_BATCH_ROWS = 100_000


def export_rows(
    name: str, out: StrPath, datasets: Sequence[str], asked: ExportOptions, store: StrPath | None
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
        privacy = Privacy(connection, lake.manifest().key, asked)
        if is_games:
            games = map(as_hanab_live, exported_games(lake, chosen, privacy))
            return _write_games(games, draft, suffix == ".json")
        entry = describe_in(connection, name)[0]
        if entry["type"] == "macro":
            raise CgapError(f"{name} is a macro; call it with `cgap sql --out`")
        if entry["type"] == "added":
            table = _read_added(lake, entry["name"], datasets)
            _check_asked(asked, name, table.column_names)
            return _write_tables([_added(table, privacy)], draft)
        relation = identifier(entry["name"])
        _check_asked(asked, name, columns_of(connection, relation))
        rows = _select(connection, relation, datasets)
        batches = chain([rows.schema.empty_table()], map(pa.table, rows))
        return _write_tables((privacy.rows(entry["name"], batch) for batch in batches), draft)


def export_game(
    game: int | str,
    out: StrPath,
    datasets: Sequence[str],
    asked: ExportOptions,
    store: StrPath | None,
) -> int:
    """Write the game with this game_id or source_id. A .json is what hanab.live's import takes."""
    path, lake = Path(out), Lake(store_path(store))
    if path.suffix.lower() not in (".json", ".jsonl"):
        raise CgapError("with --game, --out must end in .json or .jsonl")
    with open_for_analysis(store) as connection, replacing(path) as draft:
        existing_datasets(connection, datasets)
        row = find_game(connection, str(game), datasets)
        privacy = Privacy(connection, lake.manifest().key, asked)
        games = exported_games(lake, [row["dataset"]], privacy, [row["fingerprint"]])
        shape = _for_import if path.suffix.lower() == ".json" else as_hanab_live
        return _write_games(map(shape, games), draft, is_list=False)


def _for_import(game: Game) -> dict[str, object]:
    if reason := why_site_stops(game):
        raise CgapError(f"{reason}. An --out that ends in .jsonl takes the game for other uses.")
    if unlisted_cards(game):
        warn(
            "hanab.live needs a whole deck, so the cards that the log never shows were added in "
            "a made-up order. Each has a note that says so."
        )
    written = for_the_site(game)
    # Unless the user asked for source ids, a person's game has an alias here.
    is_number = re.fullmatch("[1-9][0-9]{0,8}", game.source_id)
    return {"gameId": int(game.source_id)} | written if is_number else written


def _check_asked(asked: ExportOptions, name: str, columns: Sequence[str]) -> None:
    known = {column.lower() for column in columns}
    for wanted in (*asked.columns, *(link.rpartition("=")[2] for link in asked.on)):
        if wanted.strip().lower() not in known:
            raise CgapError(f"{name} has no column {wanted!r}. It has: {', '.join(columns)}")


def _select(
    connection: duckdb.DuckDBPyConnection, relation: str, datasets: Sequence[str]
) -> pa.RecordBatchReader:
    if not datasets:
        return connection.execute(f"from {relation}").to_arrow_reader(_BATCH_ROWS)
    if "dataset" not in map(str.lower, columns_of(connection, relation)):
        raise CgapError(f"{relation} has no column dataset")
    chosen = connection.execute(f"from {relation} where dataset in $1", [list(datasets)])
    return chosen.to_arrow_reader(_BATCH_ROWS)


def _read_added(lake: Lake, name: str, datasets: Sequence[str]) -> pa.Table:
    """From its shard, since DuckDB's time to read Parquet grows with the square of the columns."""
    (shard,) = (s for s in lake.manifest().shards if (s.kind, s.name) == (ADDED, name))
    rows = lake.read(shard)
    # A dictionary would take along the values of rows that stay, and so would pandas' metadata.
    plain = (
        f.with_type(f.type.value_type) if pa.types.is_dictionary(f.type) else f for f in rows.schema
    )
    rows = rows.cast(pa.schema(plain))
    if not datasets:
        return rows
    column = next((column for column in rows.column_names if column.lower() == "dataset"), None)
    if column is None:
        raise CgapError(f"{name} has no column dataset")
    return rows.filter(pc.is_in(rows[column].cast(pa.string()), pa.array(datasets)))


def _added(rows: pa.Table, privacy: Privacy) -> pa.Table:
    public = privacy.added(rows)
    kept = set(public.column_names)
    if left_out := [name for name in rows.column_names if name not in kept]:
        warn(
            f"left out {', '.join(left_out)}, which might tell who an alias is. "
            "--columns names those to keep."
        )
    return public


def _write_tables(tables: Iterable[pa.Table], path: Path) -> int:
    """There is at least one table, though it may have no rows."""
    rest, n_rows = iter(tables), 0
    first = next(rest)

    def counted() -> Iterator[pa.Table]:
        nonlocal n_rows
        for table in filter(len, chain([first], rest)):
            n_rows += len(table)
            yield table

    if path.suffix.lower() == ".parquet":
        with pq.ParquetWriter(path, first.schema, compression="zstd") as writer:
            for table in counted():
                writer.write_table(table)
    else:
        batches = (batch for table in counted() for batch in table.to_batches(_BATCH_ROWS))
        rows = (row for batch in batches for row in zip(*batch.to_pydict().values(), strict=True))
        with path.open("w", encoding="utf-8", newline="") as stream:
            write_rows(first.column_names, rows, "csv", stream)
    return n_rows


def _write_games(games: Iterable[object], path: Path, is_list: bool) -> int:
    n_games = 0
    with path.open("wb") as stream:
        stream.write(b"[" * is_list)
        for game in games:
            separator = b"," * is_list + b"\n" if n_games else b""
            stream.write(separator + msgspec.json.encode(game))
            n_games += 1
        stream.write(b"]" * is_list + b"\n")
    if not n_games:
        raise CgapError("there is no game to export; published records come without theirs")
    return n_games
