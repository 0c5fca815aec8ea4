"""What cgap gives to hanab.live, and what it says of the site's files that it cannot take."""

import json
from pathlib import Path

import pytest
from helpers import load
from naive import DISCARD, Table, random_game

import cgap
from cgap.ingest.containers.file import File
from cgap.ingest.formats.hanab_live import parse
from cgap.ingest.formats.hanab_live_links import link_to


def link_of(game):
    return link_to(parse(File("game", Path("game"), 0), "game", json.dumps(game).encode()))


def site_replays(game):
    """Whether every action is legal without options, and comes before the site's early end."""
    table = Table(game | {"options": {}})
    for action in game["actions"]:
        turns_left = table.n if table.turns_left is None else table.turns_left
        hands = [table.hands[(table.seat + later) % table.n] for later in range(turns_left)]
        available = table.deck[table.drawn :] + [table.deck[o] for hand in hands for o in hand]
        if action not in table.legal_actions() or table.playable().isdisjoint(available):
            return False
        table.apply(action)
    return True


def test_a_link_is_given_exactly_where_the_site_replays_the_game():
    options = ({}, {"deckPlays": True}, {"emptyClues": True}, {"allOrNothing": True})
    games = [random_game(seed, "ABC", options[seed % 4]) for seed in range(60)]
    links = [link_of(game) for game in games]
    assert [link.url is not None for link in links] == list(map(site_replays, games))
    assert all(url.startswith("https://hanab.live/shared-replay-json/") for url, _ in links if url)
    reasons = " ".join(link.why_not for link in links if not link.url)
    assert all(word in reasons for word in ("deckPlays", "emptyClues", "early"))


@pytest.mark.parametrize("option", ["startingPlayer", "oneExtraCard", "oneLessCard", "cardCycle"])
def test_an_option_that_changes_the_table_is_named(option):
    game = random_game(1, options={option: 1 if option == "startingPlayer" else True})
    assert option in link_of(game).why_not


def test_a_discard_at_8_tokens_is_named():
    game = random_game(1) | {"actions": [{"type": DISCARD, "target": 0}]}
    assert link_of(game) == (None, "hanab.live would stop at turn 0, a discard at 8 tokens")


@pytest.mark.parametrize("deck", [{}, {"deck": None}, {"deck": []}])
def test_a_seed_without_a_deck_is_named(deck):
    game = {key: part for key, part in random_game(1).items() if key != "deck"}
    (reject,) = load([game | deck | {"seed": "p2v0s1"}]).rejects
    assert "a seed but no deck" in reject.reason


@pytest.mark.parametrize(
    "above", ["", "// An example\n\n", "/* An example */\n", "// Long\n" * 200]
)
def test_comments_are_named_once(above):
    text = json.dumps(random_game(1), indent=1).replace('"deck"', '// top first\n "deck"')
    Path("game.jsonc").write_text(above + text)
    (reject,) = cgap.ingest_logs("game.jsonc", "test").rejects
    assert "comments" in reject.reason
