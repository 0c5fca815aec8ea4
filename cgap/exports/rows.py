"""Write a table, a view or whole games to a file, as they may leave the store."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import duckdb
import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from cgap.analysis.dictionary import describe_in
from cgap.analysis.opening import open_for_analysis
from cgap.analysis.selection.options import Selection
from cgap.analysis.selection.participants import GAME_NUMBER
from cgap.analysis.selection.relations import existing_datasets, find_game
from cgap.base.errors import CgapError
from cgap.base.output import replacing, warn, write_rows
from cgap.base.paths import StrPath, store_path
from cgap.exports.game_numbers import by_game, number_games
from cgap.exports.tables import BATCH_ROWS, added_rows, own_rows
from cgap.hanabi.game import Game
from cgap.ingest.formats.hanab_live_decks import unlisted_cards
from cgap.ingest.formats.hanab_live_export import as_hanab_live, for_the_site
from cgap.ingest.formats.hanab_live_replays import why_site_stops
from cgap.store.games import GameNumbers, exported_games, in_leaving_order
from cgap.store.lake import Lake
from cgap.store.privacy import ExportOptions, Privacy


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
            games = map(as_hanab_live, _games(connection, lake, chosen, privacy))
            return _write_games(games, draft, suffix == ".json")
        entry = describe_in(connection, name)[0]
        if entry["type"] == "macro":
            raise CgapError(f"{name} is a macro; call it with `cgap sql --out`")
        if entry["type"] == "added":
            rows = added_rows(connection, lake, entry["name"], datasets, privacy)
            return _write_tables([rows], draft)
        return _write_tables(own_rows(connection, entry["name"], datasets, privacy), draft)


def export_game(
    game: int | str,
    out: StrPath,
    datasets: Sequence[str],
    asked: ExportOptions,
    store: StrPath | None,
) -> int:
    """Write the game with this id of any kind. A .json is what hanab.live's import takes."""
    path, lake = Path(out), Lake(store_path(store))
    if path.suffix.lower() not in (".json", ".jsonl"):
        raise CgapError("with --game, --out must end in .json or .jsonl")
    with open_for_analysis(store) as connection, replacing(path) as draft:
        existing_datasets(connection, datasets)
        row = find_game(connection, str(game), datasets)
        privacy = Privacy(connection, lake.manifest().key, asked)
        is_ours = path.suffix.lower() == ".jsonl"
        games = _games(connection, lake, [row["dataset"]], privacy, [row["fingerprint"]], is_ours)
        shape = as_hanab_live if is_ours else _for_import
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


def _games(
    connection: duckdb.DuckDBPyConnection,
    lake: Lake,
    datasets: Sequence[str],
    privacy: Privacy,
    fingerprints: Sequence[int] | None = None,
    is_numbered: bool = True,
) -> Iterator[Game]:
    numbers: GameNumbers = {}
    if is_numbered and (people := sorted(privacy.datasets_with_people.intersection(datasets))):
        is_named = privacy.asked.names(GAME_NUMBER)
        numbers = by_game(number_games(connection, Selection(datasets=people), is_named))
    for dataset in datasets:
        for rows in in_leaving_order(lake, dataset, privacy, fingerprints):
            yield from exported_games(rows, dataset, privacy, numbers)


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
        batches = (batch for table in counted() for batch in table.to_batches(BATCH_ROWS))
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
