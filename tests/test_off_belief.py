"""The Off-Belief Learning path, with random weights in place of the released ones."""

from pathlib import Path

import numpy as np
import pytest
from helpers import tuples
from naive_agents import Twin

import cgap
from cgap.agents.match import Match
from cgap.agents.roster import find_player
from cgap.derive.batch import Batch, to_table
from cgap.hanabi.table import Card

pytest.importorskip("jaxmarl", reason="needs cgap[obl]")

import jax
from flax.traverse_util import flatten_dict
from jaxmarl.environments.hanabi.hanabi import HanabiEnv
from jaxmarl.environments.hanabi.pretrained import OBLAgentR2D2
from safetensors.flax import save_file

from cgap.agents import obl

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
    """Every observation of a game in JaxMARL's own engine, its moves, and its score."""
    deck = np.array([(card.suit, card.rank - 1) for card in map(Card.of, game.deck)])
    (observed, state), seen, numbers = ENVIRONMENT.reset_from_deck_of_pairs(deck), [], []
    while not state.terminal:
        seen.append(np.stack([observed[agent] for agent in ENVIRONMENT.agents]))
        numbers.append(choose(seen[-1], state))
        actions = dict.fromkeys(ENVIRONMENT.agents, numbers[-1])
        observed, state, *_ = ENVIRONMENT.step_env(jax.random.PRNGKey(0), state, actions)
    return seen, numbers, int(state.score)


def test_both_engines_agree_on_every_state_and_score(weights):
    log = []

    class Rider(obl.Seat):
        """Runs the network, but lets a rule agent steer, so that games reach the last round."""

        def __init__(self):
            super().__init__(weights)

        def observe(self, observation):
            super().observe(observation)
            log.append((observation.turn, observation.seat, self.features, None))

        def act(self, observation):
            assert super().act(observation) in observation.legal_moves
            move = Twin("piers").act(observation)
            log.append((observation.turn, observation.seat, self.features, obl.MOVES.index(move)))
            return move

    for game in Match((find_player(Rider),) * 2, 0, "", range(4))():
        numbers = [number for *_, number in log if number is not None]
        seen, _, score = play_in_jaxmarl(game, lambda *_, moves=iter(numbers): next(moves))  # noqa: B008
        assert len(seen) == len(numbers) > 50
        for turn, seat, features, _ in log:
            np.testing.assert_array_equal(features, seen[turn][seat])
        assert Batch(to_table([game], [0])).outcomes["score"][0] == score
        log.clear()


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

        _, numbers, score = play_in_jaxmarl(game, choose)
        spent = [(turn, number % 5) for turn, number in enumerate(numbers) if 5 <= number < 10]
        expected += [(game.source_id, len(numbers), score, *play) for play in spent]
    cgap.simulate(["obl:2"], games=5, dataset="obl-2")
    stored = (
        "select source_id, n_turns, score, turn, slot "
        "from plays join games using (game_id) order by all"
    )
    assert tuples(stored) == expected
