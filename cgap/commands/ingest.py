"""Load logs from files, folders and archives."""

import os
from collections.abc import Sequence
from pathlib import Path

from cgap.analysis.opening import open_database, writing
from cgap.base.errors import CgapError
from cgap.base.paths import StrPath
from cgap.base.sql import equal_to
from cgap.base.words import count, listed
from cgap.derive.labels import Labels, check_dataset_name
from cgap.hanabi.game import HUMAN
from cgap.runs.ingestion import ingest_into
from cgap.runs.seat_labels import check_people
from cgap.store.loading import Summary


def ingest_logs(
    paths: StrPath | Sequence[StrPath],
    dataset: str,
    *,
    store: StrPath | None = None,
    players: str | None = None,
    agents: Sequence[str] = (),
    humans: Sequence[str] = (),
    seats: Sequence[str] = (),
    allow_empty_hints: bool = False,
    screen: bool = True,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Summary:
    """Load every game under `paths` into `dataset`. Bad games go to the table `rejects`.

    players: "human" or "agent": who played, apart from any that `agents` names.
    agents:  the names of players that are agents. The others are then people by default.
    humans:  people whose names look like an agent's, and are otherwise refused. `*` is a wildcard.
    seats:   the players' names in seat order, for logs that have none.
    screen:  leave seats that are labelled human but look like bots out of analyses.
    """
    check_dataset_name(dataset)
    labels = Labels(players, tuple(listed(agents)), tuple(listed(seats)), allow_empty_hints, screen)
    has_people = players == HUMAN or (not players and bool(agents))
    if humans and not has_people:
        raise CgapError("--human goes with --players human, or with an --agent for each agent")
    given = [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    for path in given:
        if not path.is_file() and not path.is_dir():
            raise CgapError(f"{path} is not a file or a folder")
    with writing(store) as writer:
        summary = ingest_into(writer, given, dataset, labels, workers, scheduler)
        _check_agents_played(summary, labels)
        if summary.loaded and (players or agents):
            check_people(writer.draft().connection, summary, listed(humans) if has_people else None)
    with open_database(store) as connection:
        chosen = equal_to({"dataset": dataset})  # A parameter would import pandas.
        screened = f"select count(distinct game_id) from screened_seats where {chosen}"
        if n_screened := connection.execute(screened).fetchall()[0][0]:
            summary.notes.append(f"the bot screen leaves out seats in {count(n_screened, 'game')}")
    if summary.already_present and (players or agents or seats):
        summary.notes.append("games already present keep their labels; drop the dataset to relabel")
    return summary


def _check_agents_played(summary: Summary, labels: Labels) -> None:
    """A misspelt --agent would store an agent's games as a person's."""
    if not summary.loaded or not labels.agents:
        return
    missing = [name for name in labels.agents if name not in summary.actors]
    if len(missing) == len(labels.agents):
        raise CgapError(
            f"no seat is named {' or '.join(map(repr, missing))}, so nothing was stored. "
            "Check --agent, or name the seats with --seats."
        )
    summary.notes += [f"no seat is named {name!r}" for name in missing]
