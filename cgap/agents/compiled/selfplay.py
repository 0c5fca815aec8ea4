"""Deal seeded games and let the compiled agents play them."""

import numpy as np

from cgap.agents.compiled import eger_agents, reference_agents, rule_agents
from cgap.agents.compiled.agent_parts import NO_MOVE, hide_own_cards, roll, unpack
from cgap.hanabi.kernels.compiling import Record, helper, kernel
from cgap.hanabi.kernels.engine import LEGAL, deal, is_over, step

# Each discard or 5 buys one hint, so a two-player game is shorter than this.
LONGEST_GAME = 100


@helper
def _dispatch(view: Record, mind: Record, agent: int) -> int:
    """`agent` is a place in cgap.agents.BUILT_IN."""
    if agent == 0:
        return rule_agents.simple(view)
    if agent == 1:
        return rule_agents.iggi(view, mind)
    if agent == 2:
        return rule_agents.internal(view, mind)
    if agent == 3:
        return rule_agents.outer(view, mind)
    if agent == 4:
        return rule_agents.piers(view, mind)
    if agent == 5:
        return rule_agents.bergh(view, mind)
    if agent == 6:
        return rule_agents.flawed(view, mind)
    if agent == 7:
        return eger_agents.eger_outer(view, mind)
    if agent <= 10:
        requested = eger_agents.act_on_hint(view) if agent == 9 else NO_MOVE
        return requested or eger_agents.eger_intentional(view, mind, agent == 8)
    if agent == 11:
        return reference_agents.blind(view, mind)
    return reference_agents.ladder(view, mind, agent - 12)


@kernel
def choose(states: np.ndarray, mind: Record, agent: int) -> tuple[int, int, int]:
    """The move of a built-in agent in `states[0]`. `states[1]` is room for its view."""
    states[1] = states[0]
    hide_own_cards(states[1])
    return unpack(_dispatch(states[1], mind, agent))


@kernel
def shuffle(decks: np.ndarray, dealers: np.ndarray) -> None:
    """Shuffle each row of `decks` with the dice of its dealer."""
    for index in range(len(decks)):
        deck = decks[index]
        for last in range(len(deck) - 1, 0, -1):
            other = roll(dealers[index], last + 1)
            deck[last], deck[other] = deck[other], deck[last]


@kernel
def play_games(
    agents: tuple[int, int],
    rules: int,
    decks: np.ndarray,
    minds: np.ndarray,
    blank: np.ndarray,
    states: np.ndarray,
    moves: np.ndarray,
    lengths: np.ndarray,
) -> None:
    """Play each deck out, filling `moves[game, turn]` and `lengths[game]`."""
    game = states[0]
    for index in range(len(decks)):
        states[0] = blank[0]
        deal(game, decks[index], len(agents), np.int64(5), np.int64(0), rules)  # type: ignore[arg-type]
        while not is_over(game):
            kind, target, value = choose(states, minds[index, game.seat], agents[game.seat])
            move = moves[index, game.turn]
            move[0], move[1], move[2] = kind, target, value
            if step(game, kind, target, value) != LEGAL:
                raise AssertionError("a built-in agent made an illegal move")
        lengths[index] = game.turn
