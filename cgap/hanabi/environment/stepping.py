"""Loops over many games. `games` holds indexes into `states`; a row is an index into `games`."""

import numpy as np

from cgap.hanabi.environment.encoding import encode, step_with_history
from cgap.hanabi.game import DISCARD_SLOT, EMPTY_HINTS, PLAY_SLOT
from cgap.hanabi.kernels.compiling import Record, kernel
from cgap.hanabi.kernels.engine import (
    LEGAL,
    TOKENS_FULL,
    TOUCHES_NOTHING,
    deal,
    is_hint,
    is_over,
    is_play,
    mark_legal,
    move_at,
    slot_of,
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
    histories: np.ndarray,
    games: np.ndarray,
    moves: np.ndarray,
    log: np.ndarray,
    are_over: np.ndarray,
) -> None:
    """Write each game's move to `log` and whether it ended to `are_over`, at the game's index."""
    for row in range(len(games)):
        kind, target, value = move_at(moves, row)
        step_with_history(states[games[row]], histories[games[row]], kind, target, value)
        made = log[games[row]]
        made[0], made[1], made[2] = kind, target, value
        are_over[games[row]] = is_over(states[games[row]])


@kernel
def observe_each(
    states: np.ndarray,
    histories: np.ndarray,
    games: np.ndarray,
    seat: int,
    hand_size: int,
    is_weighted: bool,
    rows: np.ndarray,
) -> None:
    for row in range(len(games)):
        encode(rows[row], states[games[row]], histories[games[row]], seat, hand_size, is_weighted)


@kernel
def mark_each(states: np.ndarray, games: np.ndarray, moves: np.ndarray, masks: np.ndarray) -> None:
    for row in range(len(games)):
        mark_legal(states[games[row]], moves, masks[row])


@kernel
def follow(
    game: Record,
    history: Record,
    moves: np.ndarray,
    numbered: np.ndarray,
    is_weighted: bool,
    rows: np.ndarray,
    masks: np.ndarray,
    numbers: np.ndarray,
) -> bool:
    """Make one dealt game's moves, and fill a row before each. False if one has no number."""
    hand_size = np.int64(game.hand_len[0])
    while game.turn < len(moves) and not is_over(game):
        kind, target, value = move_at(moves, game.turn)
        if not is_hint(kind):
            target, value = slot_of(game, kind, target), 0
            kind = PLAY_SLOT if is_play(kind) else DISCARD_SLOT
        options, numbers[game.turn] = numbered[game.seat], -1
        for number in range(len(options)):
            if move_at(options, number) == (kind, target, value):
                numbers[game.turn] = number
        if numbers[game.turn] < 0:
            return False
        encode(rows[game.turn], game, history, game.seat, hand_size, is_weighted)  # type: ignore[arg-type]
        mark_legal(game, options, masks[game.turn])
        if step_with_history(game, history, kind, target, value) != LEGAL:
            raise ValueError("cannot follow a game that replay refuses")
    return True
