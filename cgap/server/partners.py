"""Agents that sit in many live games at once, without holding up the event loop.

Built-in agents take about a millisecond, and move in the loop itself. Any other works in a
thread: one for each game if it is an object in memory, and one for each process if it has its own.
Games that share a process take turns in it, so a hang holds them all up until the move's timeout.
"""

import asyncio
import math
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from queue import SimpleQueue
from typing import TypeVar

from cgap.agents.external.process import ExternalAgent, move_timeout
from cgap.agents.player import Player
from cgap.agents.roster import find_player, start_each_once, with_distinct_names
from cgap.agents.seats import AgentFailed
from cgap.base.errors import CgapError
from cgap.hanabi.game import Game
from cgap.hanabi.numbering import SORTED_DECK, check_n_players
from cgap.server.agent_session import AgentSession, Choice

Answer = TypeVar("Answer")
# If an agent's process and this one get a signal together, this one notices it within this time.
_SIGNAL_SECONDS = 0.3


class _Stopped(Exception):
    """The agent's process ended in another game, before this one's turn came."""


class _AgentThread:
    """A daemon, unlike an executor's threads, so that a hung agent does not keep cgap alive."""

    def __init__(self, load: Callable[[], Player]) -> None:
        self.n_games, self.is_stopped = 0, False
        self._load = load
        self._player: Player | None = None
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        threading.Thread(target=self._work, daemon=True).start()

    def submit(self, job: Callable[[Player], Answer]) -> Future[Answer]:
        future: Future[Answer] = Future()
        self._jobs.put(partial(self._run, job, future))
        return future

    def stop(self) -> None:
        self.is_stopped = True
        if self._player and isinstance(self._player.agent, ExternalAgent):
            self._player.agent.close()

    def close(self) -> None:
        self.stop()
        self._jobs.put(None)

    def _work(self) -> None:
        for job in iter(self._jobs.get, None):
            job()

    def _run(self, job: Callable[[Player], Answer], future: Future[Answer]) -> None:
        if not future.set_running_or_notify_cancel():
            return
        if self.is_stopped:
            return future.set_exception(_Stopped())
        try:
            self._player = self._player or self._load()
            future.set_result(job(self._player))
        except (Exception, SystemExit) as error:
            agent = self._player and self._player.agent
            # A process that still owes an answer is dead, or out of step.
            if agent is None or (isinstance(agent, ExternalAgent) and agent.process.is_awaited):
                self.stop()
            future.set_exception(error if isinstance(error, Exception) else AgentFailed.of(error))


@dataclass
class Place:
    """Where a partner sits in one game. The partner fills the last two fields."""

    game: Game
    seats: Sequence[int]
    thread: _AgentThread | None = None
    session: AgentSession | None = None


class Partner:
    """An agent for any number of games. If its process dies, one game ends and the rest go on.

    stop: is set when the server stops. A failure after that ends no game.
    """

    def __init__(self, agent: object, n_players: int, stop: threading.Event | None = None) -> None:
        self._stop = stop
        self._load: Callable[[], Player] = partial(find_player, agent)
        self._threads = [first := _AgentThread(self._load)]
        try:
            self.player, traits = first.submit(lambda player: (player, player.traits)).result()
            self.player.check_table_size(n_players)
        except BaseException:
            self.close()
            raise
        self.name, self.rules = self.player.name, self.player.rules
        self._timeout: float | None = None
        self._games_per_thread = math.inf
        if not isinstance(self.player.agent, ExternalAgent):
            # A process has a watchdog of its own.
            self._timeout = move_timeout() if traits.is_timed else None
            self._load, self._games_per_thread = lambda: self.player, 1
        if not self.player.has_user_code:
            _try_out(self.player, n_players)  # Compiles what it needs before anyone waits.
        elif traits.starts_small:
            # A program says in an answer how many games it can hold.
            self._games_per_thread = 1
            with suppress(AgentFailed, CgapError):
                first.submit(partial(_try_out, n_players=n_players)).result()
                traits = first.submit(lambda player: player.traits).result()
                self._games_per_thread = traits.games_at_once or math.inf

    async def choose(self, place: Place, moves: Sequence[int]) -> Choice:
        """The move after `moves`, or AgentFailed."""

        def choose(player: Player) -> Choice:
            place.session = session = place.session or AgentSession(player, place.game, place.seats)
            return session.choose(moves)

        while True:
            try:
                if not self.player.has_user_code:
                    return choose(self.player)
                return await self._in_time(self._thread_of(place), choose)
            except _Stopped:
                continue
            except Exception as error:
                await self._wait_if_stopping()
                raise AgentFailed.of(error) from error

    def leave(self, place: Place, moves: Sequence[int]) -> None:
        """Tell the agent that the game is over, without waiting. It can still be asked to move."""
        thread, session = place.thread, place.session
        place.thread = place.session = None
        if thread:
            thread.n_games -= 1
            if session:
                thread.submit(lambda _: session.finish(moves))

    def close(self) -> None:
        for thread in self._threads:
            thread.close()

    async def _wait_if_stopping(self) -> None:
        """A service manager signals the agents' processes too, which is no fault of theirs."""
        if self._stop:
            await asyncio.sleep(_SIGNAL_SECONDS)
            if self._stop.is_set():
                await asyncio.Future()  # Until the server cuts the request off.

    async def _in_time(self, thread: _AgentThread, job: Callable[[Player], Choice]) -> Choice:
        answer = asyncio.wrap_future(thread.submit(job))
        if not (await asyncio.wait([answer], timeout=self._timeout))[0]:
            answer.cancel()
            thread.stop()
            raise AgentFailed(f"gave no answer for {self._timeout:g} seconds")
        return answer.result()

    def _thread_of(self, place: Place) -> _AgentThread:
        if place.thread and not place.thread.is_stopped:
            return place.thread
        for stopped in [thread for thread in self._threads if thread.is_stopped]:
            self._threads.remove(stopped)
            stopped.close()
        thread = next((t for t in self._threads if t.n_games < self._games_per_thread), None)
        if thread is None:
            self._threads.append(thread := _AgentThread(self._load))
        thread.n_games += 1
        place.thread, place.session = thread, None
        return thread


def _try_out(player: Player, n_players: int) -> None:
    players: list[str | None] = [None] * n_players
    game = Game(source="", source_id="", deck=SORTED_DECK.tobytes(), moves=b"", players=players)
    session = AgentSession(player, game, [0])
    session.finish([session.choose([]).number])


@contextmanager
def started_partners(
    agents: Sequence[object], n_players: int, stop: threading.Event | None = None
) -> Iterator[list[Partner]]:
    """A partner for each agent, the same one if it is given twice. They stop with the block."""
    check_n_players(n_players)
    with ExitStack() as started:
        partners = start_each_once(
            agents, lambda agent: started.enter_context(closing(Partner(agent, n_players, stop)))
        )
        with_distinct_names(partner.player for partner in partners)
        yield partners
