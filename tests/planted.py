"""Teams with a known convention, played on the naive table."""

import random
from collections.abc import Callable
from typing import NamedTuple

from naive import COLOUR, DISCARD, PLAY, RANK, VARIANTS, Table
from naive_conventions import facts_of


class Convention(NamedTuple):
    claim: str
    # The card that a hint points at, if any.
    points_at: Callable
    # What cgap should say of it.
    words: str
    n_players: int = 2
    variant: str = "No Variant"


def _code(kind, value, slot):
    def points_at(table, hint):
        is_code = (hint["type"], hint["value"]) == (kind, value)
        return table.hands[hint["target"]][slot] if is_code else None

    return points_at


def _save(table, hint):
    unhinted = [order for order in table.hands[hint["target"]] if not table.touched_on[order]]
    is_save = hint["type"] == RANK and unhinted and unhinted[0] in table.touched(hint)
    return unhinted[0] if is_save else None


def _finesse(table, hint):
    (third,) = set(range(3)) - {table.seat, hint["target"]}
    return table.hands[third][-1] if hint["type"] == COLOUR else None


def _oldest_touched(table, hint):
    return table.touched(hint)[0] if hint["type"] == COLOUR else None


def _last_token(table, hint):
    return table.hands[hint["target"]][-1] if table.tokens == 1 else None


CONVENTIONS = {
    "colour-code": Convention(
        "playable", _code(COLOUR, 0, 0), "After a red hint, the oldest card is playable"
    ),
    "save": Convention(
        "critical",
        _save,
        "After a rank hint, the card touched on the chop (the oldest with no hint until then) is "
        "critical",
    ),
    "finesse": Convention(
        "playable",
        _finesse,
        "After a colour hint to someone other than the holder, the newest card is playable",
        n_players=3,
    ),
    "trash-code": Convention(
        "useless", _code(RANK, 4, -2), 'After a "4" hint, the second newest card is useless'
    ),
    "oldest-touched": Convention(
        "playable", _oldest_touched, "After a colour hint, the oldest card touched is playable"
    ),
    "last-token": Convention(
        "playable",
        _last_token,
        "After a hint, with no hint token left, the newest card is playable",
    ),
    "variant-code": Convention(
        "playable",
        _code(COLOUR, 2, -1),
        "After a blue hint, the newest card is playable",
        variant="3 Suits",
    ),
}


def planted_game(name, seed):
    """Hints follow the convention or mean nothing, and players do as they are told."""
    convention, rng = CONVENTIONS[name], random.Random(seed)
    cards = list(VARIANTS[convention.variant].cards)
    rng.shuffle(cards)
    game = {
        "id": seed,
        "players": [name] * convention.n_players,
        "options": {"variant": convention.variant},
        "deck": [{"suitIndex": suit, "rank": rank} for suit, rank in cards],
        "actions": [],
    }
    table, told = Table(game), set()
    while not table.is_over:
        action = _move(table, convention, told, rng)
        if action["type"] >= COLOUR:
            told.add(convention.points_at(table, action))
        game["actions"].append(action)
        table.apply(action)
    return game


def _move(table, convention, told, rng):
    hand, facts = table.hands[table.seat], facts_of(table)
    mine = [order for order in hand if order in told]
    if mine and convention.claim == "playable":
        told.remove(mine[0])
        if table.deck[mine[0]] in facts["playable"]:
            return {"type": PLAY, "target": mine[0], "value": 0}
    if mine and convention.claim == "useless" and table.tokens < 8:
        return {"type": DISCARD, "target": mine[0], "value": 0}
    hints = [
        {"type": kind, "target": seat, "value": value}
        for seat in range(table.n)
        if seat != table.seat and table.tokens
        for kind in (COLOUR, RANK)
        for value in sorted({table.deck[order][kind == RANK] for order in table.hands[seat]})
    ]
    pointed = [(hint, convention.points_at(table, hint)) for hint in hints]
    true = [h for h, o in pointed if o is not None and table.deck[o] in facts[convention.claim]]
    idle = [hint for hint, order in pointed if order is None]
    if true or (idle and (table.tokens == 8 or rng.random() < 0.6)):
        return rng.choice(true or idle)
    # A team whose convention asks for no play needs stacks that grow, so it peeks.
    good = [order for order in hand if table.deck[order] in facts["playable"]]
    if good and convention.claim != "playable" and rng.random() < 0.3:
        return {"type": PLAY, "target": rng.choice(good), "value": 0}
    return {"type": DISCARD if table.tokens < 8 else PLAY, "target": rng.choice(hand), "value": 0}
