"""Measure `cgap conventions`: python conventions.py false|peeking|agreement|speed|people.

`people` rewrites the readings of people that ship with cgap. It and `speed` need the corpora.
"""

import json
import sys
import tempfile
import time
from dataclasses import replace
from itertools import permutations
from pathlib import Path

import numpy as np
from scipy import stats

import cgap
from cgap.agents.panel import PANEL
from cgap.agents.roster import find_player
from cgap.agents.schedule import Schedule
from cgap.analysis.conventions.agreement import PEOPLES_RULES, check_readings
from cgap.analysis.conventions.discovery import discover
from cgap.analysis.conventions.sample import GameSampler
from cgap.analysis.corpora import CORPORA
from cgap.analysis.opening import open_for_analysis
from cgap.base.paths import store_path
from cgap.base.sql import rows_of
from cgap.derive.batch import Batch
from cgap.runs.simulation import simulate
from cgap.store.lake import Lake

sys.path.insert(0, str(Path(__file__).parents[1]))
from peeking import peeking_game


def play(store, dataset, teams, n_games, seed):
    simulate(store, dataset, Schedule([[*map(find_player, t)] for t in teams], n_games, seed))


def false(store, n_runs=100, n_games=200):
    """How many runs show any rule for an agent whose hints are random?"""
    for partner, n_players in (("flawed", 2), ("ladder-4", 3)):
        team = ("blind", *[partner] * (n_players - 1))
        play(store, f"blind-with-{partner}", [team], n_runs * n_games, n_players)
        _count_false(store, f"blind-with-{partner}", "blind", n_runs)


def peeking(store, n_runs=100, n_games=200):
    """The same for one that also plays and discards by seeing its own cards."""
    seeds = range(2_000_000, 2_000_000 + n_runs * n_games)
    log = Path(store, "games.jsonl")
    log.write_text("".join(json.dumps(peeking_game(seed)) + "\n" for seed in seeds))
    cgap.ingest_logs(log, "peeking", players="agent", store=Path(store, "store"))
    _count_false(Path(store, "store"), "peeking", "peeker", n_runs)


def _count_false(store, dataset, actor, n_runs):
    n_shown = n_tested = 0
    with open_for_analysis(store) as connection:
        source = GameSampler(connection, Lake(store_path(store)), 10**6)
        whole = source.sample(*source.actors(dataset, actor))
        for run in np.array_split(np.arange(len(whole.seats)), n_runs):
            names = ("game_ids", "public_ids", "seats", "units")
            parts = {name: getattr(whole, name)[run] for name in names}
            sample = replace(whole, batch=Batch(whole.batch.games.take(run)), **parts)
            found = discover(connection, sample)
            n_shown, n_tested = n_shown + bool(found.findings), n_tested + found.n_tested
    print(f"{dataset}: {n_shown} of {n_runs} runs show a rule, and {n_tested} rules were proposed")


def agreement(store):
    """Do two agents' games with themselves predict the gap of one with the other?"""
    agents = [*PANEL, "ladder-2", "ladder-4"]
    cgap.simulate(agents, games=100, seed=1, dataset="cross", store=store)
    play(store, "own", [(agent, agent) for agent in agents], 500, 2)
    with open_for_analysis(store) as connection:
        source = GameSampler(connection, Lake(store_path(store)))
        samples = {group["actor"]: source.sample(group) for group in source.actors("own")}
        readings = {
            name: [
                one.row
                for one in discover(connection, sample, ["reads"]).findings
                if one.rule.claim == "playable"
            ]
            for name, sample in samples.items()
        }
        crossed = rows_of(connection, "from cross_play where dataset = 'cross'")
        gaps = {(row["actor"], row["partner"]): row["gap"] for row in crossed}
        signals = rows_of(connection, "from hint_signal where dataset = 'own'")
        signal_of = {row["actor"]: row["signal"] for row in signals}
        pairs = {}
        for reader, sender in permutations(agents, 2):
            rows = [
                one.row for one in check_readings(connection, readings[reader], samples[sender])
            ]
            if rows := [row for row in rows if row["n"]]:
                excess = [row["actual"] - row["literal"] for row in rows]
                weights = [row["n_read"] * row["read_rate"] for row in rows]
                pairs[reader, sender] = np.average(excess, weights=weights), gaps[reader, sender]
    print(f"{len(pairs)} ordered pairs whose reader has a rule for playing")
    x, y = np.array(list(pairs.values())).T
    print(f"Pearson {stats.pearsonr(x, y)[0]:.2f}, Spearman {stats.spearmanr(x, y)[0]:.2f}")
    print(
        f"mean absolute error {100 * abs(x - y).mean():.1f} points, sd of gaps {100 * y.std():.1f}"
    )
    plain = [signal_of.get(sender, 0) for _, sender in pairs]
    print(f"the sender's hint signal alone: Pearson {stats.pearsonr(plain, y)[0]:.2f}")
    for reader in dict.fromkeys(reader for reader, _ in pairs):
        x, y = np.array([pair for key, pair in pairs.items() if key[0] == reader]).T
        print(f"  {reader}: Pearson {stats.pearsonr(x, y)[0]:.2f} over {len(x)} senders")
    others = [gap for pair, gap in gaps.items() if not readings[pair[0]] and gap is not None]
    print(f"readers with no rule: mean absolute gap {100 * np.abs(others).mean():.1f} points")


def speed(store):
    cgap.build(["hanabidata"], store=store)
    for dataset, actor in (("hanabidata", "human"), ("hanabidata", None)):
        wall, cpu = time.perf_counter(), time.process_time()
        cgap.conventions(dataset, actor, store=store)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        print(f"{dataset}, {actor or 'every actor'}: {wall:.1f} s, {cpu:.1f} CPU s")


def _rounded(row, names):
    return {n: round(row[n], 4) if isinstance(row[n], float) else row[n] for n in names.split()}


def people(store):
    corpora = []
    for dataset, title, n_players in (("hanabidata", "HanabiData", 2), ("ah2ac2", "AH2AC2", 3)):
        cgap.build([dataset], store=store)
        found = cgap.conventions(dataset, "human", store=store)
        readings = [
            row
            for row in found.to_pylist()
            if row["side"] == "reads" and row["n_players"] == n_players
        ]
        own = cgap.conventions(dataset, "human", against="human", store=store).to_pylist()
        rules = [
            _rounded(reading, "claim rule condition n literal actual bits")
            | {"after_own_hints": _rounded(checked, "n literal actual se freedom")}
            for reading in readings
            for checked in own
            if (checked["rule"], checked["n_players"]) == (reading["rule"], n_players)
        ]
        corpora.append({
            "title": title, "credit": CORPORA[dataset].credit, "n_players": n_players,
            "command": f"cgap conventions --dataset {dataset} --actor human",
            "notes": found.notes[-1:], "rules": rules,
        })  # fmt: skip
    PEOPLES_RULES.write_text(json.dumps(corpora, indent=1, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    benchmarks = {one.__name__: one for one in (false, peeking, agreement, speed, people)}
    for name in sys.argv[1:] or ("false", "peeking", "agreement", "speed"):
        with tempfile.TemporaryDirectory() as folder:
            benchmarks[name](folder)
