"""How many people a study needs."""

from collections.abc import Sequence
from dataclasses import dataclass

import duckdb
import numpy as np

from cgap.analysis.flow import is_between_subjects, label_list
from cgap.analysis.naming import group_label
from cgap.analysis.selection.relations import find_column
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.sql import Row, create_view, select
from cgap.base.words import count, listing
from cgap.stats.power import Planner, Population

WANTED_POWER = 0.8
MOST_TEAMS, MOST_GAMES = 2000, 500
# As multiples of the first guess.
_SIZES_TRIED = (0.25, 0.5, 0.75, 1, 1.25, 1.6, 2.1)


@dataclass(frozen=True)
class PlannedStudy:
    # In percentage points.
    effect: float
    # For each person, in each condition.
    n_games: int
    is_within: bool
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0 < abs(self.effect) <= 100:
            raise CgapError(f"--effect is in percentage points, such as 5; not {self.effect}")
        if not 1 <= self.n_games <= MOST_GAMES:
            raise CgapError(f"--games is 1 to {MOST_GAMES}, not {self.n_games}")


def plan_study(
    connection: duckdb.DuckDBPyConnection, study: PlannedStudy, moves: str, by: Sequence[str]
) -> tuple[list[Row], list[str]]:
    """The power at several sizes, for people like those of the chosen plays, and the answer.

    by: the factors of the study that the plays come from.
    """
    factors = _between_teams(connection, moves, by)
    arms = f"select *, {label_list(factors)}::text as cgap_arm from {moves}"
    create_view(connection, "cgap_planned", arms)
    games = connection.execute(query_text("games_of_people")).df()
    if len(groups := sorted(set(map(group_label, games["group_key"])))) > 1:
        raise CgapError(
            f"people played in several groups ({'; '.join(groups)}). Choose with --where."
        )
    population, rng = Population(games), np.random.default_rng(study.seed)
    participants = population.participants(study.n_games, rng)
    planner = Planner(participants, abs(study.effect) / 100, study.is_within)
    if (guess := planner.first_guess()) > MOST_TEAMS:
        raise CgapError(
            f"a difference of {study.effect:g} points takes over {MOST_TEAMS:,} people or teams, "
            "which is the limit. --effect is in percentage points."
        )
    n_arms = 1 if study.is_within else 2

    def whole(n_teams: float) -> int:
        return n_arms * max(3, int(np.ceil(n_teams / n_arms)))

    # Student's t asks for a few more than the normal approximation does.
    sizes = sorted({whole(factor * (guess + 3 * n_arms)) for factor in _SIZES_TRIED})
    found = {n: planner.simulate(n, rng) for n in sizes}
    powers = np.maximum.accumulate([power for power, _ in found.values()])
    needed = whole(float(np.interp(WANTED_POWER, powers, sizes)))
    found[needed] = found.get(needed) or planner.simulate(needed, rng)

    team_size = int(games["n_people"].mode()[0])
    rows = [
        {
            "n_people": n * team_size,
            "n_games": n * study.n_games * 2 // n_arms,
            "power": power,
            "margin": margin,
            "is_needed": n == needed,
        }
        for n, (power, margin) in sorted(found.items())
    ]
    (answer,) = (row for row in rows if row["is_needed"])
    notes = plan_in_words(study, answer, team_size, population.has_several_partners)
    if factors:
        notes.append(
            f"Differences by {listing(factors)} are not counted as variation between people."
        )
    if n_truncated := games.loc[~games["is_completed"], "game_id"].nunique():
        notes.append(
            f"This draws on {count(n_truncated, 'game')} cut short, and so expects the same share "
            "of yours to end early."
        )
    return rows, notes


def plan_in_words(
    study: PlannedStudy, answer: Row, team_size: int, has_several_partners: bool
) -> list[str]:
    """Quotes the simulated power, since even the smallest study may exceed the target."""
    teams = f" in fixed teams of {team_size}" * (team_size > 1)
    design = "in each condition" if study.is_within else "and half are in each arm"
    how_often = "over 99%" if answer["power"] > 0.99 else f"{answer['power']:.0%}"
    notes = [
        f"About {answer['n_people']:,} people{teams} detect a difference of {study.effect:g} "
        f"points {how_often} of the time, if each plays {count(study.n_games, 'game')} {design}."
    ]
    if study.is_within and not has_several_partners:
        notes.append(
            "Too few of these people met two partners to tell whether a condition suits some more "
            "than others. This assumes not, so take it as the least that you need."
        )
    return notes


def _between_teams(
    connection: duckdb.DuckDBPyConnection, moves: str, by: Sequence[str]
) -> list[str]:
    """The columns of `by` that put each team in one of a few arms."""
    columns: list[str] = []
    where = ["left_out_as is null", "actor_kind != 'agent'", "team_id is not null"]
    for column in (find_column(connection, moves, name) for name in by):
        if is_between_subjects(
            connection, f"({select(moves, where=where)})", "team_id", [*columns, column]
        ):
            columns.append(column)
    return columns
