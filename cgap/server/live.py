"""One person's game in progress."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from msgspec.structs import replace

from cgap.agents.seats import AgentFailed
from cgap.base.errors import CgapError
from cgap.server.partners import Partner, Place
from cgap.server.record import GameRecord
from cgap.server.view import View, ViewTracker

Save = Callable[[GameRecord], Awaitable[None]]


class MoveRefused(CgapError):
    """The move is illegal, or its turn is not the person's next one. Nothing has changed."""


class LiveGame:
    """A new game, or a saved one that goes on. Agents move only when `advance` asks them to.

    partners: must include each agent that the record names.
    save: gets the whole record at each change, before that change is made or shown to anyone. If
        it raises, the game stays as it was.
    delay: the seconds that every agent's move takes, unless the agent needs longer.
    """

    def __init__(
        self,
        record: GameRecord,
        partners: Iterable[Partner],
        *,
        save: Save | None = None,
        delay: float = 0,
    ) -> None:
        self.record, self._save, self._delay = record, save, delay
        self._lock = asyncio.Lock()
        dealt = replace(record, moves=(), times=(), fallback_turns=()).to_game()
        self._tracker = ViewTracker(dealt, record.person_seat)
        for number in record.moves:
            self._tracker.notice(number)
        self._view: View | None = None
        by_name = {partner.name: partner for partner in partners}
        self._partners = {
            seat: by_name[name]
            for seat, name in enumerate(record.players)
            if seat != record.person_seat
        }
        self._places = {
            partner: Place(dealt, [seat for seat, its in self._partners.items() if its is partner])
            for partner in self._partners.values()
        }

    @property
    def view(self) -> View:
        """All that the person may see now."""
        if self._view is None:
            self._view = self._tracker.view(was_stopped=self.record.failure is not None)
        return self._view

    @property
    def is_over(self) -> bool:
        return self.view.ending is not None

    async def start(self) -> None:
        """Note the time at which the table is first shown."""
        if self.record.started_at is None:
            async with self._lock:
                await self._change()

    async def move(self, turn: int, number: int) -> None:
        """Make the person's move, or raise MoveRefused. `turn` is the turn that they saw."""
        async with self._lock:
            if turn >= 0 and self.record.moves[turn : turn + 1] == (number,):
                raise MoveRefused("That move had been made already.")
            if turn != self.view.turn:
                raise MoveRefused("The game had moved on, so that move was not made.")
            if number not in self.view.legal:
                raise MoveRefused("That move is not allowed now.")
            await self._make(number)

    async def advance(self, turn: int) -> None:
        """Have an agent make the move of this turn. Nothing happens if that is not next."""
        async with self._lock:
            partner = self._partners.get(turn % len(self.record.players))
            if turn != self.view.turn or self.is_over or partner is None:
                return
            due, record = time.monotonic() + self._delay, self.record
            try:
                choice = await partner.choose(self._places[partner], record.moves)
                await asyncio.sleep(due - time.monotonic())
                diverged = [t for t in (record.diverged_at, choice.diverged_at) if t is not None]
                await self._make(
                    choice.number,
                    fallback_turns=record.fallback_turns + (turn,) * choice.is_fallback,
                    diverged_at=min(diverged, default=None),
                )
            except AgentFailed as failure:
                await self._change(failure=f"the agent {partner.name} {failure}")
            finally:
                # An agent must not remember a move that was not saved.
                if self.record.moves == record.moves:
                    self.close()

    def close(self) -> None:
        """Free what the agents hold for this game, as its end does. It can still go on."""
        for partner, place in self._places.items():
            partner.leave(place, self.record.moves)

    async def _make(self, number: int, **changes: Any) -> None:
        moves, times = (*self.record.moves, number), (*self.record.times, time.time())
        await self._change(moves=moves, times=times, **changes)
        self._tracker.notice(number)
        if self.is_over:
            self.close()

    async def _change(self, **changes: Any) -> None:
        started_at = self.record.started_at or changes.get("times", [time.time()])[0]
        record = replace(self.record, started_at=started_at, **changes)
        if self._save:
            await self._save(record)
        self.record, self._view = record, None
