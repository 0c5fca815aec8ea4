"""`cgap model` on a small study."""

import json
import re
from pathlib import Path

import naive_models
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from click.testing import CliRunner
from helpers import load, rows
from naive import random_game

import cgap
from cgap import CgapError
from cgap.cli import cli

N_PEOPLE = 12
PEOPLE = [f"p{person}" for person in range(N_PEOPLE)]
OF_PEOPLE = "dataset = 'study' and actor_kind = 'human'"
AGREEMENT = ["Strongly disagree", "Neutral", "Agree"]


def game_of(person, number, players=None):
    players = players or (f"p{person}", ("calm", "wild")[number % 2])
    return random_game(10 * person + number, players, slips=0.03 + 0.05 * (number % 2))


def cut(game, is_cut):
    return game | {"actions": game["actions"][:3]} if is_cut else game


@pytest.fixture(scope="module")
def model_store(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("models"))
        patch.setenv("CGAP_STORE", str(folder / "store"))
        seats = [(person, number) for person in range(N_PEOPLE) for number in range(4)]
        agents = {"agents": ["calm", "wild"]}
        load([game_of(*seat) for seat in seats], "study", **agents)
        quitting = [cut(game_of(p, n), n == 3 and p % 2) for p, n in seats]
        load(quitting, "quitting", **agents)
        load([cut(game_of(p, n), (p, n) in ((0, 0), (1, 1))) for p, n in seats], "even", **agents)
        mixed = [
            random_game(n % 5, (PEOPLE[n % 12], PEOPLE[(n + 2 + 2 * (n // 12)) % 12]), slips=0.1)
            for n in range(36)
        ]
        load(mixed, "mixing", players="human")
        for name, parity in (("first", 0), ("second", 1)):
            load([game_of(p, n) for p, n in seats if p % 2 == parity], name, **agents)
        survey = {
            "player": PEOPLE,
            "arm": [*"ab"] * 6,
            "lab": [*"xxyyzz"] * 2,
            "my trust": [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8],
            "age": [None, *range(21, 32)],
            "liked it": AGREEMENT * 4,
            "rare": ["yes"] * 2 + ["no"] * 10,
        }
        cgap.add(pd.DataFrame(survey), "survey")
    return folder / "store"


@pytest.fixture(autouse=True)
def in_store(model_store, isolated, monkeypatch):
    monkeypatch.setenv("CGAP_STORE", str(model_store))


def terms(formula, where=OF_PEOPLE, **options):
    found = cgap.model(formula, join="survey", where=where, **options).to_pylist()
    assert len({row["fitted_in"] for row in found}) == 1
    return {row["term"] + "?" * (row["kind"] == "overall test"): row for row in found}


def test_it_agrees_with_statsmodels_and_with_refitting_without_each_person():
    found = terms("gap ~ arm * partner + turn + `my trust`")
    plays = pd.DataFrame(
        rows(
            'select p_loss - is_loss::int as gap, player, arm, partner, turn, "my trust" as trust '
            f"from counted_plays join survey using (player) where {OF_PEOPLE}"
        )
    )
    theirs = smf.ols("gap ~ arm * partner + turn + trust", plays).fit()
    variance = naive_models.jackknife_variance(
        theirs.model.exog, theirs.model.endog, plays["player"].to_numpy()
    )
    for (name, estimate), se in zip(theirs.params.items(), np.diag(variance) ** 0.5, strict=True):
        row = found[name.replace("trust", "my trust")]
        assert (row["estimate"], row["se"]) == pytest.approx((estimate, se))
        assert (row["n"], row["n_clusters"]) == (len(plays), N_PEOPLE)
        assert row["note"] == "jackknife over people"


@pytest.mark.parametrize(
    ("outcome", "measure", "where", "factor", "cluster"),
    [
        ("gap", "play", OF_PEOPLE, "arm", None),
        ("gap", "play", OF_PEOPLE, "arm", "lab"),
        ("discard_gap", "discard", OF_PEOPLE, "partner", None),
        ("hint_signal", "hint", "dataset = 'mixing'", "arm", None),
        ("score", "score", "dataset = 'mixing'", "arm", None),
        ("score", "score", "dataset = 'study'", "partner", None),
        ("score", "score", "dataset = 'even'", "arm", None),
    ],
)
@pytest.mark.slow
def test_two_levels_give_what_compare_gives(outcome, measure, where, factor, cluster):
    a, b = {"arm": "ab", "partner": ("calm", "wild")}[factor]
    ours = terms(f"{outcome} ~ {factor}", where, cluster=cluster)[f"{factor}[T.{b}]"]
    (theirs,) = cgap.compare(
        f"{factor} = '{b}'", f"{factor} = '{a}'",
        join="survey", where=where, measure=measure, cluster=cluster,
    ).to_pylist()  # fmt: skip
    assert ours["estimate"] == pytest.approx(theirs["difference"])
    assert ours["n"] == theirs["n_a"] + theirs["n_b"]
    assert ours["note"].partition(";")[0] == theirs["note"].partition(";")[0]
    # The standard errors are equal, and the degrees of freedom near each other.
    width = theirs["ci_high"] - theirs["ci_low"]
    assert ours["ci_high"] - ours["ci_low"] == pytest.approx(width, rel=0.1)
    assert ours["p_value"] == pytest.approx(theirs["p_value"], abs=0.02)


def test_people_who_mix_on_shared_decks_have_the_standard_error_of_the_macro():
    (macro,) = rows(
        "with mixing as (from counted_plays join survey using (player) where dataset = 'mixing') "
        "from ratio_of('mixing', [], p_loss - is_loss::int, 1, sign := if(arm = 'b', 1, -1))"
    )
    assert macro["unit"] == "people and decks"
    assert terms("gap ~ arm", "dataset = 'mixing'")["arm[T.b]"]["se"] == pytest.approx(macro["se"])


def test_person_says_who_the_units_are():
    by_person, by_cluster = (terms("gap ~ turn", **{way: "lab"}) for way in ("person", "cluster"))
    assert by_person["turn"]["n_clusters"] == 3
    assert by_person["turn"]["note"].startswith("jackknife over people")
    assert by_person["turn"]["se"] == pytest.approx(by_cluster["turn"]["se"])


def test_groups_are_fitted_apart_and_people_come_first():
    where = "dataset in ('study', 'mixing')"
    found = cgap.model("gap ~ turn", where=where).to_pandas().drop_duplicates("fitted_in")
    assert list(found["actor_kind"]) == ["human", "human", "agent"]
    result = cgap.model("gap ~ partner", where="dataset = 'study'")
    assert result.notes == [
        "not fitted: partner has only one value (study, 2 players: agents with people)"
    ]
    pooled = cgap.model("gap ~ turn", where=where, pool=True).to_pylist()
    assert pooled[0]["n"] == found["n"].sum()
    assert pooled[0]["dataset"] is None


def test_arms_that_are_datasets_are_fitted_together_and_it_says_so():
    where = "dataset in ('first', 'second') and actor_kind = 'human'"
    result = cgap.model("gap ~ arm", join="survey", where=where)
    assert result.notes == ["datasets are fitted together, since arm differs only between them"]
    together = terms("gap ~ arm")["arm[T.b]"]["estimate"]
    assert result["estimate"][1].as_py() == pytest.approx(together)
    assert not cgap.model("gap ~ dataset", where=where).notes
    assert len(set(cgap.model("gap ~ partner", where=where)["dataset"].to_pylist())) == 2


def test_rows_without_a_value_are_counted_aloud():
    (lost,) = rows(f"select count(*) as n from counted_plays where {OF_PEOPLE} and player = 'p0'")
    arguments = ["model", "gap ~ arm + age", "--join", "survey", "--where", OF_PEOPLE]
    result = CliRunner().invoke(cli, [*arguments, "--format", "json"], catch_exceptions=False)
    row = json.loads(result.stdout)[0]
    assert (row["n_missing"], row["n_clusters"]) == (lost["n"], N_PEOPLE - 1)
    assert f"{lost['n']} of {lost['n'] + row['n']} plays, in 4 games, left out" in result.stderr
    assert "lack of a value of age" in result.stderr
    assert not cgap.model("gap ~ arm", join="survey", where=OF_PEOPLE).notes


def test_a_factor_has_an_overall_test_and_contrasts_in_the_order_of_its_scale():
    found = terms("gap ~ `liked it`")
    assert list(found)[1:] == [
        "liked it[T.Neutral]", "liked it[T.Agree]", "liked it?",
        "liked it: Neutral minus Strongly disagree", "liked it: Agree minus Strongly disagree",
        "liked it: Agree minus Neutral",
    ]  # fmt: skip
    assert (found["liked it?"]["df_term"], found["liked it?"]["estimate"]) == (2, None)
    other = terms("gap ~ C(`liked it`, 'Agree')")
    assert "liked it[T.Strongly disagree]" in other
    assert other["liked it?"]["p_value"] == pytest.approx(found["liked it?"]["p_value"])


def test_a_two_level_factor_in_an_interaction_is_tested_once_by_its_contrast():
    result = cgap.model("gap ~ arm * turn", join="survey", where=OF_PEOPLE)
    found = {(row["kind"], row["term"]): row["p_value"] for row in result.to_pylist()}
    assert [key for key in found if key[0] != "coefficient"] == [
        ("overall test", "turn"),
        ("contrast", "arm: b minus a"),
    ]
    # The coefficient is the difference at turn 0 alone, so the title must not quote it.
    in_title = float(re.search(r"arm \(p = ([\d.]+)\)", result._laid_out().title)[1])
    assert in_title == pytest.approx(found["contrast", "arm: b minus a"], abs=0.005)
    assert in_title != pytest.approx(found["coefficient", "arm[T.b]"], abs=0.005)


def test_a_level_of_two_people_has_no_interval():
    found = terms("gap ~ rare + partner")
    assert found["rare[T.yes]"]["p_value"] is None
    assert "too few people at a level (2; it takes 3)" in found["rare[T.yes]"]["note"]
    assert found["partner[T.wild]"]["p_value"] is not None


@pytest.mark.slow
def test_uneven_quitting_gives_the_score_the_bounds_of_compare_and_no_p_value():
    where = "dataset = 'quitting'"
    ours = terms("score ~ arm", where)["arm[T.b]"]
    (theirs,) = cgap.compare(
        "arm = 'b'", "arm = 'a'", join="survey", where=where, measure="score"
    ).to_pylist()
    for name in ("bound_low", "bound_high", "p_value"):
        assert ours[name] == pytest.approx(theirs[name])
    assert ours["p_value"] is None
    assert (
        ours["ci_low"] < ours["bound_low"] < ours["estimate"] < ours["bound_high"] < ours["ci_high"]
    )
    assert {row["p_value"] for row in terms("score ~ lab + game_number", where).values()} == {None}
    assert terms("gap ~ arm", f"{where} and actor_kind = 'human'")["arm[T.b]"]["p_value"]


def test_a_study_has_planned_models_and_a_chart_for_each():
    Path("study.toml").write_text(
        'dataset = "study"\nmodels = ["gap ~ partner + game_number", "score ~ lab"]\n'
        '[[tables]]\nname = "survey"\n[levels]\nlab = ["z", "y"]\n'
        "[exclude]\nyoung = 'age < 22'\n"
    )
    arguments = ["model", "--study", "study.toml", "--chart", "fit.svg"]
    printed = CliRunner().invoke(cli, arguments, catch_exceptions=False).stdout
    assert printed.count("11 independent units") == 2
    assert "lab: x minus z" in printed
    assert "game_number" in Path("fit-1.svg").read_text()
    assert "lab: x minus z" in Path("fit-2.svg").read_text()


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        (None, "give a formula"),
        ("luck ~ arm", "one of gap, discard_gap, hint_signal, score"),
        ("gap ~ arms", "Did you mean arm"),
        ('gap ~ `turn"; select 1; --`', "there is no column"),
        ("gap ~ C(arm, 'c')", "arm has no level 'c', only a, b"),
        ("gap ~ log(p_loss)", "needs numbers above zero"),
        ("gap ~ C(game_id) * C(turn)", "more than 80 coefficients"),
        ("gap ~ n_players", "n_players has only one value"),
        ("gap ~ played_at", "lack a value of played_at"),
    ],
)
@pytest.mark.slow
def test_a_model_that_cannot_be_fitted_says_why(formula, message):
    with pytest.raises(CgapError, match=message):
        cgap.model(formula, join="survey", where=OF_PEOPLE)
