"""Stores that share a lake, stores that are read-only, and drafts that killed commands leave."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pyarrow as pa
import pytest
from helpers import load, plays_of, tuples, value
from naive import random_game

import cgap
from cgap.analysis.opening import writing
from cgap.base import temporary
from cgap.base.output import replacing, write_text
from cgap.derive import rows as derive

GAMES = [random_game(seed) for seed in range(6)]
STORE, MANIFEST = Path("store"), Path("store/lake/manifest.json")
ROW = pa.table({"x": [1]})


def test_stores_that_share_a_lake_take_turns(monkeypatch):
    load(GAMES[:3])
    Path("other").mkdir()
    Path("other/lake").symlink_to(STORE.absolute() / "lake")
    waits_or_is_done = threading.Event()
    monkeypatch.setattr("cgap.store.access.warn", lambda _: waits_or_is_done.set())
    rival = threading.Thread(
        target=lambda: (load(GAMES[3:], "theirs", store="other"), waits_or_is_done.set())
    )
    with writing() as writer:
        rival.start()
        assert waits_or_is_done.wait(60)
        writer.replace("added", "ours", ROW)
    rival.join()
    for store in (STORE, "other"):
        assert (value("select count(*) from games", store), value("from ours", store)) == (6, 1)
        assert cgap.check(store) == []


def test_a_commit_deletes_no_shard_that_came_in_behind_its_lock():
    load(GAMES[:3])
    shutil.copytree(STORE, "other")
    load(GAMES[3:], store="other")
    with pytest.raises(cgap.CgapError, match="something else changed"), writing() as writer:
        shutil.copytree("other/lake", STORE / "lake", dirs_exist_ok=True)
        writer.replace("added", "ours", ROW)
    assert (value("select count(*) from games"), cgap.check()) == (6, [])


def test_a_lake_may_be_on_another_disk(monkeypatch):
    def within_one_disk(source, target, move=os.replace):
        if ("lake" in Path(source).parts) != ("lake" in Path(target).parts):
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        move(source, target)

    for name in ("rename", "replace"):
        monkeypatch.setattr(os, name, within_one_disk)
    assert (load(GAMES).loaded, cgap.check()) == (6, [])


def make_read_only(monkeypatch, folder):
    """Permissions do not bind root. Returns a test that nothing in the folder has changed."""

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}

    def access(path, mode, real=os.access):
        return real(path, mode) and not Path(path).resolve().is_relative_to(folder.resolve())

    monkeypatch.setattr(os, "access", access)
    before = contents()
    return lambda: contents() == before


@pytest.mark.parametrize("state", ["as it was", "without derived", "of another version"])
@pytest.mark.slow
def test_a_read_only_copy_opens_unchanged_and_is_replayed_at_most_once(monkeypatch, state):
    load(GAMES)
    before, copy = plays_of("test"), shutil.copytree(STORE, Path("copy"))
    shutil.rmtree(STORE)
    index = copy / "derived/cgap-index.json"
    if state == "without derived":
        shutil.rmtree(index.parent)
        (copy / "cgap.duckdb").unlink()
    elif state == "of another version":
        index.write_text(json.dumps(json.loads(index.read_text()) | {"rows_version": "other"}))
    is_unchanged = make_read_only(monkeypatch, copy)
    if state != "as it was":
        assert plays_of("test", copy) == before
    monkeypatch.setattr(derive, "from_games", None)
    assert (plays_of("test", copy), cgap.check(copy)) == (before, [])
    with pytest.raises(cgap.CgapError, match="read-only"):
        cgap.drop("test", copy)
    assert is_unchanged()


def test_a_store_derives_its_rows_from_a_lake_that_it_cannot_change(monkeypatch):
    load(GAMES)
    Path("other").mkdir()
    Path("other/lake").symlink_to(STORE.absolute() / "lake")
    is_unchanged = make_read_only(monkeypatch, STORE)
    assert tuples("select count(*) from games", "other") == [(6,)]
    with pytest.raises(cgap.CgapError, match="read-only"):
        cgap.drop("test", "other")
    assert is_unchanged()


KILLED = """
import os, sys
from pathlib import Path
from cgap.base.output import replacing

with replacing(Path("out/plays.csv")) as draft:
    draft.write_text("half")
    os.kill(os.getpid(), int(sys.argv[1]))
"""


@pytest.mark.parametrize(("how", "n_left"), [(signal.SIGTERM, 0), (signal.SIGKILL, 1)])
def test_a_killed_exports_draft_goes_at_once_or_with_the_next_write(how, n_left):
    assert subprocess.run([sys.executable, "-c", KILLED, str(how.value)]).returncode == -how
    assert len(list(Path("out").iterdir())) == n_left
    write_text(Path("out/other.csv"), "")
    assert list(Path("out").iterdir()) == [Path("out/other.csv")]


def test_a_draft_that_is_still_being_written_stays():
    with replacing(Path("out/slow.csv")) as draft:
        draft.write_text("whole")
        temporary._remove_abandoned.cache_clear()
        write_text(Path("out/quick.csv"), "")
    assert Path("out/slow.csv").read_text() == "whole"
