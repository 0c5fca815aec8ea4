"""Time, memory and disk at a million games, or at the sizes given as arguments.

Needs about 5 GB of disk for each million games.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from measure import gap_by_and_baselines, run_cgap, write_games

import cgap
from cgap.base.definitions import GRAIN

LABELS = ("--dataset", "big", "--players", "human")


def ten_more(folder, store, n_games):
    """The best of three, each beside the same games' load into an empty store."""
    full, empty = [], []
    for attempt in range(3):
        few = write_games(folder / "few.jsonl", 10, first=n_games + 10 * attempt)
        full.append(run_cgap(store, "ingest", few, *LABELS).seconds)
        empty.append(run_cgap(folder / f"empty-{attempt}", "ingest", few, *LABELS).seconds)
    return f"{min(full):.2f} s; {min(full) / min(empty):.2f} times their {min(empty):.2f} s alone"


def megabytes(folder):
    return sum(file.stat().st_size for file in folder.rglob("*")) / 1e6


def measure(folder, n_games):
    store, cells = folder / "store", {}
    lines = write_games(folder / "games.jsonl", n_games)
    # With worker processes, the publisher's share can be told from theirs.
    cells["Ingest JSON Lines"] = run = run_cgap(store, "ingest", lines, *LABELS, "--workers", 2)
    cells["The publisher's share of that"] = (
        f"{run.own_cpu / run.cpu:.1%} of {run.cpu:.0f} CPU s, {run.own_mb / 1000:.2f} GB"
    )
    lines.unlink()
    cells["Disk"] = f"{megabytes(store):,.0f} MB, of which {megabytes(store / 'lake'):,.0f} lake"
    cells["Ten more games"] = ten_more(folder, store, n_games)
    cells["Report"] = run_cgap(store, "report", "--out", folder / "report.html")
    cells["`cgap conventions`"] = run_cgap(
        store, "conventions", "--dataset", "big", "--actor", "human"
    )
    with cgap.connect(store) as connection:
        for name, by in (("actor", ["actor"]), ("the grain", GRAIN)):
            ours, bare, _ = gap_by_and_baselines(connection, "plays", by)
            cells[f"`gap_by` {name}"] = f"{ours:.2f} s; {ours / bare:.1f} times a bare group-by"
    (store / "cgap.duckdb").unlink()
    cells["Make the catalog again"] = run_cgap(store, "sql", "select 1")
    shutil.rmtree(store / "derived")
    cells["Replay the lake"] = run_cgap(store, "sql", "select 1")
    return cells


if __name__ == "__main__":
    sizes, columns = [int(size) for size in sys.argv[1:]] or [1_000_000], []
    for n_games in (100, *sizes):  # The first compiles whatever is not compiled yet.
        with tempfile.TemporaryDirectory() as scratch:
            columns.append(measure(Path(scratch), n_games))
            print(
                n_games,
                *(f"{name}: {cell}" for name, cell in columns[-1].items()),
                sep="\n",
                file=sys.stderr,
            )
    print("| Work |", *(f"{size:,} games |" for size in sizes))
    print("| --- |" + " --- |" * len(sizes))
    for name in columns[0]:
        print(f"| {name} |", *(f"{column.get(name, '')} |" for column in columns[1:]))
