"""Bring a study's records into the lake.

While the study is served this runs in a process of its own, so that no move waits for it. A game
arrives once it is over or its player has gone. If it goes on after all, it replaces its first copy.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from cgap.analysis.opening import writing
from cgap.base.errors import CgapError
from cgap.base.output import warn
from cgap.base.sql import Row
from cgap.derive.batch import to_games
from cgap.derive.items import Job
from cgap.hanabi.game import Game
from cgap.server.record import GameRecord
from cgap.server.study.settings import GAME_COLUMNS, PARTICIPANT_COLUMNS
from cgap.server.study.summary import Snapshot, take_snapshot
from cgap.store.hosted import table_names
from cgap.store.lake import ADDED, GAMES, Lake, Shard
from cgap.store.loading import load
from cgap.store.writer import Writer

SOURCE = "host"
_EVERY_SECONDS = 15


@dataclass(frozen=True)
class _Rows:
    records: list[GameRecord]
    participants: list[Row]
    games: list[Row]


def store_study(store: Path, path: Path, *, is_serving: bool, is_rehearsal: bool = False) -> None:
    """A rehearsal replaces the one before. Otherwise, what the records do not know of stays."""
    with writing(store) as writer:
        # Read under the store's lock, which `drop --person` holds too.
        snapshot = take_snapshot(path)
        rows, setup = _rows_of(snapshot, is_serving), snapshot.setup
        _store_games(writer, setup.dataset, rows.records, is_rehearsal)
        of_people = PARTICIPANT_COLUMNS | ({"arm": "string"} if _is_between(snapshot) else {})
        tables = (
            (rows.participants, of_people | _answer_columns(snapshot, "end"), "player"),
            (rows.games, GAME_COLUMNS | _answer_columns(snapshot, "partner"), "source_id"),
        )
        for name, (new, columns, key) in zip(table_names(setup.dataset), tables, strict=True):
            table = pa.Table.from_pylist(new, pa.schema(columns))
            _store_table(writer, name, table, None if is_rehearsal else key)


def check_tables(store: Path, dataset: str) -> None:
    """Refuse a store in which a table of the user's own has the name of one of the study's."""
    lake = Lake(store)
    own = dict(zip(table_names(dataset), (PARTICIPANT_COLUMNS, GAME_COLUMNS), strict=True))
    for shard in writing(store).foreseen_manifest().shards:
        is_named = shard.kind == ADDED and shard.name in own
        if is_named and not set(own[shard.name]) <= set(lake.read(shard).column_names):
            raise CgapError(
                f"the study needs the name {shard.name}, which a table that you added has. "
                "Give the study another `dataset`"
            )


def _rows_of(snapshot: Snapshot, is_serving: bool) -> _Rows:
    rows = _Rows([], list(map(snapshot.participant_row, snapshot.entries)), [])
    for entry in snapshot.entries:
        for number, record in enumerate(entry.games):
            may_go_on = is_serving and entry.status == "active" and record is entry.games[-1]
            if record.moves and (not may_go_on or record.is_over):
                rows.records.append(record)
                rows.games.append(snapshot.game_row(entry, number))
    return rows


def _is_between(snapshot: Snapshot) -> bool:
    return snapshot.setup.settings.design == "between"


def _answer_columns(snapshot: Snapshot, after: str) -> dict[str, str]:
    questions = snapshot.setup.questions.values()
    return {q.name: "int64" if q.scale else "string" for q in questions if q.after == after}


def _store_games(
    writer: Writer, dataset: str, records: Sequence[GameRecord], is_rehearsal: bool
) -> None:
    new = {record.id: record.to_game(SOURCE) for record in records}
    outdated, kept, present = list[Shard](), list[Game](), set[str]()

    def is_outdated(game: Game) -> bool:
        moves = new.get(game.source_id, game).moves
        return game.source == SOURCE and (is_rehearsal or moves != game.moves)

    for shard in writer.shards(GAMES, dataset):
        stored = list(to_games(writer.lake.read(shard)))
        current = [game for game in stored if not is_outdated(game)]
        present |= {game.source_id for game in current}
        if len(current) < len(stored):
            outdated.append(shard)
            kept += current
    writer.remove(outdated.__contains__)
    games = [*kept, *(game for game in new.values() if game.source_id not in present)]
    # Unfinished games get a shard of their own, since only that may have to be written again.
    parts = ([game for game in games if game.is_terminated == cut] for cut in (False, True))
    if jobs := [Job(part.copy, len(part)) for part in parts if part]:
        for reject in load(writer, dataset, jobs).rejects:
            warn(f"the game {reject.source_id} could not be stored: {reject.reason}")


def _store_table(writer: Writer, name: str, table: pa.Table, key: str | None) -> None:
    """Earlier rows stay, unless `table` has their value of `key` or there is no `key`."""
    for old in map(writer.lake.read, writer.shards(ADDED, name)):
        if key:
            known = set(table[key].to_pylist())
            others = old.filter(
                pa.array([v not in known for v in old[key].to_pylist()], pa.bool_())
            )
            if len(others):
                table = pa.concat_tables([others, table], promote_options="default")
        if table.equals(old):
            return
    writer.replace(ADDED, name, table)


@contextmanager
def storing_meanwhile(store: Path, path: Path) -> Iterator[None]:
    """The process stores for the last time when its input closes, as it does if this one dies."""
    command = [sys.executable, "-P", "-m", __name__, str(store), str(path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as process:
        yield
    if process.returncode:
        store_study(store, path, is_serving=False)


def _keep_storing(store: Path, path: Path) -> None:
    # A service manager signals every process, and the last games must still be stored.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)
    server = threading.Thread(target=os.read, args=[sys.stdin.fileno(), 1], daemon=True)
    server.start()
    stored = _Rows([], [], [])
    while server.is_alive():
        try:
            if (rows := _rows_of(take_snapshot(path), is_serving=True)) != stored:
                store_study(store, path, is_serving=True)
                stored = rows
        except Exception as error:
            warn(f"the latest games are saved, but not yet in the store: {error}")
        server.join(_EVERY_SECONDS)
    store_study(store, path, is_serving=False)


if __name__ == "__main__":
    _keep_storing(*map(Path, sys.argv[1:]))
