"""What an agent's games with human-proxy say about its games with people."""

import math
from collections.abc import Sequence

import duckdb

from cgap.agents.clones.clone import human_proxy
from cgap.agents.clones.decisions import Moves, RecordedSeat
from cgap.agents.clones.familiarity import USUAL_UNFAMILIAR_SHARE
from cgap.agents.names import PROXY
from cgap.analysis.evaluations import WITH_PROXY
from cgap.analysis.outcomes import is_losing, outcome_in_words, scores_clearly_more
from cgap.base.definitions import query_text
from cgap.base.sql import Row, equal_to, rows_of
from cgap.store.games import stored_games
from cgap.store.lake import Lake
from cgap.store.scope import scoped

_GAMES_CHECKED = 300
_MOST_UNFAMILIAR = 10 * USUAL_UNFAMILIAR_SHARE
_WIDEST_DIFFERENCE = {"gap": 2.0, "score": 25.0}


def proxy_dataset(evaluation: str) -> str:
    """An evaluation's games with the proxy are kept separate from its panel results."""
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


def with_proxy_query(dataset: str, agent: str) -> str:
    """What was measured in the games that a prediction rests on."""
    own = equal_to({"dataset": dataset, "actor": agent, "partner": PROXY, "n_players": 2})
    return f"from actor_by_partner where {own}"


def trust_in(connection: duckdb.DuckDBPyConnection, lake: Lake, dataset: str, agent: str) -> Row:
    """Whether a prediction is weak, because these games are unlike the proxy's training data."""
    seats = rows_of(connection, query_text("games_with_proxy"), dataset, agent, _GAMES_CHECKED)
    games = stored_games(lake, dataset, [row["fingerprint"] for row in seats])
    moves = Moves.of([RecordedSeat(games[row["fingerprint"]], row["seat"]) for row in seats])
    share = human_proxy().familiarity.unfamiliar_share(moves.decisions)
    (losses,) = rows_of(connection, query_text("proxy_losses"), dataset, agent)
    (errors,) = rows_of(connection, query_text("proxy_limits"), "loss_rate")
    warnings = weakness(agent, share, losses, errors["margin"])
    return {
        "is_weak": bool(warnings),
        "unfamiliar_share": share,
        "n_agents_validated": errors["n"],
        "warnings": warnings,
    }


def weakness(agent: str, share: float, losses: Row, loss_margin: float) -> list[str]:
    """A warning if the prediction is weak.

    share:  the share of the proxy's situations that were unlike its training data.
    losses: a row of the query `proxy_losses`.
    """
    if share > _MOST_UNFAMILIAR:
        reason = (
            f"{share:.0%} of the situations that {agent} leads the proxy into are unlike those in "
            f"its data, where {USUAL_UNFAMILIAR_SHARE:.0%} is usual"
        )
    # Games that end within a few turns show only openings, and those all look familiar.
    elif losses["loss_rate"] > losses["highest_real"] + loss_margin:
        reason = (
            f"{losses['loss_rate']:.0%} of the proxy's plays fail with {agent}, and in its data "
            f"at most {losses['highest_real']:.0%} do with any agent"
        )
    else:
        return []
    return [f"The prediction is weak: {reason}. The truth may lie outside the predicted range."]


def rank_by_prediction(
    connection: duckdb.DuckDBPyConnection, lake: Lake, summary: Row, met: Sequence[tuple[str, str]]
) -> list[str]:
    """Turn `summary`, a comparison of games with the proxy, into a prediction for people.

    It widens the interval by the proxy's validation error, adds the ranking, and returns notes.

    met: for each side, the dataset of those games and the agent.
    """
    measure = "score" if "score_a" in summary else "gap"
    (limits,) = rows_of(connection, query_text("proxy_limits"), measure)
    difference, is_clear = summary["difference"], False
    if summary["ci_high"] is not None:
        # Each side has an error of its own.
        half_width = math.hypot(summary["ci_high"] - difference, limits["margin"], limits["margin"])
        widest = _WIDEST_DIFFERENCE[measure]
        summary["ci_low"] = max(difference - half_width, -widest)
        summary["ci_high"] = min(difference + half_width, widest)
        is_clear = abs(difference) > half_width
    summary |= {"p_value": None, "note": "predicted; the range includes the validation's error"}
    sides = []
    for letter, side in zip("ab", met, strict=True):
        with scoped(connection, side[:1]):
            (played,) = rows_of(connection, with_proxy_query(*side))
        sides.append(played | trust_in(connection, lake, *side) | {"name": summary[letter]})
        summary[f"mean_score_{letter}"] = played["mean_score"]
        summary[f"strikeout_rate_{letter}"] = played["strikeout_rate"]
    higher, lower = sides if difference >= 0 else sides[::-1]
    first, sentence = ranking(higher, lower, measure, is_clear)
    summary["ranks_first"] = first and first["name"]
    outcomes = "; ".join(f"{side['name']} {outcome_in_words(side)}" for side in sides)
    warnings = (warning for side in sides for warning in side["warnings"])
    return [sentence, f"With the proxy, {outcomes}.", *warnings]


def ranking(higher: Row, lower: Row, measure: str, is_clear: bool) -> tuple[Row | None, str]:
    """Which side ranks first, if either does, and why. No gap outweighs a worse outcome.

    The sides are in the order of `measure`, and `is_clear` if they differ beyond its error.
    """
    high, low = higher["name"], lower["name"]
    is_outscored = scores_clearly_more(lower, higher)
    is_upheld = scores_clearly_more(higher, lower) or not (is_outscored or is_losing(higher))
    if is_clear and is_upheld:
        doubts = ["its prediction is weak"] * higher["is_weak"]
        doubts += ["its own games with the proxy go badly"] * is_losing(higher)
        doubt = f", but {' and '.join(doubts)}" * bool(doubts)
        return higher, f"{high} ranks above {low} by predicted {measure} with people{doubt}."
    for better, worse in ((higher, lower), (lower, higher)):
        if measure == "gap" and is_losing(worse) and scores_clearly_more(better, worse):
            return better, (
                f"{better['name']} ranks above {worse['name']} by its score with the proxy. The "
                f"games of {worse['name']} go so badly that a gap in them does not count."
            )
    if not is_clear:
        reason = f"the difference in the {measure} is within the error of the prediction"
    elif is_outscored:
        reason = f"{high} has the larger predicted gap, but {low} scores more with the proxy"
    else:
        reason = f"{high} has the larger predicted {measure}, but in games that go badly"
    return None, f"Neither ranks first: {reason}."
