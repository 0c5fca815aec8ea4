"""Panels, and which evaluation stands for an agent."""

from pathlib import Path

import pytest
from helpers import ROOT, plays_of, tuples, value

import cgap
from cgap.agents.roster import find_player
from cgap.analysis.evaluations import Evaluations
from cgap.base.paths import store_path
from cgap.commands.evaluate import _card_name
from cgap.runs import evaluation
from cgap.runs.compared_agents import with_panel


@pytest.fixture(autouse=True)
def few_reference_games(monkeypatch):
    monkeypatch.setattr("cgap.runs.evaluation.PANEL_DECKS", 3)


def evaluations():
    with cgap.connect() as connection:
        return Evaluations(connection)


def play_panel(agent, games):
    return evaluation.play_panel(
        store_path(), find_player(agent), evaluation.EvaluationSettings(games)
    )


def mine(n_games_survived=None):
    started = []

    def act(obs):
        started.extend([1] * (obs.turn == 0))
        assert n_games_survived is None or len(started) <= n_games_survived
        return obs.legal_moves[0]

    return act


def test_no_card_takes_the_name_of_another():
    assert _card_name("eval-bot-act-2", "bot:act") == "bot-act-2"
    assert _card_name("eval-bot-act", "piers") == "piers-in-eval-bot-act"
    assert _card_name("study", "a:b") != _card_name("study", "a/b")


def test_a_stopped_evaluation_is_never_the_latest_and_gets_no_card():
    with pytest.raises(cgap.CgapError, match="AssertionError"):
        play_panel(mine(5), games=2)
    with pytest.raises(cgap.CgapError, match="eval-act is not whole"):
        evaluations().latest(["act"])
    assert play_panel(mine(), games=2) == "eval-act-2"
    with pytest.raises(cgap.CgapError):
        play_panel(mine(5), games=2)
    known = evaluations()
    (latest,) = known.latest(["act"])
    assert latest.dataset == "eval-act-2"
    assert known.passed_over(latest)[0].startswith("eval-act-3 was stopped")
    with pytest.raises(cgap.CgapError, match="eval-act-3 is not whole"):
        cgap.evaluate(dataset="eval-act-3", actor="act")


@pytest.mark.slow
def test_games_of_the_first_panel_still_open_and_meet_no_other(monkeypatch):
    with monkeypatch.context() as first_release:
        first_release.setattr(evaluation, "name_of_panel", lambda *_: "panel-v1")
        play_panel(mine(), games=2)
    numbers = cgap.evaluate(dataset="eval-act", actor="act").numbers
    assert (numbers["panel"], numbers["reference_panel"]) == ("panel-v1", "panel-v2")
    play_panel("blind", games=2)
    with pytest.raises(cgap.CgapError, match=r"act played panel-v1 .* blind played panel-v2"):
        evaluations().latest(["act", "blind"])


@pytest.mark.slow
def test_two_checkpoints_with_one_name_are_kept_apart():
    for folder, slot in (("old", 0), ("new", 1)):
        Path(folder).mkdir()
        code = f"def act(obs):\n    return obs.legal_moves[{slot}]\nact.name = 'act'"
        Path(folder, "bot.py").write_text(code)
    play_panel(mine(), games=2)
    found = cgap.compare("old/bot.py:act", "new/bot.py:act", games=2)
    assert [found[side][0].as_py() for side in "ab"] == ["act@old", "act@new"]
    assert tuples("select distinct actor, slot from plays where actor like '%@%' order by 2") == [
        ("act@old", 0),
        ("act@new", 1),
    ]
    assert (evaluations().latest(["act"])[0].dataset, found.notes) == ("eval-act", [])

    assert cgap.compare(mine(), mine(), games=2)["b"][0].as_py() == "act@b"
    notes = cgap.compare(mine(), "piers", games=2).notes
    assert notes == ["the name act now stands for eval-act-2. It stood for eval-act."]


def test_a_file_of_weights_that_plays_again_is_said_to_replace_its_earlier_games():
    agents = [f"network:{ROOT}/cgap/agents/trained/weights/selfplay-a.safetensors", "piers"]
    settings = evaluation.EvaluationSettings(1, partners=[find_player("iggi")])
    assert with_panel(store_path(), agents, settings)[1] == []
    (note,) = with_panel(store_path(), agents, settings)[1]
    assert note.startswith("the name network-selfplay-a now stands for eval-network-selfplay-a-2")


@pytest.mark.slow
def test_an_evaluation_whose_name_is_taken_while_it_plays_gets_the_next():
    def act(obs):
        if not store_path().joinpath("lake").exists():
            cgap.simulate("iggi", games=1, dataset="eval-act")
        return obs.legal_moves[0]

    assert play_panel(act, games=2) == "eval-act-2"
    assert play_panel(act, games=2) == "eval-act-3"
    assert plays_of("eval-act-2") == plays_of("eval-act-3")
    assert value("select count(*) from games where dataset = 'eval-act'") == 1
    assert cgap.check() == []


@pytest.mark.slow
def test_the_marks_on_a_card_are_evaluations_at_the_same_table():
    result = cgap.evaluate("piers", n_players=3, games=3)
    numbers = result.numbers
    assert "no validated proxy" in result.card_path.read_text()
    assert (numbers["panel"], len(numbers["partners"])) == ("panel-v2", 7)
    assert {row["n_players"] for row in numbers["references"]} == {3}
    assert plays_of("eval-piers") == plays_of("panel-v2-3p-piers")
    assert value("select count(*) from games where dataset = 'eval-piers'") == (1 + 6 * 3) * 3

    numbers = cgap.evaluate("iggi", n_players=3, games=2, partners=["blind", mine()]).numbers
    assert sorted(row["partner"] for row in numbers["partners"]) == ["act", "blind", "iggi"]
    assert numbers["panel"] != numbers["reference_panel"]
    assert tuples("select count(distinct deck_id) from games where dataset = 'eval-iggi'") == [(2,)]
