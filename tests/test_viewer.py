"""`explain` and the viewer."""

import re

from helpers import assert_sensible, load, rows, run, value
from naive import random_game

import cgap


def test_the_viewer_steps_through_a_game_by_keyboard(open_page):
    load([game := random_game(1, "ABC", slips=0.1)])
    page, scene = open_page(cgap.view_game(1)[0], 375), ".scene:visible"
    plays = rows("from plays order by turn")
    for key, heading in (
        ("ArrowRight", "Turn 1:"),
        ("ArrowLeft", "Turn 0:"),
        ("ArrowLeft", "Turn 0:"),
        ("End", "After"),
    ):
        page.keyboard.press(key)
        assert page.inner_text(scene).startswith(heading)
    page.keyboard.press("p")
    assert page.inner_text(scene).startswith(f"Turn {plays[-1]['turn']}:")
    assert f"risk\xa0{100 * plays[-1]['p_loss']:.0f}%" in page.inner_text(f"{scene} .marked")
    assert page.locator(".scene").count() == len(game["actions"]) + 1
    assert re.fullmatch(r"[●▲■◆★]\s\d\s[a-z]+", page.inner_text(f"{scene} .marked .card"))
    assert_sensible(page)


def test_an_explanation_gives_the_stored_chance_as_a_fraction():
    load([random_game(2, options={"deckPlays": True, "emptyClues": True}, slips=0.03)])
    risks = rows(
        "select turn, p_loss as p from plays union all select turn, p_critical from discards "
        "union all select turn, p_focus_unplayable from hints"
    )
    for move in risks:
        text = cgap.explain(2, move["turn"])
        found = re.search(r"The literal chance that .* is (\d+)/?(\d*)", text)
        assert (found and int(found[1]) / int(found[2] or 1)) == move["p"]
    changed = value("select min(turn) from plays where p_loss != p_loss_per_card")
    assert "alone give" in cgap.explain(value("select game_id from games"), changed)


def test_a_wrong_game_or_turn_gets_a_helpful_message():
    load([random_game(0)], "a")
    load([random_game(0)], "b")
    assert "give a game_id" in run("explain", "0", "1", status=1).stderr
    assert "its turns are 0 to" in run("explain", "0", "999", "--dataset", "a", status=1).stderr
    assert "cgap sql" in run("explain", "nothing", status=1).stderr
