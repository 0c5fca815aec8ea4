import random
from fractions import Fraction

import numpy as np
import pytest
from helpers import load, tuples, value
from naive import STANDARD, brute_force, joint_chance, random_game

from cgap.hanabi.kernels.posterior import exact_odds, loss_chances


def mask(cards):
    return sum(1 << card for card in cards)


def random_position(rng):
    cards = rng.sample(range(60), rng.randint(1, 7))
    hand = [{c for c in cards if rng.random() < 0.75} for _ in range(rng.randint(1, 7))]
    return set(cards), {c for c in cards if rng.random() < 0.5}, hand, rng.randrange(len(hand))


def test_both_kernels_equal_dealing_every_hand():
    rng = random.Random(0)
    positions = [random_position(rng) for _ in range(1500)]
    expected = [brute_force(*position) for position in positions]
    assert {len(p[2]) for p, e in zip(positions, expected, strict=True) if e} == set(range(1, 8))

    for (unseen, wanted, hand, slot), chance in zip(positions, expected, strict=True):
        hits, deals = exact_odds(mask(unseen), mask(wanted), np.array([*map(mask, hand)]), slot)
        assert (Fraction(hits, deals) if deals else None) == chance

    columns = (
        [mask(p[0]) for p in positions],
        [mask(p[0] - p[1]) for p in positions],
        [mask(cards) for p in positions for cards in p[2]],
        np.cumsum([0, *(len(p[2]) for p in positions)]),
        [p[3] for p in positions],
    )
    per_card = [brute_force(u, w, [hand[slot]], 0) for u, w, hand, slot in positions]
    for is_joint, chances in ((True, expected), (False, per_card)):
        found = loss_chances(*map(np.array, columns), is_joint)
        np.testing.assert_array_equal(found, [np.nan if c is None else float(c) for c in chances])


def test_the_quicker_twin_equals_dealing_every_hand():
    rng = random.Random(1)
    for _ in range(100):
        cards = rng.sample(range(12), 7)
        kinds = {card // 3 for card in cards}
        hand = [{card // 3, *rng.sample(sorted(kinds), 2)} for card in cards[:4]]
        by_card = [{card for card in cards if card // 3 in allowed} for allowed in hand]
        counts = {kind: sum(card // 3 == kind for card in cards) for kind in kinds}
        assert joint_chance(counts, {0}, hand, 1) == brute_force(cards, {0, 1, 2}, by_card, 1)


@pytest.fixture
def store():
    load([random_game(seed) for seed in range(5)])


def test_the_papers_worked_example_gives_five_eighths(store):
    red, blue, stacks = 0, 3, (1, 5, 3, 3, 2)
    unseen = list(range(50))
    seen = [(suit, rank) for suit, top in enumerate(stacks) for rank in range(1, top + 1)]
    for card in (*seen, (red, 2), (red, 3), (red, 4), (blue, 3)):
        unseen.remove(next(bit for bit in unseen if STANDARD.cards[bit] == card))
    bits = list(enumerate(STANDARD.cards))
    hinted = mask(bit for bit, (suit, rank) in bits if suit in (red, blue) and rank > 1)
    playable = mask(bit for bit, (suit, rank) in bits if stacks[suit] == rank - 1)
    arguments = f"{mask(unseen)}, {playable}, {[hinted] + [2**50 - 1] * 4}, 0"
    assert tuples(f"select p_life_loss({arguments}), p_life_loss_per_card({arguments})") == [
        (5 / 8, 5 / 8)
    ]


def test_a_known_neighbour_uses_up_the_only_bad_card(store):
    assert tuples("select p_life_loss(3, 1, [3, 2], 0), p_life_loss_per_card(3, 1, [3, 2], 0)") == [
        (0, 0.5)
    ]


def test_the_udfs_give_the_stored_columns(store):
    inputs = "unseen, playable, hand, slot"
    same = f"p_life_loss({inputs}) = p_loss and p_life_loss_per_card({inputs}) = p_loss_per_card"
    assert value(f"select bool_and({same}) from plays")


def test_the_udf_gives_null_for_what_is_no_position(store):
    for arguments in (
        "null, 1, [3], 0", "3, null, [3], 0", "3, 1, null, 0", "3, 1, [3], null",
        "3, 1, [3, null], 0", "3, 1, [], 0", "3, 1, [3], 1", "3, 1, [3, 3, 3, 3, 3], -1",
        "3, 1, [1, 1], 0", "1023, 1, [1023, 1023, 1023, 1023, 1023, 1023, 1023, 1023], 0",
    ):  # fmt: skip
        assert value(f"select p_life_loss({arguments})") is None, arguments
