"""What the probes show and say."""

from collections.abc import Iterator, Sequence

from cgap.base.sql import Row
from cgap.reports.charts.rows import dots
from cgap.reports.contents.columns import GAP
from cgap.reports.figure import Figure
from cgap.reports.lines import Column
from cgap.reports.numbers import PERCENT, POINTS, SCORE, number

_SCORE = Column("score", "Score", SCORE, "score_")
_SCORE_CHANGE = Column("score_change", "Change", SCORE, "score_change_")
COLUMNS = (
    GAP,
    Column("gap_change", "Change", POINTS, "gap_change_"),
    _SCORE,
    _SCORE_CHANGE,
    Column("strikeout_rate", "Strike-outs", PERCENT),
)
HEADERS = ("", GAP.title, *(column.header for column in COLUMNS[1:]))
FIGURE = Figure(
    name="probes",
    title="What is left of the gap and the score",
    how_to_read="",
    code="",
    label=lambda row: row["probe"] + ": not applicable" * bool(row["note"]),
    columns=(GAP, _SCORE),
    chart=dots,
    heading=lambda _, row: row["agent"] + " (baseline)" * row.get("is_baseline", False),
)
# A share of a lower score says nothing.
_LEAST_SCORE = 5
# For each probe, what it takes away, and how.
_WORDS = {
    "recolour": ("the names of the colours", "the seats name the colours differently"),
    "mirror": ("the order of the cards in other hands", "other hands are shown in reverse"),
}


def table_cells(row: Row) -> list[str]:
    label = f"{row['agent']}, {row['probe']}" if row.get("is_baseline") else row["probe"]
    if row["note"]:
        return [label, "not applicable", *[""] * (len(COLUMNS) - 1)]
    return [label, *(c.told(row) if row[c.name] is not None else "" for c in COLUMNS)]


def what_conventions_rest_on(rows: Sequence[Row]) -> Iterator[str]:
    """One sentence, or none for an agent that has no clear gap."""
    unchanged, *probed = rows
    if not (judged := [row for row in probed if row["gap_verdict"]]):
        return
    # A request that goes unread costs score, and leaves the gap of the other plays as it was.
    measures = ["gap", "score"] if unchanged["score"] >= _LEAST_SCORE else ["gap"]
    verdicts = [(row, {row[f"{measure}_verdict"] for measure in measures}) for row in judged]
    falling = [row for row, found in verdicts if "falls" in found]
    holding = [row for row, found in verdicts if found == {"holds"}]
    unclear = [row for row in judged if row not in falling + holding]

    def named(some: Sequence[Row], link: str) -> str:
        return link.join(_WORDS[row["probe"]][0] for row in some)

    if falling:
        claim = f"Its conventions rest on {named(falling, ' and on ')}"
        claim += f", and not on {named(holding, '')}" * bool(holding)
    elif holding:
        claim = f"Its gap does not rest on {named(holding, ', nor on ')}"
    else:
        claim = f"These games leave open whether its gap rests on {named(unclear, ' or on ')}"
    if unclear and (falling or holding):
        claim += f", and may or may not rest on {named(unclear, '')}"
    kept = (
        _kept(unchanged, row, place == 0) for place, row in enumerate(falling + unclear + holding)
    )
    is_unmirrored = any(row["note"] for row in probed)
    ending = "; the order of the cards cannot be probed" * is_unmirrored
    yield f"{claim}: it has {', and '.join(kept)}{ending}."


def _kept(unchanged: Row, row: Row, is_first: bool) -> str:
    def share(measure: str) -> str:
        return number(max(0, row[measure] or 0) / unchanged[measure], PERCENT, 0)

    gap, condition = share("gap") + " of its gap" * is_first, _WORDS[row["probe"]][1]
    if unchanged["score"] < _LEAST_SCORE:
        return f"{gap} when {condition}"
    return f"{gap} and {share('score')}{' of its score' * is_first} when {condition}"


def notes(rows: Sequence[Row], baseline: Sequence[Row]) -> Iterator[str]:
    unchanged = rows[0]
    if finding := list(what_conventions_rest_on(rows)):
        yield from finding
    elif unchanged["score_ci_low"] is None:
        yield "These are too few games for intervals."
    else:
        yield "It has no clear gap with itself, so there is no convention to trace."
    yield from (f"The {row['probe']} is {row['note']}." for row in rows if row["note"])
    if baseline and (mirrored := baseline[-1])["score_change"] < 0:
        yield (
            f"A mirrored hand is unfamiliar to a network. On these decks it costs "
            f"{mirrored['agent']}, which takes hints literally, "
            f"{-mirrored['score_change']:.1f} points of score."
        )
    if unchanged["score_ci_low"] is not None:
        yield (
            f"Intervals are 95%, over {unchanged['n_games']:,} decks. "
            "Each change is from the same decks without a probe."
        )
