"""The columns and labels that many figures share."""

from cgap.base.measures import DISCARD, PLAY, Measure
from cgap.base.sql import Row
from cgap.reports.charts.squares import FEWEST_ON_A_CURVE
from cgap.reports.lines import Column
from cgap.reports.names import in_words
from cgap.reports.numbers import PERCENT, POINTS


def gap_columns(measure: Measure) -> tuple[Column, ...]:
    """The gap with its interval, the two rates that it lies between, and the count."""
    rates = filter(None, (measure.predicted, measure.observed))
    return (
        Column("gap", measure.title.capitalize(), POINTS, ""),
        *(Column(rate.column, rate.header, PERCENT) for rate in rates),
        Column(measure.count_column, measure.plural.capitalize()),
    )


GAP_COLUMNS, DISCARD_COLUMNS = gap_columns(PLAY), gap_columns(DISCARD)
GAP, PREDICTED, FAILED, PLAYS = GAP_COLUMNS
PAPERS_GAP = Column("published", "The paper's gap", POINTS)
GAMES, HINTS = Column("n_games", "Games"), Column("n_hints", "Hints")
CALIBRATION_COLUMNS = (Column("loss_rate", "Failed", PERCENT, ""), PREDICTED, PLAYS)
CUE_COLUMNS = (Column("gap_share", "Part of the gap", POINTS, ""), PLAYS)
# Paul Tol's muted colours, light and dark by turns.
CUES = {
    "focus": ("the focus of a fresh hint", "#332288"),
    "just_touched": ("also touched by it", "#DDCC77"),
    "touched_earlier": ("touched earlier", "#117733"),
    "newest_untouched": ("newest untouched", "#88CCEE"),
    "other_untouched": ("other untouched", "#882255"),
    "known_safe": ("known to be safe", "#BBBBBB"),
}


def how_to_read_dots(moves: str) -> str:
    return (
        f"A dot's area shows how many {moves} it has, and a line skips dots with fewer than "
        f"{FEWEST_ON_A_CURVE}."
    )


def movers(row: Row) -> str:
    return in_words(row["actor_kind"])


def actor(row: Row) -> str:
    return in_words(row["actor"])


def with_partner(row: Row) -> str:
    return f"{movers(row)} with {in_words(row['partner'])}"


def hints_on_card(row: Row) -> str:
    return {"0": "no hint", "1": "one hint"}.get(row["hint_count"], "more hints")


def risk_band(row: Row) -> str:
    return f"risk {100 * row['p_bin']:.0f}% to {100 * row['p_bin'] + 10:.0f}%"


def cue(row: Row) -> str:
    return CUES[row["cue"]][0]
