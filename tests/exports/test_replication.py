"""A study's package: what leaves, what does not, and the rerun of its numbers."""

import json
import shutil
import tomllib
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner
from helpers import decoded, load, tuples
from naive import random_game
from participants import N_GAMES, PEOPLE, SECRETS, STUDY, build_study

import cgap
from cgap.cli import cli


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A store and its study's package. Read only."""
    folder = build_study(tmp_path_factory.mktemp("study"))
    cgap.export("store", folder / "package", study=folder / "study.toml", store=folder / "store")
    return folder


def test_nothing_in_it_tells_who_an_alias_is(folder):
    ids = tuples("select game_id, fingerprint from games", folder / "store")
    files = decoded(folder / "package")
    for path, text in files.items():
        assert not SECRETS.search(text), path
        assert not any(str(number) in text for pair in ids for number in pair), path
    assert {"study.toml", "codebook.csv", "expected.json", "README.md"} < {p.name for p in files}
    assert any(map(SECRETS.search, decoded(folder / "store").values()))


def test_it_has_the_columns_that_the_study_uses_with_their_keys_in_a_new_order(folder):
    store = shutil.copytree(folder / "package", "store")
    with cgap.connect(store) as connection:
        survey, sheet = (connection.sql(f"from {name}").df() for name in ("survey", "sheet"))
    assert list(survey) == ["PID", "attention", "trust"] and len(survey) == len(PEOPLE)
    assert list(sheet) == ["source_id", "participant", "arm"]
    assert set(survey["PID"]) == set(sheet["participant"])
    assert survey["PID"].is_monotonic_increasing and sheet["source_id"].is_monotonic_increasing
    public = tuples("select public_id from games order by all", folder / "store")
    assert tuples("select game_id from games") == tuples("select public_id from games") == public


def test_each_person_keeps_the_order_of_their_games(folder):
    shutil.copytree(folder / "package", "package")
    ours, theirs = (
        cgap.gap(["game_number", "public_id"], study=place / "study.toml", store=store)
        for place, store in ((folder, folder / "store"), (Path("package"), "package"))
    )
    pairs = [set(zip(*r.select(["game_number", "public_id"]).columns)) for r in (ours, theirs)]  # noqa: B905
    assert pairs[0] == pairs[1]
    assert set(theirs["game_number"].to_pylist()) == set(range(1, N_GAMES + 1))


def test_an_exclusion_that_names_someone_lists_seats_instead(folder):
    study = tomllib.loads((folder / "package/study.toml").read_text())
    assert study["exclude"]["inattentive"] == "survey.attention != 4"
    for reason in ("knew the hypothesis", "works here"):
        assert study["exclude"][reason].count("(") == 2 + N_GAMES
    assert "host" not in study


@pytest.mark.slow
def test_replicate_checks_the_numbers_and_leaves_the_package_as_it_is(folder):
    package = shutil.copytree(folder / "package", Path("package"))
    before, expected = decoded(package), json.loads((package / "expected.json").read_text())
    assert [command["name"] for command in expected["commands"]] == [
        "participants", "gap", "compare", "compare", "model",
    ]  # fmt: skip
    flow = {row["step"]: row["all"] for row in expected["commands"][0]["rows"]}
    assert (flow["Enrolled"], flow["Analysed"]) == (len(PEOPLE), len(PEOPLE) - 3)
    (formula,) = tomllib.loads(STUDY)["models"]
    fitted = cgap.model(formula, study=folder / "study.toml", store=folder / "store")
    model = expected["commands"][-1]["rows"]
    assert [row["estimate"] for row in model] == pytest.approx(fitted["estimate"].to_pylist())
    assert list(cgap.replicate(package).values()) == [[]] * 5
    assert decoded(package) == before

    model[1]["estimate"] += 0.001
    (package / "expected.json").write_text(
        json.dumps(expected | {"commands": expected["commands"][-1:]})
    )
    result = CliRunner().invoke(cli, ["replicate", "package"])
    assert "DIFFERS: cgap model" in result.stdout and "row 2 has estimate" in result.stdout
    assert "1 of 1 commands" in str(result.exception)
    with pytest.raises(cgap.CgapError, match="has no expected"):
        cgap.replicate(".")


