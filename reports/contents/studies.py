"""Figures whose rows come from commands, for a report and for a notebook."""

from collections.abc import Sequence

from cgap.analysis.naming import KINDS
from cgap.base.definitions import GRAIN
from cgap.base.measures import Measure
from cgap.base.sql import Row
from cgap.base.words import count
from cgap.reports.charts.rows import dots
from cgap.reports.charts.squares import curves
from cgap.reports.contents import findings
from cgap.reports.contents.columns import CUES, GAMES, gap_columns
from cgap.reports.examples import ExampleRule
from cgap.reports.figure import Figure
from cgap.reports.lines import Column
from cgap.reports.names import SETTINGS, Names, mark_of, value_in_words
from cgap.reports.numbers import P_VALUE, PERCENT, POINTS, SCORE

# For cgap's own columns whose values are codes.
_LABELS: dict[tuple[str, str], str] = {
    **{("setting", setting): mark.meaning for setting, mark in SETTINGS.items()},
    **{("actor_kind", kind): words for kind, words in KINDS.items()},
    **{("cue", cue): words for cue, (words, _) in CUES.items()},
}


def grouped_gap(measure: Measure, by: Sequence[str], across: Sequence[str] = ()) -> Figure:
    """`by` label the rows. `across` are the columns of the grain that differ under one heading."""
    varying = {*by, *across, *["hand_size"] * ("n_players" in by)}

    def label(row: Row) -> str:
        return ", ".join(_in_words(name, row[name]) for name in by) or f"all {measure.plural}"

    def heading(names: Names, row: Row) -> str:
        if "dataset" not in row:
            return ""
        shared = {name: value for name, value in row.items() if name not in varying}
        who = mark_of(row).meaning
        if varying & {"setting", "actor_kind"}:
            who = "".join(_in_words(n, shared[n]) for n in ("setting", "actor_kind") if n in shared)
        return ": ".join(filter(None, [names.dataset(shared).removeprefix(", "), who]))

    return Figure(
        "study",
        findings.arms(f"The {measure.title}"),
        measure.how_to_read,
        "",
        label,
        gap_columns(measure),
        dots,
        heading=heading,
        count_column=measure.count_column,
        topic="your groups",
        user_columns=[name for name in by if name not in GRAIN],
        examples=ExampleRule(values=lambda line: {"label": line.label}, most=12),
    )


def _in_words(column: str, value: object) -> str:
    return _LABELS.get((column, str(value))) or f"{column} {value_in_words(value)}"


def flow(rows: Sequence[Row]) -> Figure:
    n_people = {row["step"]: row["all"] for row in rows}
    return Figure(
        "participants",
        f"Of {count(n_people['Enrolled'], 'participant')} enrolled, {n_people['Analysed']:,} "
        f"{'is' if n_people['Analysed'] == 1 else 'are'} analysed",
        "",
        "",
        lambda row: row["step"],
        [Column(name, "All" if name == "all" else name) for name in rows[0] if name != "step"],
        heading=lambda *_: "",
    )


def difference(measure: Measure) -> Figure:
    unit = POINTS if measure.predicted else SCORE
    return Figure(
        "difference",
        findings.difference(f"The {measure.title}"),
        "An interval that leaves out zero is a difference at the 5% level.",
        "",
        lambda row: row["compared_in"],
        (
            Column("difference", f"Difference in the {measure.title}", unit, ""),
            Column("p_value", "p", P_VALUE),
        ),
        dots,
        heading=lambda _, row: f"{row['a']} minus {row['b']}",
    )


def power(wanted: float, title: str) -> Figure:
    people = Column("n_people", "People in the study")
    return Figure(
        "power",
        "Power",
        "",
        "",
        lambda _: "",
        (
            Column("power", "Chance to detect it", PERCENT),
            people,
            GAMES,
            Column("margin", "Margin", POINTS),
        ),
        curves(people, level=wanted, title=title),
    )


MEASURED = Figure(
    "measured",
    "Measured",
    "",
    "",
    lambda row: row["measure"].replace("_", " "),
    (Column("estimate", "Estimate", POINTS, ""),),
    dots,
)
