"""cgap runs wherever its checkout lies."""

import os
import shutil
from pathlib import Path

from helpers import ROOT, run


def test_a_checkout_without_symlinks_runs(simulated_store):
    for folder in ("cgap", "sql", "ingest", "reports"):
        shutil.copytree(ROOT / folder, Path("zip", folder), symlinks=True)
    for name in ("sql", "ingest", "reports"):
        # What git writes in place of a symlink that it cannot make.
        Path("zip/cgap", name).unlink()
        Path("zip/cgap", name).write_text(f"../{name}")
    store = shutil.copytree(simulated_store, "copy")
    environment = os.environ | {"PYTHONPATH": str(Path("zip").absolute())}
    assert "ladder-4" in run("gap", "--by", "actor", "--store", store, env=environment).stdout
