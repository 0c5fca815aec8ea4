"""The literal posterior: how likely a card is to be in a set, given only what hints say.

A set of physical cards is a 64-bit mask. `_dealsN` counts the ways to put N distinct cards into
N slots, each from its own mask: fill the last slot freely, then take away the deals in which it
holds the same card as an earlier slot. Unrolled, that is a sum over the partitions of the slots,
and the compiler computes each shared term once. 60 ** 7 fits in 64 bits, so counts are exact.
"""

import numpy as np

from cgap.hanabi.kernels.compiling import helper, inlined, kernel, popcount

# The largest hand, and one more for a card played from the deck.
MAX_SLOTS = 7
_BLOCK = 256


@inlined
def _deals2(a: int, b: int) -> int:
    return popcount(a) * popcount(b) - popcount(a & b)


@inlined
def _deals3(a: int, b: int, z: int) -> int:
    return popcount(z) * _deals2(a, b) - _deals2(a & z, b) - _deals2(a, b & z)


@inlined
def _deals4(a: int, b: int, c: int, z: int) -> int:
    clashes = _deals3(a & z, b, c) + _deals3(a, b & z, c) + _deals3(a, b, c & z)
    return popcount(z) * _deals3(a, b, c) - clashes


@inlined
def _deals5(z: int, a: int, b: int, c: int, d: int) -> int:
    """The usual hand, grouped by the slots that clash with z, so that only popcounts involve z."""
    with_one = (
        popcount(z & a) * _deals3(b, c, d)
        + popcount(z & b) * _deals3(a, c, d)
        + popcount(z & c) * _deals3(a, b, d)
        + popcount(z & d) * _deals3(a, b, c)
    )
    with_two = (
        popcount(z & a & b) * _deals2(c, d)
        + popcount(z & a & c) * _deals2(b, d)
        + popcount(z & a & d) * _deals2(b, c)
        + popcount(z & b & c) * _deals2(a, d)
        + popcount(z & b & d) * _deals2(a, c)
        + popcount(z & c & d) * _deals2(a, b)
    )
    with_three = (
        popcount(z & a & b & c) * popcount(d)
        + popcount(z & a & b & d) * popcount(c)
        + popcount(z & a & c & d) * popcount(b)
        + popcount(z & b & c & d) * popcount(a)
    )
    with_four = popcount(z & a & b & c & d)
    alone = popcount(z) * _deals4(a, b, c, d)
    return alone - with_one + 2 * with_two - 6 * with_three + 24 * with_four


@helper
def _deals_beyond_five(masks: tuple[int, ...], n_slots: int) -> int:
    """Six or seven slots are rare, so they loop over which slot each extra one clashes with."""
    a, b, c, d, e, sixth, seventh = masks
    total = 0
    for i in range(-1, 6 if n_slots == 7 else 0):
        y = sixth & seventh if i == 5 else sixth
        outer = 1 if n_slots == 6 else popcount(seventh) if i < 0 else -1
        for j in range(-1, 5):
            inner = popcount(y) if j < 0 else -1
            clash = (i, seventh, j, y)
            total += outer * inner * _deals5(
                _narrow(a, 0, clash), _narrow(b, 1, clash), _narrow(c, 2, clash),
                _narrow(d, 3, clash), _narrow(e, 4, clash),
            )  # fmt: skip
    return total


@inlined
def _narrow(mask: int, slot: int, clash: tuple[int, int, int, int]) -> int:
    i, with_i, j, with_j = clash
    return mask & (with_i if i == slot else -1) & (with_j if j == slot else -1)


@inlined
def _other(hand: np.ndarray, slot: int, k: int) -> int:
    """The mask of the k-th slot that is not `slot`; 0 past the end of the hand."""
    return hand[k + (k >= slot)] if k + 1 < len(hand) else 0


