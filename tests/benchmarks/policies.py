"""A full evaluation of a small network, from its games to its card."""

import tempfile
import time
from pathlib import Path

import numpy as np

import cgap
from cgap.agents import VectorPolicy
from cgap.hanabi.environment import observation_size
from cgap.hanabi.game import usual_hand_size
from cgap.hanabi.numbering import count_moves

N_HIDDEN = 512


def network(n_players):
    """Two hidden layers of random weights. It never plays, so its games last as a good one's do."""
    rng, hand_size = np.random.default_rng(0), usual_hand_size(n_players)
    first, second, last = (
        rng.normal(size=shape).astype(np.float32)
        for shape in (
            (observation_size(n_players), N_HIDDEN),
            (N_HIDDEN, N_HIDDEN),
            (N_HIDDEN, count_moves(n_players)),
        )
    )

    def greedy(obs, legal):
        legal[:, hand_size : 2 * hand_size] = False
        logits = np.maximum(np.maximum(obs @ first, 0) @ second, 0) @ last
        return np.where(legal, logits, -np.inf).argmax(axis=1)

    return VectorPolicy(greedy, "network")


def timed(function, *arguments, **options):
    wall, cpu = time.perf_counter(), time.process_time()
    function(*arguments, **options)
    return f"{time.perf_counter() - wall:5.1f} s ({time.process_time() - cpu:.1f} of CPU)"


def main():
    with tempfile.TemporaryDirectory() as folder:
        cgap.simulate([network(2), "piers"], games=1, dataset="d", store=Path(folder, "warm"))
        for n_players in (2, 5):
            where = {"store": Path(folder, f"store{n_players}"), "out": Path(folder, "card.html")}
            for state in ("a new store", "a store with the panel's games"):
                took = timed(cgap.evaluate, network(n_players), n_players=n_players, **where)
                print(f"evaluate, {n_players} players, {state:30} {took}")


if __name__ == "__main__":
    main()
