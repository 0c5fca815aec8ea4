"""Fit a clone to recorded moves, and score it on others."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import autograd.numpy as anp
import numpy as np
from autograd import grad
from autograd.misc.optimizers import adam
from autograd.tracer import getval
from scipy.cluster.vq import kmeans, vq
from scipy.special import softmax
from tqdm import tqdm

from cgap.agents.clones import network
from cgap.agents.clones.clone import Clone
from cgap.agents.clones.decisions import Moves, RecordedSeat
from cgap.agents.clones.familiarity import Familiarity
from cgap.agents.clones.features.layout import N_TALLIES
from cgap.agents.clones.network import STYLE_SIZE, Weights

LARGEST_SHARE = 0.05
FEWEST_PEOPLE = 10
_N_STYLES = 8
_BATCH, _STEP_SIZE, _DECAY = 256, 0.005, 1e-4
# Early stopping: each round of steps has its weights averaged and scored on validation games.
_ROUND, _MOST_ROUNDS, _PATIENCE, _VALIDATION_SHARE = 100, 20, 3, 0.1


@dataclass(frozen=True)
class Design:
    has_styles: bool = True
    # Whether the clone remembers how this game's earlier hints turned out.
    has_memory: bool = True


def fit(examples: Sequence[RecordedSeat], design: Design, seed: int) -> Clone:
    moves, rng = Moves.of(examples), np.random.default_rng(seed)
    people = people_of(examples)[moves.examples]
    has_styles = design.has_styles and count_people(examples) >= FEWEST_PEOPLE
    by_move = move_weights(people)
    is_validation = hold_out(decks_of(examples)[moves.examples], _VALIDATION_SHARE, rng)
    training = _Training(moves, people, Design(has_styles, design.has_memory), rng)
    weights = training.run(by_move * ~is_validation, by_move * is_validation)
    # Keep only the k-means centres of the styles, and no person's own style.
    first_moves = np.unique(moves.examples, return_index=True)[1]
    drawn = rng.choice(first_moves, 2000, p=by_move[first_moves] / by_move[first_moves].sum())
    own_styles = weights.pop("people")[people[drawn]]
    styles = kmeans(own_styles, _N_STYLES, rng=rng)[0] if has_styles else 0 * own_styles[:1]
    shares = np.bincount(vq(own_styles, styles)[0], minlength=len(styles)) / len(drawn)
    familiarity = Familiarity.of(moves.decisions)
    return Clone(len(examples[0].game.players), weights, styles, shares, familiarity)


def people_of(examples: Sequence[RecordedSeat]) -> np.ndarray:
    """A number for each example's person. All unnamed seats share the number 0."""
    numbers: dict[str | None, int] = {None: 0}
    return np.array([numbers.setdefault(example.person, len(numbers)) for example in examples])


def count_people(examples: Sequence[RecordedSeat]) -> int:
    return int(people_of(examples).max())


def decks_of(examples: Sequence[RecordedSeat]) -> np.ndarray:
    return np.unique([example.game.deck.hex() for example in examples], return_inverse=True)[1]


def hold_out(units: np.ndarray, share: float, rng: np.random.Generator) -> np.ndarray:
    """Mark the rows of units drawn at random: about `share` of the rows, and never all of them."""
    names, sizes = np.unique(units, return_counts=True)
    order = rng.permutation(np.flatnonzero(sizes <= max(share * len(units) / 2, np.median(sizes))))
    n_drawn = 1 + np.searchsorted(sizes[order].cumsum(), share * len(units))
    return np.isin(units, names[order[: min(n_drawn, len(names) - 1)]])


def move_weights(people: np.ndarray) -> np.ndarray:
    """Weights that cap a person's share of moves at LARGEST_SHARE, or the median if larger."""
    counts = np.bincount(people)
    n_nameless, named = counts[0], counts[1:]
    limits = np.arange(counts.max(), 0, -1)
    fits = (n for n in limits if n <= LARGEST_SHARE * (n_nameless + np.minimum(named, n).sum()))
    # Among few people, equal shares would give a few moves a large part of the fit.
    limit = max(next(fits, 0), np.median(named) if len(named) else 1)
    return np.where(people == 0, 1, np.minimum(1, limit / counts[people]))


