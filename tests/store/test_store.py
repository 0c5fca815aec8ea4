"""Nothing is lost: kills, a full disk, rivals, damage, other clients and old stores."""

import fcntl
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from unittest.mock import Mock

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import ROOT, command, load, plays_of, run, tuples, value, write_lines
from naive import random_game

import cgap
import cgap.cli
from cgap.base.output import write_text
from cgap.base.paths import LOCK
from cgap.derive import rows
from cgap.store import draft, ids, writer
from cgap.store.lake import Lake

EARLIER = [random_game(seed) for seed in range(5)]
LATER = [random_game(seed) for seed in range(5, 35)]
BROKEN = EARLIER[0] | {"deck": []}
STORE = Path("store")
MANIFEST, CATALOG = STORE / "lake/manifest.json", STORE / "cgap.duckdb"
COUNTS = "select count(*), count(distinct source_id) from games"

# Runs cgap, and sends it a signal as it is about to move a file into one folder of the store.
SIGNALLED = """
import os, signal, sys
from cgap.cli import main

how, folder, replace = signal.Signals[sys.argv.pop(1)], sys.argv.pop(1), os.replace

def fatal(source, target):
    if f"/store/{folder}/" in str(target):
        os.kill(os.getpid(), how)
    replace(source, target)

os.replace = fatal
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
    assert {path.name for path in STORE.glob("lake/*")} - {LOCK} == listed | {"manifest.json"}


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.slow
def test_an_ingest_that_stops_at_any_step_harms_nothing(earlier, monkeypatch):
    """A copy of the store from before each rename and deletion is what a kill there leaves."""
    load([BROKEN])
    copies, like_games = [], ("seats", "plays", "hints", "discards", "ids")

    def after_a_copy(step):
        def take(*paths, **options):
            target = Path(paths[-1])
            if STORE.absolute() in target.parents and not target.name.startswith(like_games):
                copies.append(shutil.copytree(STORE, Path(f"step-{len(copies)}")))
            step(*paths, **options)

        return take

    write_lines([*LATER, BROKEN], "later.jsonl")
    with monkeypatch.context() as patch:
        for name in ("replace", "rename", "unlink"):
            patch.setattr(os, name, after_a_copy(getattr(os, name)))
        cgap.ingest_logs("later.jsonl", "test")
    assert len(copies) >= 9
    for copy in copies:
        shutil.rmtree(STORE)
        Path(copy).rename(STORE)
        assert_whole_and_a_rerun_completes(earlier)


@pytest.mark.parametrize(
    ("how", "folder", "status", "said"),
    [("SIGKILL", "lake", -9, ""), ("SIGINT", "derived", 130, "cgap: interrupted")],
)
@pytest.mark.slow
def test_a_signal_harms_nothing(earlier, how, folder, status, said):
    ingest = ["ingest", "later.jsonl", "--dataset", "test"]
    arguments = [sys.executable, "-c", SIGNALLED, how, folder, *ingest]
    result = subprocess.run(arguments, capture_output=True, text=True)
    assert (result.returncode, result.stderr.strip()) == (status, said)
    assert (STORE / ".cgap-scratch").exists() == (how == "SIGKILL")
    assert tuples(COUNTS) == [(5, 5)]
    assert_whole_and_a_rerun_completes(earlier)


@pytest.fixture
def keyboard():
    """A test run that was started in the background ignores Ctrl-C."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_a_ctrl_c_that_a_library_swallows_still_stops_a_drop(earlier, keyboard, monkeypatch):
    finish = draft.Draft.finish

    def swallowing(*arguments):
        with suppress(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
        return finish(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(draft.Draft, "finish", swallowing)
        cgap.drop("test")
    assert plays_of("test") == earlier
    assert cgap.drop("test") == "the dataset test"


def test_a_ctrl_c_after_the_commit_says_that_it_came_too_late(
    earlier, keyboard, monkeypatch, capsys
):
    put = writer.put_in_place
    monkeypatch.setattr(
        writer, "put_in_place", lambda *paths: (signal.raise_signal(signal.SIGINT), put(*paths))
    )
    assert cgap.drop("test") == "the dataset test"
    assert "too late to interrupt" in capsys.readouterr().err
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.parametrize(
    ("n_presses", "status", "said"), [(1, 0, "too late to interrupt"), (2, 130, "too late to undo")]
)
def test_a_command_never_says_interrupted_once_its_change_is_made(
    earlier, keyboard, monkeypatch, capsys, n_presses, status, said
):
    def press(_):
        for _ in range(n_presses):
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr("cgap.cli.maintenance.say", press)
    assert exit_status(monkeypatch, "drop", "test", "--yes") == status
    errors = capsys.readouterr().err
    assert (said in errors, "interrupted" in errors, cgap.datasets()) == (True, False, [])


def test_mending_a_store_is_no_change_that_makes_ctrl_c_too_late(
    earlier, keyboard, monkeypatch, capsys
):
    monkeypatch.setattr("cgap.cli.maintenance.say", lambda _: signal.raise_signal(signal.SIGINT))
    assert exit_status(monkeypatch, "check") == 130
    assert capsys.readouterr().err.strip() == "cgap: interrupted"


def exit_status(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["cgap", *arguments])
    monkeypatch.setattr("cgap.cli.workers", Mock())  # It would tune this process's collector.
    with pytest.raises(SystemExit) as stop:
        cgap.cli.main()
    return stop.value.code


def test_ctrl_c_stops_a_query_that_would_take_days(earlier, keyboard):
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    tables = ", ".join(f"range(100000) as {name}(n)" for name in "abc")
    with pytest.raises(KeyboardInterrupt):
        cgap.query(f"select count(*) from {tables} where a.n + b.n + c.n = -1")


MASKS = """
import signal
from cgap.base.workers import Workers

def is_deaf(_):
    return signal.SIGINT in signal.pthread_sigmask(signal.SIG_BLOCK, [])

with Workers(2).started() as on_workers:
    print(set(on_workers(is_deaf, range(4))), is_deaf(0))
"""


def test_workers_never_hear_ctrl_c():
    assert subprocess.check_output([sys.executable, "-c", MASKS], text=True) == "{True} False\n"


def test_files_are_synced_before_they_are_renamed(earlier, monkeypatch):
    synced, renamed, fsync, replace = set(), [], os.fsync, os.replace
    monkeypatch.setattr(os, "fsync", lambda fd: (synced.add(os.fstat(fd).st_ino), fsync(fd)))
    for name in ("replace", "rename"):
        monkeypatch.setattr(
            os, name, lambda a, b: (renamed.append(Path(a).stat().st_ino in synced), replace(a, b))
        )
    cgap.ingest_logs("later.jsonl", "test")
    assert renamed == [True] * 10


@pytest.mark.parametrize("limit", [2000, 100_000], ids=["for no shard", "for no catalog"])
@pytest.mark.slow
def test_a_full_disk_harms_nothing(earlier, limit):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    result = run("ingest", "later.jsonl", "--dataset", "test", status=1, preexec_fn=fill_disk)
    assert "File too large" in result.stderr
    assert tuples(COUNTS) == [(5, 5)]
    assert_whole_and_a_rerun_completes(earlier)


def test_a_write_needs_nothing_that_windows_lacks(monkeypatch):
    fsync = os.fsync

    def as_on_windows(descriptor):
        assert fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE != os.O_RDONLY
        fsync(descriptor)

    monkeypatch.delattr(os, "O_DIRECTORY")
    monkeypatch.setattr(os, "fsync", as_on_windows)
    assert load(EARLIER).loaded == 5


@pytest.mark.slow
def test_two_ingests_at_once_store_each_game_once():
    files = write_lines(EARLIER + LATER[:20], "a.jsonl"), write_lines(LATER, "b.jsonl")
    rivals = [subprocess.Popen(command("ingest", file, "--dataset", "test")) for file in files]
    assert [rival.wait() for rival in rivals] == [0, 0]
    assert tuples(COUNTS) == [(35, 35)]


def test_an_open_notebook_neither_blocks_an_ingest_nor_is_disturbed(earlier):
    with duckdb.connect(CATALOG, read_only=True) as notebook:
        cgap.ingest_logs("later.jsonl", "test")
        assert (notebook.execute(COUNTS).fetchall(), tuples(COUNTS)) == ([(5, 5)], [(35, 35)])


def test_a_client_that_is_writing_keeps_its_file_and_its_tables(earlier):
    with duckdb.connect(CATALOG) as notebook:
        notebook.execute("create table mine as select 7 as n; create view seen as from plays")
        assert "5,5" in run("sql", COUNTS, "--format", "csv").stdout
        cgap.ingest_logs("later.jsonl", "test")
        assert (notebook.execute(COUNTS).fetchall(), tuples(COUNTS)) == ([(5, 5)], [(35, 35)])
        notebook.execute("insert into mine values (8); create macro twice(x) as 2 * x")
    assert value("select twice(sum(n)) from mine") == 30
    cgap.drop("test")
    with duckdb.connect(CATALOG, read_only=True) as client:
        assert client.sql("select count(*), (from mine limit 1) from seen").fetchall() == [(0, 7)]


def test_a_clients_tables_keep_their_foreign_keys_and_generated_columns(earlier):
    with duckdb.connect(CATALOG) as client:
        client.execute("""
            create table sites (id integer primary key, twice integer as (2 * id));
            create table people (
                id integer primary key, site integer references SITES (id),
                invited_by integer references people (id), n integer default 1
            );
            insert into sites values (4);
            insert into people values (3, 4, null, 5);
            insert into people values (2, 4, 3, 6);
            insert into people values (1, null, 2, 7);
        """)
    load(LATER)
    joined = "select people.id, invited_by, n, twice from people left join sites on site = sites.id"
    assert sorted(tuples(joined)) == [(1, 2, 7, None), (2, 3, 6, 8), (3, None, 5, 8)]
    with duckdb.connect(CATALOG) as client, pytest.raises(duckdb.ConstraintException):
        client.execute("insert into people values (9, 9, null, 1)")


def test_what_a_client_that_crashed_had_committed_is_kept(earlier):
    with duckdb.connect(CATALOG) as client:
        client.execute("pragma disable_checkpoint_on_shutdown; create table mine as select 7")
    assert (STORE / "cgap.duckdb.wal").exists()
    assert (value("from mine"), (STORE / "cgap.duckdb.wal").exists()) == (7, False)


def test_what_a_client_deletes_comes_back(earlier):
    n_figures = value("select count(*) from paper_figures")
    with duckdb.connect(CATALOG) as client:
        with pytest.raises(duckdb.Error, match="base table"):
            client.execute("delete from plays")
        client.execute("delete from paper_figures; drop view games")
    (file,) = STORE.glob("derived/*/plays-*")
    pq.write_table(pq.ParquetFile(file).read()[1:], file)
    assert (plays_of("test"), tuples(COUNTS)) == (earlier, [(5, 5)])
    assert value("select count(*) from paper_figures") == n_figures


def test_a_clients_table_with_a_name_of_cgaps_is_set_aside(earlier, capsys):
    with duckdb.connect(CATALOG) as client:
        client.execute("drop view plays; create table plays as select 7")
    assert plays_of("test") == earlier
    (aside,) = STORE.glob("cgap-set-aside-*.duckdb")
    assert aside.name in capsys.readouterr().err
    assert duckdb.connect(aside).execute("from plays").fetchall() == [(7,)]


@pytest.mark.parametrize("has_lake", [False, True])
def test_someones_own_database_is_not_replaced(has_lake):
    load(EARLIER) if has_lake else STORE.mkdir()
    CATALOG.unlink(missing_ok=True)
    with duckdb.connect(CATALOG) as own:
        own.execute("create table thesis as select 1")
    before = contents(STORE)
    with pytest.raises(cgap.CgapError, match="will not replace it"):
        load(LATER)
    assert contents(STORE) == before


def test_someones_own_files_are_not_deleted():
    names = ("lake/plays-2026-12-31_13-45.parquet", "lake/manifest.tmp", "derived/x/plays.parquet")
    for name in names:
        write_lines([], STORE / name)
    load(EARLIER)
    cgap.drop("test")
    assert all((STORE / name).exists() for name in names)
    assert cgap.check() == []


def test_no_output_overwrites_a_stores_own_files(earlier):
    Path("link.json").symlink_to(MANIFEST)
    before = contents(STORE)
    for path in (*before, "link.json", STORE / "lake/new.csv", "store/x/../cgap.duckdb"):
        with pytest.raises(cgap.CgapError, match="is part of the store"):
            write_text(Path(path), "")
    with pytest.raises(cgap.CgapError, match="is part of the store"):
        cgap.export("games", MANIFEST)
    assert contents(STORE) == before
    assert write_text(STORE / "report.html", "").exists()


def test_a_new_connection_sees_what_an_open_one_does_not(earlier):
    with cgap.connect() as older:
        cgap.ingest_logs("later.jsonl", "test")
        assert (older.execute(COUNTS).fetchall(), tuples(COUNTS)) == ([(5, 5)], [(35, 35)])


def test_connections_are_read_only(earlier):
    with pytest.raises(duckdb.Error, match="read-only"):
        cgap.query("delete from shards")


@pytest.mark.parametrize("damage", ["deleted", "garbage", "cut short"])
def test_a_damaged_catalog_is_made_again(earlier, damage):
    content = CATALOG.read_bytes()
    CATALOG.unlink()
    if damage != "deleted":
        CATALOG.write_bytes(b"garbage" if damage == "garbage" else content[: len(content) // 2])
    assert (plays_of("test"), value("select arm from arms")) == (earlier, "a")
    assert len(list(STORE.glob("cgap-set-aside-*"))) == (damage != "deleted")


@pytest.mark.parametrize("finder", ["check", "a query"])
@pytest.mark.slow
def test_a_derived_file_that_rots_is_made_again(earlier, finder):
    (file,) = STORE.glob("derived/*/plays-*")
    content, status = file.read_bytes(), file.stat()
    file.write_bytes(content[:4] + b"\xff" * 600 + content[604:])
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    if finder == "check":
        assert cgap.check() == []
    else:
        assert "rebuilding" in run("sql", "select max(hash(columns(*))) from plays").stderr
    assert (plays_of("test"), file.exists()) == (earlier, False)


def test_damaged_shards_are_named_and_can_be_dropped_one_by_one(earlier):
    load(LATER, "other")
    shards = list(STORE.glob("lake/games-*"))
    for shard in shards:
        shard.write_bytes(shard.read_bytes()[:-1] + b"?")
    assert all(shard.name in str(cgap.check()) for shard in shards)
    CATALOG.unlink()
    shutil.rmtree(STORE / "derived")
    for dataset in ("test", "other"):
        with pytest.raises(cgap.CgapError, match=f"of {dataset} is damaged"):
            cgap.connect()
        cgap.drop(dataset)
    assert (cgap.check(), value("select arm from arms")) == ([], "a")


def everything():
    tables = ("games", "seats", "plays", "rejects", "arms")
    return [tuples(f"from {table} order by all") for table in tables]


@pytest.mark.slow
def test_shards_that_a_restored_manifest_lacks_are_kept_and_can_be_taken_back(earlier, capsys):
    older = MANIFEST.read_bytes()
    cgap.ingest_logs(["later.jsonl", write_lines([BROKEN])], "test")
    whole, files = everything(), set(STORE.glob("lake/*"))
    MANIFEST.write_bytes(older)
    assert tuples(COUNTS) == [(5, 5)]
    assert "`cgap recover` takes them back" in capsys.readouterr().err
    assert "`cgap recover` takes them back" in cgap.check()[0]
    cgap.ingest_logs(write_lines(LATER[:10], "later.jsonl"), "test")
    assert files <= set(STORE.glob("lake/*"))
    assert cgap.recover() == ["test: took back 20 games"]
    assert (everything(), cgap.check(), cgap.recover()) == (whole, [], [])


def test_a_restored_manifest_may_list_what_was_replaced_or_mended_since(earlier):
    load([BROKEN | {"id": 5}])
    older = MANIFEST.read_bytes()
    load(LATER)
    cgap.add(pa.table({"arm": ["b"]}), "arms", replace=True)
    whole = everything()
    MANIFEST.write_bytes(older)
    assert "cgap recover" in cgap.check()[0]
    cgap.recover()
    assert (everything(), cgap.check()) == (whole, [])


def test_a_lost_manifest_is_made_again_from_the_shards_alone(earlier):
    load([*LATER, BROKEN], "other")
    whole = everything()
    MANIFEST.write_text("{")
    CATALOG.unlink()
    shutil.rmtree(STORE / "derived")
    assert "other: took back 30 games" in cgap.recover()
    assert (everything(), cgap.check()) == (whole, [])


def test_the_key_in_a_shard_stays_off_its_rows(earlier):
    lake = Lake(STORE)
    assert not any(lake.read(s).schema.metadata for s in lake.manifest().shards)


def test_a_new_ingest_of_a_folder_forgets_the_rejects_of_files_that_are_gone():
    write_lines(EARLIER, "logs/good.jsonl")
    gone = write_lines([BROKEN | {"id": 99}], "logs/deep/bad.jsonl")
    cgap.ingest_logs(["logs", write_lines([BROKEN], "logs-2/bad.jsonl").parent], "test")
    gone.unlink()
    cgap.ingest_logs("logs", "test")
    assert value("select file from rejects").endswith("logs-2/bad.jsonl")


@pytest.mark.parametrize(
    ("manifest", "words"), [('{"format_version": 2}', "newer"), ("{", "damaged"), (None, "missing")]
)
def test_a_store_that_cannot_be_understood_is_refused_untouched(earlier, manifest, words):
    path = STORE / "lake/manifest.json"
    path.write_text(manifest) if manifest else path.unlink()
    before = contents(STORE)
    for action in (cgap.connect, cgap.check, lambda: load(LATER), lambda: cgap.drop("test")):
        with pytest.raises(cgap.CgapError, match=words):
            action()
    assert contents(STORE) == before


def test_check_finds_a_play_that_contradicts_its_posterior(monkeypatch):
    def spoilt(*arguments, from_games=rows.from_games):
        tables = from_games(*arguments)
        plays = tables["plays"]
        zeros = pa.array([0.0] * len(plays))
        return tables | {"plays": plays.drop_columns("p_loss").append_column("p_loss", zeros)}

    monkeypatch.setattr(rows, "from_games", spoilt)
    load(EARLIER)
    assert "contradicts" in cgap.check()[0]


def test_games_whose_ids_collide_are_both_kept(monkeypatch):
    monkeypatch.setattr(ids, "_N_GAME_IDS", 40)
    load(LATER)
    assert load(EARLIER + LATER).loaded == 5
    assert tuples("select count(distinct game_id), count(distinct public_id) from games") == [
        (35, 35)
    ]
    query = "select game_id, public_id, source_id, seat from games natural join seats order by all"
    before = tuples(query)
    shutil.rmtree(STORE / "derived")
    assert tuples(query) == before


def test_drop_removes_one_dataset_from_lake_and_database(earlier):
    load([*LATER, EARLIER[0] | {"deck": []}], "other")
    cgap.drop("other")
    assert ([row["dataset"] for row in cgap.datasets()], plays_of("test")) == (["test"], earlier)
    assert len(list(STORE.glob("lake/*.parquet"))) == 2
    assert not list(STORE.glob("derived/other*"))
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


def test_the_first_releases_database_gives_way_with_its_ids_aliases_and_a_users_table():
    shutil.unpack_archive(ROOT / "tests/data/store-v1-with-database.tar.xz", STORE, filter="data")
    queries = [
        "select dataset, game_id, seat, player, alias from seats order by all",
        "select game_id, turn, p_loss from counted_plays order by all",
        *(f"from {name} order by all" for name in ("screened_seats", "arms", "mine", "my_view")),
    ]
    with duckdb.connect(CATALOG, read_only=True) as old:
        before = [old.execute(query).fetchall() for query in queries]
    assert all(before)
    assert [tuples(query) for query in queries] == before
    assert (cgap.check(), list(STORE.glob("cgap-set-aside*"))) == ([], [])
    MANIFEST.unlink()
    cgap.recover()
    assert [tuples(query) for query in queries] == before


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
    assert list(cgap.build("ladder").missing) == ["ladder"]
    with pytest.raises(cgap.CgapError, match="no dataset"):
        cgap.drop("LADDER")
    assert (cgap.drop("ladder"), value("select x from ladder")) == ("the dataset ladder", 1)
