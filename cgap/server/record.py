"""All that must be saved of a game between one person and agents."""

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise
from operator import or_
from typing import Self

import msgspec
import numpy as np

from cgap.agents.seeding import shuffled
from cgap.hanabi.game import AGENT, HUMAN, Game
from cgap.hanabi.numbering import SORTED_DECK, move_table
from cgap.hanabi.table import Table, table_after
from cgap.server.partners import Partner


class GameRecord(msgspec.Struct, frozen=True, kw_only=True):
    """`msgspec.json` writes and reads it. It holds the deck, so it must never reach a browser."""

    # The game's source_id. It also seeds the agents.
    id: str
    # By seat: the person's name, and the agents' real ones. Seat 0 moves first.
    players: tuple[str, ...]
    person_seat: int
    deck: bytes
    rules: int = 0
    # Unix time at which the table was first shown.
    started_at: float | None = None
    # Each move's number, as in `hanabi.numbering`, and the Unix time at which it was made.
    moves: tuple[int, ...] = ()
    times: tuple[float, ...] = ()
    # The turns at which an agent's unusable answer was replaced.
    fallback_turns: tuple[int, ...] = ()
    # Why an agent could not go on, which ends the game. It may quote cards: no player may see it.
    failure: str | None = None
    # The first saved turn at which an agent, shown the game again, would have moved otherwise.
    diverged_at: int | None = None

    @classmethod
    def new(cls, id: str, seats: Sequence[str | Partner], deck_seed: str) -> Self:
        """`seats` has the person's name in one seat. Games with one `deck_seed` share a deck."""
        (person_seat,) = (seat for seat, who in enumerate(seats) if isinstance(who, str))
        return cls(
            id=id,
            players=tuple(who if isinstance(who, str) else who.name for who in seats),
            person_seat=person_seat,
            deck=shuffled(SORTED_DECK, [f"live deck {deck_seed}".encode()]).tobytes(),
            rules=reduce(or_, (who.rules for who in seats if isinstance(who, Partner))),
        )

    @property
    def is_over(self) -> bool:
        """Whether it was played to its end, or an agent failed."""
        return self.failure is not None or self.table().is_over

    def table(self) -> Table:
        """The table after the last move."""
        return table_after(self.to_game())

    def to_game(self, source: str = "play") -> Game:
        """For the store, finished or not."""
        seats = range(n_players := len(self.players))
        movers = np.arange(len(self.moves)) % n_players
        game = Game(
            source=source,
            source_id=self.id,
            deck=self.deck,
            moves=move_table(n_players)[movers, list(self.moves)].tobytes(),
            players=list(self.players),
            kinds=[HUMAN if seat == self.person_seat else AGENT for seat in seats],
            rules=self.rules,
            played_at=self.started_at,
            move_seconds=self._seconds(),
            # cgap knows who sat here, whatever their name looks like.
            is_screenable=False,
        )
        game.mark_fallbacks(self.fallback_turns)
        game.is_terminated = not table_after(game).is_over
        return game

    def _seconds(self) -> list[float | None]:
        """Each move's, from the one before. A clock that was set back leaves one unknown."""
        steps = pairwise((self.started_at or 0, *self.times))
        return [end - start if end > start else None for start, end in steps]
