"""The loops over many games. `games` holds places in `states`, and a row is a place in `games`."""

import numpy as np

from cgap.hanabi.environment.encoding import encode, step_and_recall
from cgap.hanabi.game import EMPTY_HINTS
from cgap.hanabi.kernels.compiling import kernel
from cgap.hanabi.kernels.engine import (
    LEGAL,
    TOKENS_FULL,
    TOUCHES_NOTHING,
    deal,
    is_over,
    mark_legal,
    move_at,
    standard_fault,
)


@kernel
def deal_each(
    states: np.ndarray, blank: np.ndarray, decks: np.ndarray, n_players: int, hand_size: int
) -> int:
    """Deal each deck, and return the place of the first impossible one, or -1."""
    first_seat, rules = np.int64(0), np.int64(EMPTY_HINTS)
    for index in range(len(decks)):
        states[index] = blank[0]
        if deal(states[index], decks[index], n_players, hand_size, first_seat, rules) != LEGAL:  # type: ignore[arg-type]
            return index
    return -1


@kernel
def first_fault(
    states: np.ndarray, games: np.ndarray, moves: np.ndarray, is_lenient: np.ndarray
) -> tuple[int, int]:
    """The first row whose move is refused, and its fault; LEGAL if there is none."""
    for row in range(len(games)):
        kind, target, value = move_at(moves, row)
        fault = standard_fault(states[games[row]], kind, target, value)
        if fault != LEGAL and not (is_lenient[row] and fault in (TOKENS_FULL, TOUCHES_NOTHING)):
            return row, fault
    return -1, LEGAL


@kernel
def step_each(
    states: np.ndarray,
    recalls: np.ndarray,
    games: np.ndarray,
    moves: np.ndarray,
    goes_on: np.ndarray,
) -> None:
    for row in range(len(games)):
        kind, target, value = move_at(moves, row)
        step_and_recall(states[games[row]], recalls[games[row]], kind, target, value)
        goes_on[row] = not is_over(states[games[row]])


@kernel
def observe_each(
    states: np.ndarray,
    recalls: np.ndarray,
    games: np.ndarray,
    seat: int,
    hand_size: int,
    is_weighted: bool,
    rows: np.ndarray,
) -> None:
    for row in range(len(games)):
        encode(rows[row], states[games[row]], recalls[games[row]], seat, hand_size, is_weighted)


@kernel
def mark_each(states: np.ndarray, games: np.ndarray, moves: np.ndarray, masks: np.ndarray) -> None:
    for row in range(len(games)):
        mark_legal(states[games[row]], moves, masks[row])
