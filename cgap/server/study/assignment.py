"""Who meets which partners, in what order and on which decks.

A study has numbered places, and a place settles all of that. A block is a run of places that has
each order of partners once. A newcomer takes the first free place, which refills drop-outs.
"""

import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from cgap.server.study.settings import Settings


def balanced_orders(n_arms: int) -> list[tuple[int, ...]]:
    """Williams's design: each arm stands equally often in each position, and after each other."""
    first = [(step + 1) // 2 if step % 2 else -(step // 2) for step in range(n_arms)]
    rows = [tuple((arm + shift) % n_arms for arm in first) for shift in range(n_arms)]
    return list(dict.fromkeys([*rows, *(row[::-1] for row in rows if n_arms % 2)]))


@dataclass(frozen=True)
class Assignment:
    settings: Settings
    # The agents' names.
    arms: Sequence[str]
    seed: str

    @cached_property
    def orders(self) -> list[tuple[str, ...]]:
        if self.settings.design == "between":
            return [(arm,) for arm in self.arms]
        return [tuple(self.arms[n] for n in row) for row in balanced_orders(len(self.arms))]

    def free_place(self, held: Collection[int]) -> int | None:
        """None if the study is full."""
        place = next(place for place in count() if place not in held)
        return place if place < (self.settings.participants or place + 1) else None

    def block_of(self, place: int) -> int:
        return place // len(self.orders)

    def partners_at(self, place: int) -> tuple[str, ...]:
        # Of a generator's methods, only `random` gives the same numbers in every Python.
        rng = random.Random(f"{self.seed}/{self.block_of(place)}")
        return sorted(self.orders, key=lambda _: rng.random())[place % len(self.orders)]

    def arm_of(self, place: int, game: int) -> str:
        """A participant's games count from 0."""
        return self.partners_at(place)[game // self.settings.games]

    def seat_in(self, game: int) -> int:
        """Each partner is met from the same seats."""
        return game % self.settings.games % self.settings.n_players

    def deck_seed(self, place: int, game: int) -> str:
        sharers = self.block_of(place) if self.settings.shared_decks else place
        return f"{self.seed}/{sharers}/{game}"
