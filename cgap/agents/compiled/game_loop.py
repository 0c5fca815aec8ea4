"""Shuffle decks, and let the compiled agents play: whole games, or one move in each game."""

from collections.abc import Sequence

import numpy as np

from cgap.agents.compiled import eger_agents, reference_agents, rule_agents
from cgap.agents.compiled.agent_parts import NO_MOVE, hide_own_cards, random_below, unpack
from cgap.agents.compiled.registry import COMPILED_AGENTS, CompiledAgent, Strategy
from cgap.hanabi.game import EMPTY_HINTS, MAX_PLAYERS, MOVE_BYTES, usual_hand_size
from cgap.hanabi.kernels.compiling import Record, helper, kernel
from cgap.hanabi.kernels.engine import LEGAL, STATE, blank_state, deal, is_over, step
from cgap.hanabi.numbering import LONGEST_GAME, STANDARD, numbers_of

# The registry, as kernels can read it.
_AGENTS = np.array(
    [(agent.strategy, agent.rung, agent.is_standard) for agent in COMPILED_AGENTS.values()],
    [("strategy", "i8"), ("rung", "i8"), ("is_standard", "?")],
)
_HAND_SIZES = np.array([usual_hand_size(n) for n in range(MAX_PLAYERS + 1)])


def play_out(
    team: Sequence[CompiledAgent], decks: np.ndarray, agent_states: np.ndarray
) -> list[bytes]:
    """Each deck's moves, as the lake stores them. `agent_states[game, seat]` is an AGENT_STATE."""
    for agent in team:
        agent.check_table_size(len(team))
    moves = np.empty((len(decks), LONGEST_GAME, MOVE_BYTES), np.uint8)
    lengths, scratch = np.empty(len(decks), np.int64), np.zeros(2, STATE)
    numbers = np.array([agent.number for agent in team])
    _play_games(numbers, decks, agent_states, blank_state(STANDARD), scratch, moves, lengths)
    return [made[:length].tobytes() for made, length in zip(moves, lengths.tolist(), strict=True)]


def choose_numbers(
    agent: CompiledAgent, states: np.ndarray, games: np.ndarray, agent_states: np.ndarray
) -> np.ndarray:
    """The number of an agent's move in each of `states[games]`."""
    n_players = int(states[0]["n_players"])
    agent.check_table_size(n_players)
    moves = np.empty((len(games), MOVE_BYTES), np.uint8)
    _choose_in_each(agent.number, states, games, agent_states, np.zeros(2, STATE), moves)
    return numbers_of(moves, states["seat"][games], n_players)


@helper
def _dispatch(view: Record, agent_state: Record, agent: Record) -> int:
    strategy = agent.strategy
    if strategy == Strategy.SIMPLE:
        return rule_agents.simple(view)
    if strategy == Strategy.IGGI:
        return rule_agents.iggi(view, agent_state)
    if strategy == Strategy.INTERNAL:
        return rule_agents.internal(view, agent_state)
    if strategy == Strategy.OUTER:
        return rule_agents.outer(view, agent_state)
    if strategy == Strategy.PIERS:
        return rule_agents.piers(view, agent_state)
    if strategy == Strategy.BERGH:
        return rule_agents.bergh(view, agent_state)
    if strategy == Strategy.FLAWED:
        return rule_agents.flawed(view, agent_state)
    if strategy == Strategy.BLIND:
        return reference_agents.blind(view, agent_state)
    if strategy == Strategy.LADDER:
        return reference_agents.ladder(view, agent_state, agent.rung)
    if strategy == Strategy.EGER_OUTER:
        return eger_agents.outer(view, agent_state, agent.is_standard)
    requested = eger_agents.act_on_hint(view) if strategy == Strategy.EGER_FULL else NO_MOVE
    plays_newest = strategy == Strategy.EGER_INTENTIONAL
    return requested or eger_agents.intentional(view, agent_state, agent.is_standard, plays_newest)


@kernel
def _choose(states: np.ndarray, agent_state: Record, agent: int) -> tuple[int, int, int]:
    """The move of the agent of that number in `states[0]`. `states[1]` gets its view."""
    states[1] = states[0]
    hide_own_cards(states[1])
    return unpack(_dispatch(states[1], agent_state, _AGENTS[agent]))


@kernel
def _choose_in_each(
    agent: int,
    states: np.ndarray,
    games: np.ndarray,
    agent_states: np.ndarray,
    scratch: np.ndarray,
    moves: np.ndarray,
) -> None:
    for row in range(len(games)):
        scratch[0] = states[games[row]]
        move, agent_state = moves[row], agent_states[games[row], scratch[0].seat]
        move[0], move[1], move[2] = _choose(scratch, agent_state, agent)


@kernel
def shuffle(decks: np.ndarray, generators: np.ndarray) -> None:
    """Shuffle each row of `decks` with its own generator."""
    for index in range(len(decks)):
        deck = decks[index]
        for last in range(len(deck) - 1, 0, -1):
            other = random_below(generators[index], last + 1)
            deck[last], deck[other] = deck[other], deck[last]


@kernel
def _play_games(
    agents: np.ndarray,
    decks: np.ndarray,
    agent_states: np.ndarray,
    blank: np.ndarray,
    states: np.ndarray,
    moves: np.ndarray,
    lengths: np.ndarray,
) -> None:
    """Play each deck out, filling `moves[game, turn]` and `lengths[game]`."""
    game, first_seat, rules = states[0], np.int64(0), np.int64(EMPTY_HINTS)
    for index in range(len(decks)):
        states[0] = blank[0]
        n_players = np.int64(len(agents))  # As a constant, it would compile `deal` again.
        deal(game, decks[index], n_players, _HAND_SIZES[n_players], first_seat, rules)  # type: ignore[arg-type]
        while not is_over(game):
            kind, target, value = _choose(states, agent_states[index, game.seat], agents[game.seat])
            move = moves[index, game.turn]
            move[0], move[1], move[2] = kind, target, value
            if step(game, kind, target, value) != LEGAL:
                raise AssertionError("a built-in agent made an illegal move")
        lengths[index] = game.turn
