"""What cgap derives from fixed games, which may change only with a version.

The archive was written by the release de39f02. Its lake has every kind of shard, and random games
in 26 variants, for 2 to 6 players and with six options. Beside it are exports of `study`.
"""

import hashlib
import json
import math
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pytest
from helpers import ROOT, write_lines
from naive import random_game

import cgap
from cgap.base.citations import ROWS_VERSION
from cgap.base.definitions import definitions
from cgap.store.lake import Lake
from cgap.store.tables import REPLAYED, STORED, dataset_tables

ARCHIVE = ROOT / "tests/data/store-v1-fixed-games.tar.xz"
ROWS, MEASURED = ROOT / "tests/data/derived_rows.json", ROOT / "tests/data/measured_rows.json"


def unpacked(folder):
    shutil.unpack_archive(ARCHIVE, folder, filter="data")
    return Path(folder)


def derived_rows(store):
    """A digest of each column."""
    digests = {}
    with cgap.connect(store) as connection:
        for table in sorted(dataset_tables(REPLAYED, STORED)):
            rows = connection.execute(f"from {table}").to_arrow_table()
            assert len(rows), f"the fixed games give no row of {table}"
            for name, values in rows.to_pydict().items():
                exact = [round(v, 10) if isinstance(v, float) else v for v in values]
                digests[f"{table}.{name}"] = hashlib.sha256(repr(exact).encode()).hexdigest()[:12]
    return {"version": ROWS_VERSION, "values": digests}


def measured_rows(folder):
    """One number for each analysis of the paper's, on games that are named like its corpora."""
    store, agents = Path(folder, "store"), ["eger-full", "eger-outer"]
    Lake(store).create("fixed")
    tables = {
        "hanabidata": lambda n: (f"p{n % 5}", agents[n % 2]),
        "hanab-live": lambda n: (f"p{n % 5}", f"q{n % 3}"),
    }
    for dataset, table in tables.items():
        games = [random_game(n, table(n), slips=0.15) for n in range(30)]
        logs = write_lines(games, Path(folder, "games.jsonl"))
        labels = {"agents": agents} if dataset == "hanabidata" else {"players": "human"}
        cgap.ingest_logs(logs, dataset, store=store, **labels)
    sums = Counter()
    query = "select analysis, value from paper_measurements where isfinite(value) order by all"
    for analysis, value in cgap.query(query, store).fetchall():
        sums[analysis] += math.atan(abs(value))  # So that counts do not drown rates.
    version = definitions()["paper_measurements"].version
    return {
        "version": [ROWS_VERSION, version],
        "values": {k: float(f"{v:.8g}") for k, v in sums.items()},
    }


def changed_without_a_new_version(found, file):
    """A new column or analysis needs none."""
    recorded = json.loads(file.read_text()) if file.exists() else {"version": None}
    if found["version"] != recorded["version"]:
        return []
    return [
        name
        for name, value in found["values"].items()
        if recorded["values"].get(name, value)
        != (pytest.approx(value, rel=1e-6) if isinstance(value, float) else value)
    ]


def record():
    with tempfile.TemporaryDirectory() as folder:
        for found, file, what in (
            (derived_rows(unpacked(f"{folder}/fixed")), ROWS, "ROWS_VERSION"),
            (measured_rows(folder), MEASURED, "the version in sql/tables/paper_measurements.sql"),
        ):
            if changed := changed_without_a_new_version(found, file):
                sys.exit(f"raise {what}, since these have changed: {', '.join(changed)}")
            file.write_text(json.dumps(found, indent=1) + "\n")
