"""Arguments that may be one text or several, and counts and lists in a sentence."""

from collections.abc import Sequence


def listed(given: str | Sequence[str] | None) -> list[str]:
    return [given] if isinstance(given, str) and given else list(given or ())


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'s' * (n != 1)}"


def listing(items: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
