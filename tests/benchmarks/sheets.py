"""`cgap add` on CSV files at the size limit. Prints a Markdown table.

Give a size in MB for smaller files, and then names to run only those rows.
"""

import sys
import tempfile
from pathlib import Path

import duckdb
from measure import run_cgap

WHOLE = "(i * 7919 % 100000007)"
DECIMAL = "(hash(i) / 1e15)"
TIME = "(timestamp '2020-01-01' + to_seconds(i * 7))"
SHEETS = {
    "mixed": [WHOLE, DECIMAL, TIME, "'p' || i % 500", "'said \"no\", ' || i", "i % 2 = 0"],
    "whole numbers": [WHOLE],
    "decimals": [DECIMAL],
    "dates": [f"strftime({TIME}, '%m/%d/%Y %H:%M:%S')"],
    "texts": ["'id' || i"],
    "2,000 columns of digits": [f"hash(i + {n}) % 7" for n in range(2000)],
}


def write_sheet(path, columns, size):
    """Distinct rows, up to the last that fits."""
    selected = ", ".join(f"{column} as c{n}" for n, column in enumerate(columns))
    duckdb.sql(f"select {selected} from range(1000) t(i)").write_csv(str(path))
    n_rows = 1100 * size // path.stat().st_size
    duckdb.sql(f"select {selected} from range({n_rows}) t(i)").write_csv(str(path))
    with path.open("r+b") as file:
        file.truncate(file.read(size).rindex(b"\n") + 1)


if __name__ == "__main__":
    megabytes, *names = sys.argv[1:] or ["256"]
    print("| Sheet | MB | Seconds | CPU seconds | Peak MB |\n| --- | --- | --- | --- | --- |")
    for name in names or SHEETS:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "sheet.csv")
            write_sheet(path, SHEETS[name], int(megabytes) << 20)
            run = run_cgap(Path(folder, "store"), "add", path, "--as", "sheet")
            figures = (path.stat().st_size / 2**20, run.seconds, run.cpu, run.mb)
            print(f"| {name} |", *(f"{figure:.0f} |" for figure in figures), flush=True)
