"""The Off-Belief Learning path, with random weights in place of the released ones."""

from pathlib import Path

import numpy as np
import pytest
from helpers import tuples

import cgap
from cgap.agents.match import Match
from cgap.agents.roster import find_player
from cgap.hanabi.table import Card

pytest.importorskip("jaxmarl", reason="needs cgap[obl]")

import jax
from flax.traverse_util import flatten_dict
from jaxmarl.environments.hanabi.hanabi import HanabiEnv
from jaxmarl.environments.hanabi.pretrained import OBLAgentR2D2
from safetensors.flax import save_file

ENVIRONMENT, NETWORK = HanabiEnv(), OBLAgentR2D2()


@pytest.fixture
def weights(monkeypatch):
    key = jax.random.PRNGKey(0)
    inputs = np.zeros((1, 658), np.float32), np.zeros((1, 533), np.float32)
    parameters = NETWORK.init(key, NETWORK.initialize_carry(key, (1,)), inputs)
    path = Path("weights/icml_OBL2/OFF_BELIEF1_SHUFFLE_COLOR0_LOAD1_BZA0_BELIEF_a.safetensors")
    path.parent.mkdir(parents=True)
    save_file(flatten_dict(parameters, sep=","), path)
    monkeypatch.setenv("CGAP_OBL_WEIGHTS", "weights")
    return parameters


def play_in_jaxmarl(game, choose):
    """The moves of a game in JaxMARL's own engine, and its score."""
    deck = np.array([(card.suit, card.rank - 1) for card in map(Card.of, game.deck)])
    (observed, state), numbers = ENVIRONMENT.reset_from_deck_of_pairs(deck), []
    while not state.terminal:
        seen = np.stack([observed[agent] for agent in ENVIRONMENT.agents])
        numbers.append(choose(seen, state))
        actions = dict.fromkeys(ENVIRONMENT.agents, numbers[-1])
        observed, state, *_ = ENVIRONMENT.step_env(jax.random.PRNGKey(0), state, actions)
    return numbers, int(state.score)


def test_the_agent_moves_as_it_does_in_jaxmarls_own_loop(weights):
    player = find_player("obl:2")
    games = list(Match((player, player), 0, "shared", range(5))())
    expected = []
    for game in games:
        memory = [NETWORK.initialize_carry(jax.random.PRNGKey(0), (2,))]

        def choose(observed, state, memory=memory):
            legal = np.stack(list(ENVIRONMENT.get_legal_moves(state).values()))
            memory[0], actions = NETWORK.greedy_act(weights, memory[0], (observed, legal))
            return int(actions[state.step % 2])

        numbers, score = play_in_jaxmarl(game, choose)
        spent = [(turn, number % 5) for turn, number in enumerate(numbers) if 5 <= number < 10]
        expected += [(game.source_id, len(numbers), score, *play) for play in spent]
    cgap.simulate(["obl:2"], games=5, dataset="obl-2")
    stored = (
        "select source_id, n_turns, score, turn, slot "
        "from plays join games using (game_id) order by all"
    )
    assert tuples(stored) == expected
