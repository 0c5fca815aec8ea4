"""Probes on agents whose answer is known, and what is said of each."""

import json
from pathlib import Path

import numpy as np
import probed_agents as planted
import pytest
from click.testing import CliRunner
from helpers import rows as stored_rows

import cgap
from cgap.agents.roster import find_player
from cgap.cli import cli
from cgap.reports.contents.probes import what_conventions_rest_on
from cgap.runs.probing import probe_rows, probes_for_card
from cgap.stats.probes import DeckSums, estimates

COLOURS, ORDER = "the names of the colours", "the order of the cards in other hands"


def probed(agent, n_games=30, seed=31, n_players=2):
    rows = list(probe_rows(find_player(agent), n_games, seed, n_players))
    return *rows, " ".join(what_conventions_rest_on(rows))


@pytest.mark.slow
def test_a_colour_code_fails_under_recolour_and_not_under_mirror():
    none, recolour, mirror, said = probed(planted.colour_code)
    assert max(recolour["gap_change_ci_high"], recolour["score_change_ci_high"]) < 0
    assert (mirror["gap"], mirror["score"]) == (none["gap"], none["score"])
    assert said.startswith(f"Its conventions rest on {COLOURS}, and not on {ORDER}: it has")


@pytest.mark.parametrize("n_players", [2, 3])
def test_the_top_of_the_ladder_loses_under_mirror_and_not_under_recolour(n_players):
    _, recolour, mirror, said = probed("ladder-4", 200, n_players=n_players)
    assert abs(recolour["gap_change"]) < 0.02 and abs(recolour["score_change"]) < 1
    assert mirror["gap_change_ci_high"] < -0.1 and mirror["score_change_ci_high"] < -5
    assert said.startswith(f"Its conventions rest on {ORDER}, and not on {COLOURS}: it has")


@pytest.mark.slow
def test_a_convention_without_colours_or_slots_rests_on_neither():
    *_, said = probed(planted.lone_card)
    assert said.startswith(f"Its gap does not rest on {COLOURS}, nor on {ORDER}: it has")


def test_an_agent_that_plays_only_safe_cards_keeps_its_gap_of_zero():
    *rows, said = probed(planted.safe, 5)
    assert [(row["gap"], row["n_plays"] > 0) for row in rows] == [(0, True)] * 3
    assert not said


@pytest.mark.parametrize("agent", ["simple", "piers", "bergh", "blind", "offbelief-1"])
@pytest.mark.slow
def test_nothing_is_said_of_an_agent_without_a_gap(agent):
    assert probes_for_card(find_player(agent), 100, 77, 2) == []
    assert not probed(agent, 100, 77)[-1]


def test_few_games_leave_the_question_open():
    assert not probed("ladder-4", 2)[-1]
    none, *others, _ = probed("ladder-4")
    unclear = dict.fromkeys(("gap_verdict", "score_verdict"), "unclear")
    (said,) = what_conventions_rest_on([none, *(row | unclear for row in others)])
    assert said.startswith("These games leave open")


@pytest.mark.parametrize(
    ("agent", "reason"),
    [(planted.Tracker, "follows its partner's slots"), (planted.CheckingTracker, "AssertionError")],
)
@pytest.mark.slow
def test_a_mirror_is_not_applicable_to_an_agent_that_tracks_draws(agent, reason):
    _, recolour, mirror, said = probed(agent)
    assert (mirror["gap"], mirror["score"], recolour["note"]) == (None, None, None)
    assert mirror["note"].startswith("not applicable") and reason in mirror["note"]
    assert ORDER not in said and said.endswith("cannot be probed.")


@pytest.mark.slow
def test_a_python_agent_with_a_convention_of_slots_is_not_taken_for_a_tracker():
    *_, mirror, said = probed(planted.newest_touched)
    assert mirror["note"] is None
    assert said.startswith(f"Its conventions rest on {ORDER}, and not on {COLOURS}")


def test_an_agent_that_fails_without_a_probe_is_an_error():
    with pytest.raises(cgap.CgapError, match=r"under the probe none: .*ZeroDivisionError"):
        cgap.probe(lambda _: 1 / 0, games=2)


def test_a_card_spends_no_request_of_a_language_model():
    from cgap.agents.llm import LanguageModel

    class Unreachable(LanguageModel):
        def __init__(self):
            self.name, self._concurrency = "model", 1

        games_at_once = 1

        def act(self, _):
            pytest.fail("it was asked for a move")

    assert probes_for_card(find_player(Unreachable()), 100, 0, 2) == []


def test_changes_are_paired_by_deck():
    scores = np.random.default_rng(8).integers(5, 20, 50)
    usual = DeckSums(scores / 10, np.full(50, 10), scores, np.zeros(50))
    row = estimates(usual._replace(scores=scores - 1), usual)
    assert row["score_ci_high"] - row["score_ci_low"] > 1
    assert [row["score_change_ci_low"], row["score_change_ci_high"]] == pytest.approx([-1, -1])


def test_without_a_probe_the_numbers_are_those_of_stored_games():
    none, *_ = probed("ladder-2", 60, 4)
    cgap.simulate("ladder-2", games=60, seed=4, dataset="d")
    (stored,) = stored_rows("select gap, ci_low, ci_high, n_plays from gap_by_actor")
    assert {name: none[name] for name in stored} == pytest.approx(stored)


@pytest.mark.slow
def test_the_command_gives_a_row_for_each_probe_beside_the_baseline_and_a_chart():
    arguments = ["probe", "offbelief-4", "--games", "60", "--seed", "9", "--format", "json"]
    printed = CliRunner().invoke(cli, arguments, catch_exceptions=False)
    none, recolour, mirror = rows = json.loads(printed.stdout)
    assert [row["probe"] for row in rows] == ["none", "recolour", "mirror"]
    assert abs(recolour["gap"] - none["gap"]) < 0.02 < none["gap"] / 2 - 0.02
    assert mirror["score_change"] < -7 < -4 < mirror["baseline_score_change"] < -1.5
    assert "offbelief-1 (baseline)" in Path("out/probe-offbelief-4.svg").read_text()
    assert not Path("store").exists()


@pytest.mark.slow
def test_the_card_says_what_the_conventions_rest_on():
    evaluation = cgap.evaluate("ladder-4", games=60, seed=12)
    assert f"Its conventions rest on {ORDER}" in evaluation.card_path.read_text()
    for silent in (
        cgap.evaluate("simple", games=10),
        cgap.evaluate(dataset="eval-ladder-4", actor="ladder-4", out="another.html"),
    ):
        assert "rest on" not in str(silent)
