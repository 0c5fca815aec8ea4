"""Fill the report's figures from a store, and render the page."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from itertools import groupby
from operator import itemgetter

import duckdb

from cgap.analysis.corpora import CORPORA
from cgap.base.definitions import GAME_GRAIN, query_text
from cgap.base.sql import Row, rows_of
from cgap.hanabi.game import STANDARD_VARIANT
from cgap.reports import viewer
from cgap.reports.contents import HEADLINE, LOGISTIC, SECTIONS
from cgap.reports.figure import Figure, lay_out
from cgap.reports.pages import render
from cgap.stats.logistic import logistic_models
from cgap.store.games import public_games
from cgap.store.lake import Lake

# People first, then agents. The user's own datasets come before all of these.
_ORDER = ("hanab-live", "ah2ac2", "hanabidata", "rule-agents", "eger-agents", "jaxmarl", "ladder")
_MOST_EXAMPLE_GROUPS = 16


def render_report(connection: duckdb.DuckDBPyConnection, lake: Lake, chosen: Sequence[str]) -> str:
    """`chosen` are the datasets that the user asked for, if any."""
    figures = [HEADLINE, *(figure for section in SECTIONS for figure in section.figures)]
    # Charts are drawn on a second thread while this one waits for the next figure's rows.
    with ThreadPoolExecutor(1) as painter:
        laid_out = {
            figure.anchor: painter.submit(lay_out, figure, *_rows(connection, figure))
            for figure in figures
        }
        examples = _examples(connection, lake)
    datasets = rows_of(connection, "from datasets")
    present = [row["dataset"] for row in datasets if row["n_games"]]
    return render(
        "report.html",
        today=date.today(),
        headline=HEADLINE,
        sections=SECTIONS,
        laid_out={anchor: future.result() for anchor, future in laid_out.items()},
        examples=examples,
        datasets=datasets,
        chosen=chosen,
        published=rows_of(connection, query_text("published_gaps")),
        corpora={name: CORPORA[name] for name in _ORDER if name in present},
        missing=[] if chosen else [name for name in CORPORA if name not in present],
    )


def _rows(connection: duckdb.DuckDBPyConnection, figure: Figure) -> tuple[list[Row], ...]:
    if figure is LOGISTIC:
        return tuple(map(_in_order, logistic_models(connection)))
    rows = figure.compute(connection) if figure.compute else rows_of(connection, figure.sql)
    return (_in_order(rows) if rows and "variant" in rows[0] else rows,)


def _in_order(rows: list[Row]) -> list[Row]:
    def place(row: Row) -> tuple[object, ...]:
        standard = _ORDER.index(row["dataset"]) if row["dataset"] in _ORDER else -1
        group = [row.get(name) for name in GAME_GRAIN]
        return (
            row["variant"] != STANDARD_VARIANT,
            standard,
            *group,
            row.get("actor_kind") != "human",
        )

    return sorted(rows, key=place)


def _examples(connection: duckdb.DuckDBPyConnection, lake: Lake) -> list[list[Row]]:
    """For each subject with risky plays, a few of them, each with its scene."""
    plays = _in_order(rows_of(connection, query_text("report_examples")))
    groups = [list(group) for _, group in groupby(plays, itemgetter(*GAME_GRAIN, "subject"))]
    groups = groups[:_MOST_EXAMPLE_GROUPS]
    shown = [play for group in groups for play in group]
    datasets, fingerprints = ([play[name] for play in shown] for name in ("dataset", "fingerprint"))
    games = dict(public_games(lake, datasets, fingerprints))
    for play in shown:
        play |= viewer.move_context(games[play["fingerprint"]], play["turn"])
    return groups
