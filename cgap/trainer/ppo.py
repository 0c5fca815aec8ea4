"""Proximal policy optimisation (Schulman et al., 2017), with a separate critic."""

from typing import NamedTuple

import torch
from torch import Tensor

from cgap.trainer.networks import Optimiser, Perceptron, log_chances
from cgap.trainer.recipe import PPO_CLIP, VALUE_SCALE, Recipe


class Choices(NamedTuple):
    """What the policy saw and did, with a row for each move."""

    inputs: Tensor
    legal: Tensor
    numbers: Tensor
    log_chance: Tensor


class Batch(NamedTuple):
    choices: Choices
    critic_inputs: Tensor
    # What the critic should have said, and that less what it did say.
    targets: Tensor
    advantages: Tensor


class Learner:
    def __init__(self, policy: Perceptron, critic: Perceptron, recipe: Recipe) -> None:
        self.policy, self._critic, self._recipe = policy, critic, recipe
        self.device = policy.device
        self._policy_optimiser = Optimiser(policy, self._policy_loss)
        self._critic_optimiser = Optimiser(critic, self._critic_loss)

    def choose(self, inputs: Tensor, legal: Tensor) -> Choices:
        """Draw a move for each row."""
        logs = log_chances(self.policy, inputs, legal)
        numbers = torch.multinomial(logs.exp(), 1, generator=self.device.generator)
        return Choices(inputs, legal, numbers[:, 0], logs.gather(1, numbers)[:, 0])

    def values(self, critic_inputs: Tensor) -> Tensor:
        return self._critic(critic_inputs)[:, 0] * VALUE_SCALE

    def learn(self, batch: Batch, progress: float, *, is_policy_fixed: bool = False) -> None:
        """One pass over the batch, in a random order."""
        device, recipe = self.device, self._recipe
        rate = recipe.peak_learning_rate if is_policy_fixed else recipe.learning_rate(progress)
        bonus = device.scalar(recipe.entropy_bonus(progress))
        order = torch.randperm(len(batch.targets), generator=device.generator, device=device.name)
        for rows in order.view(-1, recipe.n_games):
            self._critic_optimiser.step(rate, batch.critic_inputs[rows], batch.targets[rows])
            if not is_policy_fixed:
                choices = (part[rows] for part in batch.choices)
                self._policy_optimiser.step(rate, bonus, batch.advantages[rows], *choices)

    def _policy_loss(self, entropy_bonus: Tensor, advantages: Tensor, *parts: Tensor) -> Tensor:
        choices = Choices(*parts)
        logs = log_chances(self.policy, choices.inputs, choices.legal)
        ratios = (logs.gather(1, choices.numbers[:, None])[:, 0] - choices.log_chance).exp()
        advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        clipped = ratios.clamp(1 - PPO_CLIP, 1 + PPO_CLIP)
        gains = torch.minimum(ratios * advantages, clipped * advantages)
        entropies = -(logs.exp() * logs).sum(1)
        return -(gains + entropy_bonus * entropies).mean()

    def _critic_loss(self, critic_inputs: Tensor, targets: Tensor) -> Tensor:
        return (self.values(critic_inputs) - targets).square().mean() / 2
