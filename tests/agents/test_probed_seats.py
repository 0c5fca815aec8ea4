"""What a seat is shown under a probe, against the real game."""

import random
import shlex
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from cgap.agents import HintColour, HintRank, Play, VectorPolicy
from cgap.agents.match import Match
from cgap.agents.observer import Observer
from cgap.agents.roster import started_players
from cgap.hanabi.environment.recorded import turns_of


def play(agent, probe, n_players=2, n_games=3):
    with started_players([agent]) as team:
        return list(Match(team * n_players, 5, "", range(n_games), probe=probe)())


def shown_and_real(probe, n_players):
    """For each game, what each mover was shown and what it would have seen without a probe."""
    seen = []

    def wanderer(obs):
        seen.append(obs)
        may_play = [m for m in obs.legal_moves if not isinstance(m, Play) or obs.lives > 1]
        return obs.rng.choice(may_play)

    for game in play(wanderer, probe, n_players):
        observers = [Observer(game, seat, random.Random()) for seat in range(n_players)]
        pairs = []
        for turn, number in enumerate(turns_of(game).numbers):
            pairs.append((seen.pop(0), observers[turn % n_players].observation()))
            for observer in observers:
                observer.notice(number)
        yield pairs


def assert_hints_are_true_and_say_as_much(shown, real):
    for hand, knowledge in zip(shown.hands, shown.knowledge, strict=True):
        for card, known in zip(hand, knowledge, strict=False):
            assert card.suit in known.suits and card.rank in known.ranks
    slots = range(len(real.hand))
    assert [shown.p_loss(slot) for slot in slots] == [real.p_loss(slot) for slot in slots]
    assert (shown.lives, shown.tokens, shown.deck_left) == (real.lives, real.tokens, real.deck_left)


@pytest.mark.parametrize("n_players", [2, 3, 5])
def test_recolouring_renames_every_colour_for_every_pair_of_seats_and_nothing_else(n_players):
    first_names = set()
    for pairs in shown_and_real("recolour", n_players):
        names = [{} for _ in range(n_players)]
        for shown, real in pairs:
            assert_hints_are_true_and_say_as_much(shown, real)
            name = names[real.seat]
            cards = (sum(obs.hands, obs.discards) for obs in (shown, real))
            for ours, theirs in zip(*cards, strict=True):
                assert (name.setdefault(theirs.suit, ours.suit), theirs.rank) == ours
        for shown, real in pairs:
            name = names[real.seat]
            assert [shown.stacks[name[suit]] for suit in range(5)] == list(real.stacks)
            knowledge = (sum(obs.knowledge, ()) for obs in (shown, real))
            for ours, theirs in zip(*knowledge, strict=True):
                assert set(ours.suits) == {name[suit] for suit in theirs.suits}
                assert ours.ranks == theirs.ranks
            for ours, theirs in zip(shown.history, real.history, strict=True):
                move = theirs.move
                if isinstance(move, HintColour):
                    move = HintColour(name[move.suit], receiver=move.receiver)
                assert (ours.move, ours.touched) == (move, theirs.touched)
        assert all(len({name[suit] for name in names}) == n_players for suit in range(5))
        first_names.add(tuple(sorted(names[1].items())))
    assert len(first_names) > 1


@pytest.mark.parametrize("n_players", [2, 3, 5])
def test_a_mirror_reverses_the_other_hands_in_the_history_too_and_nothing_else(n_players):
    sizes_met = Counter()
    for pairs in shown_and_real("mirror", n_players):
        # By turn, how many cards each seat held.
        sizes = [[len(hand) for hand in real.knowledge] for _, real in pairs]
        for shown, real in pairs:
            assert_hints_are_true_and_say_as_much(shown, real)
            assert (shown.hand, shown.stacks, shown.discards) == (
                real.hand,
                real.stacks,
                real.discards,
            )
            for seat in real.others:
                assert shown.hands[seat] == real.hands[seat][::-1]
                assert shown.knowledge[seat] == real.knowledge[seat][::-1]
                sizes_met[len(real.hands[seat])] += 1
            for held, ours, theirs in zip(sizes, shown.history, real.history, strict=False):
                is_hint = isinstance(theirs.move, HintColour | HintRank)
                holder = theirs.move.receiver if is_hint else theirs.seat
                slots = list(range(held[holder]))[:: 1 if holder == real.seat else -1]
                move = theirs.move if is_hint else type(theirs.move)(slots[theirs.move.slot])
                assert (ours.move, ours.card, ours.is_scored) == (
                    move,
                    theirs.card,
                    theirs.is_scored,
                )
                assert list(ours.touched) == sorted(slots[slot] for slot in theirs.touched)
    assert len(sizes_met) == 2 or n_players == 2, "no short hand was met"


# Name the colour of the first card that is shown; without a token, discard.
FILE = """
from cgap.agents import Discard, HintColour
def act(obs):
    return HintColour(obs.partner_hand[0].suit) if obs.tokens else Discard(obs.turn % 4)
"""
PROGRAM = """
import json, sys
for m in map(json.loads, sys.stdin):
    if m["type"] == "move":
        move = 10 + m["hands"][1 - m["seat"]][0][0] if m["tokens"] else m["turn"] % 4
        print(json.dumps({"move": move}), flush=True)
"""


def as_vector_policy(obs, legal, turns):
    moves = np.where(legal[:, 10:].any(axis=1), 10 + obs[:, :25].argmax(axis=1) // 5, turns % 4)
    return moves, turns + 1


def test_every_kind_of_agent_is_shown_the_same():
    Path("bot.py").write_text(FILE)
    Path("program.py").write_text(PROGRAM)
    exec(FILE, in_memory := {})
    agents = [
        in_memory["act"],
        "bot.py:act",
        f"exec:{shlex.quote(sys.executable)} -S program.py",
        VectorPolicy(as_vector_policy, initial_state=np.array(0), every_turn=True),
    ]
    with started_players(agents) as players:
        played = {
            probe: {
                tuple(game.moves for game in Match([player] * 2, 5, "", range(3), probe=probe)())
                for player in players
            }
            for probe in ("none", "recolour", "mirror")
        }
    assert [len(versions) for versions in played.values()] == [1, 1, 1]
    assert played["none"] == played["recolour"] != played["mirror"]


def test_a_number_that_is_no_move_stays_one():
    (reject,) = play(VectorPolicy(lambda obs, _: np.full(len(obs), 22, np.uint8)), "recolour", 2, 1)
    assert "22 is not a move" in reject.reason
