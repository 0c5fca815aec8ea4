"""Play seeded games with one team of agents."""

import traceback
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

import numpy as np

from cgap.agents.compiled import selfplay
from cgap.agents.compiled.agent_parts import MIND
from cgap.agents.roster import Player
from cgap.agents.seats import FailedInGame, Place, Seat
from cgap.agents.workspace import running_agents, seeded_globals
from cgap.base.errors import CgapError
from cgap.derive.items import Rejected
from cgap.hanabi.environment import Environment, IllegalMove
from cgap.hanabi.game import AGENT, Game, hash64
from cgap.hanabi.numbering import SORTED_DECK

# The source of simulated games, but for an evaluation's, whose source is its panel.
SIMULATION = "simulation"

# By seat.
Team = Sequence[Player]


@dataclass(frozen=True)
class Match:
    """Some of the games of one team. Game n is the same in whichever match plays it."""

    players: Team
    seed: int
    # Matches with the same seed and the same deck series get the same decks.
    deck_series: str
    numbers: range
    source: str = SIMULATION

    def __call__(self) -> Iterator[Game | Rejected]:
        """The games in order. If an agent fails, those before the first unfinished one, and why."""
        decks = np.tile(SORTED_DECK, (len(self.numbers), 1))
        selfplay.shuffle(decks, self._minds(f"decks {self.deck_series}"))
        names = [player.name for player in self.players]
        minds = np.stack([self._minds(f"seat {n} of {names}") for n in range(len(names))], axis=1)
        rules = reduce(or_, (player.rules for player in self.players))
        prefix, file = f"{'/'.join(names)}/{self.seed}", " with ".join(names)
        games = [
            Game(
                source=self.source,
                source_id=f"{prefix}/{number}",
                file=file,
                players=list(names),
                kinds=[AGENT] * len(names),
                rules=rules,
                deck=deck.tobytes(),
                moves=b"",
            )
            for number, deck in zip(self.numbers, decks, strict=True)
        ]
        if not all(player.is_compiled for player in self.players):
            return iter(self._play_in_batches(games, decks, minds))
        played = selfplay.play_out([player.source for player in self.players], decks, minds)
        for game, moves in zip(games, played, strict=True):
            game.moves = moves
        return iter(games)

    def _minds(self, purpose: str) -> np.ndarray:
        minds = np.zeros(len(self.numbers), MIND)
        minds["dice"] = [hash64(f"{self.seed} {purpose} {n}".encode()) for n in self.numbers]
        return minds

    def _play_in_batches(
        self, games: list[Game], decks: np.ndarray, minds: np.ndarray
    ) -> list[Game | Rejected]:
        outcomes: list[Game | Rejected] = []
        with running_agents():
            while (first := len(outcomes)) < len(games):
                batch = slice(first, first + min(player.games_at_once for player in self.players))
                sitting = _Sitting(self.players, games[batch], decks[batch], minds[batch])
                outcomes += sitting.play()
                if isinstance(outcomes[-1], Rejected):
                    break
        return outcomes


class _Sitting:
    """A batch of games, played in step."""

    def __init__(self, team: Team, games: list[Game], decks: np.ndarray, minds: np.ndarray) -> None:
        self._team, self._games, self._minds = team, games, minds
        self._environment = Environment(decks, len(team))
        self._workspaces = [player.workspace for player in team]
        self._seat_at_work = 0
        for game in games:
            game.fallbacks = [0] * len(team)

    def play(self) -> Sequence[Game | Rejected]:
        environment, rejects = self._environment, []
        try:
            with seeded_globals(int(self._minds[0, 0]["dice"]) % 2**32):
                seats = [self._sit(seat) for seat in range(len(self._team))]
                while len(environment.live):
                    self._take_turn(seats)
        except (Exception, SystemExit) as error:
            rejects.append(self._reject(error))
        for game, moves in zip(self._games, environment.moves(), strict=True):
            game.moves = moves
        # Later games that have ended are the short ones, and no fair sample.
        return [*self._games[: min(environment.live, default=len(self._games))], *rejects]

    def _turn_to(self, seat: int) -> None:
        self._seat_at_work = seat
        if workspace := self._workspaces[seat]:
            workspace.enter()

    def _sit(self, seat: int) -> Seat:
        self._turn_to(seat)
        return self._team[seat].sit(Place(self._environment, seat, self._games, self._minds))

    def _take_turn(self, seats: Sequence[Seat]) -> None:
        mover, live = self._environment.seat, self._environment.live
        for number, seat in enumerate(seats):
            if number != mover:
                self._turn_to(number)
                seat.watch()
        self._turn_to(mover)
        numbers = seats[mover].choose()
        self._environment.step(numbers, is_lenient=seats[mover].is_lenient)
        for seat in seats:
            seat.notice(live, numbers)

    def _reject(self, error: BaseException) -> Rejected:
        is_of_one = isinstance(error, FailedInGame | IllegalMove)
        game = self._games[error.game if is_of_one else self._environment.live[0]]  # type: ignore[attr-defined]
        return Rejected(
            file=game.file,
            source_id=game.source_id,
            turn=self._environment.turn,
            reason=f"the agent {self._team[self._seat_at_work].name} {_describe(error)}",
        )


def _describe(error: BaseException) -> str:
    if isinstance(error, FailedInGame) and error.__cause__:
        error = error.__cause__
    if isinstance(error, IllegalMove):
        return f"made an illegal move ({error.reason})"
    if isinstance(error, CgapError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"raised {type(error).__name__}: {error} ({frame.filename}, line {frame.lineno})"
