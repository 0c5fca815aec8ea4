"""`cgap export store`: the same numbers, and no name."""

import re
import shutil
from pathlib import Path

import duckdb
import pandas as pd
import pytest
import writers
from fuzzing import pyhanabi_log
from helpers import decoded, load, plays_of, rows, tuples, value, write_lines
from naive import random_game

import cgap
from cgap.base.definitions import stored_definitions

NAMES = re.compile("zaphod|trillian|will-bot1|1757348", re.IGNORECASE)
PEOPLE = [f"Zaphod {n}" for n in range(6)]
# What stands for a game or a person is another value in the package, or none.
DISGUISED = ("game_id", "source_id", "player", "file", "fingerprint", "reason", "age")
DISGUISED += ("played_at", "exported_game_number", "was_dated")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A store, its package as a folder, and its package as a file."""
    folder = tmp_path_factory.mktemp("zaphod")
    store = folder / "store"
    tables = [(PEOPLE[n % 6], "bot") for n in range(72)]
    tables += [("will-bot1", "Trillian")] * 10 + [("Trillian", PEOPLE[0]), tuple(PEOPLE[:3])]
    games = [
        random_game(seed, table, slips=0.2) | {"id": 17573480 + seed * 37 % 101}
        for seed, table in enumerate(tables)
    ]
    games.append(games[0] | {"id": "trillian", "options": {"zaphod": True}})
    cgap.ingest_logs(
        write_lines(games, folder / "trillian.jsonl"), "study", agents=["bot"], store=store
    )
    lab = {name.replace("ab.", "zaphod."): text for name, text in pyhanabi_log(3).items()}
    lab["participants.csv"] = "id,ai,hanabiexp,intention,skill,like,age\nzaphod,full,4,3,,2,zaphod"
    cgap.ingest_logs(writers.save(lab, folder / "lab"), "lab", store=store)
    cgap.simulate(["iggi"], games=3, dataset="agents", store=store)
    arms = pd.DataFrame({"player": PEOPLE, "arm": ["a", "b"] * 3, "Trillian's note": PEOPLE})
    cgap.add(arms, "arms", store=store)
    cgap.add(pd.DataFrame({"player": PEOPLE, "age": range(6)}), "private", store=store)
    for out in ("package", "package.duckdb"):
        assert cgap.export("store", folder / out, columns=["arms.arm"], store=store) == 88
    return folder


def numbers(connection, name):
    frame = connection.execute(f"from {name}").df()
    frame = frame.drop(columns=[column for column in DISGUISED if column in frame])
    rounded = frame.round(dict.fromkeys(frame.select_dtypes("float"), 8))
    return sorted(map(str, rounded.astype(str).to_numpy().tolist()))


def test_no_name_or_stored_id_is_in_any_file_once_it_is_decoded(folder):
    ids = tuples("select game_id from games where setting != 'ai-ai'", folder / "store")
    secrets = re.compile("|".join([NAMES.pattern, *(str(n) for (n,) in ids)]), re.IGNORECASE)
    for path, text in (decoded(folder / "package") | decoded(folder / "package.duckdb")).items():
        assert not secrets.search(text), path
    with duckdb.connect(folder / "package.duckdb", read_only=True) as client:
        tables = client.execute("select schema_name, table_name from duckdb_tables()").fetchall()
        assert ("added", "arms") in tables and ("added", "private") not in tables
    key = re.search(rb'"key": "(\w+)"', (folder / "store/lake/manifest.json").read_bytes())[1]
    assert not any(key in file.read_bytes() for file in (folder / "package").rglob("*.*"))


@pytest.mark.slow
def test_tables_and_views_have_the_same_numbers_and_aliases(folder):
    shutil.copytree(folder / "package", "moved")
    # Examples are drawn by game id.
    skipped = ("shards", "store_state", "derived_files", "earlier_verdicts", "example_plays")
    names = [n for n, d in stored_definitions().items() if d.kind != "macro" and n not in skipped]
    with cgap.connect(folder / "store") as store, cgap.connect("moved") as package:
        for name in names:
            assert numbers(package, name) == numbers(store, name), name
        alone = duckdb.connect(folder / "package.duckdb", read_only=True)
        for name in ("bot_screen_funnel", "gap_by_setting", "seats", "surveys"):
            assert numbers(alone, name) == numbers(store, name) != [], name
    assert {"known bot", "bot partner"} == {
        s for (s,) in tuples("select step from bot_screen", "moved")
    }
    assert value("select count(*) from surveys join games using (dataset, source_id)", "moved") == 1
    assert cgap.check("moved") == []


@pytest.mark.slow
def test_commands_give_the_same_numbers(folder):
    shutil.copytree(folder / "package", "store")
    for options in ({"by": ["arm"], "join": "arms"}, {"method": "bootstrap"}):
        ours, theirs = (cgap.gap(**options, store=s).to_pylist() for s in (folder / "store", None))
        assert theirs == [pytest.approx(row) for row in ours]
    assert cgap.simulate(["iggi"], games=3, dataset="agents").already_present == 3
    cgap.export("store", "again", datasets=["study"])
    query = """
        select alias, step from seats left join bot_screen using (dataset, game_id, seat)
        where dataset = 'study' order by all
    """
    assert tuples(query, "again") == tuples(query, folder / "store")
    assert [row["dataset"] for row in rows("from datasets", "again")] == ["study"]


@pytest.mark.slow
def test_published_records_go_into_a_package():
    load([random_game(seed, PEOPLE[:2]) for seed in range(12)], "raw", players="human")
    files = writers.published(rows(writers.PUBLISHED_PLAYS))
    cgap.ingest_logs(writers.save(files, Path("zaphod")), "records")
    assert cgap.export("store", "package", datasets=["records"]) == 12
    assert plays_of("records", "package") == plays_of("records") != []
    assert not NAMES.search(str(tuples("from games natural join seats", "package")))


def test_a_package_overwrites_nothing_and_names_an_unknown_column(folder):
    write_lines([], "mine/thesis.txt")
    for out, options, words in (
        ("mine", {}, "exists"),
        (folder / "store/cgap.duckdb", {}, "part of the store"),
        ("new", {"columns": ["armm"]}, "no added table has a column 'armm'"),
    ):
        with pytest.raises(cgap.CgapError, match=words):
            cgap.export("store", out, store=folder / "store", **options)
    assert [path.name for path in Path().iterdir()] == ["mine"]
