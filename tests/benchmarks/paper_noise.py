"""Measure how much each simulated figure of the paper varies between seeds.

Rewrites the column noise_sd of sql/paper_figures.csv for every figure that depends on the dataset
rule-agents. Needs the dataset hanabidata, through $CGAP_MIRROR or a download.
"""

import csv
import statistics
import tempfile
from collections import defaultdict

import cgap
from cgap.analysis.corpora import CORPORA, RULE_AGENTS
from cgap.base.paths import SQL

# Not 0, the seed that `cgap build` uses and that these tolerances then judge.
SEEDS = range(1, 41)


def main():
    values = defaultdict(list)
    with tempfile.TemporaryDirectory() as store:
        cgap.build(["hanabidata"], store=store)
        for seed in SEEDS:
            games = CORPORA["rule-agents"].n_games
            cgap.simulate(RULE_AGENTS, games=games, seed=seed, dataset="rule-agents", store=store)
            for *key, value in cgap.query("from paper_measurements", store).fetchall():
                values[tuple(key)].append(value)
            cgap.drop("rule-agents", store)
    path = SQL / "paper_figures.csv"
    with path.open(encoding="utf-8") as file:
        figures = list(csv.DictReader(file))
    for figure in figures:
        key = tuple(figure[name] for name in ("dataset", "analysis", "subject", "quantity"))
        if "rule-agents" in key and values[key]:
            figure["noise_sd"] = f"{statistics.stdev(values[key]):.2g}"
    with path.open("w", encoding="utf-8") as file:
        writer = csv.DictWriter(file, figures[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(figures)


if __name__ == "__main__":
    main()
