"""A user's table of decisions from any domain, shaped like plays."""

from collections.abc import Sequence
from dataclasses import dataclass

import duckdb

from cgap.analysis.selection.relations import added_table, find_column
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.sql import columns_of, create_view, identifier, named, quote, rows_of, select


@dataclass(frozen=True)
class Decisions:
    """An added table from any domain, with a predicted chance of failure and an outcome a row."""

    table: str
    predicted: str
    outcome: str


def select_decisions(
    connection: duckdb.DuckDBPyConnection,
    decisions: Decisions,
    cluster: str | None,
    where: Sequence[str],
) -> str:
    """The table with p_loss and is_loss. An invalid row is an error, and is never dropped."""
    table = added_table(connection, decisions.table)
    predicted, outcome, unit = _columns(connection, decisions, cluster)
    ours = {
        "cgap_row": "row_number() over ()",
        "cgap_predicted": f"{predicted}::varchar",
        "cgap_outcome": f"{outcome}::varchar",
        "cgap_cluster": f"({unit})::varchar",
        "p_loss": f"try_cast({predicted} as double)",
        "is_loss": f"as_outcome({outcome})",
    }
    kept = named(c for c in columns_of(connection, table) if c.lower() not in ours)
    numbered = create_view(connection, "cgap_decisions", select(table, kept | ours))
    relation = create_view(connection, "chosen_decisions", select(numbered, where=where))
    if faults := rows_of(connection, query_text("unusable_decisions")):
        columns = {
            "predicted": decisions.predicted,
            "outcome": decisions.outcome,
            "cluster": cluster,
        }
        listed = "\n".join(
            f"  row {fault['cgap_row']}: {columns[fault['role']]} is "
            + (
                "missing"
                if fault["cell"] is None
                else f"{fault['cell']!r}, not {fault['expected']}"
            )
            for fault in faults
        )
        raise CgapError(
            f"{faults[0]['n_rows']} rows of {decisions.table} have a missing or invalid value:\n"
            + listed
        )
    return relation


def calibration_query(
    connection: duckdb.DuckDBPyConnection,
    decisions: Decisions,
    cluster: str | None,
    where: Sequence[str],
    unit_name: str,
) -> str:
    """SQL that stands alone. A negative id is no game of the store's."""
    table = added_table(connection, decisions.table)
    predicted, outcome, unit = _columns(connection, decisions, cluster)
    columns = {"p_loss": f"{predicted}::double", "is_loss": f"as_outcome({outcome})"}
    columns |= {"game_id": "-row_number() over ()", "given": unit if cluster else "null"}
    kept = "exclude (n_games, ci_low, ci_high, unit)"
    if cluster:
        words = f"if(unit = 'clusters', {quote(unit_name)}, 'rows')"
        kept = f"exclude (n_games) replace ({words} as unit)"
    return (
        f"with decisions as ({select(table, columns, where)})\n"
        f"select * {kept}\nfrom calibration_by('decisions', [], cluster := given)"
    )


def _columns(
    connection: duckdb.DuckDBPyConnection, decisions: Decisions, cluster: str | None
) -> list[str]:
    table = added_table(connection, decisions.table)
    predicted, outcome = (
        identifier(find_column(connection, table, name))
        for name in (decisions.predicted, decisions.outcome)
    )
    if not cluster:
        return [predicted, outcome, "0"]
    if cluster.lower() == "row" and "row" not in map(str.lower, columns_of(connection, table)):
        return [predicted, outcome, "row_number() over ()"]
    return [predicted, outcome, identifier(find_column(connection, table, cluster))]
