"""Many standard games, stepped together."""

import numpy as np
from numpy.typing import ArrayLike

from cgap.base.errors import CgapError
from cgap.hanabi.environment import stepping
from cgap.hanabi.environment.encoding import N_CARDS, N_IDENTITIES, VECTOR_HISTORY, observation_size
from cgap.hanabi.faults import deck_fault, move_fault
from cgap.hanabi.game import MOVE_BYTES, usual_hand_size
from cgap.hanabi.kernels import engine
from cgap.hanabi.numbering import LONGEST_GAME, STANDARD, check_n_players, count_moves, move_table
from cgap.hanabi.table import Table


class IllegalMove(CgapError):
    def __init__(self, game: int, turn: int, reason: str) -> None:
        super().__init__(game, turn, reason)
        self.game, self.turn, self.reason = game, turn, reason

    def __str__(self) -> str:
        return f"game {self.game}, turn {self.turn}: {self.reason}"


class Environment:
    """One game for each row of `decks`, whose cards are 5 * suit + rank - 1, top first.

    Seat 0 starts, so the games in `live` are all at the same turn. Arrays in and out have a row for
    each of those, in that order.
    """

    def __init__(self, decks: ArrayLike, n_players: int = 2) -> None:
        check_n_players(n_players)
        self.n_players, self.hand_size = int(n_players), usual_hand_size(n_players)
        self.decks = _checked_decks(np.asarray(decks))
        n_games = len(self.decks)
        self.turn = 0
        self.live = np.arange(n_games)
        self.is_over = np.zeros(n_games, bool)
        self.states = np.empty(n_games, engine.STATE)
        self._histories = np.zeros(n_games, VECTOR_HISTORY)
        self._moves = np.empty((LONGEST_GAME, n_games, MOVE_BYTES), np.uint8)
        blank = engine.blank_state(STANDARD)
        game = stepping.deal_each(self.states, blank, self.decks, self.n_players, self.hand_size)
        if game >= 0:
            reason = deck_fault(self.decks[game].tobytes(), STANDARD)
            raise CgapError(f"game {game}: impossible deck: {reason}")

    @property
    def seat(self) -> int:
        """The seat to move."""
        return self.turn % self.n_players

    def observe(self, seat: int | None = None, *, is_weighted: bool = False) -> np.ndarray:
        """What the mover, or `seat`, sees. `is_weighted` gives JaxMARL's last section."""
        rows = np.empty((len(self.live), observation_size(self.n_players)), np.float32)
        observer = self.seat if seat is None else range(self.n_players)[seat]
        stepping.observe_each(
            self.states, self._histories, self.live, observer, self.hand_size, is_weighted, rows
        )
        return rows

    def legal_moves(self, seat: int | None = None) -> np.ndarray:
        """Which move numbers are legal: none, for a seat that is not to move."""
        masks = np.zeros((len(self.live), count_moves(self.n_players)), bool)
        if seat in (None, self.seat):
            stepping.mark_each(self.states, self.live, move_table(self.n_players)[self.seat], masks)
        return masks

    def step(self, numbers: ArrayLike, *, is_lenient: ArrayLike = False) -> None:
        """Make a move in each live game, or raise IllegalMove and change none.

        is_lenient: whether to take an empty hint or a discard at 8 tokens; one flag, or one a row.
        """
        numbers, table = np.asarray(numbers), move_table(self.n_players)[self.seat]
        if numbers.shape != self.live.shape or numbers.dtype.kind not in "iu":
            raise CgapError(
                f"expected {len(self.live)} whole move numbers, one for each game, "
                f"and got {numbers.dtype} of shape {numbers.shape}"
            )
        for row in np.flatnonzero((numbers < 0) | (numbers >= len(table))).tolist():
            reason = f"{numbers[row]} is not a move in a game of {self.n_players} players"
            raise IllegalMove(int(self.live[row]), self.turn, reason)
        moves = table.take(numbers.astype(np.intp), axis=0)
        lenient = np.full(len(moves), is_lenient, bool)
        row, fault = stepping.first_fault(self.states, self.live, moves, lenient)
        if fault != engine.LEGAL:
            game = int(self.live[row])
            reason = move_fault(self.table(game), fault, *moves[row].tolist())
            raise IllegalMove(game, self.turn, f"move {numbers[row]} is illegal: {reason}")
        log = self._moves[self.turn]
        stepping.step_each(self.states, self._histories, self.live, moves, log, self.is_over)
        self.live = self.live[~self.is_over[self.live]]
        self.turn += 1

    def stop(self, games: ArrayLike) -> None:
        """Leave these games unfinished."""
        is_stopped = np.zeros(len(self.decks), bool)
        is_stopped[np.asarray(games, np.intp)] = True
        self.live = self.live[~is_stopped[self.live]]

    def table(self, game: int) -> Table:
        """One game's state, to read. It follows the game as that goes on."""
        return Table.watching(self.states[game], STANDARD)

    def moves(self) -> list[bytes]:
        """Every game's moves so far, as the lake stores them."""
        by_game = self._moves[: self.turn].swapaxes(0, 1).copy()
        lengths = self.states["turn"].tolist()
        return [made[:n].tobytes() for made, n in zip(by_game, lengths, strict=True)]


def _checked_decks(decks: np.ndarray) -> np.ndarray:
    if decks.ndim != 2 or decks.shape[1] != N_CARDS or decks.dtype.kind not in "iu":
        raise CgapError(
            f"decks must be whole numbers of shape (games, {N_CARDS}), "
            f"not {decks.dtype} of shape {decks.shape}"
        )
    for game, place in np.argwhere((decks < 0) | (decks >= N_IDENTITIES)):
        raise CgapError(
            f"game {game}: impossible deck: {decks[game, place]} is not a card. "
            f"A card is 5 * suit + rank - 1, from 0 to {N_IDENTITIES - 1}"
        )
    return np.array(decks, np.uint8, order="C")
