"""Joins, other domains, and output formats."""

import json
import shlex
import tomllib
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from helpers import load, run, tuples, value
from naive import random_game

import cgap
from cgap.cli import cli


@pytest.fixture
def pilot():
    load([random_game(seed, slips=0.1) for seed in range(24)], "pilot", players="human")
    Path("arms.csv").write_text(
        "Source_ID,arm,score\n" + "".join(f"{n},{'ab'[n % 2]},1\n" for n in range(22))
    )
    cgap.add("arms.csv", "arms")


@pytest.mark.slow
def test_a_joined_column_groups_the_gap_in_the_command_in_sql_and_in_ibis(pilot):
    joined = "from plays join games using (game_id) left join arms using (source_id)"
    expected = dict(tuples(f"select arm, avg(p_loss - is_loss::int) {joined} group by 1"))
    found = json.loads(run("gap", "--join", "arms", "--by", "arms.arm", "--format", "json").stdout)
    assert {row["arm"]: row["gap"] for row in found} == pytest.approx(expected)
    assert cgap.gap(["arms.score"], join="arms")["arms.score"].to_pylist() == [1, None]
    backend = cgap.ibis()
    assert (
        backend.table("games")
        .join(backend.table("arms"), {"source_id": "Source_ID"}.items())
        .count()
        .execute()
        == 22
    )


@pytest.mark.slow
def test_a_join_that_would_double_or_miss_every_play_is_refused(pilot):
    cgap.add(pd.DataFrame({"source_id": ["1", "1"], "arm": ["a", "b"]}), "twice")
    cgap.add(pd.DataFrame({"game": ["1"], "arm": ["a"]}), "unkeyed")
    for name, on, words in (
        ("twice", (), "several rows"),
        ("unkeyed", (), "--on"),
        ("unkeyed", ["player=game"], "no row"),
    ):
        with pytest.raises(cgap.CgapError, match=words):
            cgap.gap(["arm"], join=name, on=on)
    assert len(cgap.gap(["arm"], join="unkeyed", on=["source_id=game"])) == 2


def test_the_gap_of_another_domain(open_page):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {"p drop": rng.uniform(0.2, 0.8, 600), "who": rng.integers(30, size=600), "gap": "<i>x"}
    )
    table["dropped"] = rng.random(600) < table["p drop"] - 0.15
    cgap.add(table, "handovers")
    decisions = cgap.Decisions("handovers", "p drop", "dropped")
    (found,) = cgap.gap(decisions=decisions, cluster="who").to_pylist()
    assert found["gap"] == pytest.approx((table["p drop"] - table["dropped"]).mean())
    assert (found["n_clusters"], found["ci_low"] < 0.15 < found["ci_high"]) == (30, True)
    assert cgap.gap(decisions=decisions, person="who")["ci_low"][0].as_py() == pytest.approx(
        found["ci_low"]
    )
    unsaid = cgap.gap(decisions=decisions)
    assert (unsaid["ci_low"].to_pylist(), "--person COLUMN" in unsaid.notes[0]) == ([None], True)
    (by_row,) = cgap.gap(decisions=decisions, cluster="row").to_pylist()
    assert (by_row["n_clusters"], by_row["note"]) == (600, "jackknife over rows")
    page = open_page(cgap.report(decisions=decisions, cluster="who", by=["gap"]))
    assert f"{100 * found['gap']:+.1f} (" in page.inner_text("header")
    assert "<i>x" in page.text_content("#by-gap svg")


def test_decisions_that_cannot_be_counted_are_refused_by_row():
    Path("d.csv").write_text("p,y,who\n0.5,1,a\n1.2,0,a\n,0,a\n0.5,2,a\n0.5,0,\nNaN,1,a\n")
    cgap.add("d.csv", "d")
    message = run(
        "gap", "--table", "d", "--predicted", "p", "--outcome", "y", "--cluster", "who", status=1
    ).stderr
    for words in (
        "5 rows",
        "row 2: p is '1.2'",
        "row 3: p is missing",
        "row 4: y is '2'",
        "row 5: who is missing",
    ):
        assert words in message


