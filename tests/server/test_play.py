"""`cgap play`, from the command to the store, and in a browser."""

import os
import re
import signal
import socket
import subprocess
import sys
import webbrowser
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue

import httpx
import pytest
from helpers import ROOT, rows, value

import cgap

PLAY_OLDEST = 5


@pytest.fixture
def playing(monkeypatch):
    """Runs cgap.play during a block, and gives a client at its table and its future result."""
    opened = SimpleQueue()
    monkeypatch.setattr(webbrowser, "open", opened.put)

    @contextmanager
    def start(agent, **options):
        with ThreadPoolExecutor(1) as pool:
            played = pool.submit(cgap.play, agent, **{"delay": 0, "seed": 1} | options)
            played.add_done_callback(opened.put)
            url = opened.get(timeout=300)
            assert isinstance(url, str), played.exception()
            table = httpx.get(url, follow_redirects=True).url
            with httpx.Client(base_url=table, follow_redirects=True, timeout=60) as client:
                try:
                    yield client, played
                finally:
                    if not played.done():
                        client.post("stop")
        opened.get()

    return start


def play_to_the_end(client):
    state = client.get("state").json()
    while not state["is_over"]:
        asked = {"turn": state["turn"], "move": PLAY_OLDEST}
        state = client.post("move" if state["legal"] else "next", json=asked).json()


@pytest.mark.slow
def test_games_are_stored_and_the_gap_is_the_stores(playing):
    with playing("piers", name="Ada <b>", dataset="mine") as (client, played):
        assert client.get("result").url == client.base_url
        play_to_the_end(client)
        first = client.get("result").text
        assert value("select count(*) from games") == 1
        tables = {client.post("again").url for _ in range(2)}
        assert "Play again" in first and "Play again" not in client.get("result").text
        (client.base_url,) = tables
        client.post("move", json={"turn": 0, "move": PLAY_OLDEST})
    whole, unfinished = played.result()
    (own,) = cgap.gap(where=f"game_id = {whole.game_id} and actor_kind = 'human'").to_pylist()
    assert whole.gap == pytest.approx(own["gap"])
    assert f"{100 * own['gap']:+.1f} points".replace("-", "−") in first
    assert "Ada &lt;b&gt;" in first and "Ada <b>" not in first
    assert (whole.row["end_reason"], unfinished.row["end_reason"]) == ("strikeout", "truncated")
    assert whole.record.deck != unfinished.record.deck
    assert str(whole).startswith("A game with") and str(unfinished).startswith("An unfinished")
    assert "just before" not in str(whole) and "ended early" not in str(whole)
    assert f"over {own['n_plays'] + 1} plays" in str(unfinished)
    assert value("select count(*) from plays where move_seconds is null") == 0
    assert value("select distinct player from seats where actor_kind = 'human'") == "Ada <b>"


@pytest.mark.slow
def test_a_crash_is_explained_after_the_game(playing):
    def broken(_seen):
        raise ValueError("<no idea>")

    with playing(broken, seat=1) as (client, played):
        state = client.post("next", json={"turn": 0}).json()
        assert state["is_over"] and "no idea" not in state["html"]
        assert "raised ValueError: &lt;no idea&gt;" in client.get("result").text
    (game,) = played.result()
    assert "ended early because the agent broken raised" in str(game)
    assert game.gap is None and "You played no card" in str(game)


def test_only_its_own_pages_are_served_and_an_untouched_game_is_not_stored(playing):
    with playing("piers") as (client, played):
        assert client.base_url.host == "127.0.0.1"
        assert client.get("state", headers={"host": "elsewhere.test"}).status_code == 400
        for path in ("stop", "again"):
            assert client.post(path, headers={"origin": "http://elsewhere.test"}).status_code == 403
        assert client.get("../other/state").status_code == 404
        assert not played.done()
    assert played.result() == []


@pytest.mark.parametrize(
    ("agent", "options", "message"),
    [
        ("piers", {"seat": 2}, "seats 0 to 1"),
        (["piers", "bergh"], {"n_players": 4}, "are not 4 players"),
        ("piers", {"n_players": 6}, "2 to 5 players"),
        ("offbelief-4", {"n_players": 3}, "games of 2 players"),
        ("piers", {"name": "Piers"}, "a name that no agent has"),
        ("piers", {"dataset": " "}, "a dataset's name"),
        ("piers", {"delay": float("nan")}, "number of seconds"),
    ],
)
def test_bad_arguments_are_refused_before_the_game(agent, options, message):
    with pytest.raises(cgap.CgapError, match=message):
        cgap.play(agent, browser=False, **options)


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(cgap.CgapError, match=f"port {port}: address already in use"):
            cgap.play("piers", port=port, browser=False)


