"""One game, as hanab.live imports it."""

import json
from pathlib import Path

import pytest
from helpers import load
from naive import DISCARD, PLAY, random_game

import cgap


def test_a_discard_at_8_tokens_is_refused():
    game = random_game(1) | {
        "actions": [{"type": DISCARD, "target": 0}, {"type": PLAY, "target": 5}]
    }
    load([game])
    with pytest.raises(cgap.CgapError, match="a discard at 8 tokens"):
        cgap.export("games", "one.json", game=1)
    assert not Path("one.json").exists()
    assert cgap.export("games", "one.jsonl", game=1) == 1


def test_one_exported_game_is_an_object_with_no_text_id_and_comes_back_as_itself():
    game = random_game(2, options={"oneLessCard": True}, slips=0.3) | {"id": "Ann's game"}
    load([game, random_game(3)])
    cgap.export("games", "one.json", game="Ann's game")
    written = json.loads(text := Path("one.json").read_text())
    assert "id" not in written
    assert "Ann" not in text
    assert all(written[key] == game[key] for key in ("deck", "actions", "options"))
    assert cgap.ingest_logs("one.json", "test").already_present == 1
    with pytest.raises(cgap.CgapError, match="no game has"):
        cgap.export("games", "one.json", game="Bob's game")
