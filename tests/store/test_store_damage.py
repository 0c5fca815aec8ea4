"""Damage that leaves a file readable, and a recovery that is itself cut short."""

import json
import os
import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import ROOT, load, plays_of, tuples, value
from naive import random_game

import cgap
from cgap.analysis.opening import writing
from cgap.store import lake, recovery

GAMES = [random_game(seed) for seed in range(9)]
STORE = Path("store")
MANIFEST, INDEX = STORE / "lake/manifest.json", STORE / "derived/cgap-index.json"
SEATS = "select dataset, game_id, seat, alias from seats order by all"


def rot(file, change):
    """As a disk does it: the file's time stays."""
    status = file.stat()
    file.write_bytes(change(file.read_bytes()))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


def test_a_flipped_bit_in_the_index_hides_no_plays():
    load(GAMES)
    before = plays_of("test")
    rot(INDEX, lambda content: content.replace(b'"plays":', b'"plqys":'))
    assert (cgap.check(), plays_of("test")) == ([], before)


def other_key(manifest):
    manifest["key"] = "01"[manifest["key"][0] == "0"] + manifest["key"][1:]


def other_name(manifest):
    manifest["shards"][0]["name"] += "s"


@pytest.mark.parametrize("change", [other_key, other_name])
@pytest.mark.parametrize("release", ["this", "without a checksum", "without labels"])
@pytest.mark.slow
def test_a_changed_manifest_is_refused_and_recovered(change, release):
    if release == "without labels":
        shutil.copytree(ROOT / "tests/data/store-v1", STORE)
    else:
        load(GAMES)
    before, manifest = tuples(SEATS), json.loads(MANIFEST.read_text())
    if release == "without a checksum":
        del manifest["checksum"]
        shutil.rmtree(STORE / "derived")
    MANIFEST.write_text(json.dumps(manifest, sort_keys=True))
    assert cgap.check() == []
    change(manifest)
    MANIFEST.write_text(json.dumps(manifest))
    for action in (cgap.check, cgap.connect, lambda: load(GAMES)):
        with pytest.raises(cgap.CgapError, match="cgap recover"):
            action()
    cgap.recover()
    assert (tuples(SEATS), cgap.check()) == (before, [])


def test_merging_gives_no_fresh_checksum_to_damage(monkeypatch):
    load(GAMES, store="sound")
    monkeypatch.setattr("cgap.store.compaction._MOST_SMALL_PARTS", 1)
    load(GAMES[:5])
    (file,) = STORE.glob("derived/*/plays-*")
    # A dataset's name stands uncompressed in its column's first page.
    rot(file, lambda content: content.replace(b"test", b"tost", 1))
    assert pq.ParquetFile(file).read()["dataset"][0].as_py() == "tost"
    load(GAMES[5:])
    assert value("select count(*) from derived_files where table_name = 'plays'") == 1
    assert tuples("from plays") == tuples("from plays", "sound")


def test_damaged_ids_store_no_game_twice():
    load(GAMES)
    (file,) = STORE.glob("derived/*/ids-*")
    rot(file, lambda content: bytes(16) + content[16:])
    assert load(GAMES).loaded == 0


@pytest.mark.parametrize("step", [(recovery, "_take"), (lake, "put_in_place")])
@pytest.mark.parametrize("loss", [Path.unlink, lambda file: file.write_text("{")])
@pytest.mark.slow
def test_an_interrupted_recovery_leaves_the_manifest_lost(monkeypatch, step, loss):
    def interrupt(*_):
        raise KeyboardInterrupt

    load(GAMES)
    before, shards = tuples(SEATS), set(STORE.glob("lake/*.parquet"))
    loss(MANIFEST)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(*step, interrupt)
        cgap.recover()
    assert set(STORE.glob("lake/*.parquet")) == shards
    with pytest.raises(cgap.CgapError, match="missing or damaged"):
        cgap.connect()
    assert (cgap.recover(), tuples(SEATS)) == (["test: took back 9 games"], before)


def test_recover_makes_no_store():
    with pytest.raises(cgap.CgapError, match="there is no store"):
        cgap.recover()
    assert not STORE.exists()


def test_the_first_releases_learning_fits_get_the_hand_size_of_their_games():
    tables = [("A", "B"), ("A", "B", "C"), ("A", "B", "C", "D")]
    games = [random_game(n, players) for n, players in enumerate(tables)]
    games += [random_game(3, tables[2], {"oneLessCard": True})]
    games[1] = random_game(1, tables[1], {"oneExtraCard": True})
    load(games, players="human")
    fit = {"variant": "No Variant", "setting": "human-human", "partner": "human", "slope": 0.1}
    with writing() as writer:
        fits = pa.Table.from_pylist([fit | {"n_players": n} for n in (2, 3, 4)])
        writer.replace("learning_fits", "test", fits)
    assert tuples("select n_players, hand_size, actor_kind from learning_fits") == [
        (2, 5, "human"),
        (3, 6, "human"),
        (4, None, "human"),
    ]