class _Training:
    def __init__(
        self, moves: Moves, people: np.ndarray, design: Design, rng: np.random.Generator
    ) -> None:
        self._moves, self._people, self._rng = moves, people, rng
        self._n_moves = np.bincount(people).astype(np.float32)
        self._start = {
            name: rng.normal(0, 0.1 if name in ("style", "bias") else shape[0] ** -0.5, shape)
            for name, shape in network.SHAPES.items()
        } | {"people": np.zeros((len(self._n_moves), STYLE_SIZE))}
        # Weights of the parts that the design leaves out are frozen at 0.
        self._is_free = {name: np.ones(part.shape, bool) for name, part in self._start.items()}
        self._is_free["situation"][-N_TALLIES:] = design.has_memory
        self._is_free["style"][:] = design.has_styles
        self._start = {name: part * self._is_free[name] for name, part in self._start.items()}

    def run(self, to_learn: np.ndarray, to_check: np.ndarray) -> Weights:
        """Train, and return the weights of the round with the least validation loss.

        `to_learn` and `to_check` give each move's weight in training and in validation.
        """
        shape = (_MOST_ROUNDS * _ROUND, _BATCH)
        batches = self._rng.choice(len(to_learn), shape, p=to_learn / to_learn.sum())
        checked = np.flatnonzero(to_check)
        blocks = np.array_split(checked, 1 + len(checked) // _BATCH)
        steps: list[Weights] = []
        rounds: list[Weights] = []
        losses: list[float] = []

        def gradient(weights: Weights, step: int) -> Weights:
            slopes = grad(self._objective)(_as_float32(weights), batches[step])
            return {
                name: (slopes[name] + _DECAY * part) * self._is_free[name]
                for name, part in weights.items()
            }

        def after_step(weights: Weights, *_: Any) -> None:
            steps.append(weights)
            bar.update()
            if len(steps) == _ROUND:
                rounds.append(_as_float32({k: np.mean([s[k] for s in steps], 0) for k in weights}))
                losses.append(sum(self._losses(rounds[-1], b) @ to_check[b] for b in blocks))
                steps.clear()
                if np.argmin(losses) < len(losses) - _PATIENCE:
                    raise StopIteration

        bar = tqdm(desc="fitting", total=len(batches), unit="step", leave=False, disable=None)
        with bar, suppress(StopIteration):
            adam(gradient, self._start, after_step, len(batches), _STEP_SIZE)
        return rounds[np.argmin(losses)]

    def _objective(self, weights: Weights, rows: np.ndarray) -> Any:
        # Noise and a prior keep the style of someone with few moves from memorising them.
        n_moves = self._n_moves[self._people[rows], None]
        noise = self._rng.standard_normal((len(rows), STYLE_SIZE), np.float32)
        prior = (weights["people"][self._people[rows]] ** 2 / (2 * n_moves)).sum()
        losses = self._losses(weights, rows, noise / np.sqrt(1 + n_moves / 10))
        return (losses.sum() + prior) / len(rows)

    def _losses(self, weights: Weights, rows: np.ndarray, noise: Any = 0) -> Any:
        styles = weights["people"][self._people[rows]] + noise
        scores = network.scores(weights, self._moves.decisions.take(rows), styles, anp)
        scores = scores - getval(scores).max(axis=1, keepdims=True)
        made = scores[np.arange(len(rows)), self._moves.numbers[rows]]
        return anp.log(anp.exp(scores).sum(axis=1)) - made


def _as_float32(weights: Weights) -> Weights:
    return {name: part.astype(np.float32) for name, part in weights.items()}


def prediction_scores(clone: Clone, examples: Sequence[RecordedSeat]) -> dict[str, float]:
    """How well the clone predicts each move. A seat's style is inferred from its earlier moves."""
    moves = Moves.of(examples)
    rows, seen = np.arange(len(moves.numbers)), moves.decisions
    logs = np.array([clone.log_chances(seen, 0 * rows + n) for n in range(len(clone.styles))])
    made = logs[:, rows, moves.numbers]
    earlier = made.cumsum(axis=1) - made
    earlier -= earlier[:, np.searchsorted(moves.examples, moves.examples)]
    beliefs = softmax(earlier + np.log(clone.style_shares + 1e-12)[:, None], axis=0)
    chances = np.einsum("sr,srm->rm", beliefs, np.exp(logs))
    return {
        "n_moves": len(rows),
        "moves_matched": float((chances.argmax(axis=1) == moves.numbers).mean()),
        "log_loss": float(-np.log(chances[rows, moves.numbers]).mean()),
        "uniform_log_loss": float(np.log(seen.legal.sum(axis=1)).mean()),
    }
