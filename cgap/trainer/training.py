"""One run, from a recipe and a seed to a policy's weights."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch

from cgap.agents.trained.chances import N_INPUTS
from cgap.trainer.belief import Belief
from cgap.trainer.device import Device
from cgap.trainer.games import Games
from cgap.trainer.kernels import N_MOVES
from cgap.trainer.networks import Perceptron
from cgap.trainer.ppo import Learner
from cgap.trainer.recipe import Recipe
from cgap.trainer.rollouts import OffBeliefRollouts, SelfPlayRollouts, stagger
from cgap.trainer.weights import Layers

_REPORTS_PER_STAGE = 20


def train(
    recipe: Recipe,
    seed: int,
    *,
    below: Layers | None = None,
    n_threads: int = 1,
    device_name: str = "cpu",
    report: Callable[[str], None] = print,
) -> Layers:
    """`below` is the level below: the policy starts as that, and the belief is fitted to it."""
    rng = np.random.default_rng(seed)
    device = Device(device_name, int(rng.integers(2**63)))
    if below is None:
        policy = Perceptron.random(N_INPUTS, recipe.n_hidden, N_MOVES, device)
    else:
        policy = Perceptron(below, device)
    rollouts = OffBeliefRollouts if recipe.is_off_belief else SelfPlayRollouts
    critic = Perceptron.random(rollouts.n_critic_inputs, recipe.n_hidden, 1, device)
    learner = Learner(policy, critic, recipe)

    with ThreadPoolExecutor(n_threads) as threads:
        games = Games(recipe.n_games, rng, threads, n_threads, device.pin)
        with torch.no_grad():
            stagger(learner, games)

        def stage(name: str, n_rounds: int, n_steps: int) -> Iterator[float]:
            return _stage(name, n_rounds, n_steps * len(games), describe_games, report)

        def describe_games() -> str:
            return "score {:.2f}, cards played {:.2f}".format(*games.take_scores())

        belief = None if below is None else _fit_belief(recipe, policy, games, report)
        method: OffBeliefRollouts | SelfPlayRollouts = SelfPlayRollouts(learner, games)
        if recipe.is_off_belief:
            copies = Games(recipe.n_games, rng, threads, n_threads, device.pin)
            method = OffBeliefRollouts(learner, games, copies, belief)
        play = torch.no_grad()(method.play)

        if below is not None:
            for progress in stage("critic", recipe.n_critic_batches, recipe.n_steps):
                learner.learn(play(recipe.n_steps, 1), progress, is_policy_fixed=True)
        for progress in stage("policy", recipe.n_batches, recipe.n_steps):
            learner.learn(play(recipe.n_steps, recipe.strikeout_penalty(progress)), progress)
    return policy.layers()


def _fit_belief(
    recipe: Recipe, policy: Perceptron, games: Games, report: Callable[[str], None]
) -> Belief:
    belief = Belief(recipe, policy.device)

    def describe() -> str:
        return f"cross-entropy {belief.last_loss:.3f} nats a card"

    for progress in _stage("belief", recipe.n_belief_steps, len(games), describe, report):
        belief.learn(policy, games, recipe.learning_rate(progress))
    games.take_scores()  # Those games had random moves.
    return belief


def _stage(
    name: str,
    n_rounds: int,
    moves_per_round: int,
    describe: Callable[[], str],
    report: Callable[[str], None],
) -> Iterator[float]:
    """Yield the progress at the middle of each round, and report now and then."""
    start = time.perf_counter()
    for done in range(1, n_rounds + 1):
        yield (done - 0.5) / n_rounds
        if done * _REPORTS_PER_STAGE % n_rounds < _REPORTS_PER_STAGE:
            state = describe()
            n_moves, seconds = done * moves_per_round, time.perf_counter() - start
            speed = f"{n_moves:,} moves in {seconds:.0f} s ({n_moves / seconds:,.0f} a second)"
            report(f"{name} {done / n_rounds:4.0%}: {speed}; {state}")
