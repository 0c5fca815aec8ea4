"""The engine against its twin, and how games end."""

import json
import random

import pytest
from helpers import load, rows, tuples, value
from naive import COLOUR, DISCARD, PLAY, RANK, STANDARD, VARIANTS, describe, random_game

from cgap.base.errors import Unreadable
from cgap.hanabi.variants import variant_named

OPTIONS = ("emptyClues", "deckPlays", "cardCycle", "allOrNothing", "oneExtraCard", "oneLessCard")


def varied_game(seed):
    rng = random.Random(seed)
    n_players = 2 + seed % 5
    options = {name: True for name in OPTIONS if rng.random() < 0.3}
    options |= {
        "variant": list(VARIANTS)[seed % len(VARIANTS)],
        "startingPlayer": rng.randrange(n_players),
    }
    return random_game(seed, "ABCDEF"[:n_players], options)


def test_every_row_equals_the_twins():
    games = [varied_game(seed) for seed in range(70)]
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
    assert any(play["is_deck_play"] for play in stored["plays"])
    assert len({play["cue"] for play in stored["plays"]}) == 6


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
    assert value("select count(*) from counted_plays") == 0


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


def site_touches(variant, suits, kind, hinted, index, rank):
    """The site's rules, from its own lists."""
    word, suit = ("Colors", "Ranks")[kind == RANK], suits[variant["suits"][index]]
    is_special = rank == variant.get("specialRank")
    if suit.get(f"allClue{word}") or suit.get(f"noClue{word}"):
        return bool(suit.get(f"allClue{word}"))
    if is_special and any(variant.get(f"specialRank{how}Clue{word}") for how in ("All", "No")):
        return bool(variant.get(f"specialRankAllClue{word}"))
    if kind == RANK:
        is_deceptive = is_special and variant.get("specialRankDeceptive")
        return hinted == (variant["clueRanks"][index % 4] if is_deceptive else rank)
    colours = site_colours(variant, suits)
    if suit.get("prism"):
        return hinted == (rank - 1) % len(colours)
    return colours[hinted] in suit.get("clueColors", [suit["name"]])


def site_colours(variant, suits):
    plain = [
        suits[name]
        for name in variant["suits"]
        if not suits[name].keys() & {"allClueColors", "noClueColors", "prism"}
    ]
    return list(dict.fromkeys(c for suit in plain for c in suit.get("clueColors", [suit["name"]])))


def test_the_variant_table_agrees_with_the_sites_list(corpora):
    folder = corpora / "samples/hanab-live/rules"
    suits = {suit["name"]: suit for suit in json.loads((folder / "suits.json").read_text())}
    n_supported = 0
    for listed in json.loads((folder / "variants.json").read_text()):
        try:
            ours = variant_named(listed["name"])
        except Unreadable:
            continue
        n_supported += 1
        assert all(
            k in ("id", "newID", "name", "suits", "clueRanks") or k.startswith("specialRank")
            for k in listed
        )
        assert (ours.name, [suit.name for suit in ours.suits]) == (listed["name"], listed["suits"])
        assert [suit.is_dark for suit in ours.suits] == [
            "oneOfEach" in suits[s] for s in listed["suits"]
        ]
        assert list(ours.hint_colours) == site_colours(listed, suits)
        assert list(ours.hint_ranks) == listed.get("clueRanks", [1, 2, 3, 4, 5])
        for card in set(ours.cards):
            for colour in range(len(ours.hint_colours)):
                assert ours.colour_touches(colour, *card) == site_touches(
                    listed, suits, COLOUR, colour, *card
                )
            for rank in ours.hint_ranks:
                assert ours.rank_touches(rank, *card) == site_touches(
                    listed, suits, RANK, rank, *card
                )
    assert n_supported == 1484