@inlined
def count_deals(unseen: int, wanted: int, hand: np.ndarray, slot: int) -> tuple[int, int]:
    """Count the deals that fit the hints: those with a `wanted` card in `slot`, and all of them.

    unseen: the cards in the deck or in this hand.
    hand:   for each slot, the cards that hints leave open.
    """
    n_slots = len(hand)
    z = hand[slot] & unseen
    a, b = _other(hand, slot, 0) & unseen, _other(hand, slot, 1) & unseen
    c, d = _other(hand, slot, 2) & unseen, _other(hand, slot, 3) & unseen
    if n_slots == 5:
        return _deals5(z & wanted, a, b, c, d), _deals5(z, a, b, c, d)
    e, f = _other(hand, slot, 4) & unseen, _other(hand, slot, 5) & unseen
    return (
        _deals_unusual((z & wanted, a, b, c, d, e, f), n_slots),
        _deals_unusual((z, a, b, c, d, e, f), n_slots),
    )


@helper
def _deals_unusual(masks: tuple[int, ...], n_slots: int) -> int:
    if n_slots > 5:
        return _deals_beyond_five(masks, n_slots)
    if n_slots == 4:
        return _deals4(masks[0], masks[1], masks[2], masks[3])
    if n_slots == 3:
        return _deals3(masks[0], masks[1], masks[2])
    return _deals2(masks[0], masks[1]) if n_slots == 2 else popcount(masks[0])


@kernel
def exact_odds(unseen: int, wanted: int, hand: np.ndarray, slot: int) -> tuple[int, int]:
    """`count_deals` for callers in Python, who can make an exact fraction of it."""
    return count_deals(unseen, wanted, hand, slot)


@helper
def joint_chance(unseen: int, wanted: int, hand: np.ndarray, slot: int) -> float:
    """The chance that `slot` holds a `wanted` card, given the hints on the whole hand."""
    hits, deals = count_deals(unseen, wanted, hand, slot)
    return hits / deals


@inlined
def per_card_chance(unseen: int, wanted: int, left_open: int) -> float:
    """The same chance, given the hints on that card alone."""
    return popcount(unseen & left_open & wanted) / popcount(unseen & left_open)


@kernel
def loss_chances(
    unseen: np.ndarray,
    playable: np.ndarray,
    hands: np.ndarray,
    offsets: np.ndarray,
    slots: np.ndarray,
    is_joint: bool,
) -> np.ndarray:
    """Each play's chance to fail. Play i's hand is `hands[offsets[i]:offsets[i + 1]]`.

    NaN where no deal fits the hints, or the slot is not in the hand.
    """
    chances, block = np.empty(len(slots)), np.zeros((6, _BLOCK), np.int64)
    for start in range(0, len(slots) if is_joint else 0, _BLOCK):
        end = min(start + _BLOCK, len(slots))
        for i in range(start, end):
            if offsets[i + 1] - offsets[i] == 5 and 0 <= slots[i] < 5:
                _gather(block, i - start, unseen[i], ~playable[i], hands, offsets[i], slots[i])
        _chances_in_five(block, chances[start:end])
    for i in range(len(slots)):
        n_slots, slot = offsets[i + 1] - offsets[i], slots[i]
        if not 0 <= slot < n_slots <= MAX_SLOTS:
            chances[i] = np.nan
        elif not is_joint:
            chances[i] = per_card_chance(unseen[i], ~playable[i], hands[offsets[i] + slot])
        elif n_slots != 5:
            hand = hands[offsets[i] : offsets[i + 1]]
            chances[i] = joint_chance(unseen[i], ~playable[i], hand, slot)
    return chances


@inlined
def _gather(
    block: np.ndarray,
    column: int,
    unseen: int,
    wanted: int,
    hands: np.ndarray,
    first: int,
    slot: int,
) -> None:
    for k in range(4):
        block[k, column] = hands[first + k + (k >= slot)] & unseen
    block[4, column] = hands[first + slot] & unseen
    block[5, column] = block[4, column] & wanted


@helper
def _chances_in_five(block: np.ndarray, chances: np.ndarray) -> None:
    """One row for each mask and no branch, so that the processor does several plays at once."""
    a, b, c, d, z, hits = block[0], block[1], block[2], block[3], block[4], block[5]
    for i in range(len(chances)):
        others = a[i], b[i], c[i], d[i]
        chances[i] = _deals5(hits[i], *others) / _deals5(z[i], *others)
