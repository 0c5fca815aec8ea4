"""An agent's card, and comparisons of evaluated agents."""

import json
import math
import re
import shutil
from pathlib import Path

import pytest
from helpers import assert_code_gives_rows, assert_sensible, load, rows, smallest_print, value
from naive import random_game

import cgap
from cgap.agents import HintColour, Play
from cgap.agents.roster import find_player
from cgap.base.paths import store_path
from cgap.runs.evaluation import EvaluationSettings, play_panel

TRUSTING = """
from cgap.agents import Play

def act(obs):
    touched = obs.history[-1].touched if obs.history else ()
    return Play(touched[-1]) if touched else obs.legal_moves[-1 if obs.turn % 2 else 5]
"""


pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def evaluated(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("card"))
        patch.setenv("CGAP_STORE", str(folder / "store"))
        load([random_game(n, "ABC") for n in range(3)], "party", players="human")
        Path("mine.py").write_text(TRUSTING)
        return folder, cgap.evaluate("mine.py:act", games=8, out=folder / "card.html")


@pytest.fixture
def evaluation(evaluated):
    shutil.copytree(evaluated[0] / "store", "store")
    return evaluated[1]


def test_a_card_keeps_self_play_apart_and_names_its_references(evaluation, open_page):
    numbers = json.loads(evaluation.json_path.read_text())
    assert {row["dataset"] for row in numbers["references"]} == {"panel-v2", "panel-v2-trained"}
    page = open_page(evaluation.card_path, 360)
    for company, condition in (("itself", "partner = actor"), ("others", "partner != actor")):
        (own,) = (row for row in numbers[f"with_{company}"] if row["is_own"])
        plays = f"from plays where dataset = 'eval-mine-act' and actor = 'mine:act' and {condition}"
        assert own["gap"] == pytest.approx(value(f"select avg(p_loss - is_loss::int) {plays}"))
        assert f"With {company} it scores {own['mean_score']:.1f}" in page.inner_text(".verdict")
        assert "piers" in page.text_content(f"#with-{company} svg")
        assert "offbelief-5" in page.text_content(f"#with-{company} svg")
    assert page.inner_text(".verdict").count("of the 13 reference agents") == 2
    assert "selfplay-a" in page.text_content("#with-trained-agents svg")
    assert "Strike-outs" in page.inner_text(".summary")
    assert "Cite actor_by_company v" in page.text_content("#with-itself")
    figures = "#with-itself, #with-each-partner, #with-trained-agents, #calibration"
    assert assert_code_gives_rows(page, figures) == 4
    assert_sensible(page)
    assert smallest_print(page) >= 8
    assert_sensible(page)
    assert "mine:act" not in cgap.report().read_text()


def test_a_card_claims_only_games_that_were_played(evaluation, open_page):
    load([random_game(n, ("Ann", "bot"), {"oneLessCard": True}) for n in range(3)], agents=["bot"])
    card = cgap.evaluate(dataset="test", actor="bot")
    text = open_page(card.card_path).inner_text("body")
    assert "With people, hands of 4" in text
    assert "With itself" not in text
    assert "piers" not in text


def test_an_evaluated_agent_is_compared_by_its_latest_whole_evaluation(evaluation):
    Path("mine.py").write_text("def act(obs):\n    return obs.legal_moves[obs.turn]\n")
    with pytest.raises(cgap.CgapError):
        cgap.evaluate("mine.py:act", games=4)
    found = cgap.compare("mine:act", "piers")
    assert found.comparisons[0].summary["compared_in"].startswith("eval-mine-act, 2 players")
    assert "panel-v2" in found.comparisons[0].summary["compared_in"]
    assert "was stopped" in found.notes[0]


def test_evaluations_with_and_without_the_trained_agents_are_on_equal_terms(evaluation):
    """Earlier releases stored the panel's games alone, as `compare` does."""
    play_panel(store_path(), find_player("ladder-4"), EvaluationSettings(8))
    earlier = cgap.evaluate(dataset="eval-ladder-4", actor="ladder-4").numbers
    assert (earlier["panel"], earlier["shared_gap"], earlier["with_trained"]) == (
        "panel-v2", None, [],
    )  # fmt: skip
    found = cgap.compare("mine:act", "ladder-4", measure="score")
    assert (found["n_a"][0].as_py(), found["n_b"][0].as_py(), found.notes) == (168, 168, [])
    assert cgap.compare("eval-mine-act", "eval-ladder-4").notes == []
    found = cgap.compare("mine:act", "offbelief-5", measure="score")
    assert "panel-v2-trained" in found["compared_in"][0].as_py()


def test_agent_objects_are_compared_on_the_same_decks():
    def reckless(obs):
        return Play(0)

    (found,) = cgap.compare(reckless, "piers", games=4, seed=3, measure="score").comparisons
    assert (found.summary["n_a"], found.summary["score_a"]) == (84, 0)
    assert found.summary["note"] == "jackknife over decks"
    assert value("select count(distinct deck_id) from games") == 4


