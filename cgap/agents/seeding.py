"""Seed the global random generators that users' agents draw from."""

import random
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np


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
