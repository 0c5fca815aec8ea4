"""Replace the paper's published records by its games, replayed here and compared play by play."""

from collections import defaultdict

import pyarrow as pa

from cgap.analysis.opening import writing
from cgap.base.errors import CgapError, Unreadable
from cgap.base.sql import Row
from cgap.derive import rows as derive
from cgap.derive.batch import Batch, to_table
from cgap.derive.intake import check_limits
from cgap.derive.items import RECORDS, Job
from cgap.hanabi.game import HUMAN, Game, published_identity
from cgap.ingest.remote.hanab_live_site import Site
from cgap.runs.building import build_datasets
from cgap.runs.site_games import fetch_game, progress
from cgap.store.lake import GAMES, Lake
from cgap.store.loading import Summary, load
from cgap.store.writer import Writer

DATASET = "hanab-live"
# The joint posteriors are published to 12 digits.
_TOLERANCE = 1e-9


def replace_records(lake: Lake, site: Site) -> Summary:
    shards = lake.manifest().shards if lake.exists() else []
    if not any(shard.dataset == DATASET and shard.kind in (GAMES, RECORDS) for shard in shards):
        built = build_datasets(lake.store, [DATASET])
        if built.missing:
            raise CgapError(f"the published records name the games, and are needed first. {built}")
    published: dict[str, list[Row]] = defaultdict(list)
    for shard in lake.manifest().shards:
        if (shard.kind, shard.name) == (RECORDS, DATASET):
            for record in lake.read(shard).to_pylist():
                published[record["source_id"]].append(record)

    games, notes, largest = [], [], 0.0
    for source_id in progress(list(published), " games"):
        try:
            game = _as_counted(site, source_id, published[source_id])
            largest = max(largest, _largest_difference(game, published[source_id]))
            games.append(game)
        except Unreadable as error:
            turn = "" if error.turn is None else f", turn {error.turn}"
            notes.append(f"game {source_id}{turn} keeps its published records: {error}")
    replaced = {game.source_id for game in games}
    with writing(lake.store) as writer:
        kept = [row for row in writer.read(RECORDS, DATASET) if row["source_id"] not in replaced]
        if games:
            writer.replace(
                RECORDS, DATASET, pa.Table.from_pylist(kept, _schema(writer)) if kept else None
            )
        summary = load(writer, DATASET, [Job(games.copy, len(games))])
    n_plays = sum(len(published[source_id]) for source_id in replaced)
    summary.notes += [
        *notes,
        f"replaced {len(games)} of {len(published)} published games; their {n_plays} posteriors "
        f"equal the published ones (largest difference {largest:.1e})",
    ]
    return summary


def _schema(writer: Writer) -> pa.Schema:
    return writer.lake.read(writer.shards(RECORDS, DATASET)[0]).schema


def _as_counted(site: Site, source_id: str, records: list[Row]) -> Game:
    """The raw game, with the authors' names for its players and without the seats they left out."""
    if not source_id.isdecimal():
        raise Unreadable("its id is not one of the site's")
    game = fetch_game(site, int(source_id))
    if not isinstance(game, Game):
        raise Unreadable(getattr(game, "reason", ""), getattr(game, "turn", None))
    check_limits(game)
    names = {record["seat"]: record["player"] for record in records}
    seats = range(len(game.players))
    game.players, game.kinds = [names.get(seat) for seat in seats], [HUMAN for _ in seats]
    game.excluded_seats = sum(1 << seat for seat in seats if seat not in names)
    game.identity, game.is_screenable = published_identity(source_id), False
    return game


def _largest_difference(game: Game, records: list[Row]) -> float:
    batch = Batch(to_table([game], [0]))
    for reject in batch.rejects():
        raise Unreadable(reject.reason, reject.turn)
    plays = {
        play["turn"]: play
        for play in derive.from_games(batch, key="")["plays"].to_pylist()
        if not game.excluded_seats >> play["seat"] & 1
    }
    if unmatched := plays.keys() ^ {record["turn"] for record in records}:
        raise Unreadable("only one of the replay and the records has this play", min(unmatched))
    largest = 0.0
    for record in records:
        play = plays[record["turn"]]
        play["is_truncated"], record["is_truncated"] = (
            not play["is_completed"],
            record["end_reason"] == "truncated",
        )
        for name in ("p_loss", "p_loss_per_card", "is_loss", "is_truncated"):
            difference = abs(play[name] - record[name])
            if difference > _TOLERANCE:
                raise Unreadable(
                    f"{name} is {play[name]} here and {record[name]} as published", record["turn"]
                )
            largest = max(largest, difference)
    return largest
