"""What an agent's games with human-proxy say about its games with people."""

import math
from collections.abc import Sequence
from itertools import chain

import duckdb

from cgap.agents.clones.clone import human_proxy
from cgap.agents.clones.decisions import Moves, RecordedSeat
from cgap.agents.clones.familiarity import USUAL_UNFAMILIAR_SHARE
from cgap.analysis.evaluations import WITH_PROXY
from cgap.base.definitions import query_text
from cgap.base.sql import Row, equal_to, rows_of
from cgap.store.games import stored_games
from cgap.store.lake import Lake

_GAMES_CHECKED = 300
_MOST_UNFAMILIAR = 10 * USUAL_UNFAMILIAR_SHARE


def proxy_dataset(evaluation: str) -> str:
    """An evaluation's games with the proxy lie apart, so that they join none of its numbers."""
    return evaluation + WITH_PROXY


def prediction_query(dataset: str, agent: str) -> str:
    """The prediction, beside what people really did."""
    own = equal_to({"dataset": dataset, "partner": agent})
    return (
        "select *, is_predicted as is_own from predicted_with_people\n"
        f"where not is_predicted or {own}\nunion all by name\n"
        "select dataset, setting, published, published as gap, false as is_own\n"
        "from paper_gaps where setting = 'human-human'"
    )


def trust_in(connection: duckdb.DuckDBPyConnection, lake: Lake, dataset: str, agent: str) -> Row:
    """A prediction is weak if the agent takes the proxy far from its data. `warnings` says how."""
    seats = rows_of(connection, query_text("games_with_proxy"), dataset, agent, _GAMES_CHECKED)
    games = stored_games(lake, dataset, [row["fingerprint"] for row in seats])
    moves = Moves.of([RecordedSeat(games[row["fingerprint"]], row["seat"]) for row in seats])
    share = human_proxy().familiarity.unfamiliar_share(moves.decisions)
    (losses,) = rows_of(connection, query_text("proxy_losses"), dataset, agent)
    (errors,) = rows_of(connection, query_text("proxy_limits"), "loss_rate")
    if share > _MOST_UNFAMILIAR:
        reason = (
            f"{share:.0%} of the situations that {agent} leads the proxy into are unlike those in "
            f"its data, where {USUAL_UNFAMILIAR_SHARE:.0%} is usual"
        )
    # Games that end within a few turns show only openings, and those all look familiar.
    elif losses["loss_rate"] > losses["highest_real"] + errors["margin"]:
        reason = (
            f"{losses['loss_rate']:.0%} of the proxy's plays fail with {agent}, and in its data "
            f"at most {losses['highest_real']:.0%} do with any agent"
        )
    else:
        reason = ""
    warning = f"The prediction is weak: {reason}. The truth may lie outside the range."
    return {
        "is_weak": bool(reason),
        "unfamiliar_share": share,
        "n_agents_validated": errors["n"],
        "warnings": [warning] * bool(reason),
    }


def rank(
    connection: duckdb.DuckDBPyConnection, lake: Lake, summary: Row, met: Sequence[tuple[str, str]]
) -> list[str]:
    """Widen a comparison of games with the proxy to one for people, and return notes on it.

    met: for each side, the dataset of those games and the agent.
    """
    measure = "score" if "score_a" in summary else "gap"
    (limits,) = rows_of(connection, query_text("proxy_limits"), measure)
    difference, is_clear = summary["difference"], False
    if summary["ci_high"] is not None:
        # Each side has an error of its own.
        reach = math.hypot(summary["ci_high"] - difference, limits["margin"], limits["margin"])
        summary |= {"ci_low": difference - reach, "ci_high": difference + reach}
        is_clear = abs(difference) > reach
    summary |= {"p_value": None, "note": "predicted; the range includes the validation's error"}
    first, second = (summary[side] for side in ("ab" if difference >= 0 else "ba"))
    doubt = "" if is_clear else ", but the difference is within the error of the prediction"
    weak = (trust_in(connection, lake, *side)["warnings"] for side in met)
    return [
        f"{first} ranks above {second} by predicted {measure} with people{doubt}.",
        *chain(*weak),
    ]
