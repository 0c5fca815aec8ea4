"""The numbers on an actor's card."""

from cgap.agents.panel import PANEL_NAME
from cgap.analysis.opening import open_for_analysis
from cgap.base.definitions import query_text
from cgap.base.paths import StrPath
from cgap.base.sql import Row, rows_of
from cgap.store.scope import scoped


def card_numbers(dataset: str, actor: str, store: StrPath | None) -> Row:
    with open_for_analysis(store) as connection:
        with_people = "select distinct dataset from seats where actor_kind = 'human'"
        human_datasets = [name for (name,) in connection.execute(with_people).fetchall()]
        with scoped(connection, [dataset, PANEL_NAME, *human_datasets]):
            summaries = rows_of(connection, "from actor_summary")
        with scoped(connection, [dataset]):
            parts = {
                part: rows_of(connection, query_text(f"card_{part}"), actor)
                for part in ("partners", "calibration", "cues")
            }
            (n_fallbacks,) = connection.execute(
                "select sum(n_fallbacks) from seats where actor = ?", [actor]
            ).fetchall()[0]
        is_panel = "select bool_and(source = ?) from games where dataset = ?"
        (has_played_panel,) = connection.execute(is_panel, [PANEL_NAME, dataset]).fetchall()[0]
        paper = rows_of(connection, query_text("published_gaps"))
    own = [row for row in summaries if (row["dataset"], row["actor"]) == (dataset, actor)]
    return {
        "actor": actor,
        "dataset": dataset,
        "panel": PANEL_NAME if has_played_panel else None,
        "n_fallbacks": n_fallbacks,
        "measures": own,
        **parts,
        "references": [
            row
            for row in summaries
            if (row["dataset"] == PANEL_NAME or row["actor"] == "human")
            and (row["dataset"], row["actor"]) != (dataset, actor)
        ],
        "published": paper,
    }
