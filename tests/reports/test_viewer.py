"""`explain` and the viewer."""

import json
import re
from pathlib import Path

import pytest
from helpers import assert_sensible, load, rows, smallest_print, value
from naive import Table, random_game

import cgap
from cgap.reports.suit_styles import suit_style

SCENE = ".scene:visible"
SUITS = ("red", "yellow", "green", "blue", "purple")


@pytest.mark.slow
def test_the_viewer_steps_through_a_game_by_keyboard_chart_and_lists(open_page):
    load([game := random_game(1, "ABC", slips=0.1)])
    page, plays = open_page(cgap.view_game(1)[0], 1280), rows("from plays order by turn")
    for key, heading in (
        ("ArrowRight", "Turn 1:"),
        ("ArrowLeft", "Turn 0:"),
        ("ArrowLeft", "Turn 0:"),
        ("End", "After"),
        ("p", f"Turn {plays[-1]['turn']}:"),
        ("Shift+P", f"Turn {plays[-2]['turn']}:"),
        ("Shift+N", f"Turn {plays[-1]['turn']}:"),
    ):
        page.keyboard.press(key)
        assert page.inner_text(SCENE).startswith(heading)
    assert f"risk {100 * plays[-1]['p_loss']:.0f}%" in page.inner_text(f"{SCENE} .marked")

    assert page.locator("#log li").count() == len(game["actions"])
    strikes = page.locator("#log .strike a").evaluate_all("links => links.map(a => a.hash)")
    assert strikes == [f"#{play['turn']}" for play in plays if play["is_loss"]] != []
    riskiest = sorted(plays, key=lambda play: -play["p_loss"])[:5]
    for link, play in zip(page.locator("#riskiest a").all(), riskiest, strict=True):
        link.click()
        page.wait_for_selector(f"{SCENE} h3:has-text('Turn {play['turn']}:')")
    marks = page.locator(".timeline path:has(title)")
    assert [text.split(",")[0] for text in marks.all_text_contents()] == [
        f"Turn {play['turn']}: risk {100 * play['p_loss']:.1f}%" for play in plays
    ]
    marks.nth(2).click(force=True)
    assert page.inner_text(SCENE).startswith(f"Turn {plays[2]['turn']}:")


def test_hands_are_newest_first_with_their_hints_and_the_focus(open_page):
    load([game := random_game(3, "ABC", slips=0.02)])
    page, table = open_page(cgap.view_game(3)[0]), Table(game)
    drawn = page.evaluate("""[...document.querySelectorAll('.scene')].map(scene =>
        [...scene.querySelectorAll('.hand')].map(hand => [...hand.querySelectorAll('.slot')].map(
            slot => ({text: slot.textContent, classes: slot.className}))))""")
    hints, touched = {hint["turn"]: hint for hint in rows("from hints")}, set()
    for turn, action in enumerate(game["actions"]):
        if hint := hints.get(turn):
            is_colour = action["type"] == 2
            label = SUITS[action["value"]] if is_colour else str(action["value"])
            hand = table.hands[action["target"]]
            now = {o for o in hand if table.deck[o][not is_colour] == action["value"]}
            for order, slot in zip(reversed(hand), drawn[turn][action["target"]], strict=True):
                assert ("touched" in slot["classes"]) == (order in now)
                assert ("marked" in slot["classes"]) == (order == hand[hint["focus_slot"]])
                if "marked" in slot["classes"]:
                    assert f"◎{label}" in slot["text"]
                    assert f"now {100 * hint['p_focus_unplayable']:.0f}%" in slot["text"]
                if order not in now | touched:
                    assert re.search(f"not .*{label}", slot["text"])
            touched |= now
        for hand, slots in zip(table.hands, drawn[turn], strict=True):
            for number, (order, slot) in enumerate(zip(reversed(hand), slots, strict=True), 1):
                suit, rank = table.deck[order]
                assert re.match(rf"{number}\D+{rank}{SUITS[suit]}", slot["text"])
                assert ("hinted" in slot["classes"]) == (order in touched)
        table.apply(action)


@pytest.mark.parametrize("n_players", [3, 4])
@pytest.mark.slow
def test_the_table_fits_a_laptop_a_phone_and_paper(n_players, open_page):
    players = [f"{'Wolfeschlegel' * 4}{seat}" for seat in range(n_players)]
    load([random_game(4, players, {"variant": "Rainbow (6 Suits)"}, slips=0.01)])
    path = cgap.view_game(4, names=True)[0]
    furthest = """side => Math.max(...[...scenes].map((scene, turn) => (show(turn), Math.max(
        ...[scene, ...scene.querySelectorAll('.card')]
            .map(part => part.getBoundingClientRect()[side])))))"""
    assert open_page(path, 1280).evaluate(furthest, "bottom") <= 800
    page = open_page(path, 360)
    assert page.evaluate(furthest, "right") <= 360
    assert page.locator("#log a").first.bounding_box()["height"] >= 44
    assert_sensible(page)
    assert smallest_print(page) >= 8


