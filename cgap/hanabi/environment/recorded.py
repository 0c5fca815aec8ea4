"""A recorded game as training data: what each mover saw, could do, and did."""

from typing import NamedTuple

import numpy as np

from cgap.hanabi.environment import stepping
from cgap.hanabi.environment.encoding import VECTOR_HISTORY, observation_size
from cgap.hanabi.game import (
    ALL_OR_NOTHING,
    CARD_CYCLE,
    MOVE_BYTES,
    STANDARD_VARIANT,
    Game,
    usual_hand_size,
)
from cgap.hanabi.numbering import TABLE_SIZES, count_moves, move_table
from cgap.hanabi.table import Table


class Turns(NamedTuple):
    """A row for each turn of one game."""

    observations: np.ndarray
    legal: np.ndarray
    numbers: np.ndarray


class NotStandard(Exception):
    """A game that the vector cannot show. The message completes "games with ..."."""


def turns_of(game: Game, *, is_weighted: bool = False) -> Turns:
    """`game` is one that replay accepts. Moves past its end are dropped."""
    n_players = len(game.players)
    hand_size = usual_hand_size(n_players)
    if game.variant != STANDARD_VARIANT:
        raise NotStandard("another variant")
    if n_players not in TABLE_SIZES:
        raise NotStandard(f"{n_players} players")
    if game.hand_size not in (0, hand_size):
        raise NotStandard("another hand size")
    if game.rules & (CARD_CYCLE | ALL_OR_NOTHING):
        raise NotStandard("cardCycle or allOrNothing")
    moves = np.frombuffer(game.moves, np.uint8).reshape(-1, MOVE_BYTES)
    turns = Turns(
        np.empty((len(moves), observation_size(n_players)), np.float32),
        np.empty((len(moves), count_moves(n_players)), bool),
        np.empty(len(moves), np.int32),
    )
    state, history = Table(game).state, np.zeros(1, VECTOR_HISTORY)[0]
    if not stepping.follow(state, history, moves, move_table(n_players), is_weighted, *turns):
        raise NotStandard("a move that has no number (a deck play, or a hint to oneself)")
    return Turns(*(rows[: state["turn"]] for rows in turns))
