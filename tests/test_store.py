"""Nothing is lost: kills, a full disk, rivals, damage and old stores."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import duckdb
import pyarrow as pa
import pytest
from helpers import ROOT, command, load, plays_of, run, tuples, value, write_lines
from naive import random_game

import cgap
from cgap.derive import rows as derive
from cgap.store import catalog, draft

EARLIER = [random_game(seed) for seed in range(5)]
LATER = [random_game(seed) for seed in range(5, 35)]
STORE = Path("store")
COUNTS = "select count(*), count(distinct source_id) from games"

# Runs cgap, and dies at the n-th step that makes something durable or visible.
KILLED = """
import os, signal, sys
import cgap.derive.intake
from cgap.cli import main

steps_left, how = int(sys.argv.pop(1)), signal.Signals[sys.argv.pop(1)]
cgap.derive.intake.GAMES_PER_SHARD = 15

def fatal(step):
    def counted(*arguments):
        global steps_left
        if (steps_left := steps_left - 1) == 0:
            os.kill(os.getpid(), how)
        return step(*arguments)
    return counted

os.replace, os.fsync = fatal(os.replace), fatal(os.fsync)
main()
"""


@pytest.fixture
def earlier():
    load(EARLIER)
    cgap.add(pa.table({"source_id": ["1"], "arm": ["a"]}), "arms")
    write_lines(LATER, "later.jsonl")
    return plays_of("test")


def assert_whole_and_a_rerun_completes(earlier):
    assert tuples(COUNTS) in ([(5, 5)], [(35, 35)])
    assert set(earlier) <= set(plays_of("test"))
    assert value("select arm from arms") == "a"
    cgap.ingest_logs("later.jsonl", "test")
    assert tuples(COUNTS) == [(35, 35)]
    listed = {
        shard["file"] for shard in json.loads((STORE / "lake/manifest.json").read_text())["shards"]
    }
    assert {path.name for path in STORE.glob("lake/*")} == listed | {"manifest.json"}


def killed_ingest(step, how):
    arguments = [
        sys.executable,
        "-c",
        KILLED,
        str(step),
        how,
        "ingest",
        "later.jsonl",
        "--dataset",
        "test",
    ]
    return subprocess.run(arguments, capture_output=True, text=True)


def test_an_ingest_killed_at_any_step_harms_nothing(earlier):
    pristine = shutil.copytree(STORE, "pristine")
    for step in range(1, 30):
        if killed_ingest(step, "SIGKILL").returncode == 0:
            break
        assert_whole_and_a_rerun_completes(earlier)
        shutil.rmtree(STORE)
        shutil.copytree(pristine, STORE)
    assert 10 < step < 29


def test_ctrl_c_exits_cleanly(earlier):
    result = killed_ingest(3, "SIGINT")
    assert (result.returncode, result.stderr.strip()) == (128 + signal.SIGINT, "cgap: interrupted")
    assert not (STORE / ".cgap-scratch").exists()
    assert_whole_and_a_rerun_completes(earlier)


def test_shards_are_synced_before_they_are_renamed(earlier, monkeypatch):
    synced, renamed, fsync, replace = set(), [], os.fsync, os.replace
    monkeypatch.setattr(os, "fsync", lambda fd: (synced.add(os.fstat(fd).st_ino), fsync(fd)))
    monkeypatch.setattr(
        os, "replace", lambda a, b: (renamed.append(Path(a).stat().st_ino in synced), replace(a, b))
    )
    cgap.ingest_logs("later.jsonl", "test")
    assert renamed == [True] * 3


@pytest.mark.parametrize("room", ["for no shard", "for no copy", "for no growth"])
def test_a_full_disk_harms_nothing(earlier, room):
    size = (STORE / "cgap.duckdb").stat().st_size
    limit = {"for no shard": 2000, "for no copy": size // 2, "for no growth": size}[room]

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    result = run("ingest", "later.jsonl", "--dataset", "test", status=1, preexec_fn=fill_disk)
    assert "File too large" in result.stderr
    assert tuples(COUNTS) == [(5, 5)]
    assert_whole_and_a_rerun_completes(earlier)


def test_two_ingests_at_once_store_each_game_once():
    files = write_lines(EARLIER + LATER[:20], "a.jsonl"), write_lines(LATER, "b.jsonl")
    rivals = [subprocess.Popen(command("ingest", file, "--dataset", "test")) for file in files]
    assert [rival.wait() for rival in rivals] == [0, 0]
    assert tuples(COUNTS) == [(35, 35)]


@pytest.mark.parametrize("read_only", [True, False])
def test_an_open_notebook_neither_blocks_an_ingest_nor_is_disturbed(earlier, read_only):
    with duckdb.connect(STORE / "cgap.duckdb", read_only) as notebook:
        assert "rebuilding" not in run("ingest", "later.jsonl", "--dataset", "test").stderr
        assert notebook.execute(COUNTS).fetchall() == [(5, 5)]
        assert "35,35" in run("sql", COUNTS, "--format", "csv").stdout


def test_a_new_connection_sees_what_an_open_one_does_not(earlier):
    with cgap.connect() as older:
        cgap.ingest_logs("later.jsonl", "test")
        assert (older.execute(COUNTS).fetchall(), tuples(COUNTS)) == ([(5, 5)], [(35, 35)])


def test_connections_are_read_only(earlier):
    with pytest.raises(duckdb.Error, match="read-only"):
        cgap.query("delete from plays")


def test_a_moved_store_works(earlier):
    moved = STORE.rename("it's elsewhere")
    assert plays_of("test", moved) == earlier
    assert cgap.ingest_logs("later.jsonl", "test", store=moved).loaded == 30


@pytest.mark.parametrize("damage", ["deleted", "garbage", "cut short", "scrambled inside"])
def test_a_damaged_database_is_rebuilt_with_the_users_tables(earlier, damage):
    ids, path = tuples("select game_id from games order by 1"), STORE / "cgap.duckdb"
    content, block = (
        path.read_bytes(),
        value("select max(block_id) from pragma_storage_info('plays')"),
    )
    path.unlink()
    if damage == "scrambled inside":
        place = 3 * 4096 + block * 262_144 + 100
        path.write_bytes(content[:place] + b"\xff" * 64 + content[place + 64 :])
    elif damage != "deleted":
        path.write_bytes(b"garbage" if damage == "garbage" else content[: len(content) // 2])
    result = run("sql", "select max(hash(columns(*))) from plays")
    assert "rebuilding" in result.stderr
    assert (plays_of("test"), value("select arm from arms")) == (earlier, "a")
    assert tuples("select game_id from games order by 1") == ids


def test_a_damaged_shard_is_named_and_can_be_dropped(earlier):
    (shard,) = STORE.glob("lake/games-*")
    shard.write_bytes(shard.read_bytes()[:-1] + b"?")
    assert shard.name in run("check", status=1).stderr
    (STORE / "cgap.duckdb").unlink()
    with pytest.raises(cgap.CgapError, match=f"{shard.name} of test is damaged"):
        cgap.connect()
    cgap.drop("test")
    assert (cgap.check(), value("select arm from arms")) == ([], "a")


@pytest.mark.parametrize(
    ("manifest", "words"), [('{"format_version": 2}', "newer"), ("{", "damaged"), (None, "missing")]
)
def test_a_store_that_cannot_be_understood_is_refused_untouched(earlier, manifest, words):
    path = STORE / "lake/manifest.json"
    path.write_text(manifest) if manifest else path.unlink()
    before = {file: file.read_bytes() for file in STORE.rglob("*") if file.is_file()}
    for action in (cgap.connect, cgap.check, lambda: load(LATER), lambda: cgap.drop("test")):
        with pytest.raises(cgap.CgapError, match=words):
            action()
    assert {file: file.read_bytes() for file in STORE.rglob("*") if file.is_file()} == before


def test_check_finds_a_play_that_contradicts_its_posterior(earlier):
    with duckdb.connect(STORE / "cgap.duckdb") as writable:
        writable.execute("update plays set p_loss = 0 where is_loss")
    assert "contradicts" in cgap.check()[0]


def test_adding_games_replays_only_those_but_new_code_replays_all(earlier, monkeypatch):
    replayed, from_games = [], derive.from_games
    monkeypatch.setattr(
        derive, "from_games", lambda b, key: (replayed.append(len(b.games)), from_games(b, key))[1]
    )
    load(LATER[:10])
    assert replayed == [10]
    for module in (catalog, cgap.analysis.opening):
        monkeypatch.setattr(module, "code_digest", lambda: "newer")
    assert tuples(COUNTS) == [(15, 15)]
    assert replayed == [10, 5, 10]


def test_games_whose_ids_collide_are_both_kept(monkeypatch):
    monkeypatch.setattr(draft, "_N_GAME_IDS", 40)
    load(LATER)
    assert load(EARLIER + LATER).loaded == 5
    assert value("select count(distinct game_id) from games") == 35


def test_drop_removes_one_dataset_from_lake_and_database(earlier):
    load([*LATER, EARLIER[0] | {"deck": []}], "other")
    cgap.drop("other")
    assert ([row["dataset"] for row in cgap.datasets()], plays_of("test")) == (["test"], earlier)
    assert len(list(STORE.glob("lake/*.parquet"))) == 2
    with pytest.raises(cgap.CgapError, match="The store has: arms, test"):
        cgap.drop("other")


def test_a_store_in_format_version_1_opens():
    shutil.copytree(ROOT / "tests/data/store-v1", STORE)
    assert cgap.check() == []
    assert tuples("select dataset, n_games, n_plays, n_rejects from datasets") == [
        ("tiny", 12, 100, 1)
    ]
    assert tuples("select arm, count(*) from games join arms using (source_id) group by 1") == [
        ("a", 1)
    ]
    assert cgap.simulate(["iggi", "flawed"], games=3, dataset="tiny").already_present == 12


def test_sql_and_help_import_only_what_they_need(earlier):
    heavy = {"numba", "pandas", "pyarrow", "scipy", "altair", "ibis"}
    for arguments, unwanted in (
        (["--help"], heavy | {"duckdb"}),
        (["sql", "from gap_by_setting"], heavy),
    ):
        log = run(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
        assert not unwanted & {line.split("|")[-1].strip() for line in log.splitlines()}


def test_neither_drop_nor_build_touches_a_namesake(earlier):
    load(EARLIER, "ladder")
    cgap.add(pa.table({"x": [1]}), "ladder")
    assert list(cgap.build(["ladder"]).missing) == ["ladder"]
    with pytest.raises(cgap.CgapError, match="no dataset"):
        cgap.drop("LADDER")
    assert (cgap.drop("ladder"), value("select x from ladder")) == ("the dataset ladder", 1)