@pytest.mark.slow
def test_text_stays_text_in_every_format():
    cgap.add(pd.DataFrame({"=name": ["=1+1", "007", "a|b_\x1b[2J"], "x": [-1.5, 2, None]}), "t")
    shown = {
        form: run("sql", "from t", "--format", form).stdout
        for form in ("csv", "json", "table", "markdown", "latex")
    }
    assert shown["csv"].startswith("'=name,x\n'=1+1,-1.5\n007,2.0\n")
    assert json.loads(shown["json"])[0] == {"=name": "=1+1", "x": -1.5}
    assert "007" in shown["table"]
    assert "\x1b" not in shown["table"]
    assert r"a\|b" in shown["markdown"]
    assert r"b\_" in shown["latex"]
    cgap.export("t", "t.csv", columns=["=name", "x"])
    assert sorted(Path("t.csv").read_text().splitlines()) == sorted(shown["csv"].splitlines())


def test_a_failed_query_leaves_the_earlier_output_alone():
    cgap.add(pd.DataFrame({"x": [1]}), "t")
    run("sql", "--out", "result.csv", input="from t;")
    assert "nowhere" in run("sql", "from nowhere", "--out", "result.csv", status=1).stderr
    assert Path("result.csv").read_text() == "x\n1\n"
    assert value("select count(*) from t") == 1


def test_a_join_on_a_source_id_that_several_games_have_is_refused(pilot):
    load([random_game(99) | {"id": 1}], "pilot", players="human")
    with pytest.raises(cgap.CgapError, match="several games of one dataset"):
        cgap.gap(["arm"], join="arms")


def test_advice_can_be_pasted_whatever_the_columns_are_called():
    load([random_game(n, ("You", "bot")) for n in range(10)], agents="bot")
    game, person = 'the "game\'s" id', "who's playing"
    sheet = {game: range(10), person: ["Ann", "Bo", "Cy", "Di", "Ed"] * 2}
    cgap.add(pd.DataFrame(sheet), "sheet")
    with pytest.raises(cgap.CgapError) as unkeyed:
        cgap.gap(join="sheet")
    option, setting = str(unkeyed.value).split("as in ")[1].split(", or in a study file ")
    assert shlex.split(option) == ["--on", f"source_id={game}"]
    assert tomllib.loads(setting) == {"on": {"source_id": game}}
    with pytest.raises(cgap.CgapError) as unmatched:
        cgap.gap(join="sheet", on=f"player={game}")
    assert str(unmatched.value).endswith(option)
    (question,) = cgap.gap(join="sheet", on=f"source_id={game}").notes
    advice = question.split("Then give ")[1].split(". If")[0]
    assert shlex.split(advice) == ["--person", person]


@pytest.mark.parametrize("store", [[], ["--store", "my store"]])
def test_the_command_for_a_hosted_studys_report_names_its_store(store, monkeypatch):
    monkeypatch.setattr("cgap.host", lambda *_, **__: SimpleNamespace(n_games=1))
    said = CliRunner().invoke(cli, [*store, "host", "Ann's study.toml"]).stdout
    command = shlex.split(said.split("For the report: ")[1])
    assert command == ["cgap", "report", "--study", "Ann's study.toml", *store]


@pytest.mark.parametrize("words", [["model"], ["power", "--effect", "5", "--games", "2"]])
def test_a_charts_format_is_checked_before_any_work(words):
    refused = CliRunner().invoke(cli, [*words, "--chart", "chart.jpg"])
    assert "--chart ends in .svg, .pdf or .png" in refused.stderr


def test_the_name_of_a_dataset_cannot_move_its_chart_to_another_folder():
    CliRunner().invoke(cli, ["crossplay", "iggi", "outer", "--games", "2", "--dataset", "../a b"])
    assert list(Path().rglob("*.svg")) == [Path("out/a-b.svg")]
