"""Whether two estimates, each with a 95% interval, differ by more than noise."""

import math

from cgap.base.sql import Row

# Sums of floats leave a gap that is exactly zero a little off it.
ROUNDING = 1e-9
# For an interval that has the agents as its sample.
FEWEST_AGENTS = 3


def margin(row: Row, column: str, prefix: str = "") -> float | None:
    """The longer arm of its interval, since the other may stop at the end of the possible range."""
    low, high = row.get(f"{prefix}ci_low"), row.get(f"{prefix}ci_high")
    if row[column] is None or low is None or high is None:
        return None
    return float(max(row[column] - low, high - row[column]))


def is_clearly_above(one: Row, other: Row, column: str, prefix: str = "") -> bool:
    """This takes the two to be independent, which errs towards no where they share decks."""
    first, second = margin(one, column, prefix), margin(other, column, prefix)
    if first is None or second is None:
        return False
    return bool(one[column] - other[column] > math.hypot(first, second) + ROUNDING)


def share_that_may_be_missed(n_agents: int) -> float:
    """A kind of agent that is this common is absent from one sample in twenty."""
    return float(1 - 0.05 ** (1 / n_agents))
