"""Steps with observations and legal masks a second, beside OpenSpiel and JaxMARL.

All three replay the same games of `piers`, so no policy is timed, and all by CPU time, so that
JAX's threads count. JaxMARL's row needs `pip install jaxmarl`.
"""

import time
from importlib.util import find_spec

import numpy as np
import pyspiel

from cgap.agents.compiled import game_loop
from cgap.agents.compiled.agent_parts import AGENT_STATE
from cgap.agents.compiled.registry import COMPILED_AGENTS
from cgap.commands.measure import measure
from cgap.hanabi.environment import Environment
from cgap.hanabi.numbering import LONGEST_GAME, SORTED_DECK, count_moves

N_GAMES = 1000


def recorded_games(n_players):
    decks = np.random.default_rng(0).permuted(np.tile(SORTED_DECK, (N_GAMES, 1)), axis=1)
    games, agent_states = Environment(decks, n_players), np.zeros((N_GAMES, n_players), AGENT_STATE)
    moves = np.full((N_GAMES, LONGEST_GAME), count_moves(n_players))
    while len(games.live):
        numbers = game_loop.choose_numbers(
            COMPILED_AGENTS["piers"], games.states, games.live, agent_states
        )
        moves[games.live, games.turn] = numbers
        games.step(numbers)
    return decks, moves[:, : games.turn]


def best_rate(run, repeats=3):
    """`run` returns its number of steps. Its first call may compile."""
    run()
    rates = []
    for _ in range(repeats):
        start = time.process_time()
        rates.append(run() / (time.process_time() - start))
    return max(rates)


def ours(decks, moves, n_players, is_weighted=False):
    def run():
        games = Environment(decks, n_players)
        while len(games.live):
            games.observe(is_weighted=is_weighted), games.legal_moves()
            games.step(moves[games.live, games.turn])
        return games.states["turn"].sum()

    return best_rate(run, 10)


def openspiel(decks, moves, n_players):
    hanabi = pyspiel.load_game("hanabi", {"players": n_players})

    def run():
        n_steps = 0
        for deck, numbers in zip(decks[:200].tolist(), moves.tolist(), strict=False):
            state, draws, made = hanabi.new_initial_state(), iter(deck), iter(numbers)
            while not state.is_terminal():
                if state.is_chance_node():
                    state.apply_action(next(draws))
                else:
                    state.observation_tensor(), state.legal_actions_mask()
                    state.apply_action(next(made))
                    n_steps += 1
        return n_steps

    return best_rate(run)


def jaxmarl(decks, moves, n_players):
    """Compiled and vectorised, with only the mover's view kept. Steps of ended games count too."""
    import jax
    from jaxmarl.environments.hanabi.hanabi import HanabiEnv

    hanabi = HanabiEnv(n_players)
    pairs = np.stack(np.divmod(decks, 5), axis=-1).astype(int)
    _, first = jax.vmap(hanabi.reset_from_deck_of_pairs)(pairs)

    def step(state, number, agent):
        actions = dict.fromkeys(hanabi.agents, number)
        observed, state, *_ = hanabi.step_env(jax.random.key(0), state, actions)
        return state, observed[agent], hanabi.get_legal_moves(state)[agent]

    steps = jax.jit(jax.vmap(step, (0, 0, None)), static_argnums=2)

    def run():
        states = first
        for turn, numbers in enumerate(moves.T):
            mover = hanabi.agents[(turn + 1) % n_players]
            states, *_ = jax.block_until_ready(steps(states, numbers, mover))
        return moves.size

    return best_rate(run, 1)


def main(n_players=2):
    games = (*recorded_games(n_players), n_players)
    baselines = {"OpenSpiel": openspiel(*games)}
    if find_spec("jaxmarl"):
        baselines["JaxMARL"] = jaxmarl(*games)
    else:
        print("JaxMARL is not installed, so the ratio is to OpenSpiel alone.")
    print(f"| {n_players} players | Steps a CPU second | Times the faster |")
    print("| --- | --- | --- |")
    rates = {"cgap": ours(*games), "cgap, weighted": ours(*games, True), **baselines}
    for name, rate in rates.items():
        print(f"| {name} | {rate:,.0f} | {rate / max(baselines.values()):.1f} |")
    seconds = 1 / best_rate(lambda: bool(measure(*games)), 10)
    print(f"\n`cgap.measure` of {N_GAMES:,} games: {1000 * seconds:.0f} ms")


if __name__ == "__main__":
    main()
