"""Games with a large gap and no convention: hints are random, and players see their own cards."""

import random

from naive import COLOUR, DISCARD, PLAY, RANK, VARIANTS


def peeking_game(seed, n_players=2, hint_rate=0.6, slot=None):
    """Of cards that are equally good it takes the one at `slot`, or else any.

    It is kept apart from the naive table, which is too slow for the benchmark's 20,000 games.
    """
    rng, deck = random.Random(seed), list(VARIANTS["No Variant"].cards)
    rng.shuffle(deck)
    size = 5 if n_players < 4 else 4
    hands = [list(range(seat * size, (seat + 1) * size)) for seat in range(n_players)]
    stacks, tokens, n_drawn, turns_left, actions = [0] * 5, 8, n_players * size, n_players, []
    while turns_left and min(stacks) < 5:
        seat = len(actions) % n_players
        hand, turns_left = hands[seat], turns_left - (n_drawn == len(deck))
        playable = [order for order in hand if deck[order][1] == stacks[deck[order][0]] + 1]
        if not playable and (tokens == 8 or (tokens and rng.random() < hint_rate)):
            hints = {
                (kind, receiver, deck[order][kind == RANK])
                for receiver in set(range(n_players)) - {seat}
                for order in hands[receiver]
                for kind in (COLOUR, RANK)
            }
            actions.append(rng.choice(sorted(hints)))
            tokens -= 1
            continue
        useless = [order for order in hand if deck[order][1] <= stacks[deck[order][0]]]
        best = playable or useless or hand
        order = rng.choice(best) if slot is None else best[slot]
        actions.append((PLAY if playable else DISCARD, order, 0))
        stacks[deck[order][0]] += bool(playable)
        tokens = min(8, tokens + (not playable or deck[order][1] == 5))
        hand.remove(order)
        if n_drawn < len(deck):
            hand.append(n_drawn)
            n_drawn += 1
    return {
        "id": seed,
        "players": ["peeker"] * n_players,
        "deck": [{"suitIndex": suit, "rank": rank} for suit, rank in deck],
        "actions": [dict(zip(("type", "target", "value"), move, strict=True)) for move in actions],
    }
