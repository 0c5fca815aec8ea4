"""Play a batch of moves, and work out what each was worth: by self-play, or off-belief."""

import numpy as np
import torch
from torch import Tensor

from cgap.agents.trained.chances import N_INPUTS
from cgap.trainer.belief import Belief
from cgap.trainer.games import LITERAL_BELIEF, Games
from cgap.trainer.kernels import HAND_SIZE, INPUT_SCALE
from cgap.trainer.ppo import Batch, Choices, Learner
from cgap.trainer.recipe import DISCOUNT, GAE_LAMBDA

# A slot's one-hot identity is padded to a width that a GPU multiplies quickly.
_SLOT_WIDTH = 32
# A good game takes about this many moves.
_USUAL_GAME = 70


class SelfPlayRollouts:
    """The targets come from the game itself. The critic also sees the mover's hand."""

    n_critic_inputs = N_INPUTS + HAND_SIZE * _SLOT_WIDTH

    def __init__(self, learner: Learner, games: Games) -> None:
        self._learner, self._games = learner, games

    def play(self, n_steps: int, strikeout_penalty: float) -> Batch:
        learner, games, device = self._learner, self._games, self._learner.device
        choices, critic_inputs, values, outcomes = [], [], [], []
        for _ in range(n_steps):
            choices.append(_choose(learner, games))
            hands = device.send(games.hands)
            numbers = device.fetch(choices[-1].numbers)
            with games.stepping(numbers, strikeout_penalty):
                critic_inputs.append(_with_hands(choices[-1].inputs, hands))
                values.append(learner.values(critic_inputs[-1]))
            outcomes.append(_outcome(learner, games))
        last = _with_hands(device.send(games.inputs), device.send(games.hands))
        advantages = generalised_advantages([*values, learner.values(last)], outcomes)
        targets = advantages + torch.cat(values)
        return Batch(_joined(choices), torch.cat(critic_inputs), targets, advantages)


class OffBeliefRollouts:
    """Off-belief learning (Hu et al., 2021): a move is judged in a copy of the game.

    There the mover's hand is drawn again from the belief, so that what the partner's earlier moves
    meant beyond that belief earns nothing. The real game only supplies the positions.
    """

    n_critic_inputs = N_INPUTS

    def __init__(self, learner: Learner, real: Games, copies: Games, belief: Belief | None) -> None:
        """Without a learned `belief`, hands are drawn from the exact literal posterior."""
        self._learner, self._real, self._copies, self._belief = learner, real, copies, belief

    def play(self, n_steps: int, strikeout_penalty: float) -> Batch:
        learner, real, copies = self._learner, self._real, self._copies
        device = learner.device
        choices, values, targets = [], [], []
        choice, factors = self._choose_and_believe()
        for step in range(n_steps):
            choices.append(choice)
            numbers = device.fetch(choice.numbers)
            beliefs = LITERAL_BELIEF if factors is None else device.fetch(factors)
            # In each block the networks work on one set of games while the threads step the other.
            with copies.stepping_copies(real, beliefs, numbers, strikeout_penalty):
                values.append(learner.values(choice.inputs))
            with real.stepping(numbers):
                reward, discount = _outcome(learner, copies)
                replies = device.fetch(_choose(learner, copies).numbers)
            with copies.stepping(replies, strikeout_penalty):
                if step + 1 < n_steps:
                    choice, factors = self._choose_and_believe()
            reply_reward, reply_discount = _outcome(learner, copies)
            rest = learner.values(device.send(copies.inputs))
            targets.append(reward + discount * (reply_reward + reply_discount * rest))
        joined, target = _joined(choices), torch.cat(targets)
        return Batch(joined, joined.inputs, target, target - torch.cat(values))

    def _choose_and_believe(self) -> tuple[Choices, Tensor | None]:
        choice = _choose(self._learner, self._real)
        return choice, None if self._belief is None else self._belief.factors(choice.inputs)


def generalised_advantages(values: list[Tensor], outcomes: list[tuple[Tensor, Tensor]]) -> Tensor:
    """GAE (Schulman et al., 2016), step after step. `values` has one more step than `outcomes`."""
    advantages = [torch.zeros_like(values[0])]
    for step, (reward, discount) in reversed(list(enumerate(outcomes))):
        error = reward + discount * values[step + 1] - values[step]
        advantages.append(error + GAE_LAMBDA * discount * advantages[-1])
    return torch.cat(advantages[:0:-1])


def stagger(learner: Learner, games: Games) -> None:
    """Spread the games over all turns. Else a batch would hold only openings, or only endings."""
    for turn in range(_USUAL_GAME):
        games.step(learner.device.fetch(_choose(learner, games).numbers))
        games.restart(np.arange(len(games)) % _USUAL_GAME == turn)


def _choose(learner: Learner, games: Games) -> Choices:
    return learner.choose(learner.device.send(games.inputs), learner.device.send(games.legal))


def _outcome(learner: Learner, games: Games) -> tuple[Tensor, Tensor]:
    """The last move's reward, and the weight of what follows it: none, if it ended the game."""
    send = learner.device.send
    return send(games.rewards), DISCOUNT * ~send(games.has_ended)


def _with_hands(inputs: Tensor, hands: Tensor) -> Tensor:
    is_held = hands[:, :, None] == torch.arange(_SLOT_WIDTH, device=hands.device)
    return torch.cat([inputs, is_held.flatten(1).to(inputs.dtype) * INPUT_SCALE], 1)


def _joined(choices: list[Choices]) -> Choices:
    return Choices(*(torch.cat(parts) for parts in zip(*choices, strict=True)))
