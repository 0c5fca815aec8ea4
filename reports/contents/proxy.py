"""Predictions for people, and how well such predictions did in validation."""

from collections.abc import Sequence
from dataclasses import replace

from cgap.analysis.outcomes import share_in_words
from cgap.base.sql import Row
from cgap.reports.charts.rows import dots
from cgap.reports.charts.squares import scatter
from cgap.reports.figure import Figure
from cgap.reports.lines import Column, Line
from cgap.reports.numbers import PERCENT, POINTS, SCORE, number

PREDICTED_GAP = Column("gap", "People's gap", POINTS, "")
PREDICTED_LOSS = Column("loss_rate", "Their plays that fail", PERCENT, "loss_")
PREDICTED_SCORE = Column("mean_score", "Score", SCORE, "score_")
PREDICTED_LENIENT = Column("mean_score_lenient", "Lenient score", SCORE, "lenient_")


PREDICTION = Figure(
    "predicted-with-people",
    "Predicted with people",
    "It played human-proxy, a clone of the casual players in HanabiData (Eger, Martens and Alfaro "
    "Cordoba, 2017). The real values are of those players with that study's three agents. The "
    "proxy's gap is a far better guide to people than its score.",
    "",
    lambda row: f"with {row['partner'] or 'people'}",
    (PREDICTED_GAP, PREDICTED_SCORE, PREDICTED_LENIENT, PREDICTED_LOSS),
    dots,
    order=lambda row: -1 if row["is_predicted"] else bool(row["published"]),
)


def prediction_figure(played: Row) -> Figure:
    """played: the agent's games with the proxy, whose strike-outs stand above the predicted gap."""

    def origin(row: Row) -> str:
        if row["is_predicted"]:
            return f"Predicted: {share_in_words(played['strikeout_rate'])} strike-outs"
        return "In the paper, on hanab.live" if row["published"] else "Measured in HanabiData"

    return replace(PREDICTION, heading=lambda _, row: origin(row))


def _mean_error(rows: Sequence[Row], predicted: str, actual: str) -> str:
    errors = [abs(row[predicted] - row[actual]) for row in rows]
    return number(100 * sum(errors) / len(errors), SCORE)


def _left_out(lines: Sequence[Line], _columns: Sequence[Column]) -> str:
    rows = [line.row for line in lines if line.row["is_predicted"] and line.row["actual"]]
    error = _mean_error(rows, "gap", "actual")
    signal = [line.row for line in lines if line.label == "hint signal"]
    return (
        f"A clone that never saw an agent misses people's gap with it by {error} points on "
        f"average. The hint signal misses it by {_mean_error(signal, 'gap', 'actual')}"
    )


def _known(lines: Sequence[Line], _columns: Sequence[Column]) -> str:
    error = _mean_error([line.row for line in lines], "predicted", "actual")
    return f"Clones of agents miss {len(lines)} known gaps by {error} points on average"


SECTION = "A stand-in for people"
_ORDER = ("real people", "clone", "hint signal", "self-play score", "mean of the other agents")
FIGURES = (
    Figure(
        "proxy-left-out",
        _left_out,
        "Each clone was fitted and tuned on people's games with the other two agents. The rows "
        "under it are simpler forecasts; a table below adds the self-play score. With blind, which "
        "never looks at a card, the true gap is zero.",
        """with gaps as (from proxy_validation where study != 'agents' and measure = 'gap')
select 'hanabidata' as dataset, 'human-ai' as setting, partner, 'real people' as predictor,
    false as is_predicted, actual as gap, actual, ci_low, ci_high, unit
from gaps where study = 'people' and predictor = 'clone'
union all by name
select 'hanabidata' as dataset, partner, predictor, predictor = 'clone' as is_predicted,
    predicted as gap, actual
from gaps where study = 'people' and predictor != 'self-play score'
union all by name
select 'hanabidata' as dataset, partner, predictor, true as is_predicted, predicted as gap,
    actual, ci_low, ci_high, unit
from gaps where study = 'control'""",
        lambda row: row["predictor"],
        (Column("gap", "Gap", POINTS, ""),),
        dots,
        heading=lambda _, row: f"With {row['partner']}",
        order=lambda row: _ORDER.index(row["predictor"]),
    ),
    Figure(
        "proxy-known-answers",
        _known,
        "Built-in agents that take risks were cloned from their games with three partners. A point "
        "is one of them with another partner, where the truth can be simulated.",
        """select 'simulated' as dataset, 'ai-ai' as setting, subject, partner, predicted, actual
from proxy_validation where study = 'agents' and predictor = 'clone' and measure = 'gap'""",
        lambda row: f"{row['subject']} with {row['partner']}",
        (Column("predicted", "The clone's gap", POINTS), Column("actual", "The true gap", POINTS)),
        scatter,
        heading=lambda *_: "",
        most_drawn=200,
    ),
    Figure(
        "proxy-errors",
        "The mean error of each forecast",
        "The self-play score forecasts a gap by a line through the partners that were seen. With "
        "people those are two, so the line is wild.",
        """select if(study = 'people', 'hanabidata', 'simulated') as dataset, predictor,
    max(100 * mean_error) filter (measure = 'gap') as gap_error,
    max(100 * largest_error) filter (measure = 'gap') as largest_gap_error,
    max(100 * mean_error) filter (measure = 'loss_rate') as loss_rate_error,
    max(mean_error) filter (measure = 'score_lenient') as lenient_error,
    max(mean_error) filter (measure = 'score') as score_error
from proxy_errors where study != 'control' group by all""",
        lambda row: row["predictor"],
        (
            Column("gap_error", "Gap (points)", SCORE),
            Column("largest_gap_error", "At worst", SCORE),
            Column("loss_rate_error", "Loss rate (points)", SCORE),
            Column("lenient_error", "Lenient score", SCORE),
            Column("score_error", "Score", SCORE),
        ),
        heading=lambda _, row: "People" if row["dataset"] == "hanabidata" else "Built-in agents",
        order=lambda row: _ORDER.index(row["predictor"]) - 10 * (row["dataset"] == "hanabidata"),
    ),
)