@pytest.mark.slow
def test_ctrl_c_stores_the_unfinished_game_while_the_agent_is_awaited():
    command = [sys.executable, "-m", "cgap", "play", "piers", "--no-browser", "--delay", "600"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=os.environ | {"PYTHONPATH": str(ROOT)}, **pipes) as process:
        try:
            url = next(
                found[0] for line in process.stderr if (found := re.search(r"http\S+", line))
            )
            table = httpx.get(url, follow_redirects=True).url
            httpx.post(f"{table}move", json={"turn": 0, "move": PLAY_OLDEST})
            with pytest.raises(httpx.ReadTimeout):
                httpx.post(f"{table}next", json={"turn": 1}, timeout=0.2)
        finally:
            process.send_signal(signal.SIGINT)
        out, errors = process.communicate(timeout=120)
    assert (process.returncode, "Traceback" in errors) == (0, False)
    assert "An unfinished game" in out and "Your gap" in out
    assert len(rows("from games where n_turns = 1 and dataset = 'play'")) == 1


@contextmanager
def page_at(browser, url, **options):
    """Fails on any error in the page, and on any request to another site."""
    page, trouble = browser.new_page(**options), []
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("request", lambda sent: httpx.URL(sent.url).port != url.port and trouble.append(sent))
    page.goto(str(url))
    yield page
    page.close()
    assert not trouble


@contextmanager
def a_round(page):
    turn = page.get_attribute(".board", "data-turn")
    yield
    page.wait_for_selector(f'.board:not([data-turn="{turn}"]):not([data-state="waiting"])')


def values(page, selector, attribute):
    return [card.get_attribute(attribute) for card in page.locator(selector).all()]


@pytest.mark.slow
@pytest.mark.parametrize(("width", "n_players"), [(1280, 2), (360, 5)])
def test_a_whole_game_in_the_browser(browser, playing, width, n_players):
    is_phone = width < 600
    options = {"viewport": {"width": width, "height": 740}, "has_touch": is_phone}
    with (
        playing("piers", n_players=n_players) as (client, played),
        page_at(browser, client.base_url, **options) as page,
    ):
        press = page.tap if is_phone else page.click
        press("text=New to Hanabi")
        assert page.is_visible("text=You see everyone's cards but your own")
        press("text=Back to the game")
        press(".mine .slot")
        assert page.is_disabled("[data-do=discard]") and "all 8" in page.inner_text(".prompt")

        # The cards that the preview marks are those that the hint then touches.
        press(".others .seat:last-child .slot")
        assert page.is_disabled("[data-do=hint]")
        press("[data-do=colour]")
        previewed = values(page, ".touches", "data-place")
        assert len(set(values(page, ".touches", "data-suit"))) == 1
        assert client.get("state").json()["turn"] == 0
        with a_round(page):
            press("[data-do=hint]")
        assert page.locator(".others .said").count() == n_players - 1
        page.reload()
        assert page.get_attribute(".board", "data-turn") == str(n_players)
        # The whole table is on one screen.
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate("document.querySelector('.dock').offsetTop") >= page.evaluate(
            "(middle => middle.offsetTop + middle.offsetHeight)(document.querySelector('.middle'))"
        )

        while not page.is_visible("a.go"):
            with a_round(page):
                press(".mine .slot")
                press("[data-do=play]")
        press("a.go")
        press(".result a >> nth=0")
        page.wait_for_selector(f".scene:visible h3:has-text('Turn {n_players}: ')")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        shown = page.inner_text(".result .gap")
        press("text=Play again")
        page.wait_for_selector('.board[data-turn="0"]')
    (game,) = played.result()
    assert f"Your gap: {shown}" in str(game)
    hint = "select n_touched, receiver from hints where turn = 0"
    assert cgap.connect().sql(hint).fetchall() == [(len(previewed), n_players - 1)]


@pytest.mark.slow
def test_the_keyboard_alone_hints_discards_and_plays(browser, playing):
    with playing("piers") as (client, played), page_at(browser, client.base_url) as page:
        rank = page.get_attribute(".others .slot:nth-child(2)", "data-rank")
        for keys in ("2 Escape p ArrowUp Enter c n Enter", "5 d", "ArrowRight Enter p"):
            with a_round(page):
                for key in keys.split():
                    page.keyboard.press(key)
        own = page.locator(".history li", has_text=re.compile("^You")).all_inner_texts()[::-1]
    assert re.match(rf"You told piers: .* {rank}s?$", own[0])
    assert own[1].startswith("You discarded card 5") and own[2].startswith("You played card 2")
    # Card 5 is the oldest, which is slot 0, and card 2 is slot 3.
    assert played.result()[0].record.moves[2::2] == (0, PLAY_OLDEST + 3)