def test_what_will_leave_is_listed_before_anything_is_written(folder, capsys):
    options = {"study": folder / "study.toml", "store": folder / "store", "confirm": lambda: False}
    assert cgap.export("store", "package", columns=["survey.age"], **options) == 0
    listed = capsys.readouterr().err
    assert (
        f"the table survey, {len(PEOPLE)} rows: attention, trust, age as given; PID under" in listed
    )
    assert 'the exclusion "works here", as a list of seats' in listed
    assert "Latitude" not in listed and not Path("package").exists()


@pytest.mark.slow
def test_person_alone_finds_its_table_and_a_column_needs_a_key(folder):
    shutil.copytree(folder / "store", "store")
    cgap.export("store", "package", person="participant")
    study = tomllib.loads(Path("package/study.toml").read_text())
    assert (study["person"], [t["name"] for t in study["tables"]]) == ("participant", ["sheet"])
    assert not any(map(SECRETS.search, decoded(Path("package")).values()))
    cgap.add(pd.DataFrame({"who": ["nobody"], "mood": [3]}), "moods")
    with pytest.raises(cgap.CgapError, match="mood would leave without a key"):
        cgap.export("store", "other", columns=["mood"])


def test_a_name_that_is_in_every_game_gets_no_game_number(folder, capsys):
    def numbers(**options):
        cgap.export("seats", "seats.csv", store=folder / "store", **options)
        return pd.read_csv("seats.csv")["game_number"]

    assert numbers().isna().all() and "It is left out" in capsys.readouterr().err
    assert numbers(columns=["game_number"]).max() == N_GAMES * len(PEOPLE)
    assert "It leaves, as you asked" in capsys.readouterr().err


def test_an_exclusion_takes_no_column_along_whose_values_few_share(folder, capsys):
    shutil.copytree(folder / "store", "store")
    games = [(f"{name}-{n}", place) for place, name in enumerate(PEOPLE) for n in range(N_GAMES)]
    visits = [(game, 48.1 + place / 7, f"lab {min(place, 9)}", place % 2) for game, place in games]
    cgap.add(pd.DataFrame(visits, columns=["source_id", "north", "host", "late"]), "visits")
    added = 'far = "north > 49.9"\nown = "host = \'lab 0\'"\nlate = "late = 2"\n'
    Path("s.toml").write_text(
        STUDY.replace("[host]", f'{added}[[tables]]\nname = "visits"\n[host]')
    )
    cgap.export("store", "package", study="s.toml", confirm=lambda: False)
    listed = capsys.readouterr().err
    assert "42 rows: late as given; source_id under" in listed
    assert '"far", as a list of seats' in listed and '"own", as a list of seats' in listed


@pytest.mark.slow
def test_you_is_still_nobody_in_a_package(folder, capsys):
    with pytest.raises(cgap.CgapError, match="give --person participant"):
        cgap.export("store", "package", columns=["arm"], store=folder / "store")
    cgap.export("store", "package", store=folder / "store")
    listed = capsys.readouterr().err
    assert "they name nobody: 'You'" in listed and "each game_number" not in listed
    (row, _) = cgap.compare("turn < 9", "turn >= 9", store="package").to_pylist()
    assert row["p_value"] is None and "'You'" in row["note"]


@pytest.mark.slow
def test_rows_about_another_dataset_stay_behind(capsys):
    for dataset, name in (("ours", "Ann"), ("theirs", "Bob")):
        load([random_game(len(dataset), (name, "bot"))], dataset, agents=["bot"])
    cgap.add(pd.DataFrame({"player": ["Ann", "Bob", "Absent"], "mood": [1, 2, 3]}), "moods")
    cgap.export("store", "package", datasets=["ours"], columns=["mood"])
    assert tuples("select mood from moods order by all", "package") == [(1,), (3,)]


def test_a_table_that_leaves_without_a_key_says_so(folder, capsys):
    for on, has_key in ((["player=PID"], True), ([], False)):
        cgap.export("survey", "survey.csv", columns=["trust"], on=on, store=folder / "store")
        assert ("no key joins" not in capsys.readouterr().err) == has_key
