"""`cgap drop --person`: no file holds them afterwards, and everyone else is as before."""

import json
import re
import shutil
from pathlib import Path

import duckdb
import pandas as pd
import pytest
import writers
from fuzzing import pyhanabi_log
from helpers import decoded, load, rows, tuples, value
from naive import random_game
from participants import N_GAMES, PEOPLE, build_study

import cgap
from cgap.store.access import private_workplace
from cgap.store.lake import Lake
from cgap.store.writer import Writer

STORE = Path("store")
TABLES = [("zaphod", "bot"), ("zaphod", "ford"), ("ford", "bot"), ("ford", "arthur", "zaphod")]


def holders(pattern, *folders):
    files = {path: text for f in folders or [STORE] for path, text in decoded(Path(f)).items()}
    return {path for path, text in files.items() if re.search(pattern, text, re.IGNORECASE)}


def load_people(first=0, dataset="test"):
    games = [random_game(seed, table) for seed, table in enumerate(TABLES, first)]
    return load(games, dataset, agents=["bot"])


@pytest.mark.slow
def test_every_file_of_the_store_and_the_cache_loses_the_person():
    load_people()
    load([random_game(9, ("zaphod", "bot")) | {"id": "zaphod-9", "deck": []}], "broken")
    lab = {name: text.replace("cd", "zaphod") for name, text in pyhanabi_log(3).items()}
    lab["participants.csv"] = "id,ai,hanabiexp,intention,skill,like,age\nab,full,4,3,,2,20s"
    cgap.ingest_logs(writers.save(lab, Path("lab")), "lab")
    survey = {"who": pd.Categorical(["Zaphod ", "ford", "arthur"]), "trust": [1, 2, 3]}
    for _ in range(2):  # The first one's derived file is retired.
        cgap.add(pd.DataFrame(survey), "survey", replace=True)
    cgap.add(cgap.query("select public_id, n_turns from games").df(), "coded")
    with duckdb.connect(STORE / "cgap.duckdb") as client:
        client.execute("create table mine as select player, game_id from seats")
    shutil.copyfile(STORE / "cgap.duckdb", STORE / "cgap-set-aside-0.duckdb")
    older = (STORE / "lake/manifest.json").read_bytes()
    load_people(10, "later")
    (STORE / "lake/manifest.json").write_bytes(older)
    shutil.copytree(STORE / "derived", private_workplace(STORE) / "derived")
    Path("cache/hanab.live").mkdir()
    for name in ("zaphod", "ford"):
        Path(f"cache/hanab.live/{name}.json").write_text(json.dumps({"players": [name]}))

    staying = "from plays where game_id not in (select game_id from seats where player = 'zaphod')"
    before, alias = tuples(staying), value("select max(alias) from seats where player = 'zaphod'")
    ids = tuples("select game_id, public_id from games natural join seats where player = 'zaphod'")
    traces = "|".join(["zaphod", alias, *(str(number) for pair in ids for number in pair)])
    kinds = {re.split("[-.]", path.name)[0] for path in holders(traces, STORE, "cache")}
    assert kinds >= {"games", "rejects", "surveys", "added", "plays", "ids", "cgap", "zaphod"}

    said = cgap.drop(person=alias)
    assert holders(traces, STORE, "cache") == set()
    assert "3 games of test" in said and "2 with ford and 1 with arthur" in said
    assert re.search("original logs.*jsonl", said) and "Still mentioned" not in said
    assert tuples("from plays") == before != []
    assert tuples("from survey") == [("ford", 2), ("arthur", 3)]
    assert value("select count(*) from coded") == 1
    assert {row["player"] for row in rows("from mine")} == {"ford", "bot"}
    assert Path("cache/hanab.live/ford.json").exists()
    assert cgap.recover() == ["later: took back 1 game"]
    assert cgap.check() == [] and holders(traces) == set()


@pytest.mark.parametrize("has_study", [True, False])
@pytest.mark.slow
def test_a_sheet_says_whose_games_they_are(tmp_path, has_study):
    build_study(tmp_path)
    said = cgap.drop(person=PEOPLE[0], study="study.toml" if has_study else None)
    assert said.startswith(
        f"{PEOPLE[0]}: 3 games of pilot, 3 rows of the table sheet and 2 rows of the table survey"
    )
    assert "shared" not in said
    assert holders(PEOPLE[0]) == set() != holders(PEOPLE[1])
    assert value("select count(*) from games") == N_GAMES * (len(PEOPLE) - 1)


def test_a_number_is_a_person_only_in_a_key_and_only_in_one_dataset():
    for dataset in ("first", "second"):
        load(
            [random_game(n, (str(n), "bot")) | {"id": n + 1} for n in (1, 2, 3)],
            dataset,
            agents=["bot"],
        )
    cgap.add(pd.DataFrame({"pid": [1, 2, 3], "rating": [2, 3, 1], "row": [3, 1, 2]}), "ratings")
    with pytest.raises(cgap.CgapError, match="may be a different person in each"):
        cgap.drop(person="2")
    cgap.drop(person="2", datasets=["first"])
    assert tuples("select pid from ratings") == [(1,), (3,)]
    assert tuples("select dataset, count(*) from games group by all order by all") == [
        ("first", 2), ("second", 3),
    ]  # fmt: skip


def test_nothing_goes_for_an_unknown_name_an_agent_or_a_refusal_and_mentions_are_named():
    load_people()
    cgap.add(pd.DataFrame({"player": ["ford"], "note": ["Zaphod is rude"]}), "notes")
    manifest = Lake(STORE).manifest()
    for name in ("zaph", "bot"):
        with pytest.raises(cgap.CgapError, match="no person in the store is called"):
            cgap.drop(person=name)
    with pytest.raises(cgap.CgapError, match="nothing was deleted"):
        cgap.drop(person="zaphod", confirm=lambda what: "2 with ford" not in what)
    assert Lake(STORE).manifest() == manifest
    assert "what is not theirs: note in the table notes" in cgap.drop(person="zaphod")
    assert value("select count(*) from notes") == 1


def test_the_next_command_finishes_an_erasure_that_was_cut_off_after_its_commit(monkeypatch):
    load_people()

    def crash(*_):
        raise OSError("the power is gone")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="power"):
        patch.setattr("cgap.store.writer.put_in_place", crash)
        patch.setattr(Writer, "_tidy", lambda _: None)
        cgap.drop(person="zaphod")
    assert holders("zaphod")
    assert value("select count(*) from games") == 1
    assert holders("zaphod") == set()
