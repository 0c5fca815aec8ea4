"""Change what a seat is shown, and leave the literal content of every hint intact.

Each seat plays in a copy of the games that is changed for it alone, and moves are translated
between that copy and the real games. So a probe works alike for every kind of agent.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from cgap.agents.seats import Seat, SeatContext
from cgap.agents.seeding import shuffled
from cgap.hanabi.environment import Environment
from cgap.hanabi.game import N_RANKS
from cgap.hanabi.numbering import N_COLOURS

NONE, RECOLOUR, MIRROR = "none", "recolour", "mirror"
# The mirror's control. Past moves are mirrored, but hands are shown as they are, so it misleads
# only an agent that follows slots from move to move.
MIRRORED_HISTORY = "mirrored history"


def sit_under(probe: str, sit: Callable[[SeatContext], Seat], context: SeatContext) -> Seat:
    if probe == NONE:
        return sit(context)
    views = {RECOLOUR: _Recoloured, MIRROR: _Mirrored, MIRRORED_HISTORY: _MirroredHistory}
    return _ProbedSeat(views[probe](context.environment, context.seat), sit, context)


class _View:
    """The games as one seat is shown them."""

    def __init__(self, decks: np.ndarray, n_players: int) -> None:
        self.games = Environment(decks, n_players)

    def to_real(self, numbers: np.ndarray) -> np.ndarray:
        """The seat's own moves. A number that is no move stays as it is."""
        return numbers

    def step(self, numbers: np.ndarray) -> np.ndarray:
        """Follow real moves, and return them as the seat sees them."""
        raise NotImplementedError

    @contextmanager
    def shown(self) -> Iterator[None]:
        """While the seat looks at the table."""
        yield


class _Recoloured(_View):
    """No two seats have the same name for any colour, and each game has names of its own."""

    def __init__(self, real: Environment, seat: int) -> None:
        circles = shuffled(np.arange(N_COLOURS, dtype=np.uint8), map(bytes, real.decks))
        # The colours stand in a random circle, and seat s calls each by the name s places on.
        self._names = np.take_along_axis(np.roll(circles, -seat, axis=1), circles.argsort(), 1)
        self._colours = self._names.argsort()
        suits, ranks = np.divmod(real.decks, N_RANKS)
        super().__init__(
            np.take_along_axis(self._names, suits, 1) * N_RANKS + ranks, real.n_players
        )

    def to_real(self, numbers: np.ndarray) -> np.ndarray:
        return self._renamed(numbers, self._colours)

    def step(self, numbers: np.ndarray) -> np.ndarray:
        self.games.step(seen := self._renamed(numbers, self._names), is_lenient=True)
        return seen

    def _renamed(self, numbers: np.ndarray, names: np.ndarray) -> np.ndarray:
        games, numbers = self.games, numbers.astype(np.int64)
        receivers, colours = np.divmod(numbers - 2 * games.hand_size, N_COLOURS)
        is_colour_hint = (receivers >= 0) & (receivers < games.n_players - 1)
        return np.where(is_colour_hint, numbers - colours + names[games.live, colours], numbers)


class _Mirrored(_View):
    """The other hands run from the newest card to the oldest."""

    def __init__(self, real: Environment, seat: int) -> None:
        super().__init__(real.decks, real.n_players)
        self._seat = seat
        self._reverse_other_hands()

    def step(self, numbers: np.ndarray) -> np.ndarray:
        games = self.games
        live, mover, size = games.live, games.seat, games.hand_size
        if mover == self._seat:
            games.step(numbers, is_lenient=True)
            return numbers
        # Discards and plays are the first two runs of `size` numbers, and name a slot.
        runs, slots = np.divmod(numbers.astype(np.int64), size)
        lengths = games.states["hand_len"][:, mover]
        seen = np.where(runs < 2, runs * size + lengths[live] - 1 - slots, numbers)
        games.step(seen, is_lenient=True)
        has_drawn = (runs < 2) & (lengths[live] == size)
        self._reorder(live[has_drawn], mover, np.roll(np.arange(size), 1)[None])
        return seen

    def _reverse_other_hands(self) -> None:
        live, slots = self.games.live, np.arange(self.games.hand_size)
        for seat in set(range(self.games.n_players)) - {self._seat}:
            lengths = self.games.states["hand_len"][live, seat, None]
            self._reorder(live, seat, np.where(slots < lengths, lengths - 1 - slots, slots))

    def _reorder(self, games: np.ndarray, seat: int, sources: np.ndarray) -> None:
        for field in ("hands", "left_open"):
            by_slot = self.games.states[field][:, seat, : self.games.hand_size]
            by_slot[games] = by_slot[games[:, None], sources]


class _MirroredHistory(_Mirrored):
    @contextmanager
    def shown(self) -> Iterator[None]:
        self._reverse_other_hands()
        yield
        self._reverse_other_hands()


class _ProbedSeat(Seat):
    def __init__(
        self, view: _View, sit: Callable[[SeatContext], Seat], context: SeatContext
    ) -> None:
        self._view, self._seat = view, sit(replace(context, environment=view.games))
        self.is_lenient, self.fallbacks = self._seat.is_lenient, self._seat.fallbacks

    def choose(self) -> np.ndarray:
        with self._view.shown():
            return self._view.to_real(self._seat.choose())

    def watch(self) -> None:
        with self._view.shown():
            self._seat.watch()

    def notice(self, games: np.ndarray, numbers: np.ndarray) -> None:
        self._seat.notice(games, self._view.step(numbers))

    def finish(self) -> None:
        self._seat.finish()
