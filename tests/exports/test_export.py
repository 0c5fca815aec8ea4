"""What leaves the store, and what happens when it comes back."""

import json
import re
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest
import writers
from fuzzing import pyhanabi_log
from helpers import load, rows, tuples, value, write_lines
from naive import random_game

import cgap
from cgap.base.definitions import stored_definitions
from cgap.store.games import public_shard
from cgap.store.lake import Lake
from cgap.store.privacy import ExportOptions, Privacy

# Every text that the study's files and paths have holds one of these.
SECRETS = re.compile("zaphod|beeble|trillian|1757348", re.IGNORECASE)
PEOPLE = ("Zaphod Beeblebrox", "Trillian")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Read only."""
    folder = tmp_path_factory.mktemp("zaphod")
    store = folder / "store"
    write_lines([random_game(0, PEOPLE) | {"id": None}], folder / "logs/zaphod_beeblebrox_1.json")
    games = [
        random_game(seed, PEOPLE, slips=0.1) | {"id": 17573480 + seed} for seed in range(1, 12)
    ]
    games += [
        random_game(12, (PEOPLE[0], "bot")) | {"id": "beeble-2"},
        random_game(13, PEOPLE) | {"id": "beeble-3", "options": {"trillian": True}},
    ]
    write_lines(games, folder / "logs/trillian.jsonl")
    cgap.ingest_logs(folder / "logs", "people", agents=["bot"], store=store)
    lab = {
        name.replace("ab.", "zaphod."): text.replace("cd", "trillian")
        for name, text in pyhanabi_log(3).items()
    }
    lab["participants.csv"] = (
        "id,ai,hanabiexp,intention,skill,like,age\nzaphod,beeble,4,3,,2,beeble"
    )
    cgap.ingest_logs(writers.save(lab, folder / "lab"), "lab", store=store)
    bots = write_lines([random_game(7, ("bot", "bot"))], folder / "bots.json")
    cgap.ingest_logs(bots, "bots", players="agent", store=store)
    sheet = {
        "Player": [PEOPLE[0], PEOPLE[1], "bot"],
        "source_id": ["zaphod_beeblebrox_1", "17573481", "7"],
        "partner": [PEOPLE[1], "human", "bot"],
        "mail": ["zaphod@example.org", "trillian@example.org", None],
        "arm": ["a", "b", "c"],
        "years": [200, 30, 1],
    }
    cgap.add(pd.DataFrame(sheet), "aliases", store=store)
    return store


def exported(name, store=None, **options):
    cgap.export(name, "out.parquet", store=store, **options)
    return pq.read_table("out.parquet").to_pylist()


def exported_games(name="games.json", **options):
    cgap.export("games", name, **options)
    return json.loads(Path(name).read_text())


@pytest.mark.slow
def test_no_text_of_the_users_is_in_any_table_view_or_page(study):
    with cgap.connect(study) as connection:
        privacy = Privacy(connection, "key")
        for name, item in stored_definitions().items():
            if item.kind != "macro" and not name.startswith("paper"):
                public = privacy.rows(name, connection.sql(f"from {name}").to_arrow_table())
                assert not SECRETS.search(str(public.to_pylist())), name
                assert "fingerprint" not in public.column_names
    for name in ("games", "rejects", "surveys", "histories", "aliases"):
        cgap.export(name, f"shared/{name}.csv", store=study)
    cgap.export("games", "shared/games.json", store=study)
    game_id = value("select game_id from games where source_id = 'zaphod_beeblebrox_1'", study)
    cgap.view_game(game_id, out="shared/game.html", store=study)
    text = cgap.explain(game_id, 3, out="shared/move.html", store=study)
    Path("shared/move.txt").write_text(text)
    cgap.report(out="shared/report.html", store=study)
    for path in Path("shared").iterdir():
        assert not SECRETS.search(path.read_text()), path
    assert [row["reason"] for row in exported("rejects", study)] == ["not supported"]


def test_a_file_of_games_has_no_number_that_confirms_a_guess_at_names(study):
    text = str(exported_games(store=study, datasets=["people"]))
    for game_id, fingerprint in tuples("select game_id, fingerprint from games", study):
        assert not re.search(f"{game_id}|{fingerprint}|{fingerprint:x}", text)


def test_aliases_are_those_of_the_store_and_differ_between_stores(study):
    public = {row["player"] for row in exported("seats", study)}
    assert public == {alias for (alias,) in tuples("select alias from seats", study)}
    load([random_game(0, PEOPLE)])
    assert value("select alias from seats where seat = 0") not in public


def test_an_added_table_keeps_its_numbers_and_joins_with_exported_games(study):
    games = {str(game["id"]): game["players"] for game in exported_games(store=study)}
    assert games.keys() == {row["source_id"] for row in exported("games", study)}
    added = exported("aliases", study)
    assert list(added[0]) == ["Player", "source_id", "partner", "years"]
    assert all(row["Player"] in games[row["source_id"]] for row in added)
    assert added[2] == {"Player": "bot", "source_id": "7", "partner": "bot", "years": 1}


def test_what_the_user_asks_for_leaves(study):
    first = exported("aliases", study, columns=["ARM"], source_ids=True)[0]
    assert (first["arm"], first["source_id"]) == ("a", "zaphod_beeblebrox_1")
    assert "mail" not in first
    assert 17573481 in [game["id"] for game in exported_games(store=study, source_ids=True)]
    assert "trillian" in exported("rejects", study, columns=["reason"])[0]["reason"]
    with pytest.raises(cgap.CgapError, match="no column 'amr'"):
        exported("aliases", study, columns=["amr"])


def test_an_added_tables_keys_may_have_other_names_and_meanings():
    load([random_game(1757348, PEOPLE)], players="human")
    (game,) = exported("games")
    cgap.add(pd.DataFrame({"game_id": [game["game_id"]], "x": [1]}), "ours")
    assert exported("ours") == [{"game_id": game["game_id"], "x": 1}]
    cgap.add(pd.DataFrame({"game_id": [1757348], "who": [PEOPLE[0]]}), "theirs")
    assert exported("theirs", on=["player=who"]) == [
        {"game_id": game["source_id"], "who": value("select alias from seats where seat = 0")}
    ]
    cgap.add(pd.DataFrame({"Player": ["Zaphod"], "p": [0.5], "failed": [0]}), "strangers")
    cgap.report(decisions=cgap.Decisions("strangers", "p", "failed"), by=["player"], out="r.html")
    assert not SECRETS.search(Path("r.html").read_text())


def test_an_added_table_leaves_with_its_types_and_only_the_chosen_datasets_rows():
    load([random_game(0)])
    notes = pd.Categorical(["kept", "zaphod"])
    took = pd.to_timedelta([1, 2], "s")
    cgap.add(pd.DataFrame({"Dataset": ["test", "other"], "note": notes, "took": took}), "mine")
    assert exported("mine", datasets=["test"]) == [
        {"Dataset": "test", "note": "kept", "took": took[0]}
    ]
    assert "zaphod" not in str(pq.read_table("out.parquet")["note"])


def test_the_shards_of_a_package_hold_no_text_of_the_users_and_keep_the_order_of_play(study):
    lake = Lake(study)
    with cgap.connect(study) as connection:
        privacy = Privacy(
            connection, lake.manifest().key, ExportOptions(columns=["arm"]), is_package=True
        )
        shards = {(s.kind, s.name): public_shard(lake, s, privacy) for s in lake.manifest().shards}
    assert not SECRETS.search(str([shard.to_pylist() for shard in shards.values()]))
    assert shards["added", "aliases"].column_names == ["Player", "source_id", "partner", "arm"]
    games = shards["games", "people"].to_pydict()
    numbers = [int(text) for text in games["source_id"] if text.isdecimal()]
    assert (len(numbers), numbers) == (11, sorted(numbers))
    assert set(games["fingerprint"]).isdisjoint(r["fingerprint"] for r in rows("from games", study))


def test_an_export_is_the_same_games_however_far_it_has_travelled():
    games = [random_game(seed, (f"p{seed}", "bot")) for seed in range(3)]
    load([*games, games[0] | {"id": None}, games[0] | {"id": "x"}], "own", agents=["bot"])
    cgap.ingest_logs(writers.save(writers.hle(random_game(3)), Path("hle")), "own")
    load([random_game(4, ("bot", "bot")) | {"id": None}], "own", players="agent")
    exported_games("first.json")
    exported_games("with ids.json", source_ids=True)
    assert cgap.ingest_logs("first.json", "copy").loaded == 7
    assert cgap.ingest_logs("first.json", "theirs", store="other").loaded == 7
    exported_games("of the copy.json", datasets=["copy"])
    exported_games("theirs.json", store="other")
    files = ["first.json", "with ids.json", "of the copy.json", "theirs.json"]
    for dataset, store in (("own", None), ("theirs", "other")):
        summary = cgap.ingest_logs(files, dataset, store=store)
        assert (summary.loaded, summary.already_present) == (0, 28)
    labels = "select setting, actor, partner, player is null from seats where dataset = '{}'"
    assert sorted(tuples(labels.format("copy"))) == sorted(tuples(labels.format("own")))


def test_an_export_without_seals_is_known_by_its_aliases_and_an_edited_one_is_new():
    load([random_game(seed) | {"id": None} for seed in range(3)], players="human")
    load([random_game(3, ("", "")) | {"id": None}])
    games = exported_games()
    bare = [{k: v for k, v in game.items() if k not in ("seal", "seatKinds")} for game in games]
    assert load(bare).already_present == 4
    assert load([games[0] | {"players": ["Cy", "Di"]}]).loaded == 1
    load(games, "relabelled", players="agent")
    assert value("select distinct setting from games where dataset = 'relabelled'") == "ai-ai"


def test_exported_games_stay_screened_and_unnamed():
    tables = [("Will-Bot3", "fan")] * 9 + [("fan", "Ann"), ("Ann", "Bob"), ("", "")]
    load([random_game(*table) for table in enumerate(tables)], "first", players="human")
    cgap.export("games", "games.json")
    cgap.ingest_logs("games.json", "second")
    counts = "select count(*), count(player), sum(p_loss) from counted_plays group by dataset"
    first, second = tuples(counts)
    assert first == pytest.approx(second)


def test_games_that_differ_only_in_their_ids_stay_apart_when_exported_one_by_one():
    for game_id in ("first", "second"):
        load([random_game(0) | {"id": game_id}], players="human")
        assert load(exported_games(), "theirs", store="other").loaded == 1
