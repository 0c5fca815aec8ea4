"""Write the report."""

import io
import re
import shlex
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import redirect_stderr
from dataclasses import replace
from pathlib import Path

from cgap.analysis.estimates import RESULTS
from cgap.analysis.evaluations import Evaluations
from cgap.analysis.fetching import for_datasets
from cgap.analysis.opening import open_for_analysis
from cgap.analysis.selection.decisions import Decisions, calibration_query
from cgap.analysis.selection.relations import existing_datasets
from cgap.base.definitions import GRAIN
from cgap.base.errors import CgapError
from cgap.base.output import write_text
from cgap.base.paths import StrPath, store_path
from cgap.base.sql import Row, equal_to, rows_of
from cgap.base.words import count, listed
from cgap.commands.gap import gap
from cgap.hanabi.game import HUMAN
from cgap.reports.contents import studies
from cgap.reports.decisions import decision_figures, render_decisions
from cgap.reports.figure import LaidOut
from cgap.reports.report import SAMPLE, Report
from cgap.store.lake import Lake
from cgap.store.privacy import public_names

Options = dict[str, Sequence[str]]


def report(
    datasets: str | Sequence[str] = (),
    *,
    by: str | Sequence[str] = (),
    join: str | Sequence[str] = (),
    on: str | Sequence[str] = (),
    cluster: str | None = None,
    decisions: Decisions | None = None,
    all_games: bool = False,
    out: StrPath | None = None,
    figures: StrPath | None = None,
    store: StrPath | None = None,
) -> Path:
    """Write one HTML file that needs no network, by default to out/report.html.

    datasets:  by default all but the panel games of `evaluate`, which have their cards.
    by:        lead with the gap in these groups. It takes `join`, `on` and `cluster` as `gap` does.
    decisions: report on this added table, by default to out/report-TABLE.html.
    all_games: never sample. Otherwise all but the first figures sample datasets of 200,000 games.
    figures:   a folder for each figure's SVG, PDF, LaTeX and CSV.
    """
    datasets, by = listed(datasets), listed(by)
    shared: Options = {"join": listed(join), "on": listed(on), "cluster": listed(cluster)}
    if decisions:
        if datasets or join or on:
            raise CgapError("--dataset, --join and --on are for Hanabi games, not for --table")
        items = _on_decisions(decisions, cluster, by, store)
        page, name = render_decisions(decisions.table, items), f"report-{decisions.table.lower()}"
    else:
        if any(shared.values()) and not by:
            raise CgapError("--join, --on and --cluster go with --by, which names the groups")
        with open_for_analysis(store) as connection:
            covered = existing_datasets(connection, datasets)
            if not datasets:
                covered = sorted(set(covered) - Evaluations(connection).datasets)
            shared["where"] = [for_datasets("{chosen}", covered)]
            whole = Report(Lake(store_path(store)), covered, is_chosen=bool(datasets or by))
            whole.lead_with(_study(by, shared, store) if by else ())
            page, name = whole.render(connection, sys.maxsize if all_games else SAMPLE), "report"
        items = whole.figures
    for item in items if figures else ():
        item.write_files(Path(figures or ""))
    return write_text(Path(out or f"out/{name}.html"), page)


def _command(*words: str, **options: Sequence[str]) -> str:
    given = [f"--{name}={value}" for name, values in options.items() for value in values]
    # An equals sign keeps a value that starts with a dash from being read as an option.
    parted = (part for option in given for part in re.split(r"=(?!-)", option, maxsplit=1))
    return shlex.join(["cgap", *words, *parted])


def _study(by: Sequence[str], shared: Options, store: StrPath | None) -> list[LaidOut]:
    """The gap in the user's groups, and the difference if the leading ones are two."""
    arguments = {**shared, "cluster": next(iter(shared["cluster"]), None), "store": store}
    rows = gap(by, **arguments).to_pylist()  # type: ignore[arg-type]
    columns = [name for name in rows[0] if name not in (*GRAIN, *RESULTS)]
    # The largest group leads. A joined table says nothing of those that none of its rows match.
    sizes: Counter[object] = Counter()
    for row in rows:
        sizes[_group(row)] += row["n_plays"] * any(row[name] is not None for name in columns)
    rows.sort(key=lambda row: -sizes[_group(row)])
    rows.sort(key=lambda row: row["actor_kind"] != HUMAN or not sizes[_group(row)])
    shown = _under_aliases(rows, store, shared["on"])
    figure = studies.grouped_gap(columns)
    figures = [studies.with_units(figure, _command("gap", by=by, **shared), shown)]
    leading = [row for row in rows if _group(row) == _group(rows[0]) and row["n_plays"]]
    arms = [row for row in leading if None not in map(row.get, columns)]
    if n_unmatched := sum(row["n_plays"] for row in leading if row not in arms):
        figures[0].note = (
            f"{count(n_unmatched, 'play')} of the first group have no value to be grouped by. The "
            "command under this figure names any keys that found no row."
        )
    if len(arms) == 2 and shown == rows and not any(name.startswith("by_") for name in columns):
        from cgap.commands.compare import compare

        sides = [equal_to({name: arm[name] for name in columns}) for arm in arms]
        with redirect_stderr(io.StringIO()):  # The join's warnings have been given once.
            found = compare(sides[0], sides[1], **arguments).to_pylist()  # type: ignore[arg-type]
        heading = " minus ".join(map(figure.label, arms))
        contrast = replace(studies.difference(False), heading=lambda *_: heading)
        figures.append(studies.with_units(contrast, _command("compare", *sides, **shared), found))
    return figures


def _group(row: Row) -> tuple[object, ...]:
    return tuple(row[name] for name in GRAIN)


def _under_aliases(rows: list[Row], store: StrPath | None, on: Sequence[str] = ()) -> list[Row]:
    """A column that a join matches with `player` holds the same names."""
    players = {"player"}
    for ours, _, theirs in (link.partition("=") for link in on):
        if _bare(ours) in players:
            players.add(_bare(theirs or ours))
    key = Lake(store_path(store)).manifest().key
    for column in [name for name in rows[0] if _bare(name) in players]:
        with open_for_analysis(store) as connection:
            names = public_names(connection, [row[column] for row in rows], key)
        rows = [row | {column: name} for row, name in zip(rows, names, strict=True)]
    return rows


def _bare(column: str) -> str:
    return column.strip().lower().rpartition(".")[2]


def _on_decisions(
    decisions: Decisions, cluster: str | None, by: Sequence[str], store: StrPath | None
) -> list[LaidOut]:
    options = {name: [value] for name, value in vars(decisions).items()} | {
        "cluster": listed(cluster)
    }
    overall, *groupings = (
        (
            _command("gap", **options, by=columns),
            _under_aliases(
                gap(columns, decisions=decisions, cluster=cluster, store=store).to_pylist(), store
            ),
        )
        for columns in ([], *([column] for column in by))
    )
    with open_for_analysis(store) as connection:
        query = calibration_query(connection, decisions, cluster)
        return decision_figures(overall, groupings, (query, rows_of(connection, query)))
