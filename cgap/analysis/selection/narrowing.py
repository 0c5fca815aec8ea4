"""Show every view only the games and plays that a selection has, so that all figures agree."""

from dataclasses import dataclass, field

import duckdb

from cgap.analysis.selection.moves import Chosen, with_coverage
from cgap.analysis.selection.options import Selection
from cgap.analysis.selection.participants import install_stand_ins, keep_table, stand_ins_for
from cgap.base.errors import CgapError
from cgap.base.sql import among, named, select


@dataclass(frozen=True)
class Narrowed:
    # Those that have a chosen game.
    datasets: list[str]
    # The table that lists the chosen games.
    games: str
    # If the conditions are on seats and not on moves, the table of those that meet them.
    seats_meeting: str | None
    # The queries that stand in for tables and views. None is needed for whole datasets as stored.
    stand_ins: dict[str, str] = field(default_factory=dict)
    # Whether a condition leaves out some plays of the chosen games.
    splits_games: bool = False


def narrow(connection: duckdb.DuckDBPyConnection, selection: Selection, plays: Chosen) -> Narrowed:
    """A game is chosen if a seat meets the conditions, or, for conditions on moves, a play does."""
    seats = with_coverage(plays.participants.seats, selection)
    meeting = select(seats, named(("game_id", "seat")), selection.where)
    try:
        seats_meeting = keep_table(connection, "chosen_seats", meeting)
    except duckdb.BinderException:
        seats_meeting = None
    meeting = seats_meeting or plays.view
    chosen = f"select dataset, game_id from games semi join {meeting} using (game_id)"
    games = keep_table(connection, "chosen_games", chosen)
    listing = f"select distinct dataset from {games} order by all"
    if not (datasets := [name for (name,) in connection.execute(listing).fetchall()]):
        raise CgapError("no games are left by the conditions and exclusions")

    def n_rows(relation: str, *where: str) -> int:
        return int(connection.execute(select(relation, {"n": "count(*)"}, where)).fetchall()[0][0])

    stand_ins, is_counted = plays.participants.stand_ins, "left_out_as is null"
    splits_games = n_rows(plays.view, is_counted) < n_rows(
        f"counted_plays semi join {games} using (game_id)"
    )
    if stand_ins or splits_games or n_rows(games) < n_rows("games", among("dataset", datasets)):
        stand_ins = stand_ins_for(games, stand_ins)
    if splits_games:
        turns = select(plays.view, named(("game_id", "turn")), [is_counted])
        kept = f"{keep_table(connection, 'chosen_plays', turns)} using (game_id, turn)"
        stand_ins["counted_plays"] = f"from cgap.main.counted_plays semi join {kept}"
    return Narrowed(datasets, games, seats_meeting, stand_ins, splits_games)


def show_only(connection: duckdb.DuckDBPyConnection, narrowed: Narrowed) -> None:
    """From here on, every view on the connection has only the chosen games and plays."""
    install_stand_ins(connection, narrowed.stand_ins or stand_ins_for(narrowed.games, {}))
