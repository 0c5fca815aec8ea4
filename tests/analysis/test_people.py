"""Analyses of people, on generated games whose answers are known, and the bot screen."""

from collections import defaultdict
from pathlib import Path
from statistics import fmean

import pandas as pd
import pyarrow as pa
import pytest
from helpers import load, rows, tuples, value
from naive import Table, describe, random_game

import cgap
from cgap.analysis.opening import writing


@pytest.mark.slow
def test_skill_classes_pair_types_and_their_gaps_and_ceilings():
    tables = {
        ("E1", "E2"): (22, 25),
        ("I1", "I2"): (15, 21),
        ("B1", "B2"): (0, 0),
        ("E1", "I1"): (22, 22),
    }
    names = [
        "expert-expert",
        "intermediate-intermediate",
        "beginner-beginner",
        "expert-intermediate",
    ]
    games, plays = [], defaultdict(list)
    for (players, (low, high)), pair_type in zip(tables.items(), names, strict=True):
        seeds, n_wanted = (
            iter(range(len(games) * 1000, 10**6)),
            len(games) + (1 if low == high == 22 else 4),
        )
        while len(games) < n_wanted:
            game = random_game(next(seeds), players, slips=0.3 * (high == 0))
            if low <= final_score(game) <= high:
                games.append(game)
                plays[pair_type] += describe(game)[0]["plays"]
    load(games, players="human")
    assert dict(tuples("select player, skill[1] from player_skill")) == {
        p: p[0].lower() for t in tables for p in t
    }
    found = rows("from gap_by_pair_type")
    assert len(found) == 4
    for row in found:
        expected = plays[row["pair_type"]]
        gap = fmean(play["p_loss"] - play["is_loss"] for play in expected)
        assert (row["n_plays"], row["gap"]) == (len(expected), pytest.approx(gap))
        ceiling = value(
            f"select ceiling_share from ceiling_by_subject where subject = '{row['pair_type']}'"
        )
        assert ceiling == pytest.approx(gap / fmean(play["p_loss"] for play in expected))
    assert (
        value(
            "select estimate from score_by_team where team like 'beginner%' and measure = "
            "'strike-out rate'"
        )
        == 1
    )


def final_score(game):
    table = Table(game)
    for action in game["actions"]:
        table.apply(action)
    return sum(table.stacks) * (table.lives > 0)


def test_learning_observations_are_in_the_order_of_play():
    load(
        [
            random_game(seed, ("Ann", f"guest{seed}"), slips=0.2)
            for seed in (*range(12, 5, -1), *range(5))
        ],
        players="human",
    )
    numbered = (
        "select player, source_id "
        "from learning_observations join games using (game_id) order by game_number"
    )
    assert tuples(numbered) == [("Ann", str(seed)) for seed in (*range(5), *range(6, 13))]


def test_the_learning_model_finds_a_known_slope():
    pytest.importorskip("bambi", reason="needs cgap[bayes]")
    games = [
        random_game(100 * n + person, (f"p{person}", f"p{person + 1}"), slips=0.5 - 0.025 * n)
        for n in range(20)
        for person in range(0, 8, 2)
    ]
    load(games, players="human")
    (fit,) = cgap.learn("test", draws=400)
    assert fit["hdi_low"] > 0
    assert (fit["n_people"], fit["r_hat"] < 1.1) == (8, True)
    Path("store/cgap.duckdb").unlink()
    assert value("select slope from learning_fits") == fit["slope"]


def suspects():
    tables = [("Will-Bot3", "fan")] * 9 + [
        ("fan", "Ann"),
        ("Ann", "tagged"),
        ("Ann", "twin1"),
        ("Ann", "Bob"),
        ("Abbot1", "jabot2"),
    ]
    games = [random_game(seed, players) for seed, players in enumerate(tables)]
    games[10]["notes"] = [["five"], ["", "[INFO: v1.2.3, HGroup11]"]]
    return games


@pytest.mark.slow
def test_the_screen_removes_bots_games_and_suspects_seats():
    load(suspects(), players="human")
    times = {"twin1": [0, 30, 70], "twin2": [500, 530, 570], "Ann": [0, 900, 4000], "Bob": [5]}
    history = [
        (name, str(t), pd.Timestamp(t, unit="s"))
        for name, moments in times.items()
        for t in moments
    ]
    with writing(Path("store").absolute()) as writer:
        writer.replace(
            "histories",
            "test",
            pa.table(pd.DataFrame(history, columns=["player", "source_id", "finished_at"])),
        )
    removed = "select distinct player, step from screened_seats join seats using (game_id, seat)"
    assert set(tuples(removed)) == {
        *((name, "known bot") for name in ("Will-Bot3", "fan", "jabot2", "Abbot1")),
        ("fan", "bot partner"),
        ("tagged", "version tag"),
        ("twin1", "identical timing"),
    }
    kept = "select player, count(*) from counted_seats group by 1 order by 1"
    assert tuples(kept) == [("Ann", 4), ("Bob", 1)]
    for moves in ("counted_plays", "counted_hints", "counted_discards"):
        assert tuples(f"select distinct player from {moves} order by 1") == [("Ann",), ("Bob",)]
    funnel = rows("from bot_screen_funnel")
    assert [step["n_games_affected"] for step in funnel] == [10, 1, 1, 1, 0]
    assert funnel[-1]["n_plays_left"] == value("select n_plays from gap_by_setting")


def test_a_couple_is_no_bot_and_a_seat_is_removed_once():
    games = [random_game(seed, ("Ann", "Bob")) for seed in range(2)]
    games.append(random_game(2, ("jabot1", "Cat")) | {"excludedSeats": 3})
    load(games, players="human")
    times = pd.to_datetime([0, 30, 70] * 2, unit="s")
    history = {"player": ["Ann"] * 3 + ["Bob"] * 3, "source_id": [*"123"] * 2, "finished_at": times}
    with writing() as writer:
        writer.replace("histories", "test", pa.table(pd.DataFrame(history)))
    assert tuples("select seat, step from bot_screen order by 1") == [
        (0, "known bot"),
        (1, "known bot"),
    ]


def test_the_screen_can_be_turned_off_and_spares_declared_agents():
    load(suspects(), "unscreened", players="human", screen=False)
    load(suspects()[:9], "declared", agents=["Will-Bot3"])
    assert value("select count(*) from screened_seats") == 0
