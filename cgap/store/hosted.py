"""What a store holds of a hosted study: the server's SQLite file, and two added tables.

The file is the only place that has the recruiter's ids.
"""

import json
import re
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from cgap.base.errors import CgapError
from cgap.base.study_file import Study, StudyTable
from cgap.store.lake import ADDED, Lake

_FOLDER = "hosted"
_WAIT_SECONDS = 30


def rehearsal_of(dataset: str) -> str:
    return f"{dataset}-rehearsal"


def records_path(store: Path, dataset: str) -> Path:
    return store / _FOLDER / f"{_as_identifier(dataset)}.sqlite"


def table_names(dataset: str) -> tuple[str, str]:
    """The tables with a row for each participant, and for each game."""
    return f"{_as_identifier(dataset)}_participants", f"{_as_identifier(dataset)}_games"


def _as_identifier(dataset: str) -> str:
    return re.sub(r"\W|^(?=\d)", "_", dataset.lower(), flags=re.ASCII)


def with_hosted_tables(study: Study, store: Path, datasets: Collection[str] = ()) -> Study:
    """A study that `cgap host` has stored joins its tables, and by default compares its arms.

    datasets: if this is the study's rehearsal, that takes the study's place.
    """
    if not study.host or not Lake(store).exists():
        return study
    if list(datasets) == [rehearsal_of(study.datasets[0])]:
        study = replace(study, datasets=list(datasets))
    people, games = table_names(study.datasets[0])
    added = {shard.name for shard in Lake(store).manifest().shards if shard.kind == ADDED}
    if not {people, games} <= added:
        return study
    own = [StudyTable(people, {"player": "player"}), StudyTable(games, {"source_id": "source_id"})]
    others = [table for table in study.tables if table.name not in (people, games)]
    return replace(study, tables=[*own, *others], by=study.by or ["arm"])


def check_played(study: Study, store: Path) -> None:
    """Refuse a study that is hosted or rehearsed in this store, and has no game in it yet."""
    if not study.host or not Lake(store).exists():
        return
    dataset, stored = study.datasets[0], {shard.dataset for shard in Lake(store).manifest().shards}
    is_rehearsed = rehearsal_of(dataset) in stored
    if dataset not in stored and (is_rehearsed or records_path(store, dataset).exists()):
        advice = f" For its rehearsal, give --dataset {rehearsal_of(dataset)}." * is_rehearsed
        raise CgapError(f"nobody has played a whole game of {dataset} yet.{advice}")


def connect(path: Path) -> sqlite3.Connection:
    """A commit is on disk when it returns, and what is deleted is overwritten."""
    connection = sqlite3.connect(path, _WAIT_SECONDS, isolation_level=None, check_same_thread=False)
    connection.row_factory = sqlite3.Row
    for setting in ("synchronous = full", "secure_delete = on", "foreign_keys = on"):
        connection.execute(f"pragma {setting}")
    return connection


@dataclass(frozen=True)
class Recruits:
    """Those of one hosted study."""

    dataset: str
    # What the recruiter calls an id, in the study's link.
    id_parameter: str
    # By player, their recruiter's id.
    ids: dict[str, str]


def read_recruits(store: Path) -> Iterator[Recruits]:
    for path in sorted((store / _FOLDER).glob("*.sqlite")):
        with closing(connect(path)) as connection:
            if connection.execute("pragma user_version").fetchone()[0]:
                ids = dict(connection.execute("select player, recruiter_id from recruits"))
                saved = connection.execute("select value from study where key = 'setup'")
                for setup in [json.loads(value) for (value,) in saved]:
                    yield Recruits(setup["dataset"], setup["settings"]["id_parameter"], ids)


def find_hosted(store: Path, names: Collection[str]) -> Iterator[tuple[str, str, str]]:
    """The dataset, player and recruiter's id of each participant who has one of these names."""
    in_any_case = {name.lower() for name in names}
    for recruits in read_recruits(store):
        for player, recruiter_id in recruits.ids.items():
            if player in names or recruiter_id.lower() in in_any_case:
                yield recruits.dataset, player, recruiter_id


def erase_hosted(path: Path, player: str) -> bool:
    """False if a reader kept the log, with its earlier copies of their rows, from being emptied."""
    with closing(connect(path)) as connection:
        connection.execute("delete from participants where player = ?", [player])
        connection.execute("vacuum")
        is_blocked, *_ = connection.execute("pragma wal_checkpoint(truncate)").fetchone()
    return not is_blocked
