"""Panels, and which evaluation stands for an agent."""

import pytest
from helpers import plays_of, tuples, value

import cgap
from cgap.agents.compiled.registry import BUILT_IN
from cgap.agents.panel import PANEL
from cgap.analysis.evaluations import Evaluations
from cgap.commands.evaluate import _card_name, play_panel


@pytest.fixture(autouse=True)
def small_and_undrawn(monkeypatch):
    monkeypatch.setattr("cgap.reports.card.render_card", lambda numbers: "")
    monkeypatch.setattr("cgap.commands.evaluate.PANEL_DECKS", 3)


def evaluations():
    with cgap.connect() as connection:
        return Evaluations(connection)


def mine(n_games_survived=None):
    started = []

    def act(obs):
        started.extend([1] * (obs.turn == 0))
        assert n_games_survived is None or len(started) <= n_games_survived
        return obs.legal_moves[0]

    return act


def test_the_panel_keeps_the_standard_rules():
    assert all(BUILT_IN[name].is_standard for name in PANEL)


def test_no_card_takes_the_name_of_another():
    assert _card_name("eval-bot-act-2", "bot:act") == "bot-act-2"
    assert _card_name("eval-bot-act", "piers") == "piers-in-eval-bot-act"
    assert _card_name("study", "a:b") != _card_name("study", "a/b")


def test_a_stopped_evaluation_is_never_the_latest_and_gets_no_card():
    with pytest.raises(cgap.CgapError, match="AssertionError"):
        play_panel(mine(5), games=2)
    with pytest.raises(cgap.CgapError, match="eval-act is not whole"):
        evaluations().latest(["act"])
    assert play_panel(mine(), games=2) == ("eval-act-2", "act")
    with pytest.raises(cgap.CgapError):
        play_panel(mine(5), games=2)
    known = evaluations()
    (latest,) = known.latest(["act"])
    assert latest.dataset == "eval-act-2"
    assert known.passed_over(latest)[0].startswith("eval-act-3 was stopped")
    with pytest.raises(cgap.CgapError, match="eval-act-3 is not whole"):
        cgap.evaluate(dataset="eval-act-3", actor="act")


def test_evaluations_meet_only_on_one_panel():
    numbers = cgap.evaluate(mine(), games=2, partners="panel-v1").numbers
    assert {row["dataset"] for row in numbers["references"]} == {numbers["panel"]} == {"panel-v1"}
    assert [r.dataset for r in evaluations().latest(["piers", "act"])] == ["panel-v1", "eval-act"]
    play_panel("blind", games=2)
    with pytest.raises(cgap.CgapError, match=r"act played panel-v1 .* blind played panel-v2"):
        evaluations().latest(["act", "blind"])


def test_the_marks_on_a_card_are_evaluations_at_the_same_table():
    evaluation = cgap.evaluate("piers", n_players=3, games=3)
    numbers = evaluation.numbers
    assert "no validated proxy" in evaluation.card_path.read_text()
    assert (numbers["panel"], len(numbers["partners"])) == ("panel-v2", 7)
    assert {row["n_players"] for row in numbers["references"]} == {3}
    assert plays_of("eval-piers") == plays_of("panel-v2-3p-piers")
    assert value("select count(*) from games where dataset = 'eval-piers'") == (1 + 6 * 3) * 3

    numbers = cgap.evaluate("iggi", n_players=3, games=2, partners=["blind", mine()]).numbers
    assert sorted(row["partner"] for row in numbers["partners"]) == ["act", "blind", "iggi"]
    assert numbers["panel"] != numbers["reference_panel"]
    assert tuples("select count(distinct deck_id) from games where dataset = 'eval-iggi'") == [(2,)]
