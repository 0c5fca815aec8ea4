"""How numbers are written."""

import math
from typing import Any

POINTS, PERCENT, SCORE, PLAIN, P_VALUE, TEXT = "pp", "%", "score", "", "p", "text"


def number(value: Any, unit: str = PLAIN, decimals: int = 1) -> str:
    if value is None or value != value:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, int | float):
        return str(value)
    if unit == POINTS:
        text = f"{100 * value:{'+' if round(100 * value, decimals) else 'z'}.{decimals}f}"
    elif unit == PERCENT:
        text = f"{100 * value:z.{decimals}f}%"
    elif unit == SCORE:
        text = f"{value:z.{decimals}f}"
    elif unit == P_VALUE:
        text = f"{value:.2g}" if value > 1e-15 else "< 1e-15"
    elif value == int(value):
        text = f"{int(value):,}"
    else:
        text = f"{value:,.2f}" if abs(value) >= 1 else f"{value:#.3g}"
    return text.replace("-", "−", text.startswith("-"))


def decimals_for(low: float | None, high: float | None, unit: str) -> int:
    """As many as show an interval's width, and on which side of zero it lies."""
    if low is None or high is None:
        return 1
    start, end = (x * (100 if unit in (POINTS, PERCENT) else 1) for x in (low, high))
    hides_sign = start * end > 0 and min(abs(start), abs(end)) < 0.05
    is_fine = end - start > 1e-9 and (end - start < 0.1 or hides_sign)
    return max(2, min(3, 1 - math.floor(math.log10(end - start)))) if is_fine else 1
