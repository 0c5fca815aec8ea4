"""What leaves the store, and what happens when it comes back."""

import json
import re
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import writers
from fuzzing import pyhanabi_log
from helpers import load, tuples, value, write_lines
from naive import random_game

import cgap
from cgap.base.definitions import stored_definitions
from cgap.exports.tables import own_rows
from cgap.store.privacy import Privacy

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
    ids = tuples("select game_id from games where setting != 'ai-ai'", study)
    secrets = re.compile("|".join([SECRETS.pattern, *(str(n) for (n,) in ids)]), re.IGNORECASE)
    with cgap.connect(study) as connection:
        privacy = Privacy(connection, "key")
        for name, item in stored_definitions().items():
            if item.kind != "macro" and not name.startswith("paper"):
                public = pa.concat_tables(own_rows(connection, name, (), privacy))
                assert not secrets.search(str(public.to_pylist())), name
                assert {"fingerprint", "played_at", "finished_at"}.isdisjoint(public.column_names)
    for name in ("games", "rejects", "surveys", "histories", "aliases"):
        cgap.export(name, f"shared/{name}.csv", store=study)
    cgap.export("games", "shared/games.json", store=study)
    game_id = value("select game_id from games where source_id = 'zaphod_beeblebrox_1'", study)
    cgap.view_game(game_id, out="shared/game.html", store=study)
    text = cgap.explain(game_id, 3, out="shared/move.html", store=study)
    Path("shared/move.txt").write_text(text)
    cgap.report(out="shared/report.html", store=study)
    for path in Path("shared").iterdir():
        assert not secrets.search(path.read_text()), path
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


def test_an_added_table_joins_with_exported_games(study):
    games = {str(game["id"]): game["players"] for game in exported_games(store=study)}
    assert games.keys() == {row["source_id"] for row in exported("games", study)}
    added = exported("aliases", study, columns=["years"])
    assert list(added[0]) == ["Player", "source_id", "partner", "years"]
    assert all(row["Player"] in games[row["source_id"]] for row in added)
    assert added[0] == {"Player": "bot", "source_id": "7", "partner": "bot", "years": 1}


def test_what_the_user_asks_for_leaves(study):
    added = exported("aliases", study, columns=["ARM"], source_ids=True)
    first = min(added, key=lambda row: row["arm"])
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
    assert exported("ours", columns=["x"]) == [{"game_id": game["game_id"], "x": 1}]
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
    assert exported("mine", datasets=["test"], columns=["note", "took"]) == [
        {"Dataset": "test", "note": "kept", "took": took[0]}
    ]
    assert "zaphod" not in str(pq.read_table("out.parquet")["note"])


def roster():
    """Twelve people with two games each, loaded in the order of their names."""
    names = [f"Zaphod {n:02}" for n in range(12)]
    games = [random_game(n, (names[n // 2], "bot")) | {"id": 100 + n} for n in range(24)]
    load(games, agents=["bot"])
    return names


def test_rows_and_games_leave_by_public_id_with_each_persons_game_number(capsys):
    roster()
    stored = tuples("select public_id, source_id::int % 2 + 1 from games order by all")
    for name in ("games", "seats", "plays", "hints"):
        found = [(row["game_id"], row["game_number"]) for row in exported(name)]
        assert found == sorted(found) and set(found) == set(stored), name
    moves = [row["game_id"] for row in exported("observations")]
    assert moves == sorted(moves) and set(moves) == set(dict(stored))
    assert "played_at" not in exported("games")[0]
    assert "played_at" in exported("games", columns=["played_at"])[0]
    people = [row["player"] for row in exported("player_skill")]
    assert people == sorted(people)
    assert [game["gameNumbers"][0] for game in exported_games()] == [n for _, n in stored]
    cgap.ingest_logs("games.json", "theirs", store="other")
    by = ["game_number", "player"]
    ours, theirs = (cgap.gap(by, store=s)["gap"].to_pylist() for s in (None, "other"))
    assert sorted(ours) == pytest.approx(sorted(theirs))
    assert "nearly every game" not in capsys.readouterr().err


def test_a_table_made_from_an_export_joins_with_the_store():
    roster()
    coded = pd.DataFrame(exported("games"))[["game_id", "n_turns"]]
    cgap.add(coded.rename(columns={"n_turns": "code"}), "coded")
    groups = cgap.gap(["code", "n_turns"], join="coded")
    assert groups["code"] == groups["n_turns"].cast(groups["code"].type)
    assert f"Game {coded['game_id'][0]} " in cgap.explain(coded["game_id"][0], 0)


def test_of_a_survey_only_named_columns_leave_with_a_key_that_cgap_finds():
    names = roster()
    survey = {"PROLIFIC_PID": names, "Latitude": 51.5, "mail": names, "trust": range(12)}
    cgap.add(pd.DataFrame(survey), "qual")
    aliases = dict(tuples("select player, alias from seats"))
    expected = sorted((aliases[name], trust) for trust, name in enumerate(names))
    for on in ([], ["player=PROLIFIC_PID"]):
        assert [
            tuple(row.values()) for row in exported("qual", columns=["trust"], on=on)
        ] == expected
        assert list(exported("qual", on=on)[0]) == ["PROLIFIC_PID"]
    cgap.add(pd.DataFrame({"mail": ["zaphod@example.org"], "age": [200]}), "strangers")
    with pytest.raises(cgap.CgapError, match="only the columns that you name leave"):
        exported("strangers")
    assert exported("strangers", columns=["age"]) == [{"age": 200}]


@pytest.mark.slow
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
    named = next(game for game in games if "unnamedSeats" not in game)
    assert load([named | {"players": ["Cy", "Di"]}]).loaded == 1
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
