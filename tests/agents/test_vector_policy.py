"""Policies that take vectors, in batches."""

import re
from pathlib import Path

import numpy as np
import pytest
from helpers import blocks, plays_of, value
from naive_agents import Twin

import cgap
from cgap.agents import VectorPolicy
from cgap.agents.match import Match
from cgap.agents.roster import find_player
from cgap.hanabi.numbering import move_table

NUMPY, JAX, TORCH = blocks("reference/policies.md", "python")


def play(team, n_games):
    return list(Match(list(map(find_player, team)), 0, "", range(n_games))())


def linear(obs, legal):
    weights = np.random.default_rng(0).integers(-99, 99, (obs.shape[1], legal.shape[1]))
    return np.where(legal, obs @ weights, -np.inf).argmax(axis=1)


def moves_in_openspiel(game, choose):
    """`choose(seat, obs, legal)` is called for every seat on every turn."""
    pyspiel = pytest.importorskip("pyspiel")
    n_players = len(game.players)
    rules = pyspiel.load_game("hanabi", {"players": n_players})
    state, deck, numbers = rules.new_initial_state(), iter(game.deck), []
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(next(deck))
            continue
        mover = state.current_player()
        for seat in range(n_players):
            legal = np.array([state.legal_actions_mask()], bool) & (seat == mover)
            number = choose(seat, np.array([state.observation_tensor(seat)]), legal)
            numbers += [number] * (seat == mover)
        state.apply_action(numbers[-1])
    seats = np.arange(len(numbers)) % n_players
    return move_table(n_players)[seats, numbers].tobytes()


@pytest.mark.parametrize("n_players", [2, 3, 5])
@pytest.mark.parametrize("every_turn", [False, True])
@pytest.mark.slow
def test_a_recurrent_policy_plays_as_it_does_in_openspiel(n_players, every_turn):
    sizes = set()

    def recurrent(obs, legal, state):
        sizes.add(len(obs))
        seen = (state["seen"][0] + obs) % 7
        return linear(seen, legal), {"seen": (seen,)}

    first = {"seen": (np.zeros(1),)}
    policy = VectorPolicy(recurrent, initial_state=first, every_turn=every_turn)
    games = play([policy] * n_players, 6)
    assert sizes == {6}
    assert len({len(game.moves) for game in games}) > 1
    for game in games:
        states = [first] * n_players

        def choose(seat, obs, legal, states=states):
            if every_turn or legal.any():
                (number,), states[seat] = recurrent(obs, legal, states[seat])
                return number

        assert game.moves == moves_in_openspiel(game, choose)


def test_a_policy_plays_the_same_games_with_a_partner_of_any_kind():
    policy = VectorPolicy(linear)
    compiled, python = (play([policy, other], 8) for other in ("simple", Twin("simple")))
    assert [game.moves for game in compiled] == [game.moves for game in python]


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        (VectorPolicy(lambda obs, legal: legal * 1.0), r"float64 of shape \(3, 20\)"),
        (VectorPolicy(lambda obs, legal: [5, 5, 0]), "/0/2, turn 0: .* illegal move .*8"),
        (VectorPolicy(lambda obs, legal, _: [5] * 3, initial_state=0), r"\(moves, state\)"),
    ],
)
def test_a_wrong_answer_is_named(policy, message):
    (reject,) = play([policy, "iggi"], 3)
    assert re.search(message, str(reject))


def test_a_sampling_policy_is_known_again_and_another_checkpoint_is_not():
    def sampling(obs, legal):
        return (np.random.random(legal.shape) * legal).argmax(axis=1)

    for seed in (0, 1):
        assert cgap.simulate(VectorPolicy(sampling, "net"), games=9, seed=seed, dataset="d").loaded
    with pytest.raises(cgap.CgapError, match="net does not play as it did"):
        cgap.simulate(VectorPolicy(linear, "net"), games=9, seed=2, dataset="d")


@pytest.mark.slow
def test_the_numpy_recipe_gives_the_same_games_in_workers():
    exec(NUMPY, {})
    Path("mine.py").write_text(NUMPY[: NUMPY.index("print")])
    cgap.simulate(["mine.py:policy", "piers"], games=50, dataset="again", workers=2)
    assert value("select count(*) from games") == 400
    assert plays_of("again") == plays_of("linear")


@pytest.mark.parametrize(
    ("needs", "recipe"), [("flax", JAX), ("torch", TORCH)], ids=["jax", "torch"]
)
def test_a_frameworks_recipe_plays(needs, recipe):
    pytest.importorskip(needs)
    Path("mine.py").write_text(recipe)
    assert cgap.simulate(["mine.py:policy", "piers"], games=10, dataset="d").loaded == 40
