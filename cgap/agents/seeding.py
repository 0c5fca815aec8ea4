"""Seed the random generators: cgap's own, and the global ones that users' agents draw from."""

import random
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

import numpy as np

from cgap.agents.compiled.agent_parts import AGENT_STATE
from cgap.agents.compiled.game_loop import shuffle
from cgap.hanabi.game import hash64


def new_agent_states(seeds: Iterable[bytes]) -> np.ndarray:
    """An AGENT_STATE for each seed."""
    hashes = list(map(hash64, seeds))
    agent_states = np.zeros(len(hashes), AGENT_STATE)
    agent_states["rng_state"] = hashes
    return agent_states


def shuffled(items: np.ndarray, seeds: Iterable[bytes]) -> np.ndarray:
    """A row for each seed, with `items` in a random order."""
    generators = new_agent_states(seeds)
    rows = np.tile(items, (len(generators), 1))
    shuffle(rows, generators)
    return rows


def seed_globals(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
    if generator := getattr(sys.modules.get("torch"), "default_generator", None):
        generator.manual_seed(seed)


@contextmanager
def seeded_globals(seed: int) -> Iterator[None]:
    """The caller gets its own generators back as they were."""
    with ExitStack() as undo:
        undo.callback(random.setstate, random.getstate())
        undo.callback(np.random.set_state, np.random.get_state())
        if generator := getattr(sys.modules.get("torch"), "default_generator", None):
            undo.callback(generator.set_state, generator.get_state())
        seed_globals(seed)
        yield


def batch_seed(agent_states: np.ndarray) -> int:
    return int(agent_states[0, 0]["rng_state"]) % 2**32
