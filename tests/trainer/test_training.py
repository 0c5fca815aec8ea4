"""The trainer learns, on a CPU and at a small scale."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from helpers import value

import cgap
from cgap.trainer import weights
from cgap.trainer.__main__ import cli
from cgap.trainer.games import Games
from cgap.trainer.recipe import FIRST_LEVEL, SELF_PLAY

pytest.importorskip("torch", reason="needs cgap[train]")

import torch

from cgap.trainer.belief import Belief
from cgap.trainer.device import Device
from cgap.trainer.networks import Perceptron
from cgap.trainer.rollouts import generalised_advantages
from cgap.trainer.training import train

pytestmark = pytest.mark.slow
# A run this short ends long before a policy learns to avoid the third strike.
SMALL = {"n_games": 512, "n_hidden": 64, "peak_learning_rate": 3e-3, "penalty_ramp": (1, 2)}


@pytest.fixture(autouse=True)
def one_thread():
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


def cards_played(layers, name):
    weights.save(layers, Path(f"{name}.safetensors"))
    cgap.simulate(f"network:{name}.safetensors", games=300, dataset=name)
    return value(f"select avg(score_lenient) from games where dataset = '{name}'")


@pytest.mark.parametrize(
    "recipe",
    [
        replace(SELF_PLAY, n_moves=200_000, n_steps=4, **SMALL),
        replace(FIRST_LEVEL, n_moves=500_000, n_steps=1, **SMALL),
    ],
    ids=["self-play", "level 1"],
)
def test_a_policy_learns_to_play_more_cards(recipe):
    untrained = train(replace(recipe, n_moves=0), seed=11)
    assert cards_played(untrained, "before") < 2
    assert cards_played(train(recipe, seed=11), "after") > 3


def test_a_belief_learns_what_hints_mean_beyond_their_words():
    """This policy plays its oldest card, but hints 1s if the partner's oldest is a 1."""
    hidden, output = np.zeros((1, 704), np.float32), np.zeros((20, 1), np.float32)
    hidden[0, 0:25:5], output[15] = 1, 2
    bias = np.eye(20, dtype=np.float32)[5]
    device, recipe = Device("cpu", 0), replace(FIRST_LEVEL, **SMALL)
    policy = Perceptron([(hidden, np.zeros(1, np.float32)), (output, bias)], device)
    belief = Belief(recipe, device)
    with ThreadPoolExecutor(1) as threads:
        games = Games(recipe.n_games, np.random.default_rng(0), threads, 1)
        for _ in range(200):
            belief.learn(policy, games, 3e-3)
        games.restart(np.ones(len(games), bool))
        games.step(np.full(len(games), 5))
    # So after a play, which says nothing literally, the mover's oldest card is hardly ever a 1.
    factors = belief.factors(device.send(games.inputs)).detach().log().view(-1, 5, 5, 5)
    odds_of_one = (factors[..., 0].mean((0, 2)) - factors[..., 1:].mean((0, 2, 3))).exp()
    assert odds_of_one[0] < 0.2
    assert odds_of_one[1:].min() > 0.5


def test_advantages_stop_at_the_end_of_a_game():
    values = list(torch.tensor([[1.0], [2.0], [4.0], [8.0]]))
    rewards, discounts = torch.tensor([[1.0], [0.0], [1.0]]), torch.tensor([[0.5], [0.0], [0.5]])
    # The errors are 1 + 1 - 1, 0 + 0 - 2 and 1 + 4 - 4.
    advantages = generalised_advantages(values, list(zip(rewards, discounts, strict=True)))
    assert advantages.tolist() == pytest.approx([1 + 0.8 * 0.5 * -2, -2, 1])


def test_levels_follow_each_other_and_a_seed_gives_one_result():
    def run(*arguments):
        size = ["--moves", "2560", "--games", "16", "--hidden", "16"]
        result = CliRunner().invoke(cli, [*arguments, *size], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    assert "belief" not in run("level", "1", "--threads", "1")
    assert "belief 100%" in run("level", "2", "--threads", "1")
    run("level", "1", "--threads", "2", "--folder", "again")
    run("level", "1", "--threads", "1", "--seed", "1")
    first, second = (Path(f"out/trained/level-{n}-seed-0.safetensors") for n in (1, 2))
    assert first.read_bytes() == Path("again", first.name).read_bytes()
    assert first.read_bytes() != first.with_stem("level-1-seed-1").read_bytes()
    (before, _), (after, _) = weights.load(first)[0], weights.load(second)[0]
    assert 0.8 < np.corrcoef(before.flatten(), after.flatten())[0, 1] < 1
