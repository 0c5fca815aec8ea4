"""Each person's game_number, which leaves in place of times and order."""

from dataclasses import replace

import duckdb
import pyarrow as pa

from cgap.analysis.selection.options import Selection
from cgap.analysis.selection.participants import GAME_NUMBER, find_participants
from cgap.analysis.selection.relations import with_game_columns
from cgap.base.definitions import query_text
from cgap.base.output import warn
from cgap.base.sql import among, create_view, select
from cgap.base.words import listing
from cgap.store.games import GameNumbers


def number_games(
    connection: duckdb.DuckDBPyConnection, selection: Selection, is_named: bool
) -> pa.Table:
    """A row for each seat of the games with people. A seat with no number has 0.

    Under `--person`, the connection's tables have that person as `player` afterwards.
    """
    # Excluded games leave too, and keep their places.
    study = selection.study and replace(selection.study, exclusions={})
    find_participants(connection, replace(selection, study=study))
    chosen = select("seats", where=[among("dataset", selection.datasets)])
    with_game_columns(connection, "cgap_known_seats", chosen)
    create_view(connection, "cgap_numbers", query_text("game_numbers"))
    seats = connection.execute(query_text("exported_game_numbers"), [is_named]).to_arrow_table()
    if datasets := sorted(seats.filter(seats["is_telling"])["dataset"].unique().to_pylist()):
        outcome = (
            "leaves, as you asked" if is_named else f"is left out: see --columns {GAME_NUMBER}"
        )
        warn(
            f"in {listing(datasets)} one name is in nearly every game, so its {GAME_NUMBER} tells "
            f"the order of them all. It {outcome}."
        )
    return seats


def by_game(seats: pa.Table) -> GameNumbers:
    games = seats.group_by("fingerprint", use_threads=False).aggregate(
        [(GAME_NUMBER, "list"), ("is_dated", "any")]
    )
    fingerprints, *values = (
        games[name].to_pylist() for name in ("fingerprint", f"{GAME_NUMBER}_list", "is_dated_any")
    )
    return dict(zip(fingerprints, zip(*values, strict=True), strict=True))
