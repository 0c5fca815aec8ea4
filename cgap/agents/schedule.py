"""Who sits with whom, on which decks, and in which job."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

from cgap.agents.external.process import ExternalAgent
from cgap.agents.match import SIMULATION, Match, Team
from cgap.agents.player import Player
from cgap.agents.seats import BATCH_COST
from cgap.base.errors import CgapError
from cgap.base.workers import Workers
from cgap.derive.intake import GAMES_PER_SHARD
from cgap.derive.items import Item, Job, Rejected
from cgap.hanabi.numbering import check_n_players

LARGEST_BATCH = GAMES_PER_SHARD // BATCH_COST
_BIG_SIMULATION = 50_000
_MOST_GAMES = 100_000_000


def teams_of(agents: Sequence[Player], partners: Sequence[Player], n_players: int) -> list[Team]:
    """Each agent in each seat, among copies of each partner. For two players, the ordered pairs."""
    check_n_players(n_players)
    for player in (*agents, *partners):
        player.check_table_size(n_players)
    teams = (
        [agent if seat == agents_seat else partner for seat in range(n_players)]
        for agents_seat, agent, partner in product(range(n_players), agents, partners)
    )
    return list({tuple(player.name for player in team): team for team in teams}.values())


@dataclass(frozen=True)
class Schedule:
    teams: Sequence[Team]
    # For each team.
    n_games: int
    seed: int
    # With any other source, such as a panel's name, all teams get the same decks.
    source: str = SIMULATION

    def __post_init__(self) -> None:
        if not 0 < self.total <= _MOST_GAMES:
            raise CgapError(f"one run plays 1 to {_MOST_GAMES:,} games, not {self.total:,}")

    @property
    def total(self) -> int:
        return self.n_games * len(self.teams)

    @property
    def players(self) -> set[Player]:
        return {player for team in self.teams for player in team}

    def workers(self, count: int | None = None, scheduler: str | None = None) -> Workers:
        if any(player.traits.needs_one_process for player in self.players):
            if scheduler:
                raise CgapError("this agent runs in one process, so it cannot use --scheduler")
            count = 1
        is_big = self.n_games * sum(map(_cost, self.teams)) > _BIG_SIMULATION
        # A worker would import an object's code anew, and its file may have been edited since.
        has_object = not all(
            player.is_compiled or isinstance(player.agent, ExternalAgent) for player in self.players
        )
        return Workers.choose(count, scheduler, is_big and not has_object)

    def matches(self) -> Iterator[Match]:
        for team in self.teams:
            names = [player.name for player in team]
            # Self-play shares its decks too, so that agents simulated apart compare deck by deck.
            is_shared = self.source != SIMULATION or len(set(names)) == 1
            series = "shared" if is_shared else " with ".join(names)
            step = GAMES_PER_SHARD // _cost(team)
            for first in range(0, self.n_games, step):
                numbers = range(first, min(first + step, self.n_games))
                yield Match(team, self.seed, series, numbers, self.source)

    def jobs(self) -> Iterator[Job]:
        matches: list[Match] = []
        spent = 0
        for match in self.matches():
            cost = len(match.numbers) * _cost(match.players)
            if spent + cost > GAMES_PER_SHARD:
                yield _job(matches)
                matches, spent = [], 0
            matches.append(match)
            spent += cost
        yield _job(matches)


def _cost(team: Team) -> int:
    return max(player.traits.cost for player in team)


def _job(matches: Sequence[Match]) -> Job:
    return Job(partial(_play, matches), sum(len(match.numbers) for match in matches))


def _play(matches: Sequence[Match]) -> Iterator[Item]:
    for match in matches:
        for item in match():
            yield item
            if isinstance(item, Rejected):
                return
