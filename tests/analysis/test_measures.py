"""A measure is one declaration, from which commands, columns and words follow."""

import json
import runpy
import subprocess
import sys

import pytest
from click.testing import CliRunner
from helpers import load, rows, tuples
from naive import random_game

import cgap
from cgap.base.measures import MEASURES, Measure, Quantity
from cgap.cli import analysis

COLOUR_HINT = Measure(
    name="colour",
    title="colour signal",
    noun="colour hint",
    rows="hint_rows",
    where="is_colour",
    predicted=Quantity("p_focus_unplayable", "mean_p", "Predicted useless"),
    observed=Quantity("is_focus_unplayable", "useless_rate", "Were useless"),
    strata="lives",
)
LENGTH = Measure(
    name="length",
    title="length",
    noun="game",
    rows="seat_rows",
    observed=Quantity("n_turns", "length", "Turns"),
    strata="end_reason",
    is_per_game=True,
)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """Two agents, each with itself. One of calm's games is cut short."""
    games = [random_game(n, ("calm", "calm"), slips=0.05) for n in range(7)]
    games += [random_game(n, ("wild", "wild"), slips=0.2) for n in range(10, 16)]
    games[0]["actions"] = games[0]["actions"][:20]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("measures"))
        load(games, players="agent", store=folder / "store")
    return folder / "store"


@pytest.fixture(autouse=True)
def declared(store, isolated, monkeypatch):
    monkeypatch.setenv("CGAP_STORE", str(store))
    for measure in (COLOUR_HINT, LENGTH):
        monkeypatch.setitem(MEASURES, measure.name, measure)


def run(*arguments):
    """The command line as it would start with the two measures above."""
    commands = runpy.run_path(analysis.__file__)["commands"]
    return CliRunner().invoke(commands, arguments, catch_exceptions=False)


def by_hand():
    return rows("""
        select
            actor, count(*) as n_colour_hints, avg(p_focus_unplayable) as mean_p,
            avg(is_focus_unplayable::int) as useless_rate, mean_p - useless_rate as gap
        from counted_hints where is_colour and focus_slot is not null group by all order by all
    """)


def test_a_new_measure_has_a_gap_in_its_own_words():
    found = json.loads(
        run("gap", "--measure", "colour", "--by", "actor", "--format", "json").stdout
    )
    for row, wanted in zip(found, by_hand(), strict=True):
        assert {name: row[name] for name in wanted} == pytest.approx(wanted)
        assert row["ci_low"] < row["gap"] < row["ci_high"]
    assert [row["n_truncated"] for row in found] == [1, 0]
    assert "colour: the colour signal" in " ".join(run("gap", "--help").stdout.split())
    result = cgap.gap(measure="colour")
    for words in ("Colour signal", "Predicted useless", "Were useless", "all colour hints"):
        assert words in repr(result)
    assert "Colour signal" in result.plot().to_json()


def test_a_new_measure_is_compared():
    calm, wild = by_hand()
    (found,) = json.loads(
        run("compare", "calm", "wild", "--measure=colour", "--format=json").stdout
    )
    assert (found["n_a"], found["n_b"]) == (calm["n_colour_hints"], wild["n_colour_hints"])
    assert found["difference"] == pytest.approx(calm["gap"] - wild["gap"])
    assert found["mix"] + found["within"] == pytest.approx(found["difference"])
    assert found["compares"] == "colour hints made by calm with those made by wild"
    assert "Difference in the colour signal" in repr(cgap.compare("calm", "wild", measure="colour"))


def test_a_measure_of_games_without_a_prediction_is_compared_and_has_no_gap():
    (found,) = cgap.compare("calm", "wild", measure="length").to_pylist()
    lengths = "select avg(n_turns) from games semi join (from counted_seats where actor = 'calm')"
    ((length,),) = tuples(f"{lengths} using (game_id) where is_completed")
    assert (found["n_a"], found["length_a"]) == (6, pytest.approx(length))
    assert found["compares"] == "the lengths of each side's games"
    assert run("gap", "--measure", "length").exit_code == 2
    with pytest.raises(cgap.CgapError, match="nothing predicts the length"):
        cgap.gap(measure="length")


@pytest.mark.parametrize(
    ("measure", "view", "columns"),
    [
        ("play", "gap_by_actor", "n_plays, loss_rate, gap"),
        ("discard", "discard_gap_by_actor", "n_discards, critical_rate, gap"),
        ("hint", "hint_signal", "n_hints, unplayable_rate, signal as gap"),
    ],
)
def test_a_measure_has_the_columns_and_numbers_of_its_view(measure, view, columns):
    result = cgap.gap("actor", measure=measure)
    viewed = rows(f"select actor, mean_p, {columns}, ci_low, ci_high from {view} order by actor")
    for row, wanted in zip(result.to_pylist(), viewed, strict=True):
        assert {name: row[name] for name in wanted} == pytest.approx(wanted)
    said = repr(result) + " ".join(result.column_names)
    for words in ("n_plays", "loss_rate", "Plays", "Failed"):
        assert (words in said) == (measure == "play")
    with pytest.raises(cgap.CgapError, match=f"no {measure}s match the filter"):
        cgap.gap(measure=measure, where="turn < 0")


def test_a_label_that_is_named_like_a_count_is_not_taken_for_one():
    result = cgap.gap("n_hints", measure="discard")
    assert [line.size for line in result._laid_out().lines] == result["n_discards"].to_pylist()


def test_the_command_line_starts_without_the_slow_libraries():
    code = "import sys, cgap.cli; assert not {'duckdb', 'numpy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
