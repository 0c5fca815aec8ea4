"""A user's table of decisions from any domain, shaped like plays."""

from dataclasses import dataclass

import duckdb

from cgap.analysis.selection.relations import added_table, columns_of, filtered, find_column
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.sql import identifier, rows_of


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
    where: str | None,
) -> str:
    """The table with p_loss and is_loss. Rows that cannot be counted are refused, never dropped."""
    table = added_table(connection, decisions.table)
    predicted, outcome, unit = (
        identifier(find_column(connection, table, name)) if name else "0"
        for name in (decisions.predicted, decisions.outcome, cluster)
    )
    ours = ("p_loss", "is_loss", "cgap_row", "cgap_predicted", "cgap_outcome", "cgap_cluster")
    kept = "".join(
        f"{identifier(c)}, " for c in columns_of(connection, table) if c.lower() not in ours
    )
    connection.execute(
        f"create temp view all_decisions as select {kept}row_number() over () as cgap_row, "
        f"{predicted}::varchar as cgap_predicted, {outcome}::varchar as cgap_outcome, "
        f"{unit}::varchar as cgap_cluster, try_cast({predicted} as double) as p_loss, "
        f"as_outcome({outcome}) as is_loss from {table}"
    )
    relation = filtered(connection, "all_decisions", where, "chosen_decisions")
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
            f"{faults[0]['n_rows']} rows of {decisions.table} cannot be counted:\n{listed}"
        )
    return relation
