"""hanab.live's spellings, links and decks, and what cgap says of the files that it cannot take."""

import json
from collections import Counter
from pathlib import Path

import pytest
from helpers import ROOT, load, plays_of, tuples, value
from naive import COLOUR, random_game
from writers import compressed, named

import cgap

DATA = ROOT / "tests/data/hanab-live"
TOTALS = "select count(*), sum(is_loss::int), round(sum(p_loss), 4) from plays"


def sample(name):
    return json.loads((DATA / f"{name}.json").read_text())


def dealt_only(game, n_actions):
    actions = game["actions"][:n_actions]
    n_dealt = 10 + sum(action["type"] < COLOUR for action in actions)
    return game | {"actions": actions, "deck": game["deck"][:n_dealt]}


def test_one_game_in_every_spelling_is_one_game():
    game = sample("finished")
    terse = [{key: n for key, n in card.items() if n} for card in game["deck"]]
    clock = {"timed": True, "timeBaseSeconds": 120, "timePerTurnSeconds": 20}
    latest = named(game)
    without_id = {key: part for key, part in latest.items() if key != "gameId"}
    spellings = [
        *(named(game, hint) for hint in ("colorClue", "value")),
        *(without_id | {key: 11} for key in ("id", "gameID")),
        latest | {"deck": terse, "options": {"variantId": 0, "timeControl": {"baseSeconds": 9}}},
        latest | {"actions": game["actions"], "options": {"variantName": "No Variant"}},
        game | {"options": clock},
        latest | {"options": {"variantId": "0"}},
        game,
    ]
    load([latest])
    assert tuples(TOTALS) == [(22, 2, 10.9148)]
    assert tuples("select source_id, score from games") == [("11", 20)]
    # What stores of earlier releases hold for the old spelling, and make its game_id from.
    assert value("select fingerprint from games") == 8303038237144056371
    summary = load(spellings)
    assert (summary.loaded, summary.already_present, summary.rejects) == (0, len(spellings), [])


def test_a_game_id_beside_players_names_a_game_but_does_not_make_it_another():
    game = {key: part for key, part in random_game(1).items() if key != "id"}
    assert load([game | {"gameId": 5}, game]).already_present == 1
    assert value("select source_id from games") == "5"


def test_a_named_end_and_a_numbered_variant_are_read():
    game = random_game(1, options={"variant": "Rainbow (6 Suits)"})
    game = game | {"actions": game["actions"][:9], "options": {"variantId": 3}, "score": 0}
    ends = {1: "timeout", 2: "terminatedByVote", 3: "resigned"}
    games = [named(game | {"id": n}) for n in ends]
    for each in games:
        each["actions"].append({"type": "gameOver", "endCondition": ends[each["gameId"]]})
    (reject,) = load(games).rejects
    assert (reject.source_id, reject.turn, "'resigned'" in reject.reason) == ("3", 9, True)
    assert tuples("select variant, end_reason, n_turns from games") == 2 * [
        ("Rainbow (6 Suits)", "truncated", 9)
    ]


def test_a_link_is_read_by_its_targets_whatever_commas_follow_it():
    game = random_game(2, "ABC")
    old, new = compressed(game), compressed(game, seed="")
    Path("links.txt").write_text(f"{old}\n{old},a remark\n{new}\n{new.rstrip(',')}\n")
    summary = cgap.ingest_logs("links.txt", "links")
    assert (summary.loaded, summary.already_present) == (1, 3)
    load([game])
    assert plays_of("links") == plays_of("test")


@pytest.mark.parametrize("n_lacking", [0, 1])
def test_an_unfinished_game_needs_only_the_cards_dealt(n_lacking):
    game = dealt_only(sample("finished"), 20)
    load([game | {"deck": game["deck"][: 22 - n_lacking]}])
    assert tuples(TOTALS) == [(7, 1, 3.6556)]
    cgap.export("games", "all.json")
    assert json.loads(Path("all.json").read_text())[0]["deck"] == game["deck"][: 22 - n_lacking]
    assert cgap.ingest_logs("all.json", "test").already_present == 1


def test_a_deck_that_is_short_for_another_reason_is_impossible():
    game = dealt_only(random_game(1), 20)
    too_short = game | {"deck": game["deck"][:-2]}
    cut_anywhere = game | {"deck": random_game(1)["deck"][:45]}
    # Each stops as its own deck runs out, and has lost the name of its variant.
    others = []
    for variant in ("3 Suits", "Critical Fours (5 Suits)", "Scarce Ones (5 Suits)"):
        other = random_game(3, options={"variant": variant}, slips=0)
        draws = [turn for turn, action in enumerate(other["actions"]) if action["type"] < COLOUR]
        actions = other["actions"][: draws[len(other["deck"]) - 11] + 1]
        others.append(other | {"actions": actions, "options": {}})
    rejects = load([too_short, cut_anywhere, *others]).rejects
    assert Counter(reject.reason[:23] for reject in rejects) == {"impossible deck: it has": 5}


def test_a_speedrun_that_fails_on_its_last_turn_scores_nothing():
    game = sample("speedrun_last_turn")
    load([game, game | {"id": 1, "score": 19, "options": game["options"] | {"speedrun": False}}])
    assert tuples("select source_id, score, score_lenient from games order by 1") == [
        ("1", 19, 19),
        ("847", 0, 19),
    ]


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
