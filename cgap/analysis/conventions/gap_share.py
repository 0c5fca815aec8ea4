"""How much of its partners' gap the rules about an actor's hints explain."""

from dataclasses import dataclass

import duckdb
import numpy as np
import pyarrow as pa
from scipy.special import logit

from cgap.analysis.conventions.evidence import PLAYABLE
from cgap.analysis.conventions.sample import Sample
from cgap.base.definitions import query_text
from cgap.base.sql import rows_of
from cgap.hanabi.conventions.conditions import Condition
from cgap.hanabi.game import HUMAN
from cgap.stats.rules import RuleModel, is_open

_LARGE_GAP = 0.1
# With fewer games than this, a convention that rules can describe may still be missed.
_AMPLE_GAMES = 100


def shifts_of_plays(sample: Sample, cards: np.ndarray, model: RuleModel) -> pa.Table:
    """For each play that follows a hint, how far the rules move its log-odds of being playable.

    The hint is the latest to the player since its last turn, or else the latest to anyone.
    """
    wait = cards["played_at"] - cards["turn"]
    is_next = (wait > 0) & (wait < sample.key["n_players"])
    rows = np.flatnonzero(is_next & is_open(model.stated.chance(PLAYABLE)))
    shifts = logit(model.now.chance(PLAYABLE, rows)) - logit(model.stated.chance(PLAYABLE, rows))
    return pa.table(
        {
            "game_id": sample.game_ids[cards["game"][rows]],
            "turn": cards["played_at"][rows],
            "hint_turn": cards["turn"][rows],
            "is_to_holder": cards["conditions"][rows] >> Condition.TO_HOLDER.value & 1 == 1,
            "shift": shifts,
        }
    )


@dataclass(frozen=True)
class GapShare:
    """The partners' gap in the held-out games, and the share of it that the rules explain."""

    partners_gap: float | None = None
    # None if the gap may be 0.
    share: float | None = None
    sentence: str = ""
    # Whether the gap is large, and clearly more than half of it is left. That is said first.
    is_unexplained: bool = False


def explained_share(
    connection: duckdb.DuckDBPyConnection, sample: Sample, shifts: pa.Table | None
) -> GapShare:
    if shifts is None:
        return GapShare()
    games = pa.table({"game_id": sample.game_ids, "seats": sample.seats})
    connection.register("cgap_shifts", shifts)
    connection.register("cgap_held_out", games.filter(sample.is_held_out))
    rows = rows_of(connection, query_text("convention_gap_share"), sample.key["dataset"])
    if not rows:
        return GapShare()
    gap, share = rows[0]["partners_gap"], rows[0]["gap_share"]
    if share is None:
        return GapShare(gap)
    are_people = sample.key["actor_kind"] == HUMAN
    told = (
        f"rules explain {share:.0%} of {'their' if are_people else 'its'} partners' gap, which is "
        f"{100 * gap:.1f} points in the games on which the rules were measured."
    )
    if sample.has_other_senders:
        return GapShare(gap, share, f"The {told} Those partners get hints from others too.")
    if gap < _LARGE_GAP or not rows[0]["is_most_left"]:
        return GapShare(gap, share, f"The {told}")
    too_few = f"{len(games)} games are too few to find the rules" * (len(games) < _AMPLE_GAMES)
    if are_people:
        sentence = (
            f"Rules about the last hint leave most of the gap unexplained: the {told} Only the "
            "hint since a player's last turn is counted. The rest may come from earlier hints and "
            "moves, or from conventions that these rules cannot describe"
            f"{too_few and f', or {too_few}'}."
        )
    else:
        sentence = (
            f"Most of the gap is unexplained: the {told} Its hints follow a code that these rules "
            f"do not describe, or {too_few or 'its partners go by more than the last hint'}."
        )
    return GapShare(gap, share, sentence, is_unexplained=True)
