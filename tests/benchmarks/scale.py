"""Time and peak memory at 100,000 and at a million games. Needs about 15 GB of disk."""

import tempfile
from pathlib import Path

from measure import run_cgap, write_games


def measure(folder, n_games):
    store, labels = folder / "store", ("--dataset", "big", "--players", "human")
    lines = write_games(folder / "games.jsonl", n_games)
    results = {"ingest, JSON Lines": run_cgap(store, "ingest", lines, *labels)}
    lines.unlink()
    few = write_games(folder / "few.jsonl", 10)
    results["add ten games"] = run_cgap(store, "ingest", few, "--dataset", "few")
    results["report"] = run_cgap(store, "report", "--out", folder / "report.html")
    (store / "cgap.duckdb").unlink()
    results["rebuild"] = run_cgap(store, "datasets")
    sizes = [
        sum(f.stat().st_size for f in store.glob(pattern)) for pattern in ("lake/*", "*.duckdb")
    ]
    listed = write_games(folder / "games.json", n_games, is_list=True)
    results["ingest, one JSON list"] = run_cgap(folder / "other", "ingest", listed, *labels)
    cells = {
        name: f"{seconds:.1f} s, {mb / 1000:.1f} GB" for name, (seconds, mb) in results.items()
    }
    return cells | {"lake, database": ", ".join(f"{size / 1e6:,.0f} MB" for size in sizes)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(scratch), 100)  # Compiles whatever is not compiled yet.
    columns = []
    for n_games in (100_000, 1_000_000):
        with tempfile.TemporaryDirectory() as scratch:
            columns.append(measure(Path(scratch), n_games))
    print("| Work | 100,000 games | A million |\n| --- | --- | --- |")
    for name in columns[0]:
        print(f"| {name} | {columns[0][name]} | {columns[1][name]} |")
