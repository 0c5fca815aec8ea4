"""What a probe leaves of the gap and the score, with intervals that pair its games by deck."""

from typing import NamedTuple

import numpy as np

from cgap.base.sql import Row
from cgap.stats.intervals import intervals_over_units

FALLS, HOLDS, UNCLEAR = "falls", "holds", "unclear"
# The share of its gap, or of its score, that an agent must keep for that to hold.
SHARE_TO_KEEP = 0.75
_BEST_SCORE = 25


class DeckSums(NamedTuple):
    """Arrays with an element for each deck."""

    # The sum of p_loss - is_loss.
    gaps: np.ndarray
    n_plays: np.ndarray
    scores: np.ndarray
    strikeouts: np.ndarray

    def ratio(self, measure: str) -> tuple[np.ndarray, np.ndarray]:
        if measure == "gap":
            return self.gaps, self.n_plays
        return self.scores, np.ones(len(self.scores))


def estimates(sums: DeckSums, unchanged: DeckSums | None = None) -> Row:
    """The gap and the score, and how each differs from the `unchanged` games on the same decks."""
    row: Row = {"n_games": len(sums.scores), "n_plays": int(sums.n_plays.sum())}
    for measure, prefix in ("gap", ""), ("score", "score_"):
        totals, sizes = sums.ratio(measure)
        sides = [(totals * 0, sizes * 0)]
        if unchanged and unchanged.ratio(measure)[1].any():
            usual_totals, usual_sizes = unchanged.ratio(measure)
            sides += [(share * usual_totals, usual_sizes) for share in (1, SHARE_TO_KEEP)]
        level, change, surplus = [*_intervals(totals, sizes, sides), {}, {}][:3]
        row |= _named(level, measure, prefix)
        row |= _named(change, f"{measure}_change", f"{measure}_change_")
        row[f"{measure}_verdict"] = _verdict(surplus) if unchanged else None
    if row["score_ci_low"] is not None:
        row["score_ci_low"] = max(row["score_ci_low"], 0.0)
        row["score_ci_high"] = min(row["score_ci_high"], float(_BEST_SCORE))
    return row | {"strikeout_rate": float(sums.strikeouts.mean())}


def _intervals(
    totals: np.ndarray, sizes: np.ndarray, sides: list[tuple[np.ndarray, np.ndarray]]
) -> list[Row]:
    """An interval for the ratio minus each of `sides`."""
    if not sizes.any():
        return [{}]
    others = (np.array(part, float) for part in zip(*sides, strict=True))
    studies = np.arange(len(sides))[:, None]
    found = intervals_over_units(studies, totals.astype(float), sizes.astype(float), *others)
    return list(found.to_pylist())


def _named(interval: Row, name: str, prefix: str) -> Row:
    ends = {prefix + end: interval.get(end) for end in ("ci_low", "ci_high")}
    return {name: interval.get("estimate"), **ends}


def _verdict(surplus: Row) -> str:
    if surplus.get("ci_low") is None:
        return UNCLEAR
    return FALLS if surplus["ci_high"] < 0 else HOLDS if surplus["ci_low"] >= 0 else UNCLEAR
