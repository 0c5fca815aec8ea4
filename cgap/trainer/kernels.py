"""The compiled loops over the games from `start` to `stop`, which are one thread's share."""

import numpy as np

from cgap.agents.trained.chances import N_INPUTS, write_chances
from cgap.hanabi.environment.encoding import (
    N_CARDS,
    N_IDENTITIES,
    VECTOR_HISTORY,
    encode,
    step_with_history,
)
from cgap.hanabi.game import usual_hand_size
from cgap.hanabi.kernels import engine
from cgap.hanabi.kernels.compiling import Record, helper, kernel
from cgap.hanabi.numbering import SORTED_DECK, count_moves
from cgap.trainer.drawing import count_open, redraw, shuffle_into

N_PLAYERS = 2
HAND_SIZE, N_MOVES = usual_hand_size(N_PLAYERS), count_moves(N_PLAYERS)
# An input of 1, as a byte.
INPUT_SCALE = 255
# In place of a move's number.
RESTART, STAY = -1, -2

# What outlasts a game: its random stream, and sums over the games that have ended in its place.
TALLY = np.dtype([("rng_state", "u8"), ("n_ended", "i8"), ("score", "i8"), ("n_played", "i8")])


@kernel
def advance_each(
    start: int,
    stop: int,
    states: np.ndarray,
    histories: np.ndarray,
    tallies: np.ndarray,
    blank: np.ndarray,
    moves: np.ndarray,
    numbers: np.ndarray,
    strikeout_penalty: float,
    inputs: np.ndarray,
    legal: np.ndarray,
    hands: np.ndarray,
    rewards: np.ndarray,
    has_ended: np.ndarray,
) -> None:
    """Make each move, deal again where it ends the game, and fill in the arrays of `Games`."""
    row, deck = np.zeros(N_INPUTS, np.float32), np.zeros(N_CARDS, np.uint8)
    no_history = np.zeros(1, VECTOR_HISTORY)
    for index in range(start, stop):
        game, history = states[index], histories[index]
        tally, number = tallies[index], numbers[index]
        rewards[index], has_ended[index] = 0, False
        if number >= 0:
            kind, target, value = engine.move_at(moves[game.seat], number)
            if step_with_history(game, history, kind, target, value) != engine.LEGAL:
                raise ValueError("the policy made an illegal move")
            rewards[index] = history.has_scored - strikeout_penalty * game.score * (game.lives == 0)
            has_ended[index] = engine.is_over(game)
        if has_ended[index]:
            tally.n_ended += 1
            tally.score += engine.ending(game, np.bool_(False))[1]  # type: ignore[arg-type]
            tally.n_played += game.score
        if has_ended[index] or number == RESTART:
            states[index], histories[index] = blank[0], no_history[0]
            _deal(game, deck, tally)
        encode(row, game, history, game.seat, np.int64(HAND_SIZE), np.bool_(False))  # type: ignore[arg-type]
        write_chances(row, game)
        _to_bytes(row, inputs[index])
        engine.mark_legal(game, moves[game.seat], legal[index])
        for slot in range(HAND_SIZE):
            is_held = slot < game.hand_len[game.seat]
            order = game.hands[game.seat, slot]
            hands[index, slot] = game.identity[order] if is_held else N_IDENTITIES


@kernel
def redraw_each(
    start: int,
    stop: int,
    real_states: np.ndarray,
    real_histories: np.ndarray,
    beliefs: np.ndarray,
    states: np.ndarray,
    histories: np.ndarray,
    tallies: np.ndarray,
) -> None:
    sums = np.zeros((HAND_SIZE, N_IDENTITIES))
    for index in range(start, stop):
        states[index], histories[index] = real_states[index], real_histories[index]
        redraw(states[index], beliefs[index % len(beliefs)], tallies[index], sums)


@kernel
def count_each(start: int, stop: int, states: np.ndarray, weights: np.ndarray) -> None:
    for index in range(start, stop):
        game = states[index]
        unseen = engine.unseen_by(game, game.seat)
        for slot in range(HAND_SIZE):
            cards = unseen if slot < game.hand_len[game.seat] else 0
            for identity in range(N_IDENTITIES):
                weights[index, slot, identity] = count_open(game, cards, slot, identity)


@helper
def _deal(game: Record, deck: np.ndarray, rng: Record) -> None:
    zero = np.int64(0)
    shuffle_into(deck, zero, game.all_cards, rng)  # type: ignore[arg-type]
    for order in range(N_CARDS):
        deck[order] = SORTED_DECK[deck[order]]
    engine.deal(game, deck, np.int64(N_PLAYERS), np.int64(HAND_SIZE), zero, zero)  # type: ignore[arg-type]


@helper
def _to_bytes(row: np.ndarray, rounded: np.ndarray) -> None:
    for place in range(N_INPUTS):
        rounded[place] = np.int32(row[place] * np.float32(INPUT_SCALE) + np.float32(0.5))
