"""derived/ and the catalog over it: what is made again and when, and who can read it."""

import datetime
import decimal
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import duckdb
import numpy as np
import polars
import pyarrow as pa
import pytest
from helpers import ROOT, load, plays_of, tuples, value
from naive import random_game

import cgap
from cgap.analysis import opening
from cgap.base.definitions import definitions, stored_definitions
from cgap.derive import rows as derive
from cgap.store import catalog, draft, ids, reading, screening, versions
from cgap.store.derived import Derived
from cgap.store.tables import column_types, dataset_tables

GAMES = [random_game(seed) for seed in range(20)]
STORE = Path("store")


def spy_on(monkeypatch, module, name):
    calls, function = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: (calls.append(given), function(*given))[1])
    return calls


def edit_the_sql(monkeypatch, name, old, new):
    item = definitions()[name]
    assert old in item.text
    monkeypatch.setitem(definitions(), name, replace(item, text=item.text.replace(old, new)))


@pytest.mark.slow
def test_tables_have_their_declared_columns(simulated_store):
    catalog.install(declared := duckdb.connect())
    with cgap.connect(simulated_store) as connection:
        for table in dataset_tables():
            describe = f"select column_name, lower(column_type) from (describe {table})"
            columns = declared.execute(describe).fetchall()
            assert columns == connection.execute(describe).fetchall()
            assert columns == list(column_types(table).items())


@pytest.mark.slow
def test_only_new_games_or_a_new_version_of_the_rows_are_replayed(monkeypatch):
    load(GAMES[:5])
    replays = spy_on(monkeypatch, derive, "from_games")
    load(GAMES[5:15])
    for module in (versions, reading):
        monkeypatch.setattr(module, "catalog_version", lambda: "a view has changed")
    cgap.connect().close()
    assert Derived(STORE).index().catalog_version == "a view has changed"
    assert [len(batch.games) for batch, _ in replays] == [10]
    monkeypatch.setattr(versions, "FILES_VERSION", 0)
    assert value("select count(*) from games") == 15
    assert [len(batch.games) for batch, _ in replays] == [10, 5, 10]


@pytest.mark.slow
def test_two_versions_on_one_store_replay_once_each_and_keep_each_others_files(monkeypatch):
    load(GAMES[:5])
    ours, replays = versions.FILES_VERSION, spy_on(monkeypatch, derive, "from_games")
    connections = []
    for version in (ours, 0, ours, 0):
        monkeypatch.setattr(versions, "FILES_VERSION", version)
        connections.append(cgap.connect())
    assert (
        len({tuple(each.execute("select p_loss from plays").fetchall()) for each in connections})
        == 1
    )
    assert (len(replays), len(list(STORE.glob("derived/*/plays-*")))) == (1, 2)
    cgap.drop("test")
    assert list(STORE.glob("derived/*/*")) == []


@pytest.mark.slow
def test_a_measurement_is_kept_until_something_under_it_changes(monkeypatch):
    calls = []
    rows = pa.table({"dataset": ["ah2ac2"], "value": [1.0]})
    monkeypatch.setattr(opening, "_measure_paper", lambda _: (calls.append(1), rows)[1])
    load(GAMES[:5], "ah2ac2")
    load(GAMES[:5], "other")
    edit_the_sql(monkeypatch, "paper_values", "-- Question:", "-- Question: reworded")
    assert (value("select value from paper_measurements"), len(calls)) == (1, 1)
    load(GAMES[5:], "ah2ac2")
    edit_the_sql(monkeypatch, "paper_measurements", "-- version: ", "-- version: 9")
    assert (value("select value from paper_measurements"), len(calls)) == (1, 3)
    cgap.drop("ah2ac2")
    assert tuples("from paper_measurements") == []


@pytest.mark.slow
def test_the_screen_runs_only_on_a_dataset_with_a_suspect(monkeypatch):
    screens = spy_on(monkeypatch, screening, "screen")
    load(GAMES[:5], players="human")
    assert not screens
    bot = GAMES[5] | {"players": ["will-bot1", *GAMES[5]["players"][1:]]}
    for games in ([bot], GAMES[6:]):
        load(games, players="human")
        kept = tuples("select game_id, seat, step from screened_seats order by all")
        assert kept == tuples("select game_id, seat, step from bot_screen order by all") != []
    load(GAMES[:5], "other", players="human")
    assert len(screens) == 2


@pytest.mark.slow
def test_small_files_are_merged_and_an_open_connection_reads_on(monkeypatch):
    load(GAMES[:9], "test", store="at-once")
    monkeypatch.setattr("cgap.store.compaction._MOST_SMALL_PARTS", 2)
    load(GAMES[:3])
    load(GAMES[3:6])
    with cgap.connect() as older:
        before = older.execute("from plays").fetchall()
        load(GAMES[6:9])
        assert value("select count(*) from derived_files where table_name = 'plays'") == 1
        assert tuples("from plays") == tuples("from plays", "at-once")
        assert older.execute("from plays").fetchall() == before
        monkeypatch.setattr(draft, "_KEEP_REPLACED_SECONDS", 0)
        assert load(GAMES[:9]).already_present == 9
        with pytest.raises(duckdb.IOException, match="derived"):
            older.execute("from plays").fetchall()


