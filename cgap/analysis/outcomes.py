"""Whether the way that games ended lets a gap in them count in an agent's favour.

Risky plays raise the predicted failure rate, so a team can reach a large gap while it loses.
"""

from cgap.base.margins import is_clearly_above
from cgap.base.sql import Row

MOST_STRIKEOUTS, LEAST_SCORE = 0.5, 5


def is_losing(row: Row) -> bool:
    if row["mean_score"] is None:
        return False
    return bool(row["strikeout_rate"] > MOST_STRIKEOUTS or row["mean_score"] < LEAST_SCORE)


def scores_clearly_more(one: Row, other: Row) -> bool:
    return is_clearly_above(one, other, "mean_score", "score_")


def share_in_words(rate: float) -> str:
    """0% and 100% are kept for exact."""
    return "under 1%" if 0 < rate < 0.01 else "over 99%" if 0.99 < rate < 1 else f"{rate:.0%}"


def outcome_in_words(row: Row, is_plural: bool = False) -> str:
    """Such as "scores 12.3 and strikes out in 20% of games"."""
    share, s = share_in_words(row["strikeout_rate"]), "" if is_plural else "s"
    return f"score{s} {row['mean_score']:.1f} and strike{s} out in {share} of games"
