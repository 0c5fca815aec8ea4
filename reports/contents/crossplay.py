"""What a cross-play table shows and says."""

from collections.abc import Iterator, Sequence

from cgap.base.margins import FEWEST_AGENTS, share_that_may_be_missed
from cgap.base.sql import Row
from cgap.base.words import count
from cgap.reports.lines import Column
from cgap.reports.matrices import Matrix
from cgap.reports.numbers import P_VALUE, PERCENT, POINTS, SCORE, number

HEADERS = ("", "Self-play", "Cross-play", "Difference", "p")
COLUMNS = {
    column.name: column
    for column in (
        Column("score", "Score", SCORE),
        Column("lenient_score", "Lenient score", SCORE),
        Column("strikeout_rate", "Strike-outs", PERCENT),
        Column("gap", "Gap", POINTS),
    )
}
# A pair that loses fewer points than this plays about as well as its agents do alone.
_LARGE_LOSS = 2


def table_cells(row: Row) -> list[str]:
    column = COLUMNS[row["measure"]]
    return [
        column.title,
        *(
            Column(side, "", column.unit, f"{side}_").told(row)
            for side in ("self_play", "cross_play")
        ),
        Column("difference", "", column.unit, "").told(row),
        number(row["p_value"], P_VALUE),
    ]


def matrix(pairs: Sequence[Row], measure: str) -> Matrix:
    """All the agents, in the order in which they were given."""
    cells = {(row["actor"], row["partner"]): row for row in pairs if row[measure] is not None}
    names, column = list(dict.fromkeys(row["actor"] for row in pairs)), COLUMNS[measure]
    heading = f"{column.header} of each pair of agents"
    return Matrix(heading, column, names, names, cells)


def notes(measures: Sequence[Row], pairs: Sequence[Row]) -> Iterator[str]:
    score = next(row for row in measures if row["measure"] == "score")
    n_agents = score["n_agents"]
    if n_agents < FEWEST_AGENTS:
        yield f"There are no intervals: the agents are the sample, and it takes {FEWEST_AGENTS}."
        return
    yield _finding(score)
    alone = {row["actor"]: row["score"] for row in pairs if row["actor"] == row["partner"]}

    def loss(pair: Row) -> float:
        return float((alone[pair["actor"]] + alone[pair["partner"]]) / 2 - pair["score"])

    worst = max(pairs, key=loss)
    if loss(worst) >= _LARGE_LOSS:
        first, second = worst["actor"], worst["partner"]
        yield (
            f"{first} and {second} lose most: they score {worst['score']:.1f} together, and "
            f"{alone[first]:.1f} and {alone[second]:.1f} in self-play."
        )
    else:
        yield (
            f"No pair loses {_LARGE_LOSS} points. But a kind of agent that turns up in as many as "
            f"{share_that_may_be_missed(n_agents):.0%} of training runs can be missing from "
            f"{n_agents}, and the intervals cannot allow for one that fits none of these."
        )
    yield f"Intervals are 95%, with the {count(n_agents, 'agent')} as the sample."


def _finding(score: Row) -> str:
    if score["ci_low"] > 0:
        return "Agents like these score less with each other than with themselves."
    if score["ci_high"] < 0:
        return "Agents like these score more with each other than with themselves."
    if score["ci_high"] < 0.05:
        return f"These {score['n_agents']} agents lose nothing in cross-play."
    most = f"{score['ci_high']:.1f} points"
    if score["ci_high"] >= score["self_play"]:
        most = "the whole score"
    return (
        f"These {score['n_agents']} agents do not establish a loss in cross-play for their method: "
        f"it may be none, or up to {most}."
    )
