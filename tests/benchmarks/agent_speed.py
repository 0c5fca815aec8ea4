"""How fast each kind of agent plays, in its own process and in memory. Starting is timed apart."""

import shlex
import sys
import tempfile
import time
from pathlib import Path

from cgap.agents.match import Match
from cgap.agents.roster import started_players
from cgap.hanabi.game import MOVE_BYTES

AGENTS = """
import numpy as np
from cgap.agents import Discard, VectorPolicy

def act(obs):
    return Discard(0) if obs.tokens < 8 else obs.legal_moves[-1]

weights = np.random.default_rng(0).normal(size=(658, 20)).astype(np.float32)

def greedy(obs, legal):
    legal[:, 5:10] = False
    return np.where(legal, obs @ weights, -np.inf).argmax(axis=1)

policy = VectorPolicy(greedy)
"""
PROGRAM = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "move":
        move = message["legal"][0 if message["tokens"] < 8 else -1]
        print(json.dumps({"move": move}), flush=True)
"""


def moves_a_second(team, n_games):
    match = Match(team, 0, "", range(n_games))
    started = time.perf_counter()
    n_moves = sum(len(game.moves) // MOVE_BYTES for game in match())
    return n_moves / (time.perf_counter() - started)


def best_in_turns(teams, n_games):
    """In turns, since a shared machine's speed drifts. The first round loads the kernels."""
    rounds = [[moves_a_second(team, n_games) for team in teams] for _ in range(4)]
    return list(map(max, zip(*rounds, strict=True)))


def main(folder):
    (file := folder / "agents.py").write_text(AGENTS)
    (script := folder / "program.py").write_text(PROGRAM)
    exec(AGENTS, objects := {})
    print("| Agent | Moves a second | In memory | Ratio |\n| --- | --- | --- | --- |")
    for name, n_games in (("act", 200), ("policy", 1000)):
        started = time.perf_counter()
        agents = [f"{file}:{name}", f"{file}:{name} as other", objects[name], "piers"]
        with started_players(agents) as (apart, other, within, piers):
            seconds_to_start = (time.perf_counter() - started) / 2
            for partner, ours, theirs in (
                ("itself", apart, within), ("piers", piers, piers), ("another file", other, within),
            ):  # fmt: skip
                speed, baseline = best_in_turns([[apart, ours], [within, theirs]], n_games)
                ratio = speed / baseline
                print(f"| {name} with {partner} | {speed:,.0f} | {baseline:,.0f} | {ratio:.2f} |")
    with started_players([f"exec:{shlex.join([sys.executable, str(script)])}"]) as (program,):
        (speed,) = best_in_turns([[program, program]], 1000)
    print(f"| exec:, a Python script with itself | {speed:,.0f} | | |")
    with started_players(["offbelief-5"]) as (network,):
        (speed,) = best_in_turns([[network, network]], 1000)
        started = time.process_time()
        n_games = len(list(Match([network, network], 0, "", range(1000))()))
    print(f"| offbelief-5 with itself | {speed:,.0f} | | |")
    print(f"It plays {n_games:,} games in {time.process_time() - started:.1f} s of CPU time.")
    print(f"A Python agent's process starts in {seconds_to_start:.1f} s.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
