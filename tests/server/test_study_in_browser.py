"""A whole hosted study, by mouse in a browser."""

import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
from helpers import ROOT
from msgspec.structs import replace

from cgap.base.study_file import read_study
from cgap.server import loopback
from cgap.server.study.hosting import opened_site
from cgap.server.study.questions import QUIZ
from cgap.server.study.researcher import researcher_path
from cgap.server.study.settings import read_settings
from cgap.server.study.summary import take_snapshot


@contextmanager
def serving(settings):
    stop, path = threading.Event(), Path("records.sqlite")
    with opened_site(path, "pilot", settings) as (site, records), loopback.listen(0) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=loopback.serve, args=[site.app, listener, stop, int])
        thread.start()
        try:
            yield url, records
        finally:
            stop.set()
            thread.join()


def play_blindly(page):
    settled = '.board:not([data-state="waiting"])'
    while page.wait_for_selector(settled).get_attribute("data-state") != "over":
        turn = page.get_attribute(".board", "data-turn")
        page.click('.mine [data-place="1"]')
        page.click('[data-do="play"]')
        page.wait_for_selector(f'.board:not([data-turn="{turn}"])')
    page.click("a.go")


@pytest.mark.slow
@pytest.mark.parametrize("width", [1200, 360])
def test_a_whole_study(browser, width):
    example = read_settings(read_study(ROOT / "examples/full-against-intentional.toml"))
    context = browser.new_context(viewport={"width": width, "height": 760}, reduced_motion="reduce")
    with serving(replace(example, games=1, delay=0, seed=1)) as (url, records), context:
        page, trouble = context.new_page(), []
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("request", lambda request: request.url.startswith(url) or trouble.append(request))

        def arrive(name):
            page.wait_for_selector(f'[data-page="{name}"]')
            page.wait_for_load_state()
            assert page.evaluate("document.documentElement.scrollWidth") <= width

        page.goto(f"{url}/?PROLIFIC_PID=5f3a&STUDY_ID=1&SESSION_ID=2")
        arrive("consent")
        page.click("text=I agree to take part")
        arrive("quiz")
        for question in QUIZ:
            page.get_by_label(question.correct, exact=True).check()
        page.get_by_label("A red 3").check()
        page.click("text=Check my answers")
        page.wait_for_selector('.flagged:has-text("blue stack")')
        page.get_by_label("A blue 3").check()
        page.click("text=Check my answers")
        for name in ("Partner A", "Partner B"):
            arrive("ready")
            page.click("text=Deal the cards")
            page.wait_for_selector(f'[data-name="{name}"]')
            page.reload()
            play_blindly(page)
            arrive("questions")
            page.check('[name="cooperative"][value="6"]')
            page.check('[name="understood"][value="3"]')
            page.click("text=Continue")
        page.get_by_label("Never", exact=True).check()
        page.check('[name="attention"][value="2"]')
        page.fill("textarea", "B was <slower>\nthan A")
        page.click("button.go")
        arrive("end")
        code = records.setup.code_for("completed")
        assert page.inner_text("#code") == code
        assert page.get_attribute("a.go", "href").endswith(f"/submissions/complete?cc={code}")
        page.goto(url + researcher_path(records.setup))
        arrive("researcher")
        assert "Completed" in page.inner_text("#people")
        # The report's tables have white behind them, which would hide this page's light text.
        behind = "parts => parts.map(part => getComputedStyle(part).background).join()"
        assert "255, 255, 255" not in page.locator(".scroll, td").evaluate_all(behind)
        (entry,) = take_snapshot(records.path).entries
    assert not trouble
    assert [game.is_over for game in entry.games] == [True, True]
    ratings = {"cooperative": 6, "understood": 3}
    assert entry.answers == {
        "questions-partner-0": ratings,
        "questions-partner-1": ratings,
        "questions-end-1": {
            "played_before": "Never",
            "attention": 2,
            "comments": "B was <slower>\nthan A",
        },
    }
