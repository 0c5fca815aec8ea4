"""Put a clone in the seats of those it imitates, and see whether games go as theirs did."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.polynomial import polynomial
from tqdm import tqdm

from cgap.agents.clones.clone import Clone
from cgap.agents.clones.decisions import RecordedSeat
from cgap.agents.compiled.registry import COMPILED_AGENTS
from cgap.agents.match import Match
from cgap.agents.player import Player
from cgap.agents.roster import find_player
from cgap.base.errors import CgapError
from cgap.derive.batch import Batch, to_table
from cgap.derive.items import Rejected
from cgap.derive.rows import from_games

_TRIED, _CHOICES = (0.2, 0.4, 0.6, 0.8, 1.0), np.arange(4, 21) / 20
# The scales by which errors are divided: for the gap, the loss rate and the lenient score.
_SCALES = (0.015, 0.025, 0.8)
_GAMES_A_TRIAL, _FEWEST_GAMES, _MOST_PARTNERS = 600, 50, 4


class TrialResult(NamedTuple):
    """The gap and loss rate of some seats, and their teams' scores."""

    gap: float
    loss_rate: float
    score_lenient: float
    score: float


def outcome_of(examples: Sequence[RecordedSeat]) -> TrialResult:
    tables = from_games(Batch(to_table([e.game for e in examples], range(len(examples)))), key="")
    plays, seats = tables["plays"], np.array([example.seat for example in examples])
    plays = plays.filter(plays["seat"].to_numpy() == seats[plays["game"].to_numpy()])
    # A seat that never plays has lost nothing.
    mean_p, loss_rate = (
        float(plays[name].to_numpy().sum() / max(len(plays), 1)) for name in ("p_loss", "is_loss")
    )
    scores = (float(tables["games"][name].to_numpy().mean()) for name in TrialResult._fields[2:])
    return TrialResult(mean_p - loss_rate, loss_rate, *scores)


def play(agent: Clone | str, partner: str, seats: Sequence[int], seed: int) -> list[RecordedSeat]:
    """A game for each of `seats`, with `agent` there and copies of `partner` in the others."""
    if isinstance(agent, Clone):
        player, n_players = Player(agent.name, agent, has_user_code=False), agent.n_players
    else:
        player, n_players = find_player(agent), 2
    examples = []
    for seat in sorted(set(seats)):
        team = [player if other == seat else find_player(partner) for other in range(n_players)]
        for game in Match(team, seed, f"seat {seat}", range(seats.count(seat)))():
            if isinstance(game, Rejected):
                raise CgapError(str(game))
            examples.append(RecordedSeat(game, seat, partner=partner))
    return examples


def by_partner(examples: Iterable[RecordedSeat]) -> dict[str, list[RecordedSeat]]:
    """The games with each built-in partner that has enough to show how they go. Most first."""
    groups: dict[str, list[RecordedSeat]] = {}
    for example in examples:
        if example.partner in COMPILED_AGENTS:
            groups.setdefault(example.partner, []).append(example)
    largest = sorted(groups.items(), key=lambda group: -len(group[1]))[:_MOST_PARTNERS]
    return {partner: games for partner, games in largest if len(games) >= _FEWEST_GAMES}


def choose_temperature(
    clone: Clone, groups: Mapping[str, Sequence[RecordedSeat]], seed: int
) -> tuple[Clone, float]:
    """The clone at the temperature that best matches the real games, and its mean squared error."""
    bar = tqdm(groups.items(), "choosing a temperature", leave=False, disable=None)
    errors = np.hstack([_errors(clone, partner, examples, seed) for partner, examples in bar])
    # Fit a parabola to each error as a function of temperature, to smooth out sampling noise.
    curves = polynomial.polyval(_CHOICES, polynomial.polyfit(_TRIED, errors, 2))
    misses = (curves**2).mean(axis=0)
    return replace(clone, temperature=float(_CHOICES[misses.argmin()])), float(misses.min())


def _errors(clone: Clone, partner: str, examples: Sequence[RecordedSeat], seed: int) -> np.ndarray:
    """A row for each temperature tried, and a column for each measure that has a scale."""
    turn_order = [(e.seat - e.game.start_seat) % clone.n_players for e in examples]
    seats = np.random.default_rng(seed).choice(turn_order, _GAMES_A_TRIAL).tolist()
    found = [outcome_of(play(replace(clone, temperature=t), partner, seats, seed)) for t in _TRIED]
    return np.asarray(np.subtract(found, outcome_of(examples))[:, : len(_SCALES)] / _SCALES)
