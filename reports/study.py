"""The figures for a user's own groups, each with the command that gives its rows."""

import re
import shlex
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import duckdb

from cgap.analysis.estimates import Inference, decision_gaps, move_gaps, result_columns
from cgap.analysis.selection.decisions import Decisions, calibration_query, select_decisions
from cgap.analysis.selection.joins import is_called_player
from cgap.analysis.selection.moves import select_moves
from cgap.analysis.selection.options import Selection
from cgap.base.definitions import GRAIN
from cgap.base.measures import PLAY
from cgap.base.sql import Row, equal_to, rows_of
from cgap.base.words import count, listed
from cgap.hanabi.game import HUMAN
from cgap.reports.contents import studies
from cgap.reports.decisions import decision_figures
from cgap.reports.figure import FilledFigure
from cgap.store.lake import Lake


@dataclass(frozen=True)
class Study:
    connection: duckdb.DuckDBPyConnection
    lake: Lake
    by: Sequence[str]
    cluster: str | None

    def of_moves(self, selection: Selection) -> list[FilledFigure]:
        """The gap in each group, and the difference if the leading ones are two."""
        # Imported here, so that the usual report does not wait for scipy.
        from cgap.analysis.comparison import Contrast, Side, compare_sides

        inference, measure = Inference(self.cluster), selection.measure
        size = measure.count_column
        options = {"join": selection.join, "on": selection.on, "cluster": listed(self.cluster)}
        options |= {"where": selection.where, "measure": [measure.name] * (measure != PLAY)}
        moves = select_moves(self.connection, selection)
        rows = move_gaps(self.connection, moves.view, measure, [*GRAIN, *self.by], inference)
        columns = [name for name in rows[0] if name not in (*GRAIN, *result_columns(measure))]
        rows = _largest_first(rows, columns, size)
        shown = self._under_aliases(rows, moves.participants.name_columns)
        figure = studies.grouped_gap(measure, columns)
        gaps = studies.with_units(figure, _command("gap", by=self.by, **options), shown)
        leading = [row for row in rows if _group(row) == _group(rows[0]) and row[size]]
        arms = [row for row in leading if None not in map(row.get, columns)]
        if n_unmatched := sum(row[size] for row in leading if row not in arms):
            gaps.note = (
                f"{count(n_unmatched, measure.noun)} of the first group have no value to be "
                "grouped by. The command under this figure names any keys that found no row."
            )
        if len(arms) != 2 or shown != rows or any(name.startswith("by_") for name in columns):
            return [gaps]
        a, b = (equal_to({name: arm[name] for name in columns}) for arm in arms)
        contrast = Contrast(moves.view, selection, (Side(a, a), Side(b, b)))
        found = [one.summary for one in compare_sides(self.connection, contrast, inference)[0]]
        heading = " minus ".join(map(figure.label, arms))
        difference = replace(studies.difference(measure), heading=lambda *_: heading)
        return [gaps, studies.with_units(difference, _command("compare", a, b, **options), found)]

    def of_decisions(self, decisions: Decisions) -> list[FilledFigure]:
        options = {name: [value] for name, value in vars(decisions).items()}
        options["cluster"] = listed(self.cluster)
        view = select_decisions(self.connection, decisions, self.cluster, ())

        def gaps(by: Sequence[str]) -> tuple[str, list[Row]]:
            rows = decision_gaps(self.connection, view, by, Inference(self.cluster))
            names = list(filter(is_called_player, rows[0]))
            return _command("gap", **options, by=by), self._under_aliases(rows, names)

        overall, groupings = gaps([]), [gaps([column]) for column in self.by]
        query = calibration_query(self.connection, decisions, self.cluster)
        return decision_figures(overall, groupings, (query, rows_of(self.connection, query)))

    def _under_aliases(self, rows: list[Row], name_columns: Collection[str]) -> list[Row]:
        from cgap.store.privacy import public_names

        key = self.lake.manifest().key
        for column in [c for c in rows[0] if {c, c.removeprefix("by_")} & set(name_columns)]:
            names = public_names(self.connection, [row[column] for row in rows], key)
            rows = [row | {column: name} for row, name in zip(rows, names, strict=True)]
        return rows


def _largest_first(rows: list[Row], columns: Sequence[str], size: str) -> list[Row]:
    """People lead. A joined table says nothing of the groups that none of its rows match."""
    sizes: Counter[object] = Counter()
    for row in rows:
        sizes[_group(row)] += row[size] * any(row[name] is not None for name in columns)

    def place(row: Row) -> tuple[bool, int]:
        return row["actor_kind"] != HUMAN or not sizes[_group(row)], -sizes[_group(row)]

    return sorted(rows, key=place)


def _group(row: Row) -> tuple[object, ...]:
    return tuple(row[name] for name in GRAIN)


def _command(*words: str, **options: Sequence[str]) -> str:
    given = [f"--{name}={value}" for name, values in options.items() for value in values]
    # An equals sign keeps a value that starts with a dash from being read as an option.
    parted = (part for option in given for part in re.split(r"=(?!-)", option, maxsplit=1))
    return shlex.join(["cgap", *words, *parted])
