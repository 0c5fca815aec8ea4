"""The engine against its twin, and how games end."""

import random

import pytest
from helpers import load, rows, tuples, value
from naive import COLOUR, DISCARD, FAMILIES, PLAY, RANK, STANDARD, VARIANTS, describe, random_game

OPTIONS = ("emptyClues", "deckPlays", "cardCycle", "allOrNothing", "oneExtraCard", "oneLessCard")


def varied_game(seed, variants=tuple(VARIANTS), offered=OPTIONS):
    rng = random.Random(seed)
    n_players = 2 + seed % 5
    options = {name: True for name in offered if rng.random() < 0.3}
    options |= {
        "variant": variants[seed % len(variants)],
        "startingPlayer": rng.randrange(n_players),
    }
    return random_game(seed, "ABCDEF"[:n_players], options)


def test_every_row_equals_the_twins():
    stored = assert_rows_equal_the_twins([varied_game(seed) for seed in range(70)])
    assert any(play["is_deck_play"] for play in stored["plays"])
    assert len({play["cue"] for play in stored["plays"]}) == 6


@pytest.mark.slow
def test_every_row_of_each_family_equals_the_twins():
    # With six cards to a hand the twin is slow.
    games = [varied_game(seed, list(FAMILIES), OPTIONS[:4]) for seed in range(len(FAMILIES))]
    assert_rows_equal_the_twins(games)


def assert_rows_equal_the_twins(games):
    assert load(games).loaded == len(games)
    stored = {
        name: rows(
            f"select {name}.*, source_id from {name} join games using (game_id) order by turn"
        )
        for name in ("plays", "hints", "discards")
    }
    scores = dict(tuples("select source_id, score_lenient from games"))
    for game in games:
        expected, table = describe(game)
        assert scores[str(game["id"])] == sum(table.stacks)
        for name, moves in expected.items():
            found = [row for row in stored[name] if row["source_id"] == str(game["id"])]
            assert len(found) == len(moves)
            for row, move in zip(found, moves, strict=True):
                assert {key: row[key] for key in move} == move, (game["id"], name)
    return stored


def scripted(top, actions, **more):
    """A game whose deck starts with `top`. An action is (type, target) or (type, target, value)."""
    rest = list(STANDARD.cards)
    for card in top:
        rest.remove(card)
    return {
        "players": ["Ann", "Bob"],
        "deck": [{"suitIndex": suit, "rank": rank} for suit, rank in (*top, *rest)],
        "actions": [dict(zip(("type", "target", "value"), a, strict=False)) for a in actions],
    } | more


def ending(game):
    summary = load([game])
    assert summary.loaded == 1, summary
    return tuples("select end_reason, score, score_lenient, n_turns, n_dropped_moves from games")[0]


FIVES = [(0, 1), (0, 5), (1, 5), (2, 5), (3, 5), (4, 5)]
STRIKEOUT = [(PLAY, 0), (PLAY, 5), (PLAY, 1), (RANK, 0, 5), (PLAY, 2)]


def test_moves_after_the_third_strike_are_dropped_and_counted():
    assert ending(scripted(FIVES, [*STRIKEOUT, (PLAY, 6), (PLAY, 0)])) == ("strikeout", 0, 1, 5, 2)


@pytest.mark.parametrize("marker", [(4, 0, 3), (4, 1, 4), (4, -1, 6), (5, -1, 10)])
def test_a_game_ended_by_a_player_clock_or_vote_is_truncated(marker):
    assert ending(scripted(FIVES, [(PLAY, 0), marker], score=0)) == ("truncated", 1, 1, 1, 0)
    assert value("select count(*) from plays") == 1
    assert value("select count(*) from counted_plays") == 1


def test_a_closing_action_does_not_truncate_a_game_that_was_over():
    assert ending(scripted(FIVES, [*STRIKEOUT, (4, 0, 4)]))[0] == "strikeout"


def test_a_log_that_just_stops_is_truncated():
    assert ending(scripted(FIVES, [(PLAY, 0)]))[0] == "truncated"


@pytest.mark.parametrize("n_more", [0, 1])
def test_the_early_end_labels_a_log_but_keeps_moves_past_it(n_more):
    ones = [(suit, 1) for suit in range(5) for _ in range(3)]
    discards = [0, 5, 1, 6, 2, 7, 3, 8, 4, 9, 10, 11, 12, 13, 14]
    actions = [(DISCARD, order) for order in discards] + [(PLAY, 15)] * n_more
    assert ending(scripted(ones, actions)) == ("natural", 0, 0, 15 + n_more, 0)


@pytest.mark.parametrize("option", ["speedrun", "allOrNothing"])
def test_losing_the_perfect_score_ends_a_speedrun_with_nothing(option):
    game = scripted(FIVES, [(PLAY, 0), (PLAY, 5)], options={option: True}, score=0)
    assert ending(game) == ("natural", 0, 1, 2, 0)


def test_a_perfect_game_stops_at_its_last_five():
    cards = [(suit, rank) for rank in range(1, 6) for suit in range(5)]
    orders = [0, 5, 1, 6, 2, 7, 3, 8, 4, 9, *range(10, 25)]
    top = [cards[orders.index(order)] for order in range(25)]
    actions = [(PLAY, order) for order in orders] + [(COLOUR, 0, 0)]
    assert ending(scripted(top, actions)) == ("perfect", 25, 25, 25, 1)


def test_a_move_after_the_last_round_is_dropped():
    game = random_game(3, slips=0)
    n_turns = len(game["actions"])
    game["actions"].append({"type": PLAY, "target": 0})
    assert ending(game)[3:] == (n_turns, 1)
