"""Self-play against cross-play, and what `compare` says of pooled agents."""

import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from helpers import load, rows, value
from naive import random_game

import cgap
from cgap.agents import Play, VectorPolicy
from cgap.analysis.crossplay import _measure_row
from cgap.cli import cli
from cgap.reports.contents.crossplay import notes
from cgap.runs.agent_names import _suffixes, named_apart

AGENTS = ["piers", "ladder-4", "bergh"]


def told_of(scores):
    cells = [
        {"actor": f"s{a}", "partner": f"s{b}", "score": float(score), "n_games": 1}
        for (a, b), score in np.ndenumerate(scores)
    ]
    return " ".join(notes([_measure_row("score", cells, len(scores))], cells))


def test_the_table_has_the_means_of_the_stored_games_each_on_its_own_deck():
    printed = CliRunner().invoke(cli, ["crossplay", *AGENTS, "--games", "9", "--format", "json"])
    found = {row["measure"]: row for row in json.loads(printed.stdout)}
    seats = "from seats inner join games using (game_id)"
    for measure, source in {
        "score": f"avg(score) {seats}",
        "lenient_score": f"avg(score_lenient) {seats}",
        "strikeout_rate": f"avg((end_reason = 'strikeout')::int) {seats}",
        "gap": "avg(p_loss - is_loss::int) from plays",
    }.items():
        row = found[measure]
        sides = rows(f"select {source} group by actor = partner order by actor = partner")
        cross, own = (mean for side in sides for mean in side.values())
        assert (row["self_play"], row["cross_play"]) == pytest.approx((own, cross))
        assert row["ci_low"] < row["difference"] == pytest.approx(own - cross)
        assert (row["p_value"] < 0.05) == (row["ci_low"] * row["ci_high"] > 0)
    assert value("select count(distinct deck_id) from games") == 9 * 9
    assert "ladder-4" in Path("out/crossplay.svg").read_text()
    assert "the 3 agents as the sample" in printed.stderr


def test_seeds_with_one_name_stay_apart_and_never_join_earlier_games():
    def seed(slot):
        return VectorPolicy(lambda obs, legal: np.full(len(obs), 5 + slot), "net")

    with pytest.raises(cgap.CgapError, match="piers is given twice"):
        cgap.crossplay(["piers", "iggi", "piers"])
    with pytest.raises(cgap.CgapError, match="two agents or more"):
        cgap.crossplay("piers")
    cgap.simulate("iggi", games=1, dataset="crossplay")
    with pytest.raises(cgap.CgapError, match="the dataset crossplay exists"):
        cgap.crossplay(AGENTS, dataset="crossplay")
    found = cgap.crossplay([seed(0), "iggi", seed(1)], games=2)
    assert found.dataset == "crossplay-2"
    assert [row["partner"] for row in found.pairs[:3]] == ["net@a", "iggi", "net@b"]
    assert [row["n_games"] for row in found.pairs[:3]] == [2, 4, 4]
    assert found._repr_html_().startswith("<table")
    assert "net@b" in found.plot("gap").to_json()


def test_a_suffix_is_what_tells_the_files_apart():
    assert _suffixes([f"runs/seed{n}/net.py:act" for n in (1, 2, 3)]) == ("seed1", "seed2", "seed3")
    sweep = [f"{rate}/{seed}/net.py:act" for rate in ("lo", "hi") for seed in "12"]
    assert _suffixes(sweep) == ["lo-1", "lo-2", "hi-1", "hi-2"]
    with named_apart([lambda obs: Play(0) for _ in range(30)]) as players:
        assert len({player.name for player in players}) == 30


def test_a_loss_is_claimed_for_a_method_only_if_its_seeds_show_it():
    apart, alike = 4 + 20 * np.eye(5), np.full((5, 5), 23.0)
    one_apart = alike.copy()
    one_apart[4, :4] = one_apart[:4, 4] = (5, 3, 5, 5)
    assert "score less with each other" in told_of(apart)
    assert "score more with each other" in told_of(24 - apart)
    assert told_of(one_apart).startswith("These 5 agents do not establish a loss")
    assert told_of(alike).startswith("These 5 agents lose nothing")
    assert "with each other" not in told_of(alike) + told_of(one_apart)
    assert "s1 and s4 lose most: they score 3.0 together" in told_of(one_apart)
    assert "can be missing" not in told_of(one_apart)
    assert "as many as 45% of training runs can be missing" in told_of(alike)
    assert "lose most" not in told_of(alike)
    assert told_of(apart[:2, :2]).startswith("There are no intervals")


@pytest.mark.slow
def test_compare_says_when_its_interval_holds_only_for_the_agents_at_hand():
    def is_said(*sides, **options):
        return any("only for these agents" in n for n in cgap.compare(*sides, **options).notes)

    cgap.simulate(AGENTS, games=6, dataset="seeds")
    seeds = "dataset = 'seeds' and actor = partner", "dataset = 'seeds' and actor != partner"
    assert is_said(*seeds)
    assert is_said(*seeds, measure="score", pool=True, cluster="game")
    assert not is_said(*seeds, cluster="actor")
    assert not is_said("piers", "bergh", measure="score")
    # The agents are on a side, but in no group that is compared.
    load([random_game(n, ("Ann", "Bob")) for n in range(8)], "party", players="human")
    assert not is_said("dataset = 'seeds' or seat = 0", "dataset = 'party' and seat = 1")
