"""The report, the card and the viewer, in a real browser."""

import csv
import io
import json
import re
from pathlib import Path

import pytest
from helpers import load, rows, run, value
from naive import random_game

import cgap
from cgap.reports.contents import HEADLINE, SECTIONS

TAG = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def full_report(simulated_store, tmp_path_factory):
    return cgap.report(store=simulated_store, out=tmp_path_factory.mktemp("out") / "report.html")


def assert_sensible(page):
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    assert not re.search(r"\b(NaN|nan|None|undefined|inf)\b", page.inner_text("body"))
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("width", [1100, 375])
def test_the_report_opens_offline_and_answers_on_its_first_screen(full_report, open_page, width):
    page = open_page(full_report, width)
    answer = page.locator(".answer tr", has_text="rule-agents")
    assert re.search(r"−0\.\d\s+−\d\.\d to −0\.\d\s+over decks\s+−0\.7", answer.inner_text())
    assert answer.bounding_box()["y"] < 800
    assert "cgap build hanabidata" in page.inner_text("body")
    assert_sensible(page)
    assert full_report.stat().st_size < 5e6


def test_the_report_on_the_real_corpora(real_store, open_page):
    page = open_page(path := cgap.report(store=real_store))
    assert re.search(
        r"15,472\s+\+16\.4\s+\+14\.2 to \+18\.6\s+over people and decks\s+\+16\.4",
        page.inner_text(".answer"),
    )
    assert "two of 228 people" in page.inner_text("body")
    assert_sensible(page)
    assert path.stat().st_size < 5e6


def test_a_figure_gives_its_rows_sql_and_files(full_report, open_page, simulated_store):
    page = open_page(full_report)
    figure = page.locator("#by-subject")
    figure.get_by_text("Rows, SQL and files").click()
    assert re.search(r"gap_by_subject v\d", figure.inner_text())
    files = {}
    for label in ("CSV", "LaTeX", "SVG 1"):
        with page.expect_download() as download:
            figure.get_by_role("link", name=label).click()
        files[label] = Path(download.value.path()).read_text()
    expected = {
        (r["dataset"], r["subject"]): r["gap"]
        for r in rows(figure.locator("pre").inner_text(), simulated_store)
    }
    found = {
        (r["dataset"], r["subject"]): float(r["gap"])
        for r in csv.DictReader(io.StringIO(files["CSV"]))
    }
    assert found == pytest.approx(expected)
    assert files["LaTeX"].startswith(r"\begin{tabular}")
    assert files["LaTeX"].isascii()
    assert files["SVG 1"].startswith("<svg")


def test_a_figure_links_to_real_plays(full_report, open_page):
    page = open_page(full_report)
    page.locator("#by-subject").get_by_text("Real plays from").click()
    page.locator("#by-subject").get_by_role("link", name="rule-agents: piers").click()
    page.wait_for_selector(":target .scene")
    assert "the play succeeded" in page.inner_text(":target")


def test_every_figure_has_its_own_anchor():
    anchors = [part.anchor for section in SECTIONS for part in (section, *section.figures)]
    assert len({HEADLINE.anchor, *anchors}) == len(anchors) + 1


@pytest.mark.parametrize(
    "kind", ["empty", "one game", "truncated", "no plays", "all safe", "rejects"]
)
def test_a_small_store_gives_a_sensible_page(kind, open_page):
    game = random_game(0, slips=0.2)
    if kind == "all safe":
        cgap.simulate(["iggi"], games=12, dataset="test")
    elif kind == "no plays":
        cgap.simulate(["blind"], games=2, dataset="test")
    else:
        more = {
            "truncated": [game | {"actions": game["actions"][:4]}],
            "rejects": [game, game | {"deck": []}],
        }
        load(more.get(kind, [game]), agents=["Bob"])
    if kind == "empty":
        cgap.drop("test")
    page = open_page(cgap.report())
    assert "Nothing to show" in page.inner_text("body")
    assert ("may be biased." in page.inner_text("body")) == (kind == "rejects")
    assert_sensible(page)


def test_a_report_covers_only_the_datasets_asked_for(simulated_store):
    text = cgap.report(["ladder"], store=simulated_store).read_text()
    assert "ladder-4" in text
    assert "rule-agents: piers" not in text
    with pytest.raises(cgap.CgapError, match="no dataset 'lader'"):
        cgap.report(["lader"], store=simulated_store)


def test_a_name_like_a_tag_is_text_everywhere(open_page):
    load(
        [random_game(seed, (TAG, "</script>&amp;"), slips=0.1) for seed in range(12)],
        f"{TAG}'s",
        players="agent",
    )
    cgap.explain(0, 3, out="move.html")
    card = cgap.evaluate(dataset=f"{TAG}'s", actor=TAG).card_path
    for path in (cgap.report(), cgap.view_game(0)[0], Path("move.html"), card):
        page = open_page(path)
        assert page.locator("img").count() == 0
        assert TAG in page.inner_text("body"), path
        assert "</script>&amp;" in page.text_content("body")
        assert "&lt;" not in page.text_content("body")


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


def test_an_agent_goes_from_file_to_card(open_page):
    Path("mine.py").write_text(
        "def act(obs):\n    return obs.legal_moves[-1 if obs.turn % 6 else 0]\n"
    )
    run("evaluate", "mine.py:act", "--games", 12, "--out", "card.html")
    numbers = json.loads(Path("card.json").read_text())
    measures = {row["measure"]: row for row in numbers["measures"]}
    assert (len(measures), len(numbers["partners"])) == (11, 11)
    assert measures["own gap"]["estimate"] == pytest.approx(
        value("select gap from gap_by_actor where actor = 'mine:act'")
    )
    assert value("select count(distinct deck_id) from games where dataset = 'eval-mine-act'") == 12
    page = open_page(Path("card.html"))
    assert f"{measures['score']['estimate']:.2f}"[:3] in page.inner_text(".measure >> nth=0")
    assert_sensible(page)

    assert cgap.evaluate("mine.py:act", games=10).numbers["dataset"] == "eval-mine-act-2"
    (comparison,) = cgap.compare("mine:act", "piers")
    assert comparison.summary["compared_in"].startswith(
        "eval-mine-act-2, 2 players, No Variant, ai-ai, agents; panel-v1"
    )
    assert "mine:act" not in cgap.report().read_text()
