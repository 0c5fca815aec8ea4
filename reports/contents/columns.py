"""The columns and labels that many figures share."""

from cgap.base.sql import Row
from cgap.reports.lines import Column
from cgap.reports.names import in_words
from cgap.reports.numbers import PERCENT, POINTS

GAP = Column("gap", "Gap", POINTS, "")
PLAYS, GAMES, HINTS = (
    Column(f"n_{noun}", noun.capitalize()) for noun in ("plays", "games", "hints")
)
PREDICTED = Column("mean_p", "Predicted to fail", PERCENT)
FAILED = Column("loss_rate", "Failed", PERCENT)
GAP_COLUMNS = (GAP, PREDICTED, FAILED, PLAYS)
DISCARD_COLUMNS = (
    Column("gap", "Discard gap", POINTS, ""),
    Column("mean_p", "Predicted critical", PERCENT),
    Column("critical_rate", "Were critical", PERCENT),
    Column("n_discards", "Discards"),
)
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
