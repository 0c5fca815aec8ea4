"""The paper's known-answer test on the retrained agents, and which of its claims the rows bear out.

A claim replicates, or does not, only where the intervals settle it. Otherwise it is left open.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from cgap.base.sql import Row
from cgap.base.words import listing
from cgap.reports.charts.levels import ladder
from cgap.reports.contents import findings, main
from cgap.reports.contents.columns import GAMES, GAP, PAPERS_GAP, PLAYS, hints_on_card
from cgap.reports.examples import ExampleRule
from cgap.reports.figure import Figure
from cgap.reports.lines import Column, Line
from cgap.reports.numbers import POINTS, number

SECTION = "The paper's known-answer test, on retrained agents"
REPLICATES, DOES_NOT, OPEN = "What replicates", "What does not", "Too few games to tell"

_LEVELS = range(1, 6)
# A gap or a difference under this is near zero. The paper says so of its +1.6 points.
_SMALL = 0.02
_HEADINGS = {
    "level": "Each level with itself",
    "seeds": "Across seeds",
    "hints": "By hints on the card",
    "partner": "Level 1's own plays",
}
_RETRAINED = (
    "These are not the paper's agents: they are feed-forward networks, retrained for cgap by the "
    "method of Off-Belief Learning."
)

# The rows that have an interval, by comparison, level and hints on the card.
Rows = Mapping[tuple[str, int, str], Row]
# A verdict and its sentence.
Claims = Iterator[tuple[str, str]]


def verdicts(lines: Sequence[Line]) -> dict[str, list[str]]:
    """The sentences under each verdict that has any."""
    rows = _with_intervals(lines)
    found: dict[str, list[str]] = {REPLICATES: [], DOES_NOT: [], OPEN: []}
    for check in (_near_zero, _rise, _one_hint, _size, _higher_partners, _no_hint):
        for verdict, sentence in check(rows):
            found[verdict].append(sentence)
    return {verdict: sentences for verdict, sentences in found.items() if sentences}


def title(lines: Sequence[Line], _columns: Sequence[Column] = ()) -> str:
    rows = _with_intervals(lines)
    if not (levels := _at_each_level(rows)):
        return "The gap of the retrained agents, beside the paper's"
    first, last = levels[0], levels[-1]
    how = "rises with every level, " if next(_rise(rows))[0] == REPLICATES else "goes "
    return (
        f"In retrained agents the gap {how}from {_ours(first)} points at level 1 to {_ours(last)} "
        f"at level 5; the paper has {_theirs(first)} and {_theirs(last)}"
    )


def _with_intervals(lines: Sequence[Line]) -> Rows:
    rows = (line.row for line in lines if line.row["ci_low"] is not None)
    return {(row["comparison"], row["level"], row["hint_count"]): row for row in rows}


def _at_each_level(rows: Rows, comparison: str = "level", hint_count: str = "any") -> list[Row]:
    """Nothing, unless all five are there."""
    keys = [(comparison, level, hint_count) for level in _LEVELS]
    return [rows[key] for key in keys] if all(key in rows for key in keys) else []


def _ours(row: Row) -> str:
    return number(row["gap"], POINTS)


def _theirs(row: Row) -> str:
    return number(row["published"], POINTS)


def _near_zero(rows: Rows) -> Claims:
    for comparison, partner in (("level", "itself"), ("seeds", "another seed")):
        if not (row := rows.get((comparison, 1, "any"))):
            continue
        subject = f"With {partner}, level 1"
        values = f"{_ours(row)} points (the paper: {_theirs(row)})"
        if row["ci_low"] > -_SMALL and row["ci_high"] < _SMALL:
            yield REPLICATES, f"{subject} is near zero, at {values}."
        elif row["ci_low"] > _SMALL or row["ci_high"] < -_SMALL:
            yield DOES_NOT, f"{subject} is not near zero, but at {values}."
        else:
            yield OPEN, f"Whether level 1 is near zero with {partner}."


def _rise(rows: Rows) -> Claims:
    if not (steps := list(pairwise(_at_each_level(rows)))):
        return
    falls = [high["level"] for low, high in steps if high["ci_high"] < low["ci_low"]]
    if all(high["ci_low"] > low["ci_high"] for low, high in steps):
        yield REPLICATES, "The gap rises with every level."
    elif falls:
        yield DOES_NOT, f"The gap falls at {_levels(falls)}, where the paper's rises."
    else:
        yield OPEN, "Whether the gap rises with every level."


def _one_hint(rows: Rows) -> Claims:
    wholes, parts = _at_each_level(rows)[1:], _at_each_level(rows, "hints", "1")[1:]
    if not (wholes and parts):
        return

    def excess(part_end: str, whole_end: str) -> float:
        """By how much the part exceeds half of the whole, at the level where that is least."""
        return min(
            float(part[part_end] * part["n_plays"] - whole[whole_end] * whole["n_plays"] / 2)
            for part, whole in zip(parts, wholes, strict=True)
        )

    if excess("ci_low", "ci_high") > 0:
        top = f"{_ours(parts[-1])} points on those at level 5 (the paper: {_theirs(parts[-1])})"
        yield REPLICATES, f"Above level 1, most of the gap lies in cards with one hint: {top}."
    elif excess("ci_high", "ci_low") < 0:
        yield DOES_NOT, "At some level above 1, cards with one hint hold under half of the gap."
    else:
        yield OPEN, "Whether most of the gap lies in cards with one hint."


def _size(rows: Rows) -> Claims:
    if not (levels := _at_each_level(rows)):
        return
    apart = [row for row in levels if row["differs_from_paper"]]
    for word, sign in (("smaller", -1), ("larger", 1)):
        distances = {row["level"]: sign * (row["gap"] - row["published"]) for row in apart}
        if found := {level: 100 * size for level, size in distances.items() if size > 0}:
            where, by = _levels(found), _span(found.values(), "{:.1f}".format)
            yield DOES_NOT, f"The gap is {word} than the paper's at {where}, by {by} points."
    if apart:
        return
    if all(row["ci_high"] - row["ci_low"] < _SMALL for row in levels):
        yield REPLICATES, "At every level the gap is within noise of the paper's."
    else:
        yield OPEN, "Whether the gaps are as large as the paper's."


def _higher_partners(rows: Rows) -> Claims:
    alone, top = rows.get(("level", 1, "any")), rows.get(("partner", 5, "any"))
    if not (alone and top):
        return
    values = (
        f"with a higher partner: it is {_ours(alone)} points with itself and {_ours(top)} with "
        f"level 5 (the paper: {_theirs(alone)} and {_theirs(top)})"
    )
    if top["ci_high"] < alone["ci_low"]:
        yield REPLICATES, f"Level 1's own gap falls {values}."
    elif alone["ci_high"] - top["ci_low"] < alone["published"] - top["published"]:
        yield DOES_NOT, f"Level 1's own gap does not fall as the paper's does {values}."
    else:
        yield OPEN, "Whether level 1's own gap falls with a higher partner."


def _no_hint(rows: Rows) -> Claims:
    if not (levels := _at_each_level(rows, "hints", "0")[1:]):
        return
    absent = [row for row in levels if row["ci_low"] <= 0 and row["ci_high"] < row["published"] / 2]
    if all(row["ci_low"] > 0 for row in levels):
        yield REPLICATES, "Above level 1, cards with no hint have a positive gap too."
    elif absent:
        ours, theirs = (
            _span([row[name] for row in absent], lambda end: number(end, POINTS))
            for name in ("gap", "published")
        )
        where = _levels([row["level"] for row in absent])
        values = f"{ours} points (the paper, from few plays: {theirs})"
        yield DOES_NOT, f"Cards with no hint show no clear positive gap at {where}: {values}."
    else:
        yield OPEN, "Whether cards with no hint have a positive gap."


def _levels(levels: Collection[int]) -> str:
    if len(levels) == len(_LEVELS):
        return "every level"
    return f"level{'s' * (len(levels) > 1)} {listing(list(map(str, levels)))}"


def _span(values: Collection[float], written: Callable[[float], str]) -> str:
    return " to ".join(dict.fromkeys(written(end(values)) for end in (min, max)))


def _label(row: Row) -> str:
    level = f"level {row['level']}"
    return {
        "level": level,
        "seeds": "two seeds of level 1",
        "hints": f"{level}, {hints_on_card(row)}",
        "partner": f"with {level}",
    }[row["comparison"]]


LADDER = Figure(
    "off-belief-levels",
    title,
    f"{_RETRAINED} Level 1 is trained so that no convention can pay, and each higher level reads "
    "the one below. So the gap should start near zero, here within 2 points, and rise. The "
    "intervals hold for these networks, not for others trained alike.",
    "from offbelief_ladder where {chosen}",
    _label,
    (GAP, PAPERS_GAP, PLAYS, GAMES),
    ladder,
    heading=lambda _, row: _HEADINGS[row["comparison"]],
    order=lambda row: list(_HEADINGS).index(row["comparison"]),
    remarks=verdicts,
    most_drawn=25,
    topic="Off-Belief Learning",
    examples=ExampleRule(
        values=lambda line: dict.fromkeys(("actor", "partner"), f"offbelief-{line.row['level']}"),
        rank=lambda lines, _: [line for line in lines if line.row["comparison"] == "level"],
    ),
)
# For a selection of their games or plays, to which the paper has no counterpart.
WITHOUT_THE_PAPER = replace(
    main.WHO[1],
    name=LADDER.name,
    title=findings.spread("The retrained agents' own gap"),
    how_to_read=f"{_RETRAINED} Each row pools the agent's partners.",
)
