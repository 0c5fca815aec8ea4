"""Choose the small parts to merge, because a query pays for each file that it opens."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from cgap.store.derived import Part

# Sizes in rows of a shard, which are usually games.
_SMALL, _FULL = 2_000, 10_000
_MOST_SMALL_PARTS = 8


def groups_to_merge(parts: Sequence[Part]) -> Iterator[list[Part]]:
    """Groups of neighbours, so that rows keep their order."""
    for _, alike in groupby(parts, lambda part: (part.first.kind, part.first.name)):
        neighbours = list(alike)
        if sum(part.n_rows < _SMALL for part in neighbours) > _MOST_SMALL_PARTS:
            yield from (group for group in _groups(neighbours) if len(group) > 1)


def _groups(parts: Sequence[Part]) -> Iterator[list[Part]]:
    group: list[Part] = []
    n_rows = 0
    for part in parts:
        if part.n_rows < _SMALL:
            group.append(part)
            n_rows += part.n_rows
        if part.n_rows >= _SMALL or n_rows >= _FULL:
            yield group
            group, n_rows = [], 0
    yield group
