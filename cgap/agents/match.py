"""Play seeded games with one team of agents."""

import sys
import threading
from collections import defaultdict
from collections.abc import Iterator, MutableSequence, Sequence
from contextlib import ExitStack, chdir, redirect_stdout
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_
from pathlib import Path

import numpy as np

from cgap.agents.compiled import game_loop
from cgap.agents.external.process import ExternalAgent
from cgap.agents.external.python_agent import GAME, SEAT, TURN, PythonAgent
from cgap.agents.player import Player
from cgap.agents.probes import NONE, sit_under
from cgap.agents.seats import AgentFailed, Seat, SeatContext
from cgap.agents.seeding import batch_seed, new_agent_states, seeded_globals, shuffled
from cgap.derive.items import Rejected
from cgap.hanabi.environment import Environment
from cgap.hanabi.game import AGENT, Game
from cgap.hanabi.numbering import SORTED_DECK

# The `source` of simulated games. An evaluation's games have the name of its panel instead.
SIMULATION = "simulation"

# By seat.
Team = Sequence[Player]
Outcome = Game | Rejected

# Agents in memory share the process's generators, and a Dask worker has several threads.
_ONE_BATCH_AT_A_TIME = threading.RLock()


@dataclass(frozen=True)
class Match:
    """Some of the games of one team. Game n is the same in whichever match plays it."""

    players: Team
    seed: int
    # Matches with the same seed and the same deck series get the same decks.
    deck_series: str
    numbers: range
    source: str = SIMULATION
    # What each seat is shown. A probe is for one agent in all seats.
    probe: str = NONE

    def __call__(self) -> Iterator[Outcome]:
        """The games in order. If an agent fails, a `Rejected` follows those that were finished."""
        if self.probe == NONE and all(player.is_compiled for player in self.players):
            return self._play_compiled()
        with_code = {player for player in self.players if player.has_user_code}
        if len(with_code) == 1 and isinstance((only := with_code.pop()).agent, PythonAgent):
            return self._play_in_child(only)
        return (outcome for batch in self.batches([0, 0, 0]) for outcome in batch)

    def batches(self, progress: MutableSequence[int]) -> Iterator[list[Outcome]]:
        """Play in this process. `progress` always holds the current GAME, TURN and SEAT."""
        games, decks, agent_states = self._deal()
        n_played = 0
        while n_played < len(games):
            rows = slice(n_played, n_played + self._batch_size(n_played))
            batch = _Batch(
                self.players,
                games[rows],
                decks[rows],
                agent_states[rows],
                progress,
                n_played,
                self.probe,
            )
            yield (outcomes := batch.play())
            if isinstance(outcomes[-1], Rejected):
                return
            n_played += len(outcomes)

    def _batch_size(self, n_played: int) -> int:
        traits = [player.traits for player in self.players]
        limits = [one.games_at_once or len(self.numbers) for one in traits]
        return max(1, min(limits + [n_played for one in traits if one.starts_small]))

    def _play_compiled(self) -> Iterator[Outcome]:
        games, decks, agent_states = self._deal()
        played = game_loop.play_out([player.agent for player in self.players], decks, agent_states)
        for game, moves in zip(games, played, strict=True):
            game.moves = moves
        return iter(games)

    def _play_in_child(self, player: Player) -> Iterator[Outcome]:
        # The child puts the agent that it has loaded where one is missing.
        team = [replace(one, agent=None) if one is player else one for one in self.players]
        other_seats = {seat for seat, one in enumerate(team) if one.agent is not None}
        outcomes: list[Outcome] = []
        try:
            for batch in player.agent.play(replace(self, players=team), other_seats):
                outcomes += batch
        except AgentFailed as failure:
            game = self._deal()[0][failure.game or 0]
            outcomes.append(_rejected(game, failure.turn, player, failure))
        return iter(outcomes)

    def _deal(self) -> tuple[list[Game], np.ndarray, np.ndarray]:
        """Games without moves, their decks, and an AGENT_STATE for each game and seat."""
        decks = shuffled(SORTED_DECK, self._seeds(f"decks {self.deck_series}"))
        names = [player.name for player in self.players]
        by_seat = (self._seeds(f"seat {seat} of {names}") for seat in range(len(names)))
        agent_states = np.stack(list(map(new_agent_states, by_seat)), axis=1)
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
        return games, decks, agent_states

    def _seeds(self, purpose: str) -> list[bytes]:
        return [f"{self.seed} {purpose} {number}".encode() for number in self.numbers]


@dataclass
class _Batch:
    """Games that are played in step. `first` is the place of the first one in its match."""

    team: Team
    games: list[Game]
    decks: np.ndarray
    agent_states: np.ndarray
    progress: MutableSequence[int]
    first: int
    probe: str

    def play(self) -> list[Outcome]:
        self._environment = environment = Environment(self.decks, len(self.team))
        seats: list[Seat] = []
        n_finished, rejects = len(self.games), []
        try:
            with self._isolated():
                self._play_out(seats)
        except (Exception, SystemExit) as error:
            failure = AgentFailed.of(error)
            # Later games that have ended are the short ones, and no fair sample.
            unfinished = min(environment.live.tolist(), default=0)
            row = unfinished if failure.game is None else failure.game
            n_finished = min(row, unfinished)
            turn = environment.turn if failure.turn is None else failure.turn
            rejects = [_rejected(self.games[row], turn, self.team[self.progress[SEAT]], failure)]
        fallback_turns = defaultdict(list)
        for row, turn in (fallback for seat in seats for fallback in seat.fallbacks):
            fallback_turns[row].append(turn)
        for row, (game, moves) in enumerate(zip(self.games, environment.moves(), strict=True)):
            game.moves = moves
            game.mark_fallbacks(fallback_turns[row])
        return [*self.games[:n_finished], *rejects]

    def _isolated(self) -> ExitStack:
        """Agents in memory are seeded, print to stderr, and cannot change the working folder."""
        with ExitStack() as stack:
            agents = (player.agent for player in self.team if player.has_user_code)
            if not all(isinstance(agent, ExternalAgent) for agent in agents):
                stack.enter_context(_ONE_BATCH_AT_A_TIME)
                stack.enter_context(chdir(Path.cwd()))
                stack.enter_context(redirect_stdout(sys.stderr))
                stack.enter_context(seeded_globals(batch_seed(self.agent_states)))
            return stack.pop_all()

    def _play_out(self, seats: list[Seat]) -> None:
        environment, progress = self._environment, self.progress
        progress[GAME], progress[TURN] = self.first, 0
        for progress[SEAT], player in enumerate(self.team):
            context = SeatContext(environment, len(seats), self.games, self.agent_states)
            seats.append(sit_under(self.probe, player.sit, context))
        while len(live := environment.live):
            progress[GAME], progress[TURN] = self.first + int(live[0]), environment.turn
            mover = seats[environment.seat]
            for progress[SEAT], seat in enumerate(seats):
                if seat is not mover:
                    seat.watch()
            progress[SEAT] = environment.seat
            numbers = mover.choose()
            environment.step(numbers, is_lenient=mover.is_lenient)
            for seat in seats:
                seat.notice(live, numbers)
        for progress[SEAT], seat in enumerate(seats):
            seat.finish()


def _rejected(game: Game, turn: int | None, player: Player, failure: AgentFailed) -> Rejected:
    reason = f"the agent {player.name} {failure}"
    return Rejected(file=game.file, source_id=game.source_id, turn=turn, reason=reason)
