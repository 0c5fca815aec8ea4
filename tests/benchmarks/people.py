"""How often made-up arms differ at p < 0.05, where the logs call all 60 participants "You"."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from helpers import write_lines
from naive import random_game

import cgap
from cgap.analysis.comparison import Contrast, Side, compare_sides
from cgap.analysis.estimates import Inference
from cgap.analysis.opening import open_for_analysis
from cgap.analysis.selection.moves import select_moves
from cgap.analysis.selection.options import selection_from
from cgap.base.sql import among

N_PEOPLE, N_GAMES = 60, 6


def build(folder, rng):
    """People differ in how often they play a card that does not fit."""
    slips = rng.uniform(0.01, 0.25, N_PEOPLE)
    games = [
        random_game(n, ("You", "bot"), slips=slips[n // N_GAMES]) | {"id": n}
        for n in range(N_PEOPLE * N_GAMES)
    ]
    cgap.ingest_logs(
        write_lines(games, folder / "logs.jsonl"), "study", agents="bot", store=folder / "store"
    )
    sheet = {"source_id": range(len(games))}
    sheet["participant"] = [f"p{n // N_GAMES}" for n in sheet["source_id"]]
    cgap.add(pd.DataFrame(sheet), "sessions", store=folder / "store")


def false_positives(store, n_splits, rng, person=None, cluster=None):
    selection = selection_from(join="sessions", where="actor = 'human'", person=person)
    with open_for_analysis(store) as connection:
        moves = select_moves(connection, selection).view
        connection.execute(f"create temp table moves as from {moves}")
        p_values = []
        for _ in range(n_splits):
            halves = rng.permutation([f"p{n}" for n in range(N_PEOPLE)]).reshape(2, -1)
            sides = tuple(Side("arm", among("participant", half)) for half in halves)
            (found,), _ = compare_sides(
                connection, Contrast("moves", selection, sides), Inference(cluster)
            )
            p_values.append(found.summary["p_value"])
    given = [p for p in p_values if p is not None]
    return f"{np.mean(np.less(given, 0.05)):.1%} of {len(given)}" if given else "no p-value"


if __name__ == "__main__":
    n_splits, rng = int(sys.argv[1]) if sys.argv[1:] else 2000, np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as name:
        build(Path(name), rng)
        store = Path(name, "store")
        print("by default:    ", false_positives(store, 1, rng))
        print("--cluster game:", false_positives(store, n_splits // 4, rng, cluster="game"))
        print("--person:      ", false_positives(store, n_splits, rng, person="participant"))