def test_a_card_has_the_prediction_whose_games_count_nowhere_else(evaluation, open_page):
    *others, predicted = evaluation.to_pylist()
    assert [row["company"] for row in others] == ["With itself", "With others"]
    assert sum(row["n_games"] for row in others) == 21 * 8
    assert "human-proxy" not in {row["partner"] for row in evaluation.numbers["partners"]}
    (played,) = rows("from gap_by_actor where actor = 'human-proxy'")
    margin = value(
        "select 3.18245 * sqrt(avg((predicted - actual) ** 2)) from proxy_validation "
        "where (study, predictor, measure) = ('people', 'clone', 'gap')"
    )
    assert predicted["partners_gap"] == pytest.approx(played["gap"])
    reach = math.hypot(margin, played["ci_high"] - played["gap"])
    assert predicted["partners_ci_high"] == pytest.approx(played["gap"] + reach, abs=1e-4)
    page = open_page(evaluation.card_path)
    assert "prediction is weak" in page.locator(".verdict p").last.inner_text()
    assert "People are predicted" not in page.inner_text("header")
    assert page.locator("figure").first.get_attribute("id") != "predicted-with-people"
    struck_out = "select avg((end_reason = 'strikeout')::int) from games where dataset = '{}'"
    assert predicted["strikeout_rate"] == pytest.approx(value(struck_out.format(played["dataset"])))
    assert not {"", "–"} & set(page.locator(".summary td").all_inner_texts())
    for real in ("eger-full", "+24.1", "+20.2", "+6.2", "+26.2"):
        assert real in page.text_content("#predicted-with-people svg")
    assert assert_code_gives_rows(page, "#predicted-with-people") == 1


def test_agents_are_ranked_for_people_and_a_weak_prediction_is_named(evaluation):
    found = cgap.compare("blind", "eger-full", with_people=True, games=150)
    assert found.comparisons[0].summary["ci_high"] < 0
    assert found.notes[0].startswith("eger-full ranks above blind by predicted gap with people")
    (weak,) = found.notes[2:]
    assert re.match(r"The prediction is weak: \d+% of the situations that blind", weak)
    (stored,) = cgap.compare(
        "mine:act", "eval-mine-act", with_people=True, measure="score"
    ).comparisons
    assert stored.summary["score_a"] == pytest.approx(evaluation["mean_score"][0].as_py())
    with pytest.raises(cgap.CgapError, match="no validated proxy"):
        cgap.compare("piers", "bergh", with_people=True, n_players=3)


@pytest.mark.parametrize("seed", [1789, 1848])
def test_an_agent_that_throws_every_game_does_not_rank_first(seed):
    def thrower(obs):
        """It hints a playable card or two, which gives its partner a gap, and then gives up."""
        if obs.turn > 4:
            return Play(max(range(len(obs.hand)), key=obs.p_loss))
        playable = [card for card in obs.partner_hand if obs.is_playable(card)]
        return HintColour(playable[-1].suit) if playable else obs.legal_moves[-1]

    found = cgap.compare(thrower, "eger-outer-standard", with_people=True, games=100, seed=seed)
    (summary,) = found.to_pylist()
    assert summary["difference"] > 0.15
    assert (summary["mean_score_a"], summary["strikeout_rate_a"]) == (0, 1)
    assert summary["ranks_first"] != "thrower"
    assert "thrower ranks above" not in repr(found)
    assert "thrower scores 0.0 and strikes out in 100% of games" in repr(found)


def test_an_evaluations_card_leads_with_its_real_games_with_people(evaluation):
    games = [random_game(n, (f"p{n}", "mine:act")) for n in range(4)]
    load(games, "pilot", agents=["mine:act"])
    card = cgap.evaluate(dataset="eval-mine-act", actor="mine:act")
    score = value("select avg(score) from games where dataset = 'pilot'")
    assert card.notes[0].startswith(f"With people in pilot it scores {score:.1f}")
    assert "in pilot" not in repr(evaluation)


def test_a_card_for_people_at_two_table_sizes(evaluation, open_page):
    load([random_game(n, "AB") for n in range(4)], "party", players="human")
    page = open_page(cgap.evaluate(dataset="party", actor="human").card_path, 360)
    assert_sensible(page)
    for part in (".verdict", ".summary", "#with-itself svg"):
        assert {"2 players", "3 players"} <= set(re.findall(r"\d players", page.text_content(part)))
    headings = " ".join(page.locator("header, h2, h3, th, figure .how").all_inner_texts())
    assert not re.search(r"\b([Ii]ts|itself|copy's)\b", headings.replace("Its rows'", ""))
