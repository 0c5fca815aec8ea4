"""A user's own study, with no option set: its groups, joins, comparisons and plan."""

import json
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner
from helpers import load, rows, tuples
from naive import random_game

import cgap
from cgap.analysis import estimates
from cgap.cli import cli

N_PEOPLE = 12
ARMS = ("arm = 'a'", "arm = 'b'")
CUT = "covers 1 game cut short"


def game_of(person, number):
    agent = ("calm", "wild")[number % 2]
    game = random_game(10 * person + number, (f"p{person}", agent), slips=0.05 + 0.1 * (number % 2))
    return game | {"actions": game["actions"][:2]} if (person, number) == (1, 3) else game


@pytest.fixture(scope="module")
def study_store(tmp_path_factory):
    """People with two agents, one game cut short; the same people in pairs; and some agents."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("study"))
        patch.setenv("CGAP_STORE", str(folder / "store"))
        games = [game_of(person, number) for person in range(N_PEOPLE) for number in range(4)]
        games += [
            random_game(200 + n, (f"p{n % 6 * 2}", f"p{n % 6 * 2 + 1}"), slips=0.1)
            for n in range(12)
        ]
        load(games, "study", agents=["calm", "wild"])
        others = [random_game(300 + n, ("a", "b", "c"), slips=0.1) for n in range(6)]
        others += [random_game(n, ("a", "a"), slips=0.1) for n in range(6)]
        others += [random_game(n, ("a", "a"), {"oneExtraCard": True}) for n in range(6, 9)]
        load(others, "agents", players="agent")
        people = [f"p{person}" for person in range(N_PEOPLE)]
        cgap.add(
            pd.DataFrame({"player": people, "arm": [*"ab"] * 6, "lab": [*"xxyyzz"] * 2}), "arms"
        )
        cgap.add(pd.DataFrame({"arm": ["a", "b"], "dose": [1, 2]}), "doses")
        cgap.add(pd.DataFrame({"player": ["p0", "P1", "p 2", "zed"], "age": range(4)}), "ages")
    return folder / "store"


@pytest.fixture(autouse=True)
def study(study_store, isolated, monkeypatch):
    monkeypatch.setenv("CGAP_STORE", str(study_store))


def printed(*arguments):
    result = CliRunner().invoke(cli, [*arguments, "--format", "json"], catch_exceptions=False)
    return json.loads(result.stdout)


def gap_where(condition):
    joined = "counted_plays left join arms using (player)"
    return tuples(f"select avg(p_loss - is_loss::int) from {joined} where {condition}")[0][0]


@pytest.mark.slow
def test_any_grouping_keeps_people_agents_and_settings_apart():
    found = cgap.gap("arm", join="arms", where="dataset = 'study'").to_pylist()
    assert [(row["setting"], row["actor_kind"], row["arm"]) for row in found] == [
        *(("human-ai", "agent", arm) for arm in "ab"),
        *((setting, "human", arm) for setting in ("human-ai", "human-human") for arm in "ab"),
    ]
    assert found[2]["gap"] == pytest.approx(gap_where("setting = 'human-ai' and arm = 'a'"))
    assert [row["n_truncated"] for row in found] == [0, 1, 0, 1, 0, 0]
    assert len(cgap.gap("arm", join="arms", pool=True)) == 3


def test_hand_sizes_stay_apart_and_the_games_columns_can_be_used():
    where = "dataset = 'agents' and n_players = 2"
    assert cgap.gap(where=where)["hand_size"].to_pylist() == [5, 6]
    assert tuples(f"select hand_size from gap_by_setting where {where}") == [(5,), (6,)]
    by_options = cgap.gap(["start_seat"], where=[where, "n_turns > 0"], measure="hint", pool=True)
    assert by_options["start_seat"].to_pylist() == [0]


def test_the_unit_is_chosen_named_and_the_same_in_views_and_commands():
    viewed, found = rows("from gap_by_setting where dataset = 'study'"), cgap.gap().to_pylist()[-3:]
    assert [(row["unit"], row["n_clusters"]) for row in viewed] == [("people", 12)] * 2 + [
        ("pairs", 6)
    ]
    for view, row in zip(viewed, found, strict=True):
        assert row["note"].startswith(f"jackknife over {view['unit']}")
        assert (row["ci_low"], row["ci_high"]) == pytest.approx((view["ci_low"], view["ci_high"]))
    own = cgap.gap("player", where="setting = 'human-ai' and player = 'p0'", cluster="player")
    assert own["note"].to_pylist() == ["jackknife over games"]


@pytest.mark.slow
def test_any_column_can_be_the_unit_and_no_interval_has_its_reason():
    options = {"join": "arms", "where": "setting = 'human-ai'"}
    agents, people = cgap.gap(cluster="lab", **options).to_pylist()
    assert (people["n_clusters"], people["note"]) == (3, f"jackknife over values of lab; {CUT}")
    assert agents["n_clusters"] == 3
    unknown, _ = cgap.gap(cluster="played_at", **options).to_pylist()
    assert (unknown["ci_low"], "does not identify" in unknown["note"]) == (None, True)
    assert "too few values of arm (2;" in cgap.gap(cluster="arm", **options)["note"][1].as_py()
    in_sql = "from gap_by('counted_plays', grain(), cluster := game_id) where dataset = 'study'"
    assert rows(in_sql)[1]["ci_low"] == pytest.approx(
        cgap.gap(cluster="game", **options)["ci_low"][1].as_py()
    )


@pytest.mark.slow
def test_the_bootstrap_is_seeded_and_has_a_limit(monkeypatch):
    def resampled(seed):
        where = "setting = 'human-ai' and actor = 'human'"
        return cgap.gap(where=where, method="bootstrap", seed=seed).to_pylist()[0]

    assert resampled(1) == pytest.approx(resampled(1))
    assert resampled(1)["ci_low"] != pytest.approx(resampled(2)["ci_low"])
    assert resampled(1)["note"] == f"bootstrap over people; {CUT}"
    monkeypatch.setattr(estimates, "MOST_RESAMPLED", 3)
    assert resampled(1)["note"] == f"jackknife over people, too many to resample; {CUT}"


def test_repeated_conditions_and_joins_combine():
    (found,) = printed(
        *("gap", "--join", "arms", "--join", "doses", "--on", "arm", "--by", "dose,lab"),
        *(
            "--where",
            "dose = 2 -- b",
            "--where",
            "lab = 'x' or false",
            "--where",
            "partner = 'calm'",
        ),
    )
    assert found["gap"] == pytest.approx(gap_where("player in ('p1', 'p7') and partner = 'calm'"))
    with pytest.raises(cgap.CgapError, match="no column 'ram'"):
        cgap.gap(join=["arms", "doses"], on=["arm", "ram"])
    assert CliRunner().invoke(cli, ["gap", "--cluster", "game", "--cluster", "deck"]).exit_code == 2


def test_keys_without_a_match_are_named(capsys):
    cgap.gap("age", join="ages")
    said = capsys.readouterr().err
    assert "'P1' (differs from 'p1' only in case or spaces), 'p 2' (differs from 'p2'" in said
    assert "'zed'." in said
    assert "ages has no row for these values of player" in said


@pytest.mark.slow
def test_a_comparison_is_of_like_with_like_and_says_whose_plays():
    with_agents, in_pairs, of_agents = cgap.compare(*ARMS, join="arms").comparisons
    summary = with_agents.summary
    gaps = [gap_where(f"setting = 'human-ai' and {arm}") for arm in ARMS]
    assert summary["difference"] == pytest.approx(gaps[0] - gaps[1])
    assert summary["mix"] + summary["within"] == pytest.approx(summary["difference"])
    assert (summary["p_value"] < 0.05) == (summary["ci_low"] * summary["ci_high"] > 0)
    assert (summary["n_truncated_a"], summary["n_truncated_b"]) == (0, 1)
    assert summary["compares"] == "plays made by people"
    assert of_agents.summary["compares"] == "plays made by calm, wild"
    assert in_pairs.summary["note"].startswith("jackknife over pairs")
    (own,) = printed("compare", "calm", "wild")
    assert own["compares"] == "plays made by calm with those made by wild"
    assert own["difference"] == pytest.approx(
        gap_where("actor = 'calm'") - gap_where("actor = 'wild'")
    )


def test_a_terminal_gets_the_finding_and_what_all_rows_share_once():
    def said(*arguments):
        return CliRunner().invoke(cli, arguments, catch_exceptions=False).stdout

    compared = said("compare", *ARMS, "--join", "arms")
    findings = [line for line in compared.splitlines() if line.startswith("The gap of arm = 'a'")]
    assert findings[0].endswith("(study, 2 players: people with agents).")
    assert len({finding.rpartition("(")[2] for finding in findings}) == len(findings) > 1
    table, shared = said("gap", "--dataset", "study").split("In every row: ")
    assert "dataset = study" in shared and "setting" not in shared and "dataset" not in table
    assert "In every row" not in said("gap", "--dataset", "study", "--format", "table")


def test_sides_without_a_common_group_are_contrasted_on_what_tells_them_apart():
    found = cgap.compare("setting = 'human-ai'", "setting = 'human-human'")
    assert found["gap_a"].to_pylist() == [
        pytest.approx(gap_where("setting = 'human-ai' and actor = 'human'"))
    ]
    assert "agents with people" in found.notes[0]
    with pytest.raises(cgap.CgapError, match="spans several groups"):
        cgap.compare("actor_kind = 'human'", "dataset = 'agents' and n_players = 3")
    with pytest.raises(cgap.CgapError, match="not a dataset or an actor"):
        cgap.compare("study", "nobody")


@pytest.mark.slow
def test_a_comparison_takes_a_unit_a_method_and_any_measure():
    sides = "partner = 'calm'", "partner = 'wild'"
    by_lab = cgap.compare(*sides, join="arms", cluster="lab").comparisons[0].summary
    assert (by_lab["n_clusters"], by_lab["note"]) == (3, f"jackknife over values of lab; {CUT}")
    usual, resampled = (
        cgap.compare(*sides, method=m).comparisons[0].summary for m in estimates.METHODS
    )
    assert resampled["ci_low"] == pytest.approx(usual["ci_low"], abs=0.02)
    assert resampled["p_value"] == pytest.approx(usual["p_value"], abs=0.1)
    scores = dict(tuples("select actor, avg(score) from actor_games group by all"))
    (found,) = cgap.compare("calm", "wild", measure="score").comparisons
    assert (found.summary["n_a"], found.summary["score_a"]) == (24, pytest.approx(scores["calm"]))
    assert found.summary["difference"] == pytest.approx(scores["calm"] - scores["wild"])
    for measure in ("discard", "hint"):
        by_actor = cgap.gap("actor", measure=measure).to_pandas().set_index("actor")["gap"]
        found = cgap.compare("calm", "wild", measure=measure).comparisons[0].summary
        assert found["difference"] == pytest.approx(by_actor["calm"] - by_actor["wild"])


def test_each_actor_of_a_larger_table_has_its_partners():
    uptake = "select actor, partners_gap from signal_and_uptake where n_players = 3"
    assert dict(tuples(uptake)) == pytest.approx(
        {name: gap_where(f"n_players = 3 and actor != '{name}'") for name in "abc"}
    )
    card = pd.DataFrame(rows("from actor_by_partner where actor = 'a' and n_players = 3"))
    card = card.set_index("partner")
    assert card["partners_gap"].to_dict() == pytest.approx(
        {name: gap_where(f"n_players = 3 and actor = '{name}'") for name in "bc"}
    )
    assert list(card["gap"]) == pytest.approx([gap_where("n_players = 3 and actor = 'a'")] * 2)


def test_macros_take_no_grouping_and_columns_of_any_name():
    for macro in ("gap_by", "ceiling_by"):
        assert len(rows(f"from {macro}('counted_plays', [])")) == 1
    for call in ("cue_shares_by('counted_plays'", "hint_quality_by('counted_hints'"):
        assert len(rows(f"from {call}, [])")) > 1
    named = "with t as (select *, 7 as n, seat as cluster, 1 as sign from counted_plays)"
    (found,) = rows(f"{named} from gap_by('t', ['n', 'sign'], cluster := cluster)")
    assert (found["n"], found["n_clusters"], found["gap"]) == (
        7,
        3,
        pytest.approx(gap_where("true")),
    )


@pytest.mark.slow
def test_a_seed_gives_the_same_plan_in_any_store():
    games = [game_of(person, number) for person in range(N_PEOPLE) for number in range(4)]
    plans = []
    for store in ("one", "two"):
        load(games, "study", agents=["calm", "wild"], store=store)
        plans.append(cgap.power("study", 15, 2, store=store).to_pandas())
    pd.testing.assert_frame_equal(*plans)


@pytest.mark.slow
def test_power_rises_with_people_and_its_curve_is_drawn():
    with pytest.raises(cgap.CgapError, match="several groups"):
        cgap.power("study", 5, 8)
    with pytest.raises(cgap.CgapError, match="named people"):
        cgap.power("agents", 5, 8)
    plan = printed(
        *("power", "--like", "study", "--effect", "5", "--games", "2", "--within"),
        *("--where", "setting = 'human-ai'"),
    )
    assert plan[0]["power"] < 0.5 < 0.9 < plan[-1]["power"]
    assert [row["power"] for row in plan if row["is_needed"]] == [pytest.approx(0.8, abs=0.05)]
    assert "People in the study" in Path("out/power.svg").read_text()


def test_a_signal_is_of_the_hints_to_that_kind_of_partner(tmp_path):
    load(
        [random_game(n, ("Ann", "Bob", "bot")) for n in range(3)],
        agents=["bot"],
        store=tmp_path / "s",
    )
    told = "select partner_kind, signal from signal_and_uptake where actor = 'human'"
    by_hand = """
        select if(receiver = 2, 'agent', 'human'), avg(p_loss - is_loss::int)
        from hint_risks where actor = 'human' group by all
    """
    assert dict(tuples(told, tmp_path / "s")) == pytest.approx(
        dict(tuples(by_hand, tmp_path / "s"))
    )
