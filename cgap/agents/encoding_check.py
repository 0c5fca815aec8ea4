"""See whether a VectorPolicy plays clearly better in the encoding that it does not declare."""

from collections.abc import MutableSequence
from dataclasses import dataclass, replace

import numpy as np

from cgap.agents.external.python_agent import PythonAgent
from cgap.agents.match import Match
from cgap.agents.player import Player
from cgap.agents.seats import AgentFailed
from cgap.agents.vector import VectorPolicy
from cgap.hanabi.game import Game
from cgap.hanabi.table import table_after

# The other encoding must lead on the first decks, and then clearly on fresh ones.
_FIRST_DECKS, _FRESH_DECKS = range(100), range(100, 600)
# In points of the strict score, and in standard errors.
_LEAST_LEAD, _LEAST_Z = 0.5, 3.5


@dataclass(frozen=True)
class BetterEncoding:
    declared: str
    better: str
    # In self-play, on the same decks.
    declared_score: float
    better_score: float
    n_games: int


def better_encoding(player: Player, n_players: int, seed: int) -> BetterEncoding | None:
    """Call this after the games that count, since a policy may remember or draw random numbers."""
    if not player.has_user_code:
        return None
    if not isinstance(player.agent, PythonAgent):
        return try_both_encodings(player, n_players, seed, [0, 0, 0])
    try:
        found: BetterEncoding | None = player.agent.process.ask("try_encodings", n_players, seed)
    except AgentFailed:
        return None
    return found


def try_both_encodings(
    player: Player, n_players: int, seed: int, progress: MutableSequence[int]
) -> BetterEncoding | None:
    """In the process that has the policy. An encoding in which it fails is not the better one."""
    if not isinstance(policy := player.agent, VectorPolicy):
        return None
    other = replace(player, agent=policy.with_other_observation())
    for decks in (_FIRST_DECKS, _FRESH_DECKS):
        declared, tried = (
            _scores(Match([one] * n_players, seed, "encodings", decks), progress)
            for one in (player, other)
        )
        if min(len(declared), len(tried)) < len(decks) or tried.mean() <= declared.mean():
            return None
    lead = tried - declared
    if lead.mean() < max(_LEAST_LEAD, _LEAST_Z * lead.std(ddof=1) / np.sqrt(len(lead))):
        return None
    better = "hle" if policy.encoding == "jaxmarl" else "jaxmarl"
    scores = float(declared.mean()), float(tried.mean())
    return BetterEncoding(policy.encoding, better, *scores, len(lead))


def _scores(match: Match, progress: MutableSequence[int]) -> np.ndarray:
    """Of the games that were played to the end."""
    outcomes = (outcome for batch in match.batches(progress) for outcome in batch)
    return np.array([_strict_score(game) for game in outcomes if isinstance(game, Game)])


def _strict_score(game: Game) -> int:
    table = table_after(game)
    return sum(table.stacks) if table["lives"] else 0
