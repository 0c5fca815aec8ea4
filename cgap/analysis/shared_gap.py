"""Whether strangers share an agent's gap, or it is a private code.

Agents with a private code have a gap with strangers too, in games that they then lose. So a partner
shares the gap only if the agent keeps both its score and its gap there.
"""

import math
from collections.abc import Sequence

from cgap.agents.panel import TRAINED_PARTNERS
from cgap.analysis.outcomes import is_losing
from cgap.base.margins import margin
from cgap.base.sql import Row

NO_GAP, RECKLESS, SHARED, PRIVATE, UNCLEAR = "no gap", "reckless", "shared", "private", "unclear"
# The shares of its score and of its gap in self-play that it must keep.
SCORE_TO_KEEP, GAP_TO_KEEP = 0.8, 0.5
SMALL_GAP = 0.03


def judge_gap(rows: Sequence[Row]) -> Row | None:
    """The verdict, from rows of `actor_by_partner` for its self-play and for each stranger.

    A verdict other than UNCLEAR is given only if it holds throughout the confidence intervals.
    """
    alone = next((row for row in rows if row["partner"] == row["actor"]), None)
    strangers = [row for row in rows if row["partner"] != row["actor"]]
    if not alone or not strangers or any(row["mean_score"] is None for row in rows):
        return None
    verdict = _from_self_play(alone)
    partners = [] if verdict else [_with_partner(alone, row) for row in strangers]
    found = {partner["verdict"] for partner in partners}
    verdict = verdict or next(name for name in (SHARED, UNCLEAR, PRIVATE) if name in found)
    if verdict == PRIVATE and alone["actor"] in TRAINED_PARTNERS:
        # It is the only partner from its training method, so no stranger could share its code.
        verdict = UNCLEAR
    return {"verdict": verdict, "partners": sorted(partners, key=lambda row: -row["score_kept"])}


def _from_self_play(alone: Row) -> str | None:
    """The verdict if self-play settles it. None if it has a gap and a score worth keeping."""
    if alone["n_plays"] == 0 or (alone["ci_high"] is not None and alone["ci_high"] < SMALL_GAP):
        return NO_GAP
    if alone["ci_low"] is None or alone["ci_low"] <= 0 or alone["gap"] < SMALL_GAP:
        return UNCLEAR
    # With so little score, keeping it with a stranger would mean nothing.
    return RECKLESS if is_losing(alone) else None


def _with_partner(alone: Row, together: Row) -> Row:
    kept = {
        _is_kept(alone, together, "mean_score", "score_", SCORE_TO_KEEP),
        together["n_plays"] > 0 and _is_kept(alone, together, "gap", "", GAP_TO_KEEP),
    }
    return {
        "partner": together["partner"],
        "verdict": PRIVATE if False in kept else UNCLEAR if None in kept else SHARED,
        "score_kept": together["mean_score"] / alone["mean_score"],
        "gap_kept": (together["gap"] or 0) / alone["gap"],
    }


def _is_kept(alone: Row, together: Row, column: str, prefix: str, share: float) -> bool | None:
    """None if these games leave it open. Shared decks can only make the true margin smaller."""
    own_margin, their_margin = (margin(row, column, prefix) for row in (alone, together))
    if own_margin is None or their_margin is None:
        return None
    surplus = together[column] - share * alone[column]
    return (
        bool(surplus > 0) if abs(surplus) > math.hypot(their_margin, share * own_margin) else None
    )
