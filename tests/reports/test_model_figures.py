"""What a report says of its models, where it must and where it must not."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import assert_code_gives_rows, assert_sensible, leading, load, rows
from naive import random_game

import cgap

N_PEOPLE = 18
GAPS = """
    select player, game_id, avg(p_loss - is_loss::int) as gap from counted_plays
    where actor_kind = 'human' and dataset = 'study' group by all order by all
"""
SUBJECT = "The gap of people with agents"


@pytest.fixture(scope="module")
def figure_store(tmp_path_factory):
    """`tier`, `skill` and `side` are made from the gaps themselves; `arm` and `age` are not."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("figures"))
        patch.setenv("CGAP_STORE", str(folder / "store"))
        for dataset, name_of in (("study", "Zed{}".format), ("unnamed", lambda _: "You")):
            games = [
                random_game(10 * person + n, (name_of(person), "bot"), slips=0.1)
                for person in range(N_PEOPLE if dataset == "study" else 3)
                for n in range(4)
            ]
            games[0]["actions"] = games[0]["actions"][:8]
            load(games, dataset, agents="bot")
        games = pd.DataFrame(rows(GAPS))
        people = games.groupby("player", as_index=False)["gap"].mean()
        rank, place = people.pop("gap").rank().astype(int) - 1, np.arange(len(people))
        people["tier"] = np.array(["low", "medium", "high"])[rank * 3 // N_PEOPLE]
        people["skill"], people["clumsiness"] = rank // 2, -(rank // 2)
        people["arm"], people["age"] = np.array([*"abc"])[place % 3], 20 + place * 5 % 9
        people["dose"], people["half"] = place % 3 + 1, np.array([*"uv"])[place % 2]
        people["exact age"] = people["age"] + place / 100
        cgap.add(people, "survey")
        games = games.merge(people)
        is_high = games.groupby("player")["gap"].rank(pct=True) > 0.5
        games["side"] = np.where(is_high ^ (games["half"] == "u"), "left", "right")
        cgap.add(games[["game_id", "side"]], "sides")
    return folder / "store"


@pytest.fixture(autouse=True)
def in_store(figure_store, isolated, monkeypatch):
    monkeypatch.setenv("CGAP_STORE", str(figure_store))


def planned(*models, dataset="study"):
    tables = '[[tables]]\nname = "survey"\n' * (dataset == "study")
    Path("study.toml").write_text(f"dataset = {dataset!r}\nmodels = {list(models)}\n{tables}")
    return "study.toml"


def titles(**options):
    return {item.figure.name: item.title for item in leading(**options).sections[""]}


def by(*columns):
    return titles(by=columns, join=["survey", *["sides"] * ("side" in columns)])


@pytest.mark.slow
def test_three_arms_get_an_overall_test_and_two_do_not():
    assert by("tier")["tests"].startswith(f"{SUBJECT} differs by tier (p = ")
    assert re.fullmatch(
        rf"{SUBJECT} has no clear relation to arm \(p = 0\.\d+\)", by("arm")["tests"]
    )
    assert list(by("half")) == ["study", "difference"]


@pytest.mark.slow
def test_two_factors_get_their_interaction():
    assert "shows an interaction of half and side (p" in by("half", "side")["tests"]
    plain = by("arm", "half")
    assert list(plain) == ["tests", "study"]
    assert "interaction" not in plain["tests"] and "arm × half (p = " in plain["tests"]
    figure = leading(by=["arm", "half"], join="survey").sections[""][0]
    labels = [line.label for line in figure.lines]
    assert not any("[" in label for label in labels) and "arm b" not in labels
    # A coefficient holds at the other factor's reference, and a contrast over all its levels.
    assert {"arm: b minus a, at half u", "arm: b minus a"} < set(labels)
    assert any(
        re.fullmatch(r"\(arm: \w minus a\) × \(half: v minus u\)", label) for label in labels
    )


@pytest.mark.parametrize(
    ("column", "verdict"),
    [
        ("skill", "more than chance explains"),
        ("age", "within chance"),
        ("exact age", "within chance"),
    ],
)
def test_a_number_gets_a_slope_and_no_headline_about_its_two_ends(column, verdict):
    headline, *others = by(column).values()
    assert headline.startswith(f"{SUBJECT} changes by ")
    assert headline.endswith(f"for each unit of {column}, {verdict}")
    assert others == ["The gap in each group, without adjustment"]


def test_a_few_numbers_may_be_codes_and_people_are_no_factor():
    found = by("dose")
    assert list(found) == ["study", "tests", "tests-2"]
    assert "relation to dose" in found["tests"] and "each unit of dose" in found["tests-2"]
    assert list(by("player")) == ["study"]


def test_planned_models_appear_or_say_why_not():
    models = ("gap ~ skill + arm", "gap ~ clumsiness + arm", "gap ~ player + turn", "gap ~ luck")
    page = leading(study=planned(*models))
    rising, falling, of_people = page.sections[""]
    assert re.fullmatch(
        rf"Planned model: {SUBJECT} rises with skill \(p.*\)\. It has no clear relation to arm .*",
        rising.title,
    )
    assert "falls with clumsiness" in falling.title
    assert "covers 1 game cut short" in rising.note
    assert of_people.title.endswith("cannot be tested for player")
    assert "Zed" not in str(of_people.rows)
    (notice,) = page.scope.notices
    assert notice.startswith("The planned model gap ~ luck is missing: there is no column")
    assert not leading(study=planned()).sections[""]


def test_a_score_has_bounds_only_where_games_were_cut_short_unevenly():
    uneven, even = titles(study=planned("score ~ C(game_number)", "score ~ half")).values()
    assert uneven.endswith(
        "has bounds and no tests, since the games that were cut short could bias it"
    )
    assert "bounds" not in even and "half (p = " in even


def test_nothing_is_tested_until_cgap_knows_who_is_who():
    study = planned("gap ~ turn", dataset="unnamed")
    (title,) = titles(study=study).values()
    assert title.endswith("cannot be tested for turn until cgap is told who is who")
    result = cgap.model(study=study)
    assert set(result["p_value"].to_pylist()) == {None}
    assert "--person" in result.notes[-1]
    assert None not in cgap.model(study=study, cluster="game")["p_value"].to_pylist()


@pytest.mark.slow
def test_the_command_under_a_model_gives_its_rows(open_page):
    study = planned("gap ~ arm * half + `exact age`", "score ~ C(game_number)")
    page = open_page(cgap.report(study=study, by="tier", figures="paper"))
    assert assert_code_gives_rows(page, "#tests, [id^=planned-model]") == 3
    assert len(list(Path("paper").glob("*-planned-model-1.*"))) == 4
    assert_sensible(page)