@pytest.mark.parametrize("name", ["it's elsewhere?", "seat=9/[a]*"])
@pytest.mark.slow
def test_a_moved_store_is_pointed_anew_and_never_shows_anothers_rows(name):
    load(GAMES[:5])
    before = plays_of("test")
    Path(name).parent.mkdir(exist_ok=True)
    moved = STORE.rename(name)
    load(GAMES[5:])

    def count_in_another_client():
        with duckdb.connect(moved / "cgap.duckdb", read_only=True) as client:
            return client.execute("select count(*) from games").fetchall()

    with pytest.raises(duckdb.IOException, match="No files found"):
        count_in_another_client()
    assert plays_of("test", moved) == before
    assert count_in_another_client() == [(5,)]
    assert load(GAMES, store=moved).loaded == 15


def test_an_added_table_keeps_its_types():
    moment = datetime.datetime(2026, 1, 2, 3, 4, 5, 678901)
    table = pa.table(
        {
            "a b": pa.array(["x"]).dictionary_encode(),
            "took": pa.array([datetime.timedelta(microseconds=1500)]),
            "seconds": pa.array([3], pa.duration("s")),
            "nanoseconds": pa.array([3000], pa.duration("ns")),
            "at": pa.array([moment], pa.timestamp("ns")),
            "zoned": pa.array([moment], pa.timestamp("us", "Europe/Oslo")),
            "day": [moment.date()],
            "time": [moment.time()],
            "price": [decimal.Decimal("1.50")],
            "nested": [{"n": [1, 2]}],
            "pauses": [[datetime.timedelta(seconds=2), None]],
            "laps": [[{"took": [datetime.timedelta(seconds=1)], "it's": 1}, None]],
            "by name": pa.array([[("a", 5)]], pa.map_(pa.string(), pa.duration("ms"))),
            "pair": pa.array([[1, 2]], pa.list_(pa.duration("s"), 2)),
            "small": pa.array([1], pa.uint8()),
        }
    )
    cgap.add(table, "mine")
    for query in ("from {}", "select column_name, column_type from (describe {})"):
        direct = duckdb.connect().register("given", table).execute(query.format("given"))
        assert tuples(query.format("mine")) == direct.fetchall()


def test_ids_are_those_that_one_game_at_a_time_would_get(monkeypatch):
    monkeypatch.setattr(ids, "_N_GAME_IDS", 500)
    known, given, random = ids.KnownGames([]), {}, np.random.default_rng(0)
    for size in (1, 100, 0, 3, 3, 200, 7):
        fingerprints = random.integers(2**64 - 900, 2**64, size, np.uint64)
        expected = []
        for fingerprint in fingerprints.tolist():
            game_id = fingerprint % 500
            while game_id in given.values():
                game_id = (game_id + 1) % 500
            expected.append(ids.PRESENT if fingerprint in given else game_id)
            given.setdefault(fingerprint, game_id)
        usual = ids.usual_ids(fingerprints)
        admitted = known.admit(ids.Ids(fingerprints, usual, usual))
        assert admitted.game_ids.tolist() == expected
        assert admitted.of_new_games().public_ids.tolist() == [n for n in expected if n >= 0]


def test_a_game_is_known_after_the_one_that_took_its_usual_id_is_dropped():
    guessed = ids.Ids(np.array([7], np.uint64), np.array([7]), np.array([3]))
    ids.write_ids(Path("left.u64"), guessed._replace(game_ids=np.array([8])))
    assert ids.KnownGames(["left.u64"]).admit(guessed).game_ids.tolist() == [ids.PRESENT]


def test_polars_reads_the_derived_files_as_the_manual_shows(simulated_store, monkeypatch):
    monkeypatch.setenv("CGAP_STORE", str(simulated_store))
    manual = (ROOT / "docs/reference/store.md").read_text(encoding="utf-8")
    exec(manual.split("```python\n")[1].split("```")[0], names := {})
    assert isinstance(names["gaps"], polars.DataFrame)
    ours = "select dataset, avg(p_loss - is_loss::integer) from counted_plays group by 1"
    assert dict(names["gaps"].rows()) == pytest.approx(dict(tuples(ours)))


def test_the_oldest_duckdb_in_the_manual_runs_every_view():
    if not (folder := os.environ.get("CGAP_TEST_OLD_DUCKDB")):
        pytest.skip("needs an old duckdb: set CGAP_TEST_OLD_DUCKDB to its folder")
    program = """
import duckdb, sys
connection = duckdb.connect(sys.argv[1], read_only=True)
counts = [len(connection.execute(f"from {name}").fetchall()) for name in sys.argv[2:]]
print(duckdb.__version__, *counts)
"""
    cgap.simulate(["iggi", "flawed"], games=12, dataset="few")
    names = [name for name, item in stored_definitions().items() if item.kind != "macro"]
    version, *counts = subprocess.check_output(
        [sys.executable, "-c", program, STORE / "cgap.duckdb", *names],
        env=os.environ | {"PYTHONPATH": folder},
        text=True,
    ).split()
    with cgap.connect() as connection:
        assert counts == [str(len(connection.execute(f"from {n}").fetchall())) for n in names]
    manual = (ROOT / "docs/reference/store.md").read_text(encoding="utf-8")
    assert f"DuckDB {version} or later" in manual
