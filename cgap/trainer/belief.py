"""What a mover can infer about its own hand, if its partner plays as the level below does."""

import math

import numpy as np
import torch
from torch import Tensor

from cgap.agents.trained.chances import N_INPUTS
from cgap.hanabi.environment.encoding import N_IDENTITIES
from cgap.trainer.device import Device
from cgap.trainer.games import BELIEF_SHAPE, Games
from cgap.trainer.networks import IMPOSSIBLE, Optimiser, Perceptron, log_chances
from cgap.trainer.recipe import RANDOM_MOVE_SHARE, Recipe

# Keeps every factor finite and above zero in float32.
_MAX_LOG_FACTOR = 30


class Belief:
    """A network whose outputs are the logarithms of the factors that `drawing.redraw` takes."""

    def __init__(self, recipe: Recipe, device: Device) -> None:
        n_outputs = math.prod(BELIEF_SHAPE)
        self._network = Perceptron.random(N_INPUTS, recipe.n_hidden, n_outputs, device)
        self._optimiser = Optimiser(self._network, self._cross_entropy)
        self._weights = device.pin(np.zeros((recipe.n_games, *BELIEF_SHAPE), np.uint8))

    def factors(self, inputs: Tensor) -> Tensor:
        return self._log_factors(inputs).exp()

    def learn(self, policy: Perceptron, games: Games, learning_rate: float) -> None:
        """Let `policy` move once in each game, and learn from the hands that it held."""
        device = policy.device
        games.literal_weights(self._weights)
        inputs, legal = device.send(games.inputs), device.send(games.legal)
        weights, hands = device.send(self._weights), device.send(games.hands)
        numbers = device.fetch(_best_or_random_moves(policy, inputs, legal))
        with games.stepping(numbers):
            self._optimiser.step(learning_rate, inputs, weights, hands)

    @property
    def last_loss(self) -> float:
        """The cross-entropy of the last hands, before it learned from them, in nats a card."""
        return float(self._optimiser.last_loss)

    def _log_factors(self, inputs: Tensor) -> Tensor:
        outputs = self._network(inputs).view(-1, *BELIEF_SHAPE)
        return outputs.clamp(-_MAX_LOG_FACTOR, _MAX_LOG_FACTOR)

    def _cross_entropy(self, inputs: Tensor, weights: Tensor, hands: Tensor) -> Tensor:
        logits = self._log_factors(inputs) + weights.float().log().clamp(min=IMPOSSIBLE)
        return torch.nn.functional.cross_entropy(
            logits.flatten(0, 1), hands.flatten().long(), ignore_index=N_IDENTITIES
        )


def _best_or_random_moves(policy: Perceptron, inputs: Tensor, legal: Tensor) -> Tensor:
    device = policy.device
    with torch.no_grad():
        best = log_chances(policy, inputs, legal).argmax(1)
    random = torch.multinomial(legal.float(), 1, generator=device.generator)[:, 0]
    draws = torch.rand(len(best), generator=device.generator, device=device.name)
    return torch.where(draws < RANDOM_MOVE_SHARE, random, best)
