"""The paper's percentile bootstrap, on sums that SQL made."""

from typing import NamedTuple

import numpy as np
from scipy import special

RESAMPLES = 10_000
_DRAWS_AT_ONCE = 1 << 16
# A multinomial count costs about as much as drawing this many units one by one.
_COST_OF_COUNT = 15


class Resampled(NamedTuple):
    ci_low: float
    ci_high: float
    p_value: float


def bootstrap(sums: np.ndarray, copies: np.ndarray, *, seed: int) -> Resampled:
    """The 95% interval and p-value of a ratio, or of the difference between two.

    sums:   for each kind of unit, its total and size on the first side and on the second.
    copies: how many units are of each kind.
    """
    generator, n_units = np.random.default_rng(seed), int(copies.sum())
    # One complex number holds both sums of a side, which halves the memory traffic.
    sides = [side for side in (sums[:, 0::2] + 1j * sums[:, 1::2]).T if side.any()]
    is_counted = n_units > _COST_OF_COUNT * len(copies)
    sides = sides if is_counted else [np.repeat(side, copies) for side in sides]
    per_round = max(1, _DRAWS_AT_ONCE // len(sides[0]))
    rounds = []
    for done in range(0, RESAMPLES, per_round):
        n = min(per_round, RESAMPLES - done)
        if is_counted:
            counts = generator.multinomial(n_units, copies / n_units, n)
            rounds.append([(counts * side).sum(axis=1) for side in sides])
        else:
            drawn = generator.integers(n_units, size=(n, n_units))
            rounds.append([side.take(drawn).sum(axis=1) for side in sides])
    resampled = np.concatenate(rounds, axis=1)
    resampled = resampled[:, resampled.imag.all(axis=0)]  # A draw may miss a whole side.
    estimates = np.subtract.reduce(resampled.real / resampled.imag)
    # Plain percentiles are too narrow with few units. Hesterberg (2015) widens them as
    # Student's t widens the normal; with hundreds of units they are 2.5 and 97.5 again.
    widening = np.sqrt(n_units / (n_units - 1))
    tail = special.ndtr(widening * special.stdtrit(n_units - 1, 0.025))
    low, high = np.quantile(estimates, [tail, 1 - tail])
    beyond_zero = max(1 / RESAMPLES, min(0.5, (estimates <= 0).mean(), (estimates >= 0).mean()))
    p_value = 2 * special.stdtr(n_units - 1, special.ndtri(beyond_zero) / widening)
    return Resampled(float(low), float(high), float(p_value))