def test_the_grid_has_each_cards_chance(open_page):
    load([random_game(2, slips=0.1)])
    play = rows("from plays where p_loss between 0.1 and 0.9 order by turn desc")[0]
    cgap.explain(2, play["turn"], out="move.html")
    page = open_page(Path("move.html"), 360)
    total = "cells => cells.reduce((sum, cell) => sum + eval(cell.title), 0)"
    assert page.locator("td.bad").evaluate_all(total) == pytest.approx(play["p_loss"])
    assert page.locator("td[title]").evaluate_all(total) == pytest.approx(1)
    place = page.locator("td.actual").evaluate("td => [td.parentNode.rowIndex - 1, td.cellIndex]")
    assert place == [play["suit"], play["rank"]]
    assert page.locator(".card.back").count() == len(play["hand"])
    assert_sensible(page)
    assert smallest_print(page) >= 8


@pytest.mark.slow
def test_an_explanation_gives_the_stored_chance_and_both_numbers_of_the_slot():
    load([random_game(2, options={"deckPlays": True, "emptyClues": True}, slips=0.03)])
    risks = rows(
        "select turn, slot, p_loss as p from plays "
        "union all select turn, slot, p_critical from discards "
        "union all select turn, focus_slot, p_focus_unplayable from hints"
    )
    for move in risks:
        text = cgap.explain(2, move["turn"])
        found = re.search(r"The literal chance that .*? is (\d+)/?(\d*)", text)
        assert (found and int(found[1]) / int(found[2] or 1)) == move["p"]
        if found:
            assert text.endswith(f"slot = {move['slot']}.")
        if move["turn"] < 40 and found:
            assert f"slot {5 - move['slot']} (" in text
    changed = value("select min(turn) from plays where p_loss != p_loss_per_card")
    assert "alone give" in cgap.explain(value("select game_id from games"), changed)


def test_people_are_named_only_on_request_and_a_game_by_its_public_id():
    load([random_game(0, ("Zaphod", "bot")) | {"id": "trillian"}], agents=["bot"])
    ((game_id, public_id),) = cgap.query("select game_id, public_id from games").fetchall()

    def shown(game, **options):
        text = cgap.explain(game, 0, out="move.html", **options)
        return [text, Path("move.html").read_text(), cgap.view_game(game, **options)[0].read_text()]

    for text in (*shown(game_id), *shown(public_id), *shown("trillian")):
        assert f"Game {public_id}" in text and "Player 2 (bot)" in text
        assert not re.search(f"Zaphod|trillian|person-|{game_id}", text)
    assert [path.name for path in Path("out").iterdir()] == [f"game-{public_id}.html"]
    for text in shown(game_id, names=True):
        assert "Turn 0: Zaphod " in text and "Player 1 (Zaphod)" in text


@pytest.mark.slow
def test_a_game_without_a_play_or_a_name_has_a_page(open_page):
    game = random_game(0) | {"unnamedSeats": 1, "actions": [{"type": 1, "target": 0}]}
    load([game])
    page = open_page(cgap.view_game(0, names=True)[0])
    assert page.locator(f"{SCENE} .hand h4").all_inner_texts() == [
        "Player 1, to move",
        "Player 2 (Bob)",
    ]
    assert_sensible(page)


def test_every_suit_of_the_site_has_its_own_look(corpora):
    suits = json.loads((corpora / "samples/hanab-live/rules/suits.json").read_text())
    names = [suit["name"] + way for suit in suits for way in ("", " Reversed")]
    looks = [suit_style(name, 0) for name in names]
    assert len({(look.fill, look.symbol) for look in looks}) == len(names)


def test_a_wrong_game_or_turn_gets_a_helpful_message():
    load([random_game(0)], "a")
    load([random_game(0)], "b")
    for game, turn, dataset, message in (
        (0, 1, None, "give a game_id"),
        (0, 999, "a", "its turns are 0 to"),
        ("nothing", 0, None, "cgap sql"),
    ):
        with pytest.raises(cgap.CgapError, match=message):
            cgap.explain(game, turn, dataset=dataset)


@pytest.mark.slow
def test_a_move_is_named_by_the_convention_that_it_fits(open_page):
    cgap.simulate(["ladder-4"], games=40, dataset="ladder")
    (play,) = rows("from plays where cue = 'focus' and p_loss > 0.3 order by game_id, turn limit 1")
    text = cgap.explain(play["game_id"], play["turn"] - 1)
    (rule,) = re.findall(r"It fits a convention of this player's\. (.* is playable.*)", text)
    assert rule in open_page(cgap.view_game(play["game_id"])[0]).text_content("body")
