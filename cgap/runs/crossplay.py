"""Let each of some agents play with itself and with each other one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cgap.agents.match import Match
from cgap.agents.player import Player
from cgap.agents.schedule import Schedule, teams_of
from cgap.base.errors import CgapError
from cgap.hanabi.game import hash64


class _OwnDecks(Schedule):
    """Gives each agent's self-play its own decks.

    On shared decks all agents would have the same luck, which an interval over agents cannot see.
    """

    def matches(self) -> Iterator[Match]:
        for match in super().matches():
            names = [player.name for player in match.players]
            own_seed = hash64(f"{self.seed} {names[0]}".encode()) >> 32
            yield replace(match, seed=own_seed) if len(set(names)) == 1 else match


def crossplay_schedule(
    players: Sequence[Player], n_games: int, seed: int, n_players: int
) -> Schedule:
    """Each seating has decks of its own."""
    if len(players) < 2:
        raise CgapError("cross-play takes two agents or more")
    names = [player.name for player in players]
    for name in (name for name in names if names.count(name) > 1):
        raise CgapError(f"{name} is given twice, and would count as two agents. Give each once.")
    return _OwnDecks(teams_of(players, players, n_players), n_games, seed)
