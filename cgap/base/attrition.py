"""When games that were cut short make the scores of the finished ones unfit to compare."""

from collections.abc import Sequence

# Of the share of games cut short: how far groups may differ in it, and what each must stay under.
MOST_UNEVEN, MOST_CUT_SHORT = 0.05, 0.5


def needs_bounds(shares: Sequence[float], p_value: float | None = None) -> bool:
    """Whether groups with these shares of games cut short get bounds in place of a test.

    `p_value` is from a test that the shares are equal, over the same units as the scores. Alone it
    would pass any difference in a small study, and a limit alone would pass a real one in a large.
    """
    return (
        round(max(shares) - min(shares), 9) > MOST_UNEVEN
        or (p_value is not None and p_value < 0.05)
        or max(shares) >= MOST_CUT_SHORT
    )
