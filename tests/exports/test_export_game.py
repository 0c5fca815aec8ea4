"""One game, as hanab.live imports it: from `export --game`, and on the viewer's page."""

import html
import json
import re
from pathlib import Path

import pytest
from helpers import load, plays_of, tuples
from naive import DISCARD, PLAY, Table, random_game
from writers import named

import cgap
from cgap.ingest.containers.file import File
from cgap.ingest.formats.hanab_live import parse
from cgap.ingest.formats.hanab_live_replays import why_site_stops
from tests.ingest.test_hanab_live import dealt_only


def why_not(game):
    return why_site_stops(parse(File("game", Path("game"), 0), "game", json.dumps(game).encode()))


def site_replays(game):
    """Whether every action comes before the site's early end."""
    table = Table(game)
    for action in game["actions"]:
        turns_left = table.n if table.turns_left is None else table.turns_left
        hands = [table.hands[(table.seat + later) % table.n] for later in range(turns_left)]
        available = table.deck[table.drawn :] + [table.deck[o] for hand in hands for o in hand]
        if table.playable().isdisjoint(available):
            return False
        table.apply(action)
    return True


def exported(game, **options):
    cgap.export("games", "one.json", game=game, **options)
    return json.loads(Path("one.json").read_text())


def on_page(game, **options):
    """The JSON to paste, and the page."""
    path, link = cgap.view_game(game, **options)
    page = path.read_text(encoding="utf-8")
    assert (link, re.findall(r"hanab\.live/", page)) == (None, [])
    found = re.search("<textarea.*?>(.*?)</textarea>", page)
    return found and json.loads(html.unescape(found[1])), page


def test_a_game_is_given_exactly_where_the_site_replays_it():
    options = ({}, {"deckPlays": True}, {"emptyClues": True})
    games = [random_game(seed, "ABC", options[seed % 3]) for seed in range(60)]
    reasons = list(map(why_not, games))
    assert [reason is None for reason in reasons] == list(map(site_replays, games))
    assert 0 < reasons.count(None) < len(games)
    assert "cardCycle" in why_not(random_game(1, options={"cardCycle": True}))


def test_a_discard_at_8_tokens_is_refused():
    game = random_game(1) | {
        "actions": [{"type": DISCARD, "target": 0}, {"type": PLAY, "target": 5}]
    }
    load([game])
    with pytest.raises(cgap.CgapError, match="a discard at 8 tokens"):
        exported(1)
    assert not Path("one.json").exists()
    assert cgap.export("games", "one.jsonl", game=1) == 1
    pasted, page = on_page(1)
    assert pasted is None
    assert "would stop at turn 0, a discard at 8 tokens" in page


def test_one_exported_game_has_only_the_sites_keys_and_comes_back_as_itself():
    game = random_game(2, options={"oneLessCard": True}, slips=0.3) | {"id": "Ann's game"}
    load([game, random_game(3, slips=0.3)])
    written = exported("Ann's game")
    assert all(re.fullmatch("person-[0-9a-f]{8}", name) for name in written.pop("playerNames"))
    options = {"variantId": 0, "oneLessCard": True}
    assert written == {"options": options} | {key: named(game)[key] for key in ("deck", "actions")}
    assert cgap.ingest_logs("one.json", "test").already_present == 1
    assert ("gameId" in exported(3), exported(3, source_ids=True)["gameId"]) == (False, 3)
    with pytest.raises(cgap.CgapError, match="no game has"):
        exported("Bob's game")


def test_a_game_that_another_seat_started_is_turned_to_start_with_the_first():
    load([random_game(4, "ABC", {"startingPlayer": 2}, slips=0.3)])
    assert exported(4)["options"] == {"variantId": 0}
    assert cgap.ingest_logs("one.json", "test").already_present == 1
    cgap.ingest_logs("one.json", "turned")
    plays = "select turn, (seat + {}) % 3, slot, suit, rank, p_loss from plays where dataset = '{}'"
    assert sorted(tuples(plays.format(0, "test"))) == sorted(tuples(plays.format(2, "turned")))
    assert on_page(4, dataset="test", names=True)[0]["playerNames"] == ["C", "A", "B"]


def test_the_page_has_names_only_if_asked_and_then_as_the_site_takes_them():
    load([random_game(5, ["</textarea>", "Zoë Zoë Zoë Zoë"], slips=0.3)])
    pasted, page = on_page(5)
    assert (pasted["playerNames"], "gameId" in pasted) == (["Player 1", "Player 2"], False)
    assert "made-up order" not in page
    assert on_page(5, names=True)[0]["playerNames"] == ["__textarea_", "Zoë Zoë Zoë "]
    load([pasted], "pasted")
    assert plays_of("pasted") == plays_of("test")


def test_cards_that_the_site_needs_and_the_log_lacks_are_marked_and_never_stored(capsys):
    game = dealt_only(random_game(1), 20)
    load([game])
    pasted, page = on_page(1)
    assert "made-up order" in page
    is_made_up = [order >= len(game["deck"]) for order in range(50)]
    assert [list(map(bool, notes)) for notes in pasted["notes"]] == [is_made_up] * 2
    assert len(exported(1)["deck"]) == 50
    assert "made-up order" in capsys.readouterr().err
    assert cgap.ingest_logs("one.json", "test").already_present == 1
    load([pasted], "pasted")
    cgap.export("games", "again.jsonl", datasets=["pasted"])
    assert json.loads(Path("again.jsonl").read_text())["deck"] == game["deck"]
