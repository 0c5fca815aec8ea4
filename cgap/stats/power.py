"""Simulate studies from the games of real people, and count those that find a given effect.

A person's gap in a few games is mostly noise. Resampling people as they are would count that noise
as a difference between them. So their effects are scaled to the variance between people, which is
estimated from the covariance of each person's own games.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cgap.base.errors import CgapError
from cgap.stats.intervals import intervals_over_units

FEWEST_TEAMS = 8
# Past this many games, a person weighs no more in the estimates, so that none can dominate them.
_MOST_WEIGHT = 8
_N_PARTICIPANTS = 20_000
_MOST_STUDIES, _FEWEST_STUDIES, _ROWS_AT_ONCE = 4000, 500, 400_000


class Population:
    """Teams like those of `games`, which has team_id, partner, size and total for each game.

    It may have each team's `arm` too.
    """

    def __init__(self, games: pd.DataFrame) -> None:
        cell = games.groupby(["team_id", "partner"], sort=False).ngroup().to_numpy()
        games, cell = games.iloc[np.argsort(cell, kind="stable")], np.sort(cell)
        size, total = games["size"].to_numpy(float), games["total"].to_numpy()
        n_games, cell_size = np.bincount(cell), np.bincount(cell, size)
        is_repeated = n_games > 1
        if is_repeated.sum() < FEWEST_TEAMS:
            raise CgapError(
                f"it takes {FEWEST_TEAMS} named people or teams with two or more games each to "
                f"estimate how much they differ, and there are {is_repeated.sum()}"
            )
        weight = (np.minimum(n_games, _MOST_WEIGHT) / n_games)[cell]
        # Arms and partners are fixed effects, so differences between them do not count as noise.
        arm = pd.factorize(games["arm"])[0] if "arm" in games else np.zeros(len(games), int)
        group = games.groupby([arm, "partner"]).ngroup().to_numpy()
        group_gap = np.bincount(group, weight * total) / np.bincount(group, weight * size)
        residual = total - size * group_gap[group]
        own_gap = np.bincount(cell, residual) / cell_size

        is_in_repeated = is_repeated[cell]
        noise = (residual - size * own_gap[cell])[is_in_repeated]
        self._noise = noise / np.sqrt(size * (1 - size / cell_size[cell]))[is_in_repeated]
        self._noise_weights = weight[is_in_repeated] / weight[is_in_repeated].sum()
        noise_variance = np.average(self._noise**2, weights=self._noise_weights) / cell_size

        covariances = (
            _cross_products(cell, residual)[is_repeated] / _cross_products(cell, size)[is_repeated]
        )
        covariance = np.average(
            covariances, weights=np.minimum(n_games, _MOST_WEIGHT)[is_repeated] - 1
        )
        # Measuring from each arm's own mean took this much away.
        self.variance = max(0.0, covariance + own_gap.var() * (arm.max() + 1) / len(own_gap))
        self._effects = own_gap / np.sqrt(self.variance + noise_variance + 1e-12)
        self._size, self._n_games = size, n_games

        # The part of that variance that is stable across partners, if enough people met several.
        team = pd.factorize(games.groupby(cell)["team_id"].first())[0]
        n_pairs = _cross_products(team, cell_size.clip(max=np.median(cell_size)))
        products = _cross_products(team, own_gap * cell_size.clip(max=np.median(cell_size)))
        self.has_several_partners = (n_pairs > 0).sum() >= FEWEST_TEAMS
        stable = products.sum() / n_pairs.sum() if self.has_several_partners else self.variance
        self._stable_variance = float(np.clip(stable, 0, self.variance))

    def participants(self, n_games: int, rng: np.random.Generator) -> np.ndarray:
        """Many teams' total and size in one condition, and in another, with no true difference."""
        who = rng.integers(len(self._effects), size=_N_PARTICIPANTS)
        first_game = (self._n_games.cumsum() - self._n_games)[who]
        effects = (self._effects - self._effects.mean()) / (self._effects.std() or 1)
        columns = []
        for _ in range(2):
            gap = np.sqrt(self._stable_variance) * effects[who]
            gap += np.sqrt(self.variance - self._stable_variance) * rng.choice(effects, len(who))
            size, noise = np.zeros((2, len(who)))
            for _ in range(n_games):
                played = self._size[first_game + rng.integers(self._n_games[who])]
                size += played
                noise += np.sqrt(played) * rng.choice(self._noise, len(who), p=self._noise_weights)
            total = size * gap + noise
            columns += [total - size * total.sum() / size.sum(), size]
        return np.column_stack(columns)


def _cross_products(group: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each group, the sum of the products of its different values."""
    return np.asarray(np.bincount(group, values) ** 2 - np.bincount(group, values**2))


@dataclass(frozen=True)
class Planner:
    participants: np.ndarray
    effect: float
    # Each team plays both conditions; otherwise half play each.
    is_within: bool

    def first_guess(self) -> float:
        """The number of teams for a power of 80%, by the normal approximation."""
        totals, sizes = self.participants[:, 0::2], self.participants[:, 1::2]
        spread = np.subtract(*totals.T).var() if self.is_within else 4 * totals.var()
        return float(spread * (2.8 / self.effect / sizes.mean()) ** 2)

    def simulate(self, n_teams: int, rng: np.random.Generator) -> tuple[float, float]:
        """The share of studies whose interval leaves out 0, and its usual half-width."""
        n_studies = int(np.clip(_ROWS_AT_ONCE // n_teams, _FEWEST_STUDIES, _MOST_STUDIES))
        sums = self.participants[rng.integers(len(self.participants), size=(n_studies, n_teams))]
        if not self.is_within:
            sums[:, 0::2, :2] = sums[:, 1::2, 2:] = 0
        found = intervals_over_units(np.arange(n_studies)[:, None], *np.moveaxis(sums, 2, 0))
        low, high = (found[end].to_numpy() + self.effect for end in ("ci_low", "ci_high"))
        return float(((low > 0) | (high < 0)).mean()), float(np.median(high - low) / 2)
