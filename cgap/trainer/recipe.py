"""The settings of a run, and how some of them change as it goes. `progress` runs from 0 to 1."""

from dataclasses import dataclass, replace

import numpy as np

DISCOUNT, GAE_LAMBDA, PPO_CLIP = 0.999, 0.8, 0.2
ADAM_BETAS, MAX_GRADIENT_NORM = (0.9, 0.99), 0.5
# The critic's output is multiplied by this, so that small weights can reach a score of 25.
VALUE_SCALE = 5
# In the games that a belief is fitted to, so that it has seen moves that the policy never makes.
RANDOM_MOVE_SHARE = 0.02


@dataclass(frozen=True)
class Recipe:
    n_moves: int
    # The moves that each game adds to a batch.
    n_steps: int
    first_entropy_bonus: float
    is_off_belief: bool
    # Played at once. It is also the size of a minibatch.
    n_games: int = 16_384
    n_hidden: int = 512
    peak_learning_rate: float = 7e-4
    # The progress between which the strike-out penalty grows from nothing; None if it starts whole.
    # A random policy strikes out in nearly every game, so the whole penalty leaves it no reward.
    penalty_ramp: tuple[float, float] | None = (0.1, 0.43)

    @property
    def n_batches(self) -> int:
        return -(-self.n_moves // (self.n_games * self.n_steps))

    @property
    def n_belief_steps(self) -> int:
        """The belief is fitted to a quarter as many moves as the policy then learns from."""
        return -(-self.n_moves // (4 * self.n_games))

    @property
    def n_critic_batches(self) -> int:
        """A weights file has no critic. One is fitted before it may change a trained policy."""
        return self.n_batches // 20

    def learning_rate(self, progress: float) -> float:
        return self.peak_learning_rate * float(np.interp(progress, (0, 0.02, 0.5, 1), (0, 1, 1, 0)))

    def entropy_bonus(self, progress: float) -> float:
        return float(self.first_entropy_bonus * 0.1**progress)

    def strikeout_penalty(self, progress: float) -> float:
        """The share of the score that a third strike takes back."""
        return float(np.interp(progress, self.penalty_ramp, (0, 1))) if self.penalty_ramp else 1


SELF_PLAY = Recipe(650_000_000, n_steps=32, first_entropy_bonus=0.03, is_off_belief=False)
FIRST_LEVEL = Recipe(600_000_000, n_steps=8, first_entropy_bonus=0.05, is_off_belief=True)
HIGHER_LEVEL = replace(FIRST_LEVEL, n_moves=430_000_000, penalty_ramp=None)
